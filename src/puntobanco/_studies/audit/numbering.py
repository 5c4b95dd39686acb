"""Round numbers that are used twice or skipped, and counts of rounds that a footer states."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from ..._game.cards import UNKNOWN
from ..._game.rules import Winner
from ..._logs.records import Finding
from .batch import Batch, Outcome
from .rounds import at_rows, hands


class RoundNumbers:
    def __init__(self) -> None:
        self._skips = 0
        self._rows: list[int] = []  # of the first few skips
        self._has_patrons = False

    def add(self, batch: Batch) -> Iterator[Finding]:
        records = batch.records
        self._has_patrons |= bool(records.patrons and records.wagers)
        self._skips += int(np.count_nonzero(batch.placed.skips))
        self._rows += (records.first_row + np.flatnonzero(batch.placed.skips))[:5].tolist()
        del self._rows[5:]
        for at in np.flatnonzero(batch.placed.redealt).tolist():
            detail = f"round {records.number[at]} is now {hands(records, at)}"
            yield Finding(at, "count", "one round number is given two different deals", detail)

    def finish(self) -> Outcome:
        if not self._skips:
            return Outcome()
        gap = f"Missing rounds: the round numbers skip ({at_rows(self._skips, self._rows)})."
        if self._has_patrons:
            gap += " A patron who counts cards shows only if no round is left out."
        return Outcome([gap])


class Footer:
    """Keeps the least and the most that each count can be, so that no fault is reported twice."""

    def __init__(self, stated: Callable[[], tuple[Mapping[str, int], int]]) -> None:
        """Once the log is read, `stated` gives its counts, and how many other rows held no round.

        A count of rounds may include such rows, which may be void rounds.
        """
        self._stated, self._last_row = stated, 0
        self._least, self._most = np.zeros((2, len(Winner) + 1), np.int64)  # the last is of rounds
        self._deal = UNKNOWN  # of the last record

    def add(self, batch: Batch) -> Iterator[Finding]:
        records, placed = batch.records, batch.placed
        stated, true, sure = records.stated_winner, records.true_winner, placed.fresh
        if not placed.numbered and (records.wagers or records.patrons):
            # The same cards again may be one round, with a number for each of its wagers.
            same = (np.diff(placed.deal, prepend=self._deal) == 0) & records.has_cards
            sure = sure & ~same
            self._deal = int(placed.deal[-1])
        for side in Winner:
            maybe = (stated == side) | (true == side) | (stated == UNKNOWN)
            self._least[side] += np.count_nonzero(sure & (stated == side) & (true == side))
            self._most[side] += np.count_nonzero(maybe & placed.fresh)
        self._least[-1] += np.count_nonzero(sure & (stated != UNKNOWN) & ~placed.redealt)
        self._most[-1] += np.count_nonzero(placed.fresh)
        self._last_row = records.first_row + len(records) - 1
        return iter(())

    def finish(self) -> Outcome:
        (stated, others), faults = self._stated(), []
        for name, number in stated.items():
            at = -1 if name == "rounds" else Winner[name.upper()]
            least, most = self._least[at], self._most[at]
            if not least <= number <= most + (others if name == "rounds" else 0):
                what = name if name == "rounds" else f"{name} wins"
                has = f"{least:,} to {most:,}" if most > least else f"{least:,}"
                pattern, detail = f"the log miscounts its {what}", f"{number:,}, and has {has}"
                faults.append(Finding(self._last_row, "count", pattern, f"it states {detail}"))
        counts = ", ".join(f"{name} {number:,}" for name, number in stated.items())
        reading = [f"The rounds are held to the counts that the file states: {counts}."]
        return Outcome(faults=faults, reading=reading if stated else [])
