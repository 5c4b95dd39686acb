"""Faults within one round: a draw against the tableau, a wrong total, a wrong winner."""

import functools
from collections.abc import Iterator

import numpy as np

from ..._engine.arrays import Mask
from ..._engine.lines import ABSENT, POINTS, UNKNOWN
from ..._game.cards import spell
from ..._game.rules import NATURAL, Winner, banker_draws, player_draws
from .records import Finding, Records, Small

_SIDES = ("Player", "Banker")
_STOOD = 10  # in place of the value of Player's third card


@functools.cache
def _tableau() -> Mask:
    """Whether [Player, Banker] should draw, by both starts and Player's third card."""
    thirds = (*range(10), None)
    return np.array(
        [
            [
                [(player_draws(p, b), banker_draws(p, b, third)) for third in thirds]
                for b in range(10)
            ]
            for p in range(10)
        ]
    )


def starts(cards: Small) -> Small:
    """[record, 2]: both two-card totals."""
    found: Small = (POINTS[cards[:, :2]] + POINTS[cards[:, 2:4]]) % 10
    return found


def should_draw(cards: Small) -> Mask:
    """[record, 2]. Banker answers to the card that Player took, rightly or not."""
    third = np.where(cards[:, 4] == ABSENT, _STOOD, POINTS[cards[:, 4]])
    return np.asarray(_tableau()[(*starts(cards).T, third)])


def misdrawn(records: Records) -> Mask:
    """[record, 2]: the hands that drew or stood against the tableau."""
    drew = records.cards[:, 4:] != ABSENT
    return np.asarray((should_draw(records.cards) != drew) & records.has_cards[:, None])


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
        if max(start) >= NATURAL:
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
