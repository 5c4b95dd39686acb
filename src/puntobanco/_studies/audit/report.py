"""What an audit found."""

from dataclasses import dataclass, field

from ..._logs.records import FaultKind
from ..._support.display import Displayed, WithRows
from ..._support.migration import MigratedPickle
from ..._support.words import counted
from .patrons import Patron
from .statistics import Comparison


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
class Audit(MigratedPickle, Displayed, WithRows):
    """What `audit` found.

    Attributes:
        rounds: Readable or not. A round that has a record for each wager counts once.
        checked: The rounds that said enough for a fault to show.
        faults: The first 100,000, by row.
        fault_counts: How many there are of each kind, of them all.
        diagnosis: The likely cause, when a tenth or more of the records fail or many cards are
            over their supply, or that the reading is in doubt; otherwise None.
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
    _harmless = 0  # not a field: the lines of `not_checked` that leave nothing in the log unchecked

    @property
    def passed(self) -> bool:
        """Whether something was checked, and nothing was faulty. Alarms do not count."""
        return self.checked > 0 and not self.faults

    def __repr__(self) -> str:
        faults = counted(sum(self.fault_counts.values()), "fault")
        return f"<Audit: {counted(self.rounds, 'round')}, {self.checked:,} checked, {faults}>"


def reservations(result: Audit) -> list[str]:
    """What keeps an audit with no faults from being a clean pass, such as "2 alarms"."""
    gaps = len(result.not_checked) - result._harmless
    alarms = sum(each.alarm for each in result.comparisons)
    alarms += sum(each.alarm for each in result.patrons.values())
    found = [f"{counted(gaps, 'thing')} not checked"] if gaps else []
    return [*found, counted(alarms, "alarm")] if alarms else found
