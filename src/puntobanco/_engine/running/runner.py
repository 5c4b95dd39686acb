"""The one runner: it splits a job into tasks, and merges their tallies in order."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeAlias

from ..._game.money import Number, positive
from ..._game.stream import seed_or_new
from ..._support.atomic import FileInUseError, PathLike
from ..._support.checks import shown
from .checkpoint import read_checkpoint, write_checkpoint
from .job import Goal, Job, RunState
from .workers import DaskClient, Task, Workers, start_workers

Progress: TypeAlias = Callable[[int, int], object]
"""A function that is called as `progress(done, total)`, in the calling thread, as work finishes."""

ExecutorLike: TypeAlias = Executor | DaskClient
"""Where a long run's tasks go: any `concurrent.futures.Executor`, or a Dask `Client`."""


CHECKPOINT_EVERY = 30  # seconds
_LONG_SECONDS = 1
_POLL_SECONDS = 0.1  # Windows delivers Ctrl-C only between waits


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. It is a `KeyboardInterrupt`, and any checkpoint has been saved.

    Args:
        partial: The result so far.

    Attributes:
        partial: The result so far, of the type that the function returns; None if nothing was
            finished.
    """

    def __init__(self, partial: Any = None) -> None:
        super().__init__()
        self.partial = partial


class Runner:
    """One run's options. `seed` is the one given, or the checkpoint's, or else a new one."""

    def __init__(
        self,
        seed: int | None,
        threads: int | None,
        executor: ExecutorLike | None,
        checkpoint: PathLike | None,
        checkpoint_every: Number,
        progress: Progress | None,
    ) -> None:
        if progress is not None and not callable(progress):
            raise TypeError(f"progress={shown(progress)} is not a function of (done, total)")
        self._threads, self._executor, self._progress = threads, executor, progress
        self._path, self._every = checkpoint, positive("checkpoint_every", checkpoint_every)
        self._saved = (
            read_checkpoint(checkpoint) if checkpoint and Path(checkpoint).is_file() else None
        )
        self.seed = self._saved.seed if self._saved and seed is None else seed_or_new(seed)

    @property
    def has_checkpoint(self) -> bool:
        return self._saved is not None

    def resumes(self, job: Job[Any]) -> bool:
        """Whether the checkpoint is of this very job."""
        saved = self._saved
        return saved is not None and saved.job.study == job.study and not saved.job.difference(job)

    def run(self, job: Job[Any], start: int, goal: Goal) -> RunState:
        """Run `job` from index `start`, or from where the checkpoint stands, to the goal."""
        state = self._resume(job, start)
        goal.next_stop(state)  # refuses a goal that the checkpoint has passed, before any writing
        reporter = _Reporter(self._progress, job, goal, state)
        with closing(start_workers(job, self._executor, self._threads)) as workers:
            saved_at = self._save(job, state)  # keeps the seed, and shows early that writing works
            try:
                with closing(_advance(job, workers, goal, state)) as states:
                    for state in states:
                        if time.monotonic() > saved_at + self._every:
                            saved_at = self._save(job, state)
                        reporter.report(state)
            except BaseException as error:
                workers.close()
                if not isinstance(error, KeyboardInterrupt):
                    with suppress(OSError):  # the first failure is the one to report
                        self._save(job, state)
                    raise
                self._save(job, state, survive=OSError)
                raise Interrupted(job.report(state, partial=True) if state.done else None) from None
        self._save(job, state, survive=OSError, finished=True, last_rounds=goal.last_rounds(state))
        return state

    def _resume(self, job: Job[Any], start: int) -> RunState:
        if self._saved is None:
            return RunState(start)
        self._saved.check_resumable(job)
        if self._saved.state.start != start:
            raise ValueError(
                f"{self._saved.path} starts at {self._saved.state.start}, not at {start}"
            )
        return self._saved.state

    def _save(
        self,
        job: Job[Any],
        state: RunState,
        *,
        survive: type[OSError] = FileInUseError,
        finished: bool = False,
        last_rounds: int = 0,
    ) -> float:
        """Write the checkpoint, and return the time. An error of type `survive` only warns."""
        if self._path is not None:
            try:
                write_checkpoint(self._path, job, state, finished=finished, last_rounds=last_rounds)
            except survive as error:
                warnings.warn(
                    f"{self._path} was not saved this time: {error.strerror}", stacklevel=1
                )
        return time.monotonic()


class _Reporter:
    """Calls `progress` as tasks finish. Within a long session, it counts thousandths."""

    def __init__(
        self, progress: Progress | None, job: Job[Any], goal: Goal, state: RunState
    ) -> None:
        self._progress, self._job, self._goal = progress, job, goal
        self._state, self._moved_at = state, time.monotonic()
        self._parts, self._reached = 1, 0

    def report(self, state: RunState) -> None:
        underway = 0.0
        if state is not self._state:
            self._state, self._moved_at = state, time.monotonic()
        elif time.monotonic() > self._moved_at + _LONG_SECONDS and (
            underway := self._job.underway()
        ):
            self._parts = 1000
        else:
            return
        if self._progress is not None:
            done, total = self._goal.progress(state)
            self._reached = max(self._reached, int(min(done + underway, total) * self._parts))
            self._progress(self._reached if self._parts > 1 else done, total * self._parts)


def _advance(
    job: Job[Any], workers: Workers, goal: Goal, state: RunState
) -> Generator[RunState, None, None]:
    """Yield the state after each task, and also after each wait, so that progress can show.

    Only a few tasks a worker are ever in flight. Their size follows the time that they take,
    which cannot change the result.
    """
    in_flight: deque[tuple[int, Task]] = deque()
    size = job.smallest
    try:
        while (target := goal.next_stop(state)) > state.done:
            sent = state.done
            while state.done < target:
                count = workers.count()
                while sent < target and _has_room(in_flight, count):
                    parts = 2 * count - 1  # so that several workers end together
                    share = max(-((sent - target) // parts), job.smallest)
                    length = min(size, share) // job.smallest * job.smallest  # fills the vectors
                    first = state.start + sent
                    length = min(_to_end_of_block(first, length, job.block), target - sent)
                    in_flight.append((length, workers.submit(range(first, first + length))))
                    sent += length
                _await_any([future for _, future in in_flight])
                while in_flight and in_flight[0][1].done():
                    done, future = in_flight.popleft()
                    tally, seconds = future.result()
                    fitting = done * workers.task_seconds() * job.task_length / max(seconds, 1e-6)
                    size = max(job.smallest, min(int(fitting), 8 * size))
                    state = job.extend(state, done, tally)
                    yield state
                yield state
    finally:
        for _, future in in_flight:
            future.cancel()


def _to_end_of_block(first: int, length: int, block: int) -> int:
    """`length`, made up to the end of a block."""
    return length + -(first + length) % block


def _has_room(in_flight: deque[tuple[int, Task]], workers: int) -> bool:
    """Two tasks a worker keep it busy. As many again may finish ahead of a slow one."""
    return len(in_flight) < 4 * workers and sum(not f.done() for _, f in in_flight) < 2 * workers


def _await_any(futures: list[Task]) -> None:
    """Wait until another task ends, and raise at once if any has failed."""
    if not futures[0].done():
        wait([f for f in futures if not f.done()], _POLL_SECONDS, FIRST_COMPLETED)
    for future in futures:
        if future.cancelled():
            raise ConnectionError("a task was cancelled from outside; has the executor shut down?")
        if future.done():
            future.result()
