"""Counts of rounds and of wins that a log states below its records."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ..._game.cards import UNKNOWN
from ..._game.rules import Winner
from ..._logs.log import Log
from ..._logs.other_rows import sides_in, stated_count, text_of
from ..._logs.records import Finding
from ..._logs.sources.sheet import Row
from .batch import Batch, Outcome

_MAX_ROUNDS = 100_000  # of a log with patrons, that are kept to see whether any is listed twice


def _rows_stating(counts: Mapping[str, int], rows: Sequence[Row]) -> Iterator[Row]:
    """Such as "Banker wins, 27", or "Banker, Player, Ties" and the row of counts below it."""
    for row, below in itertools.pairwise([*rows, []]):
        sides, figures = sides_in(text_of(row).split(", ")), text_of(below).split(", ")
        if (count := stated_count(row)) and count in counts.items():
            yield row
        elif sides and [str(counts.get(side)) for side in sides] == figures:
            yield from (row, below)


class Footer:
    """Keeps the least and the most that each count can be, so that no fault is reported twice."""

    def __init__(self, log: Log) -> None:
        self._log, self._last_row = log, 0
        self._least, self._most = np.zeros((2, len(Winner) + 1), np.int64)  # the last is of rounds
        self._deal = UNKNOWN  # of the last record
        self._rounds = np.zeros((0, 5), np.int64)  # patron, number, table and shoe, deal, winner
        self._numbered, self._not_kept = False, 0
        self._same_again = False  # whether a round's cards were those of the round before

    def add(self, batch: Batch) -> Iterable[Finding]:
        records, placed = batch.records, batch.placed
        stated, true, sure = records.stated_winner, records.true_winner, placed.fresh
        if not placed.numbered and (records.wagers or records.patrons):
            # The same cards again may be one round, with a number for each of its wagers.
            same = (np.diff(placed.deal, prepend=self._deal) == 0) & records.has_cards
            self._same_again |= bool((sure & same).any())
            sure = sure & ~same
            self._deal = int(placed.deal[-1])
        for side in range(len(Winner)):
            maybe = (stated == side) | (true == side) | (stated == UNKNOWN)
            self._least[side] += np.count_nonzero(sure & (stated == side) & (true == side))
            self._most[side] += np.count_nonzero(maybe & placed.fresh)
        self._least[-1] += np.count_nonzero(sure & (stated != UNKNOWN) & ~placed.redealt)
        self._most[-1] += np.count_nonzero(placed.fresh)
        self._last_row, self._numbered = records.first_row + len(records) - 1, placed.numbered
        if records.patrons:
            places = np.flatnonzero(sure)[: _MAX_ROUNDS - len(self._rounds)]
            self._not_kept += int(np.count_nonzero(sure)) - len(places)
            patrons = np.array([hash(records.patrons[0][at]) for at in places.tolist()], np.int64)
            facts = records.number, records.table - records.shoe_label, placed.deal, stated
            rounds = np.column_stack([patrons, *(each[places] for each in facts)])
            self._rounds = np.vstack([self._rounds, rounds])
        return ()

    def _listed_again(self) -> int:
        """At most how many rounds were counted again for other patrons, as when sorted by them."""
        rounds = self._rounds.copy()
        if not self._numbered:  # the numbers may be those of rows
            rounds[:, 1] = UNKNOWN
        different = len(np.unique(rounds[:, 1:], axis=0))
        return len(rounds) - different if different < len(np.unique(rounds, axis=0)) else 0

    def finish(self) -> Outcome:
        stated, passed = self._log._counts(), self._log._decoder.passed
        if not stated:
            return Outcome()
        passed.mark_checked(list(_rows_stating(stated, passed.known)))
        again, faults, unsure = self._listed_again(), [], False
        for name, number in stated.items():
            at = -1 if name == "rounds" else Winner[name.upper()]
            least, most = max(self._least[at] - again, 0), self._most[at]
            void = passed.count if name == "rounds" else 0  # the other rows may be void rounds
            if not least - self._not_kept <= number <= most + void:
                what = name if name == "rounds" else f"{name} wins"
                has = f"{least:,} to {most:,}" if most > least else f"{least:,}"
                pattern, detail = f"the log miscounts its {what}", f"{number:,}, and has {has}"
                faults.append(Finding(self._last_row, "count", pattern, f"it states {detail}"))
            elif again or number < least or (number > least and self._same_again):
                unsure = True
        counts = ", ".join(f"{name} {number:,}" for name, number in stated.items())
        if unsure:
            gap = (
                f"Counts: those that the file states ({counts}) could not be checked, since a "
                "round may be counted again for each of its patrons or wagers. Sort the log by "
                "shoe and round, and give all of a round's rows the same round number."
            )
            return Outcome([gap], faults)
        reading = f"The rounds are held to the counts that the file states: {counts}."
        return Outcome(faults=faults, reading=[reading])
