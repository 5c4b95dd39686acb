"""Where a job's tasks run."""

import os
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

from .._game.checks import whole
from .job import Job, Tally

MAX_THREADS = 4096


class Workers(Protocol):
    """Something that runs the tasks of one job."""

    task_seconds: float  # how long a task should take, to make its overheads small

    def count(self) -> int:
        """How many tasks can run at once."""

    def submit(self, indices: range) -> Future[tuple[Tally, float]]:
        """Start a task, whose result is its tally and the seconds that it took."""

    def close(self) -> None:
        """Give up whatever still runs."""


def timed(job: Job[Any], indices: range, stop: bytearray) -> tuple[Tally, float]:
    began = time.perf_counter()
    return job.run(indices, stop), time.perf_counter() - began


def thread_count(threads: int | None) -> int:
    """The number given, or all the cores that this process may use."""
    if threads is not None:
        return whole("threads", threads, 1, MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Threads:
    """Threads that last for one run, so that nothing is shared between calls or across a fork."""

    task_seconds = 0.15

    def __init__(self, job: Job[Any], threads: int | None) -> None:
        self._job = job
        self._count = thread_count(threads)
        self._stop = bytearray(1)
        self._pool = ThreadPoolExecutor(self._count, thread_name_prefix="puntobanco")

    def count(self) -> int:
        return self._count

    def submit(self, indices: range) -> Future[tuple[Tally, float]]:
        return self._pool.submit(timed, self._job, indices, self._stop)

    def close(self) -> None:
        self._stop[0] = 1
        self._pool.shutdown(cancel_futures=True)
