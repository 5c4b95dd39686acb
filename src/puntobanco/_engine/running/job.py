"""The one shape of every long job: a pure function from a range of indices to a small tally."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Generic, Self, TypeAlias, TypeVar

import numpy as np

from ..._support.packing import Json
from ..arrays import Counts

RESULT_FORMAT = 1  # the version of every job's settings and tally

Tally: TypeAlias = dict[str, Counts]
Result_co = TypeVar("Result_co", covariant=True)


def add(first: Tally, second: Tally) -> Tally:
    """The exact sum of two tallies. A histogram may be as short as its highest entry allows."""
    total = first | second
    for name in first.keys() & second.keys():
        short, long = sorted((first[name], second[name]), key=len)
        if len(short) == len(long):
            total[name] = short + long
        else:
            total[name] = np.concatenate([short + long[: len(short)], long[len(short) :]])
    return total


@dataclass(frozen=True)
class State:
    """The tally of `done` indices, from `start` on."""

    start: int
    done: int = 0
    tally: Tally = field(default_factory=dict)

    def plus(self, count: int, tally: Tally) -> "State":
        return State(self.start, self.done + count, add(self.tally, tally))


class Job(ABC, Generic[Result_co]):
    """A study's settings, how to tally a range of it, and how to report on a tally."""

    study: ClassVar[str]  # the subcommand that runs it

    @abstractmethod
    def settings(self) -> Json:
        """Everything that the tally depends on, with at least "seed"."""

    @classmethod
    @abstractmethod
    def from_settings(cls, settings: Json) -> Self: ...

    @property
    @abstractmethod
    def smallest(self) -> int:
        """The fewest indices worth a task."""

    @abstractmethod
    def run(self, indices: range, stop: bytearray) -> Tally:
        """Tally these indices. May return early, with anything, once `stop[0]` is set."""

    @abstractmethod
    def report(self, state: State, *, partial: bool = False) -> Result_co:
        """The result for users."""


@dataclass(frozen=True)
class Goal:
    """When a run ends: here, after a fixed number of indices."""

    size: int

    def next_stop(self, state: State) -> int:
        """How many indices to have done before asking again; no more than now ends the run."""
        if state.done > self.size:
            raise ValueError(
                f"the checkpoint has {state.done:,} done, more than the {self.size:,} asked for"
            )
        return self.size

    def last_rounds(self, state: State) -> int:
        """The rounds still to play, one shoe at a time, once the run has ended."""
        return 0

    def progress(self, state: State) -> tuple[int, int]:
        return state.done, self.size
