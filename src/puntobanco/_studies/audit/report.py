"""An audit from start to finish."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..._engine.pricing.lines import UNKNOWN
from ..._logs.records import Kind, Records
from .payouts import MEANINGS, Payouts
from .rounds import misdrawn, round_faults
from .statistics import Comparison, Statistics
from .supply import Supply

MOST_FAULTS = 100_000  # kept in the result
_LARGE_SHARE, _FEWEST_FOR_A_SHARE = 0.1, 5


@dataclass(frozen=True)
class Fault:
    """Something in one record that cannot be right."""

    row: int  # counts round records from 1
    kind: Kind
    message: str


@dataclass(frozen=True, repr=False)
class Audit:
    """What `audit` found."""

    rounds: int  # round records, readable or not
    checked: int  # those that said enough for a fault to show
    faults: tuple[Fault, ...]  # the first 100,000
    fault_counts: dict[Kind, int]  # of them all
    diagnosis: str | None  # when a large share of the records fail
    reading: tuple[str, ...]  # how the file was read
    not_checked: tuple[str, ...]
    comparisons: tuple[Comparison, ...]

    @property
    def passed(self) -> bool:
        """Whether something was checked, and nothing was faulty. Alarms do not count."""
        return self.checked > 0 and not self.faults

    def __repr__(self) -> str:
        faults = sum(self.fault_counts.values())
        return f"<Audit: {self.rounds:,} rounds, {self.checked:,} checked, {faults:,} faults>"


class Auditor:
    """Takes a log a batch at a time, in memory that does not grow with it."""

    def __init__(self, decks: int, payouts: Payouts, *, shoes_marked: bool) -> None:
        self._decks, self._payouts, self._shoes_marked = decks, payouts, shoes_marked
        self._supply, self._statistics = Supply(decks), Statistics(decks)
        self._faults: list[Fault] = []
        self._patterns: Counter[tuple[Kind, str]] = Counter()
        self._counts: Counter[str] = Counter()

    def run(self, batches: Iterable[Records], on_fault: Callable[[Fault], object] | None) -> None:
        for records in batches:
            for fault in self._check(records):
                if len(self._faults) < MOST_FAULTS:
                    self._faults.append(fault)
                if on_fault is not None:
                    on_fault(fault)

    def _check(self, records: Records) -> list[Fault]:
        wrong, stated = misdrawn(records), records.winner != UNKNOWN
        totalled = (records.totals != UNKNOWN).all(axis=1)
        checked = records.has_cards | (totalled & stated)
        findings = [
            *records.unreadable,
            *round_faults(records, wrong),
            *self._payouts.faults(records, records.has_cards & ~wrong.any(axis=1), checked),
            *self._supply.faults(records, shoes_marked=self._shoes_marked),
        ]
        self._statistics.add(records)
        self._patterns.update((finding.kind, finding.pattern) for finding in findings)
        self._counts.update(
            rounds=len(records),
            checked=int(checked.sum()),
            faulty=len({finding.place for finding in findings}),
            unreadable=len(records.unreadable),
            cards=int(np.count_nonzero(records.has_cards)),
            totals=int(np.count_nonzero(totalled)),
            winners=int(np.count_nonzero(stated)),
            wagers=len(records.wagers),
        )
        findings.sort(key=lambda finding: finding.place)
        return [
            Fault(records.first_row + f.place, f.kind, f"{f.pattern}: {f.detail}") for f in findings
        ]

    def result(self, reading: Sequence[str], not_read: Sequence[str]) -> Audit:
        by_kind: Counter[Kind] = Counter()
        for (kind, _), count in self._patterns.items():
            by_kind[kind] += count
        reading = [*reading, f"Shoes are taken to have {self._decks} decks (--decks)."]
        if self._payouts.convention:
            reading.append(f"A payout is {MEANINGS[self._payouts.convention]} (--payout).")
        return Audit(
            rounds=self._counts["rounds"],
            checked=self._counts["checked"],
            faults=tuple(self._faults),
            fault_counts=dict(by_kind),
            diagnosis=self._diagnosis(),
            reading=tuple(reading),
            not_checked=(*self._gaps(), *not_read),
            comparisons=tuple(
                self._statistics.comparisons(self._payouts.returns, self._payouts.bets)
            ),
        )

    def _diagnosis(self) -> str | None:
        faulty, rounds = self._counts["faulty"], self._counts["rounds"]
        if faulty < max(_LARGE_SHARE * rounds, _FEWEST_FOR_A_SHARE):
            return None
        (kind, pattern), count = self._patterns.most_common(1)[0]
        return (
            f"{faulty / rounds:.0%} of the records fail, so the generator or the column mapping is "
            f"probably wrong. The commonest fault ({kind}, {count:,} times): {pattern}."
        )

    def _gaps(self) -> list[str]:
        readable, gaps = self._counts["rounds"] - self._counts["unreadable"], []
        for key, checks in (
            ("cards", "Drawing and supply"),
            ("totals", "Totals"),
            ("winners", "Winners"),
        ):
            lacking = readable - self._counts[key]
            if lacking:
                where = "the log has" if lacking == readable else f"{lacking:,} records have"
                gaps.append(
                    f"{checks}: {where} no {key}{' that could be read' * (lacking == readable)}."
                )
        if self._counts["cards"] and not self._shoes_marked:
            gaps.append("Supply: the log does not mark its shoes.")
        if not self._counts["wagers"]:
            gaps.append("Payouts: the log has no bet, stake and result.")
        skipped = self._payouts.skipped.items()
        return gaps + [f"Payouts: {count:,} wagers {reason}." for reason, count in skipped if count]
