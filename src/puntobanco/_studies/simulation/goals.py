"""When a simulation ends, if not after a number of shoes."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from ..._engine.running.job import Goal, RunState
from ..._game.stream import check_range


def rounds_in(state: RunState) -> int:
    return int(state.tally["outcomes"].sum()) if state.done else 0


@dataclass(frozen=True)
class RoundsGoal(Goal):
    """Whole shoes, for as long as they are sure not to pass `size` rounds."""

    max_rounds_per_shoe: int

    def next_stop(self, state: RunState) -> int:
        if rounds_in(state) > self.size:
            raise ValueError(f"the checkpoint has {rounds_in(state):,} rounds, more than asked for")
        stop = state.done + (self.size - rounds_in(state)) // self.max_rounds_per_shoe
        check_range(state.start, stop)
        return stop

    def last_rounds(self, state: RunState) -> int:
        return self.size - rounds_in(state)

    def progress(self, state: RunState) -> tuple[int, int]:
        return rounds_in(state), self.size


@dataclass(frozen=True)
class PrecisionGoal(Goal):
    """At least `size` rounds, and then on until the result is precise enough.

    Precision is checked only at fixed shoe counts (2048, 2176, 2304 and so on), so a run stops at
    the same shoe however it was split or resumed. `size` comes from the exact variance: a rare pay
    that has not come up yet would otherwise pass for no variance at all.
    """

    max_rounds_per_shoe: int
    is_precise: Callable[[RunState], bool]

    def next_stop(self, state: RunState) -> int:
        least = max(state.done, math.ceil(self.size / self.max_rounds_per_shoe))
        check_at = (step << power for power in itertools.count(7) for step in range(16, 32))
        stop = next(shoes for shoes in check_at if shoes >= least)
        if stop == state.done and not (rounds_in(state) >= self.size and self.is_precise(state)):
            stop = next(check_at)
        check_range(state.start, stop)
        return stop

    def progress(self, state: RunState) -> tuple[int, int]:
        return rounds_in(state), max(rounds_in(state), self.size)
