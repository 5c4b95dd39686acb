"""Taking a log's records through a list of checks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..._logs.log import Log
from ..._logs.money.settling import Settler
from ..._logs.records import FaultKind, Finding, Records
from ..._logs.tableau import misdrawn
from ..._support.caller import option
from .batch import Batch, Check
from .report import Audit, Fault
from .shoes import Tables
from .statistics import corrected

MAX_FAULTS = 100_000  # kept in the result
_LARGE_SHARE, _FEWEST_FOR_A_SHARE = 0.1, 5


def batches(
    log: Iterable[Records], settler: Settler, payout: str, direction: int
) -> Iterator[Batch]:
    tables, count = Tables(direction), 0
    for read in log:
        # NumPy sums a round's few cards much faster when each slot is stored as one column.
        records = replace(read, cards=np.asfortranarray(read.cards))
        rounds, wrong = count + np.cumsum(~records.repeat), misdrawn(records)
        count, legal = int(rounds[-1]), records.has_cards & ~np.logical_or(*wrong.T)
        settled = settler.settle(records, settler.cases(records, legal, payout), payout)
        placed, checked = tables.place(records, rounds), np.zeros(len(records), np.bool_)
        yield Batch(records, placed, rounds, wrong, legal, settled, checked)


class Faults:
    """Counts every fault, and keeps the first MAX_FAULTS."""

    def __init__(self, on_fault: Callable[[Fault], object] | None) -> None:
        self._on_fault, self._faulty_records = on_fault, 0
        self._patterns: Counter[tuple[FaultKind, str]] = Counter()
        self.by_kind: Counter[FaultKind] = Counter()
        self.kept: list[Fault] = []

    def add(self, findings: Sequence[Finding], first_row: int) -> None:
        self._patterns.update((finding.kind, finding.pattern) for finding in findings)
        self.by_kind.update(finding.kind for finding in findings)
        self._faulty_records += len({finding.place for finding in findings})
        for place, kind, pattern, detail in sorted(findings, key=lambda finding: finding.place):
            fault = Fault(first_row + place, kind, f"{pattern}: {detail}")
            if len(self.kept) < MAX_FAULTS:
                self.kept.append(fault)
            if self._on_fault is not None:
                self._on_fault(fault)

    def diagnosis(self, records: int, likely: Iterable[str], *, in_doubt: bool) -> str | None:
        causes = []
        if self._faulty_records >= max(_LARGE_SHARE * records, _FEWEST_FOR_A_SHARE):
            ((kind, count),) = self.by_kind.most_common(1)
            pattern = next(text for (of, text), _ in self._patterns.most_common() if of == kind)
            causes.append(
                f"{min(self._faulty_records / records, 1):.0%} of the records fail, so the "
                "generator or the column mapping is probably wrong. The commonest kind of fault "
                f"is {kind} ({count:,} times), most often this: {pattern}."
            )
        if in_doubt:
            causes.append("The reading of the log is in doubt: see what was not checked.")
        draft = option("--save-mapping FILE", "read_log(...).mapping")
        advice = f"State how to read the log with {option('--mapping')}; {draft} gives a draft."
        if causes:
            causes.append(advice)
        return " ".join([*filter(None, likely), *causes]) or None


def _stated_shoe(log: Log) -> list[str]:
    """An export may state a shoe that is not the one that the audit holds every log to."""
    if log.origin and (log.origin.procedure.remove or log.origin.procedure.shuffle is not None):
        return [
            "The figures expected below are those of whole decks, ideally shuffled, and not of "
            "the shoe that the file states. So that shoe may itself raise alarms."
        ]
    return []


def run_checks(log: Log, parts: Iterable[Batch], checks: Sequence[Check], faults: Faults) -> Audit:
    records = rounds = checked = last_checked = 0
    for batch in parts:
        faults.add([f for check in checks for f in check.add(batch)], batch.records.first_row)
        # A round that another table's rows interrupt is counted only in its first part.
        later_parts = batch.rounds[~batch.placed.fresh & ~batch.records.repeat]
        numbers = batch.rounds[batch.checked & ~np.isin(batch.rounds, later_parts)]
        checked += int(np.count_nonzero(np.diff(numbers, prepend=last_checked)))
        last_checked = numbers.max(initial=last_checked)
        rounds += int(np.count_nonzero(batch.placed.fresh))
        records += len(batch.records)
    outcomes = [check.finish() for check in checks]
    faults.add([fault for outcome in outcomes for fault in outcome.faults], 0)
    not_read = log._not_read()  # before an alarm's words are made, which may read the log again
    result = Audit(
        rounds=rounds,
        checked=min(checked, rounds),
        faults=tuple(sorted(faults.kept, key=lambda fault: fault.row)),
        fault_counts=dict(faults.by_kind),
        diagnosis=faults.diagnosis(
            records, [o.cause for o in outcomes], in_doubt=bool(log.mapping.doubts)
        ),
        reading=(*log.reading, *(line for o in outcomes for line in o.reading), *_stated_shoe(log)),
        not_checked=(*(gap for outcome in outcomes for gap in outcome.gaps), *not_read),
        comparisons=corrected([test for outcome in outcomes for test in outcome.tests]),
        **{name: value for outcome in outcomes for name, value in outcome.results.items()},
    )
    vars(result)["_harmless"] = sum(outcome.harmless for outcome in outcomes)
    return result
