"""A table in a notebook: made from its view, so that sharing the notebook tells no secret."""

from collections.abc import Iterator

from .._display.roads import roads_blocks
from .._game.procedure import Procedure
from .._game.roads import roads
from .._support.display import html_of
from .._support.documents import Block, Paragraph, table
from .._support.notebook import MarkGrid, html
from .._support.packing import Json
from .table import Table


@html_of.register
def _table_html(shown: Table) -> str:
    return html(_view_blocks(shown.view()))


def _view_blocks(view: Json) -> Iterator[Block | MarkGrid]:
    place = f"Round {len(view['rounds']) + 1} of shoe {view['shoe']} is next"
    yield Paragraph(f"{place}: {Procedure(**view['procedure'])}", "strong")
    seats = list(view["seats"].items())
    if view["balance"] != "0" or view["wagers"] or not seats:  # the table's own bankroll is in use
        seats.insert(0, ("(no seat)", view))
    rows = [
        [name, ", ".join(f"{s} on {bet}" for bet, s in seat["wagers"].items()), seat["balance"]]
        for name, seat in seats
    ]
    yield table("", ["Seat", "Wagers", "Balance"], rows, left=2)
    yield from roads_blocks(roads(view["results"]))
