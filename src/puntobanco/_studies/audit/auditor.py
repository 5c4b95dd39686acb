"""Taking a log's records through a list of checks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ..._logs.money.settling import Settler
from ..._logs.records import FaultKind, Finding, Records
from ..._logs.tableau import misdrawn
from ..._support.caller import option
from .batch import Batch, Check
from .report import Audit, Fault
from .shoes import Tables

MAX_FAULTS = 100_000  # kept in the result
_LARGE_SHARE, _FEWEST_FOR_A_SHARE = 0.1, 5


def batches(
    log: Iterable[Records], settler: Settler, payout: str, direction: int
) -> Iterator[Batch]:
    tables, count = Tables(direction), 0
    for records in log:
        rounds, wrong = count + np.cumsum(~records.repeat), misdrawn(records)
        count, legal = int(rounds[-1]), records.has_cards & ~wrong.any(axis=1)
        settled = settler.settle(records, settler.cases(records, legal, payout), payout)
        placed, checked = tables.place(records, rounds), np.zeros(len(records), np.bool_)
        yield Batch(records, placed, rounds, wrong, legal, settled, checked)


class Auditor:
    """Gathers what the checks find."""

    def __init__(self, checks: Sequence[Check], on_fault: Callable[[Fault], object] | None) -> None:
        self._checks, self._on_fault = checks, on_fault
        self._faults: list[Fault] = []
        self._patterns: Counter[tuple[FaultKind, str]] = Counter()
        self._records = self._faulty = self._rounds = self._checked = 0
        self._last_checked = 0  # a round's number

    def add(self, batch: Batch) -> None:
        records, fresh = batch.records, batch.placed.fresh
        self._report([f for check in self._checks for f in check.add(batch)], records.first_row)
        # A round that another table's rows interrupt is counted only in its first part.
        first_part = ~np.isin(batch.rounds, batch.rounds[~fresh & ~records.repeat])
        numbers = np.append(self._last_checked, batch.rounds[batch.checked & first_part])
        self._last_checked = int(numbers[-1])
        self._checked += int(np.count_nonzero(np.diff(numbers)))
        self._rounds += int(np.count_nonzero(fresh))
        self._records += len(records)

    def _report(self, findings: Sequence[Finding], first_row: int) -> None:
        self._patterns.update((finding.kind, finding.pattern) for finding in findings)
        self._faulty += len({finding.place for finding in findings})
        for place, kind, pattern, detail in sorted(findings, key=lambda finding: finding.place):
            fault = Fault(first_row + place, kind, f"{pattern}: {detail}")
            if len(self._faults) < MAX_FAULTS:
                self._faults.append(fault)
            if self._on_fault is not None:
                self._on_fault(fault)

    def finish(self, reading: Sequence[str], not_read: Sequence[str], *, in_doubt: bool) -> Audit:
        """`reading`, `not_read` and `in_doubt` are what the reader says of its own work."""
        outcomes = [check.finish() for check in self._checks]
        self._report([fault for outcome in outcomes for fault in outcome.faults], 0)
        by_kind: Counter[FaultKind] = Counter()
        for (kind, _), count in self._patterns.items():
            by_kind[kind] += count
        return Audit(
            rounds=self._rounds,
            checked=min(self._checked, self._rounds),
            faults=tuple(sorted(self._faults, key=lambda fault: fault.row)),
            fault_counts=dict(by_kind),
            diagnosis=self._diagnosis(in_doubt=in_doubt),
            reading=(*reading, *(line for outcome in outcomes for line in outcome.reading)),
            not_checked=(*(gap for outcome in outcomes for gap in outcome.gaps), *not_read),
            **{name: value for outcome in outcomes for name, value in outcome.results.items()},
        )

    def _diagnosis(self, *, in_doubt: bool) -> str | None:
        causes = []
        if self._faulty >= max(_LARGE_SHARE * self._records, _FEWEST_FOR_A_SHARE):
            (kind, pattern), count = self._patterns.most_common(1)[0]
            causes.append(
                f"{min(self._faulty / self._records, 1):.0%} of the records fail, so the generator "
                "or the column mapping is probably wrong. The commonest fault "
                f"({kind}, {count:,} times): {pattern}."
            )
        if in_doubt:
            causes.append("The reading of the log is in doubt: see what was not checked.")
        draft = option("--save-mapping FILE", "read_log(...).mapping")
        advice = f"State how to read the log with {option('--mapping')}; {draft} gives a draft."
        return " ".join([*causes, advice]) if causes else None
