"""The one runner: it splits a job into tasks, and merges their tallies in order."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeAlias, TypeVar

from .._game.checks import shown
from .job import Goal, Job, State, Tally
from .workers import Threads, Workers

Progress: TypeAlias = Callable[[int, int], object]
Result = TypeVar("Result")

_POLL_SECONDS = 0.1  # Windows delivers Ctrl-C only between waits


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `partial` is the result so far, or None if nothing was finished."""

    def __init__(self, partial: Any = None) -> None:
        super().__init__()
        self.partial = partial


def run(
    job: Job[Result],
    start: int,
    goal: Goal,
    *,
    threads: int | None,
    progress: Progress | None,
) -> State:
    """Run `job` from index `start` until `goal` is met."""
    if progress is not None and not callable(progress):
        raise TypeError(f"progress={shown(progress)} is not a function of (done, total)")
    state = State(start)
    workers = Threads(job, threads)
    try:
        for state in _advance(job, workers, goal, State(start)):
            if progress is not None:
                progress(*goal.progress(state))
    except KeyboardInterrupt:
        workers.close()
        raise Interrupted(job.report(state, partial=True) if state.done else None) from None
    finally:
        workers.close()
    return state


def _advance(job: Job[Any], workers: Workers, goal: Goal, state: State) -> Iterator[State]:
    """Each state on the way to the goal.

    Only a few tasks a worker are ever in flight. Their size follows the time that they take,
    which cannot change the result.
    """
    flying: deque[tuple[int, Future[tuple[Tally, float]]]] = deque()
    size = job.smallest
    try:
        while (target := goal.next_stop(state)) > state.done:
            sent = state.done
            while state.done < target:
                count = workers.count()
                while sent < target and _has_room(flying, count):
                    share = max(-((sent - target) // (2 * count)), job.smallest)  # even at the end
                    first, length = state.start + sent, min(size, share, target - sent)
                    flying.append((length, workers.submit(range(first, first + length))))
                    sent += length
                _await_any([future for _, future in flying])
                while flying and flying[0][1].done():
                    done, future = flying.popleft()
                    tally, seconds = future.result()
                    fitting = done * workers.task_seconds / max(seconds, 1e-6)
                    size = max(job.smallest, min(int(fitting), 8 * size))
                    state = state.plus(done, tally)
                    yield state
    finally:
        for _, future in flying:
            future.cancel()


def _has_room(flying: deque[tuple[int, Future[Any]]], workers: int) -> bool:
    """Two tasks a worker keep it busy. As many again may finish ahead of a slow one."""
    return len(flying) < 4 * workers and sum(not f.done() for _, f in flying) < 2 * workers


def _await_any(futures: list[Future[Any]]) -> None:
    """Wait until another task ends, and raise at once if any has failed."""
    if not futures[0].done():
        wait([f for f in futures if not f.done()], _POLL_SECONDS, FIRST_COMPLETED)
    for future in futures:
        if future.done():
            future.result()
