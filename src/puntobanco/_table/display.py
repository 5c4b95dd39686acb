"""A table and a settlement in a notebook.

The table is shown from its view, so that sharing the notebook tells no secret.
"""

from collections.abc import Iterator

from .._display.roads import roads_blocks
from .._game.cards import Card
from .._game.money import written
from .._game.procedure import Procedure
from .._game.roads import roads
from .._game.settlement import Settlement
from .._support.display import blocks_of, html_of
from .._support.documents import Block, Paragraph, table
from .._support.notebook import MarkGrid, html
from .._support.packing import Json
from .._support.words import listed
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


@blocks_of.register
def _settlement_blocks(settlement: Settlement, *, command: bool = False) -> Iterator[Block]:
    yield from map(Paragraph, lit_in_words(settlement))
    yield from blocks_of(settlement.round)
    rows = [
        [
            "(no seat)" if wager.seat is None else wager.seat,
            wager.bet.name if wager.offered else f"{wager.bet.name} (not offered: handed back)",
            written(wager.stake),
            written(wager.fee),
            f"x{wager.multiplier}" if wager.multiplier > 1 else "",
            written(wager.commission),
            written(wager.net),
        ]
        for wager in settlement.wagers
    ]
    if rows:
        header = ["Seat", "Bet", "Stake", "Fee", "Multiplier", "Commission", "Net"]
        yield table("", header, rows, left=2)


def draws(settlement: Settlement) -> list[tuple[str, dict[Card, int]]]:
    """Each different set of lit cards, with a heading. If there are several, it names the bets."""
    names: dict[tuple[tuple[Card, int], ...], list[str]] = {}
    for name, cards in settlement.lit.items():
        names.setdefault(tuple(cards.items()), []).append(name)
    return [
        (f"Lit for {listed(bets, 2)}" if len(names) > 1 else "Lit", dict(cards))
        for cards, bets in names.items()
    ]


def lit_in_words(settlement: Settlement) -> Iterator[str]:
    for heading, cards in draws(settlement):
        lit = ", ".join(f"{card} x{multiplier}" for card, multiplier in cards.items())
        yield f"{heading}: {lit or 'no card'}."
