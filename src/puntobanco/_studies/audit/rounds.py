"""Faults within one round: a draw against the tableau, a wrong total, a wrong winner."""

from collections.abc import Iterator

import numpy as np

from ..._engine.arrays import Mask
from ..._game.cards import UNKNOWN, spell
from ..._game.rules import Winner, is_natural
from ..._logs.records import Finding, Records
from ..._logs.tableau import starts

_SIDES = ("Player", "Banker")


def _hands(records: Records, place: int) -> str:
    if not records.has_cards[place]:
        return "totals {} and {}".format(*records.totals[place].tolist())
    return ", ".join(
        f"{name} {spell(records.hand(place, side))}" for side, name in enumerate(_SIDES)
    )


def round_faults(records: Records, wrong: Mask) -> Iterator[Finding]:
    """`wrong` is `misdrawn(records)`."""
    two_cards = starts(records.cards)
    for place in np.flatnonzero(wrong.any(axis=1)).tolist():
        side, start = int(wrong[place].argmax()), two_cards[place].tolist()
        player = records.hand(place, 0)
        move = "drew" if len(records.hand(place, side)) == 3 else "stood"
        pattern = f"{_SIDES[side]} {move} on {start[side]}"
        if any(map(is_natural, start)):
            pattern = f"{_SIDES[side]} drew after a natural"
        elif side == Winner.BANKER:
            pattern += (
                f" against a third card of {player[2].value}"
                if player[2:]
                else " after Player stood"
            )
        yield Finding(place, "drawing", pattern, _hands(records, place))

    off = (records.totals != records.true_totals) & (records.totals != UNKNOWN) | (
        records.totals > 9
    )
    for place in np.flatnonzero(off.any(axis=1)).tolist():
        side = int(off[place].argmax())
        detail = f"{records.totals[place, side]} is written"
        if records.has_cards[place]:
            detail += (
                f", but {spell(records.hand(place, side))} makes {records.true_totals[place, side]}"
            )
        yield Finding(place, "total", f"{_SIDES[side]}'s total is wrong", detail)

    for place in np.flatnonzero(records.stated_winner != records.true_winner).tolist():
        stated, true = (
            Winner(w[place]).name.lower() for w in (records.winner, records.true_winner)
        )
        yield Finding(
            place,
            "winner",
            f"{stated} is written, but the result is {true}",
            _hands(records, place),
        )
