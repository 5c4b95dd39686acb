"""A table in a notebook: made from its view, so that sharing the notebook tells no secret."""

from collections.abc import Iterator

from .._game.procedure import Procedure
from .._game.roads import roads
from .._game.tables import roads_blocks
from .._support.documents import Block, Paragraph, table
from .._support.notebook import MarkGrid
from .._support.packing import Json


def table_blocks(view: Json) -> Iterator[Block | MarkGrid]:
    place = f"Round {len(view['rounds']) + 1} of shoe {view['shoe']} is next"
    yield Paragraph(f"{place}: {Procedure(**view['procedure'])}", "strong")
    own = view["balance"] != "0" or view["wagers"] or not view["seats"]
    rows = [
        [name, ", ".join(f"{s} on {bet}" for bet, s in seat["wagers"].items()), seat["balance"]]
        for name, seat in [*[("(no seat)", view)] * bool(own), *view["seats"].items()]
    ]
    yield table("", ["Seat", "Wagers", "Balance"], rows, left=2)
    yield from roads_blocks(roads(view["results"]))
