"""Faults within one round: a draw against the tableau, a wrong total, a wrong winner."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..._engine.arrays import Mask
from ..._game.cards import UNKNOWN, spell
from ..._game.rules import Winner, is_natural
from ..._logs.records import Finding, Records
from ..._logs.tableau import starts
from ..._support.words import listed
from .batch import Batch, Outcome

_SIDES = ("Player", "Banker")


def hands(records: Records, place: int) -> str:
    if not records.has_cards[place]:
        if UNKNOWN in records.totals[place]:
            return Winner(records.winner[place]).name.lower()
        return "totals {} and {}".format(*records.totals[place].tolist())
    return ", ".join(
        f"{name} {spell(records.hand(place, side))}" for side, name in enumerate(_SIDES)
    )


def at_rows(count: int, first: list[int]) -> str:
    """Such as "7, at rows 3, 9 and on"."""
    rows = listed(list(map(str, first))) + (" and on" if count > len(first) else "")
    return f"{count:,}, at {'rows' if count > 1 else 'row'} {rows}"


class Hands:
    """Holds each record's cards to the tableau, and its totals and winner to its cards."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, batch: Batch) -> Iterator[Finding]:
        records = batch.records
        stated, totalled = records.winner != UNKNOWN, np.minimum(*records.totals.T) != UNKNOWN
        batch.checked[records.has_cards | (totalled & stated)] = True
        self._counts.update(
            readable=len(records) - len(records.unreadable),
            raw=records.raw is not None,
            cards=int(np.count_nonzero(records.has_cards)),
            totals=int(np.count_nonzero(totalled)),
            winners=int(np.count_nonzero(stated)),
        )
        yield from records.unreadable
        yield from _faults(records, batch.misdrawn)

    def finish(self) -> Outcome:
        readable, gaps = self._counts["readable"], []
        checks = {"cards": "Drawing and supply", "totals": "Totals", "winners": "Winners"}
        for part, name in checks.items():
            lacking = readable - self._counts[part]
            if self._counts["raw"]:  # cards are all that a raw shoe has
                break
            if 0 < lacking == readable:
                gaps.append(f"{name}: the log has no {part} that could be read.")
            elif lacking:
                have = "1 record has" if lacking == 1 else f"{lacking:,} records have"
                gaps.append(f"{name}: {have} no {part}.")
        only_cards = self._counts["cards"] == readable > 0 and not self._counts["totals"]
        return Outcome(gaps, harmless=int(only_cards and bool(gaps)))


def _faults(records: Records, wrong: Mask) -> Iterator[Finding]:
    places = np.flatnonzero(np.logical_or(*wrong.T))
    for place, start in zip(places.tolist(), starts(records.cards[places]).tolist(), strict=True):
        side, third = int(wrong[place].argmax()), records.hand(place, 0)[2:]
        move = "drew" if len(records.hand(place, side)) == 3 else "stood"
        pattern = f"{_SIDES[side]} {move} on {start[side]}"
        if any(map(is_natural, start)):
            pattern = f"{_SIDES[side]} drew after a natural"
        elif side == Winner.BANKER:
            when = f"against a third card of {third[0].value}" if third else "after Player stood"
            pattern += f" {when}"
        yield Finding(place, "drawing", pattern, hands(records, place))

    totals, true_totals = records.totals, records.true_totals
    off = (totals != true_totals) & (totals != UNKNOWN) | (totals > 9)
    for place in np.flatnonzero(np.logical_or(*off.T)).tolist():
        side = int(off[place].argmax())
        detail = f"{totals[place, side]} is written"
        if records.has_cards[place]:
            detail += f", but {spell(records.hand(place, side))} makes {true_totals[place, side]}"
        yield Finding(place, "total", f"{_SIDES[side]}'s total is wrong", detail)

    winners = records.stated_winner, records.true_winner
    for place in np.flatnonzero(np.not_equal(*winners)).tolist():
        stated, true = (Winner(each[place]).name.lower() for each in winners)
        pattern = f"{stated} is written, but the result is {true}"
        yield Finding(place, "winner", pattern, hands(records, place))
