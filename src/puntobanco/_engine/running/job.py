"""The one shape of every long job: a pure function from a range of indices to a small tally."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

import numpy as np

from ..._game.procedure import Procedure
from ..._support.checks import shown
from ..._support.packing import Json, pack_array, unpack_array

Tally: TypeAlias = dict[str, Any]  # arrays, unless the job combines and packs its own
Parcel: TypeAlias = str | bytes  # a job, on its way to another process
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
class RunState:
    """The tally of `done` indices, from `start` on."""

    start: int
    done: int = 0
    tally: Tally = field(default_factory=dict)


_JOBS: dict[str, type["Job[Any]"]] = {}


def find_job(study: str) -> type["Job[Any]"]:
    if study not in _JOBS:
        raise ValueError(f"the study {shown(study)} needs a newer puntobanco")
    return _JOBS[study]


class Job(ABC, Generic[Result_co]):
    """A study's settings, how to tally a range of it, and how to report on a tally.

    Defining a subclass with a `study` is all that workers and `merge` need to find it. The methods
    that are not abstract suit settings that are JSON, and tallies of 64-bit counts.
    """

    study: ClassVar[str]  # its name in checkpoints and tasks
    version: ClassVar[int] = 1  # of its settings and tally; `_compat` migrates every earlier one

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "study" in vars(cls):
            _JOBS[cls.study] = cls

    @property
    def task_length(self) -> int:
        """In usual tasks; more, if a large tally or a long set-up makes each one costly."""
        return 1

    @abstractmethod
    def settings(self) -> Json:
        """Everything that the tally depends on, beginning with its source of shoes, packed."""

    @classmethod
    @abstractmethod
    def from_settings(cls, settings: Json) -> Self:
        """The job that `settings` describe."""

    @property
    @abstractmethod
    def smallest(self) -> int:
        """The fewest indices worth a task."""

    @property
    def block(self) -> int:
        """Tasks begin and end at multiples of this index, but for the ends of what a goal asks."""
        return 1

    @abstractmethod
    def run(self, indices: range, stop: bytearray) -> Tally:
        """Tally these indices. May return early, with anything, once `stop[0]` is set."""

    @abstractmethod
    def report(self, state: RunState, *, partial: bool = False) -> Result_co:
        """The result for users."""

    def difference(self, other: Self) -> str | None:
        """The first setting that keeps the two jobs' tallies from being added, if any."""
        # Through the jobs, since two versions of zlib may pack one table differently.
        mine, theirs = self.settings(), other.settings()
        for name in mine:
            if name == "procedure" and mine[name] != theirs[name]:
                return f"procedure: {_procedures_apart(mine[name], theirs[name])}"
            if mine[name] != theirs[name]:
                values = f": {shown(mine[name], 120)}, not {shown(theirs[name], 120)}"
                return name + (values if _is_flat(mine[name]) and _is_flat(theirs[name]) else "")
        return None

    def difference_on_replay(self, state: RunState) -> str | None:
        """What this job does differently, if anything, when it plays part of a saved state again.

        It is asked before a run resumes. A job that calls a user's function can keep witnesses in
        its tally, and replay them here, since its settings cannot show every change to a function.
        """
        return None

    def underway(self) -> float:
        """The work done by tasks that are still running, in indices, such as 2.5 sessions."""
        return 0

    def combine(self, first: Tally, second: Tally) -> Tally:
        """The tally of a range, from those of its two parts in order. It changes neither."""
        return add(first, second)

    def extend(self, state: RunState, count: int, tally: Tally) -> RunState:
        """The state after `count` more indices, whose tally this is."""
        if not count:
            return state
        total = self.combine(state.tally, tally) if state.done else tally
        return RunState(state.start, state.done + count, total)

    def play_on(self, state: RunState, rounds: int) -> RunState:
        """The state after a goal's `last_rounds`, which end a run in the middle of a shoe."""
        return state

    def pack_tally(self, tally: Tally) -> Json:
        return {name: pack_array(array, "<i8") for name, array in tally.items()}

    def unpack_tally(self, stored: Json) -> Tally:
        return {name: unpack_array(array, "<i8") for name, array in stored.items()}

    def check_tally(self, tally: Tally) -> None:
        """Raise ValueError unless this job could have made it."""
        if _shapes(tally) != _shapes(self.run(range(1), bytearray(1))):
            raise ValueError("the tally does not fit the settings")

    def parcel(self) -> Parcel:
        """What a worker in another process is sent."""
        return json.dumps(self.settings())

    @classmethod
    def from_parcel(cls, parcel: Parcel) -> Self:
        return cls.from_settings(json.loads(parcel))


def _procedures_apart(mine: Json, theirs: Json) -> str:
    """The field in which two packed procedures differ: `remove='9c', not remove='9d'`."""
    first, second = Procedure(**mine), Procedure(**theirs)
    # `continuous` goes first, since it sets other fields.
    names = ["continuous", *(field.name for field in fields(Procedure))]
    name = next(name for name in names if getattr(first, name) != getattr(second, name))
    return ", not ".join(f"{name}={shown(getattr(each, name), 120)}" for each in (first, second))


def _is_flat(setting: object) -> bool:
    """Whether a setting is short enough to quote in a message: it has no nested table."""
    return "{" not in json.dumps(setting)[1:]


def _shapes(tally: Tally) -> dict[str, tuple[int, ...]]:
    """The shapes of the arrays, but for the lengths of histograms."""
    return {name: array.shape if array.ndim > 1 else () for name, array in tally.items()}


@dataclass(frozen=True)
class Goal:
    """When a run ends: here, after a fixed number of indices."""

    size: int

    def next_stop(self, state: RunState) -> int:
        """How many indices to have done before asking again; no more than now ends the run."""
        if state.done > self.size:
            raise ValueError(
                f"the checkpoint has {state.done:,} done, more than the {self.size:,} asked for"
            )
        return self.size

    def last_rounds(self, state: RunState) -> int:
        """The rounds still to play, one shoe at a time, once the run has ended."""
        return 0

    def progress(self, state: RunState) -> tuple[int, int]:
        return state.done, self.size
