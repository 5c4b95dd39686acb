"""An audit from start to finish."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..._game.cards import UNKNOWN
from ..._logs.log import Log
from ..._logs.records import FaultKind, Finding, Records
from ..._logs.tableau import misdrawn
from ..._support.display import Displayed
from ..._support.migration import MigratedPickle
from ..._support.words import counted
from .balances import Balances
from .counts import WinCounts
from .patrons import Patron, Patrons
from .payouts import MEANINGS, Payouts
from .rounds import round_faults
from .statistics import Comparison, Statistics
from .sums import Sums
from .supply import Supply

MAX_FAULTS = 100_000  # kept in the result
_LARGE_SHARE, _FEWEST_FOR_A_SHARE = 0.1, 5


@dataclass(frozen=True)
class Fault:
    """Something in one record of a log that cannot be right.

    Attributes:
        row: The record's place among the log's records of rounds, from 1.
        kind: The check that it failed, such as "drawing" or "payout".
        message: What is wrong, in words.
    """

    row: int
    kind: FaultKind
    message: str


@dataclass(frozen=True, repr=False)
class Audit(MigratedPickle, Displayed):
    """What `audit` found.

    Attributes:
        rounds: Readable or not. A round that has a record for each wager counts once.
        checked: The rounds that said enough for a fault to show.
        faults: The first 100,000, by row.
        fault_counts: How many there are of each kind, of them all.
        diagnosis: The likely cause, when a tenth or more of the records fail; otherwise None.
        reading: How the file was read, in sentences.
        not_checked: What could not be checked and why, in sentences.
        comparisons: The log's figures beside exact theory.
        wagers: The wagers read; 0 in a result stored by release 1.0.0.
        patrons: By the name in the log, the most suspicious first; empty if it names none.
    """

    rounds: int
    checked: int
    faults: tuple[Fault, ...]
    fault_counts: dict[FaultKind, int]
    diagnosis: str | None
    reading: tuple[str, ...]
    not_checked: tuple[str, ...]
    comparisons: tuple[Comparison, ...]
    wagers: int = 0
    patrons: dict[str, Patron] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        """Whether something was checked, and nothing was faulty. Alarms do not count."""
        return self.checked > 0 and not self.faults

    def __repr__(self) -> str:
        faults = counted(sum(self.fault_counts.values()), "fault")
        return f"<Audit: {counted(self.rounds, 'round')}, {self.checked:,} checked, {faults}>"


class Auditor:
    """Takes a log a batch at a time, in memory that does not grow with it."""

    def __init__(
        self,
        supply: Supply,
        payouts: Payouts,
        balances: Balances | None,
        sums: Sums | None,
        patrons: Patrons | None,
        *,
        shoes_marked: bool,
    ) -> None:
        self._patrons, self._sums = patrons, sums
        self._supply, self._payouts, self._balances = supply, payouts, balances
        self._statistics, self._shoes_marked = Statistics(supply.decks), shoes_marked
        self._faults: list[Fault] = []
        self._patterns: Counter[tuple[FaultKind, str]] = Counter()
        self._counts: Counter[str] = Counter()
        self._last_checked = 0  # a round's number
        self._tally = WinCounts()
        self._stated: dict[str, int] = {}

    def run(self, log: Log, on_fault: Callable[[Fault], object] | None) -> None:
        for records in log._batches():
            self._report(self._check(records), records.first_row, on_fault)
        if self._balances:
            self._report(self._balances.last_faults(log._final_balance()), 0, on_fault)
        self._stated = log._counts()
        asides = log._decoder.skipped - len(self._stated)
        miscounts = self._tally.faults(self._stated, self._counts["records"], asides)
        self._report(list(miscounts), 0, on_fault)

    def _report(
        self, findings: list[Finding], first_row: int, on_fault: Callable[[Fault], object] | None
    ) -> None:
        self._patterns.update((finding.kind, finding.pattern) for finding in findings)
        self._counts["faulty"] += len({finding.place for finding in findings})
        for place, kind, pattern, detail in sorted(findings, key=lambda finding: finding.place):
            fault = Fault(first_row + place, kind, f"{pattern}: {detail}")
            if len(self._faults) < MAX_FAULTS:
                self._faults.append(fault)
            if on_fault is not None:
                on_fault(fault)

    def _check(self, records: Records) -> list[Finding]:
        wrong, stated = misdrawn(records), records.winner != UNKNOWN
        totalled = (records.totals != UNKNOWN).all(axis=1)
        checked = records.has_cards | (totalled & stated)
        rounds = self._counts["rounds"] + np.cumsum(~records.repeat)
        legal = records.has_cards & ~wrong.any(axis=1)
        settled = self._payouts.settle(records, rounds, legal, checked)
        findings = [
            *records.unreadable,
            *round_faults(records, wrong),
            *settled.faults,
            *self._supply.faults(records, shoes_marked=self._shoes_marked),
        ]
        if self._sums:
            findings += self._sums.faults(records, settled, checked)
        if self._balances:
            findings += self._balances.faults(records, settled, checked)
        if self._patrons:
            self._patrons.add(records, settled, legal)
        self._statistics.add(records)
        self._tally.add(records)
        numbers = np.append(self._last_checked, rounds[checked])
        self._last_checked = int(numbers[-1])
        self._counts.update(
            records=len(records),
            rounds=int(np.count_nonzero(~records.repeat)),
            checked=int(np.count_nonzero(np.diff(numbers))),
            unreadable=len(records.unreadable),
            cards=int(np.count_nonzero(records.has_cards)),
            totals=int(np.count_nonzero(totalled)),
            winners=int(np.count_nonzero(stated)),
            wager_columns=len(records.wagers),
        )
        return findings

    def result(self, reading: Sequence[str], not_read: Sequence[str]) -> Audit:
        by_kind: Counter[FaultKind] = Counter()
        for (kind, _), count in self._patterns.items():
            by_kind[kind] += count
        reading = list(reading)
        if convention := self._sums.convention if self._sums else self._payouts.convention:
            reading.append(f"A payout is {MEANINGS[convention]} (--payout).")
        if self._balances:
            reading += self._balances.reading()
        if self._stated:
            stated = ", ".join(f"{name} {number:,}" for name, number in self._stated.items())
            reading.append(f"The rounds are held to the counts that the file states: {stated}.")
        return Audit(
            rounds=self._counts["rounds"],
            checked=self._counts["checked"],
            wagers=self._payouts.wagers,
            faults=tuple(sorted(self._faults, key=lambda fault: fault.row)),
            fault_counts=dict(by_kind),
            diagnosis=self._diagnosis(),
            reading=tuple(reading),
            not_checked=(*self._gaps(), *not_read),
            comparisons=tuple(
                self._statistics.comparisons(self._payouts.returns, self._payouts.bets)
            ),
            patrons=self._patrons.result() if self._patrons else {},
        )

    def _diagnosis(self) -> str | None:
        faulty, rounds = self._counts["faulty"], self._counts["records"]
        if faulty < max(_LARGE_SHARE * rounds, _FEWEST_FOR_A_SHARE):
            return None
        (kind, pattern), count = self._patterns.most_common(1)[0]
        return (
            f"{faulty / rounds:.0%} of the records fail, so the generator or the column mapping is "
            f"probably wrong. The commonest fault ({kind}, {count:,} times): {pattern}."
        )

    def _gaps(self) -> list[str]:
        readable, gaps = self._counts["records"] - self._counts["unreadable"], []
        for key, checks in (
            ("cards", "Drawing and supply"),
            ("totals", "Totals"),
            ("winners", "Winners"),
        ):
            lacking = readable - self._counts[key]
            if lacking:
                where = "the log has" if lacking == readable else f"{lacking:,} records have"
                where = "1 record has" if lacking == 1 < readable else where
                what = f"{key} that could be read" if lacking == readable else key
                gaps.append(f"{checks}: {where} no {what}.")
        if self._counts["cards"] and not self._shoes_marked:
            gaps.append("Supply: the log does not mark its shoes.")
        if not self._counts["wager_columns"]:
            gaps.append("Payouts: the log has no bet, stake and result.")
        if (count := self._payouts.without_result) and not (
            self._sums or (self._balances and self._balances.checking)
        ):
            gaps.append(f"Payouts: {counted(count, 'wager')} with no result or balance to check.")
        parts = self._payouts, self._sums, self._balances, self._patrons
        return [*gaps, *(gap for part in parts if part for gap in part.gaps())]
