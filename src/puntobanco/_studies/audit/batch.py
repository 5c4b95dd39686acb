"""What a check is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..._engine.arrays import Counts, Mask
from ..._logs.money.settling import Settled
from ..._logs.records import Finding, Records
from ..._support.lazy import cached_property
from .shoes import Placed


@dataclass(frozen=True)
class Batch:
    """Some records, with what several checks need to know about them. Each array is by record."""

    records: Records
    placed: Placed  # in shoes and rounds, table by table
    rounds: Counts  # numbers each run of records of one round, from 1 through the whole log
    misdrawn: Mask  # [record, 2]: the hands that drew or stood against the tableau
    legal: Mask  # the records with cards that follow the tableau
    settled: Settled
    checked: Mask  # each check marks the records that say enough for its faults to show

    @cached_property
    def wagered(self) -> Counts:
        """A hash of who staked what on which bet."""
        hashes = np.zeros(len(self.records), np.int64)
        for case, _ in (*self.settled.nets, *self.settled.unsettled):
            hashes[case.places] += hash((case.wager.bet, case.wager.stake.as_integer_ratio()))
        for names in self.records.patrons:
            hashes += np.fromiter(map(hash, names), np.int64)
        return hashes


class Uncorrected(NamedTuple):
    """A `Comparison` whose p-value is not yet corrected for the number of tests in the audit."""

    name: str
    observed: float
    expected: float
    standard_error: float | None
    p_value: float  # exact for a fair log, or an upper bound
    # What was seen and where, for an alarm. If the words take work, a function that makes them.
    detail: str | Callable[[], str] = ""


@dataclass(frozen=True)
class Outcome:
    """What a check has to say once it has seen the whole log."""

    gaps: Sequence[str] = ()  # what it left unchecked, and why
    faults: Sequence[Finding] = ()  # placed by row
    reading: Sequence[str] = ()  # how it took the log
    results: dict[str, Any] = field(default_factory=dict)  # by the attribute of `Audit`
    harmless: int = 0  # how many of the gaps say only that the log has nothing of a kind to check
    tests: Sequence[Uncorrected] = ()  # only those that could be made
    cause: str = ""  # a likely cause of its faults, for the diagnosis


class Check(Protocol):
    """Sees a log a batch at a time, in memory that has a bound, however many the rows."""

    def add(self, batch: Batch) -> Iterable[Finding]:
        """The faults that this batch shows, placed from its first record."""

    def finish(self) -> Outcome: ...
