"""Where a job's tasks run."""

import concurrent.futures
import functools
import os
import pkgutil
import time
import warnings
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeAlias

from ..._game.stream import STREAM
from ..._support.checks import about, shown, whole
from .job import Job, Parcel, Tally, find_job

MAX_THREADS = 4096
TASK_FORMAT = 2  # the version of what `run_task` takes and returns

Task: TypeAlias = Future[tuple[Tally, float]]  # a tally, and the seconds that it took


class DaskClient(Protocol):
    """What is used of Dask's `distributed.Client`, so that annotations do not need Dask."""

    def get_executor(self, **options: Any) -> Executor: ...
    def nthreads(self) -> Any: ...
    def run(self, function: Any, *args: Any, workers: Any, on_error: Any) -> Any: ...
    def run_on_scheduler(self, function: Any, *args: Any) -> Any: ...


class Workers(Protocol):
    """Something that runs the tasks of one job."""

    def count(self) -> int:
        """How many tasks can run at once."""

    def task_seconds(self) -> float:
        """How long a task should take, to make its overheads small."""

    def submit(self, indices: range) -> Task: ...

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


def start_workers(
    job: Job[Any], executor: Executor | DaskClient | None, threads: int | None
) -> Workers:
    # Python 3.14's pool of interpreters is a subclass of ThreadPoolExecutor, but shares no objects.
    if isinstance(executor, getattr(concurrent.futures, "InterpreterPoolExecutor", ())):
        raise TypeError(
            "an InterpreterPoolExecutor cannot run puntobanco, since NumPy does not load in a "
            "subinterpreter; leave out executor= to use threads, or use a ProcessPoolExecutor"
        )
    if executor is None or isinstance(executor, ThreadPoolExecutor):
        return _Threads(job, executor, _tasks_at_once(executor, threads))
    if isinstance(executor, Executor):
        return _Processes(job, executor, _tasks_at_once(executor, threads))
    if hasattr(executor, "get_executor"):
        return _Dask(job, executor)
    raise TypeError(f"executor={shown(executor)} is neither an Executor nor a Dask Client")


def _tasks_at_once(executor: Executor | None, threads: int | None) -> int:
    """`Executor` has no public size, but the standard pools keep theirs in `_max_workers`."""
    return thread_count(getattr(executor, "_max_workers", None) if threads is None else threads)


class _Threads:
    """Unless the caller gives a pool, one is made for the run, so that no fork inherits it."""

    def __init__(self, job: Job[Any], callers_pool: Executor | None, count: int) -> None:
        self._job, self._count, self._callers_pool = job, count, callers_pool
        self._pool = callers_pool or ThreadPoolExecutor(count, thread_name_prefix="puntobanco")
        self._stop = bytearray(1)

    def count(self) -> int:
        return self._count

    def task_seconds(self) -> float:
        return max(0.15, self._count / 100)  # one thread merges them all

    def submit(self, indices: range) -> Task:
        return self._pool.submit(timed, self._job, indices, self._stop)

    def close(self) -> None:
        self._stop[0] = 1
        if self._callers_pool is None:
            self._pool.shutdown(cancel_futures=True)


class _Processes:
    """Other processes. They get the study's name and the job's parcel, and no class of its own."""

    def __init__(self, job: Job[Any], executor: Executor, count: int) -> None:
        self._executor, self._count = executor, count
        self._job = (STREAM, TASK_FORMAT, job.version), job.study, job.parcel()

    def count(self) -> int:
        return self._count

    def task_seconds(self) -> float:
        return max(1, self._count / 25)  # at most 25 results a second, however many workers

    def submit(self, indices: range) -> Task:
        return self._executor.submit(run_task, *self._job, indices.start, indices.stop)

    def close(self) -> None:
        """A task that has begun ends by itself."""


class _Dask(_Processes):
    """A Dask cluster, whose workers may come and go.

    A worker that lacks puntobanco dies on its first task, without giving the cause. So each new
    worker is first asked to import the package, through a function of the standard library.
    """

    _SECONDS_BETWEEN_COUNTS = 5
    _ASK = (pkgutil.resolve_name, "puntobanco:__version__")

    def __init__(self, job: Job[Any], client: DaskClient) -> None:
        self._client, self._counted = client, time.monotonic()
        self._asked: set[str] = set()
        try:
            client.run_on_scheduler(*self._ASK)
        except ImportError as error:
            raise _not_installed("the Dask scheduler", error) from None
        super().__init__(job, client.get_executor(pure=False), self._threads())
        if not self._count:
            warnings.warn("the Dask scheduler has no workers yet; waiting for some", stacklevel=1)

    def _threads(self) -> int:
        threads = self._client.nthreads()
        if new := sorted(threads.keys() - self._asked):
            for worker, answer in self._client.run(
                *self._ASK, workers=new, on_error="return"
            ).items():
                if isinstance(answer, ImportError):
                    raise _not_installed(f"the Dask worker at {worker}", answer)
            self._asked.update(new)
        return int(sum(threads.values()))

    def count(self) -> int:
        if time.monotonic() > self._counted + self._SECONDS_BETWEEN_COUNTS:
            self._count, self._counted = self._threads(), time.monotonic()
        return max(self._count, 1)


def _not_installed(place: str, error: ImportError) -> ImportError:
    return ImportError(f"{place} cannot import puntobanco ({error}); install it on every machine")


def run_task(
    versions: tuple[int, ...], study: str, parcel: Parcel, first: int, end: int
) -> tuple[Tally, float]:
    """What a worker runs. `versions` are those of the stream, the task and the study."""
    if tuple(versions[:2]) != (STREAM, TASK_FORMAT):
        raise ValueError(
            f"a worker has stream {STREAM} and result format {TASK_FORMAT}, but this run needs "
            f"{versions[0]} and {versions[1]}; install the same puntobanco everywhere"
        )
    return timed(_job(study, versions[2], parcel), range(first, end), bytearray(1))


# Every release keeps this address and these five arguments, so as to refuse the others clearly.
run_task.__module__ = "puntobanco._engine.workers"


@functools.lru_cache(maxsize=4)
def _job(study: str, version: int, parcel: Parcel) -> Job[Any]:
    with about("on a worker"):
        kind = find_job(study)
    if kind.version != version:
        raise ValueError(
            f"a worker has version {kind.version} of `{study}`, but this run needs {version}; "
            "install the same puntobanco everywhere"
        )
    return kind.from_parcel(parcel)
