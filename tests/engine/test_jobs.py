"""What the runner asks of a job, shown with one that has nothing to do with baccarat."""

import inspect
import itertools
import operator
import pickle
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np
import pytest

import puntobanco as pb
from puntobanco._engine.running.job import Goal, Job
from puntobanco._engine.running.runner import Runner


@dataclass(frozen=True)
class Toy(Job):
    """It sums a function in big integers, and lists its tasks in order."""

    function: object = None
    block: int = 1

    study = "toy"
    smallest = 7

    def settings(self):
        return {"seed": "1"}

    @classmethod
    def from_settings(cls, settings):
        return cls()

    def parcel(self):
        return pickle.dumps((self.function, self.block))

    @classmethod
    def from_parcel(cls, parcel):
        return cls(*pickle.loads(parcel))

    def run(self, indices, stop):
        total = sum(self.function(index) for index in indices) << 70
        tasks = [(indices.start, indices.stop)]
        return {"sum": np.array([total], object), "tasks": np.array(tasks)}

    def combine(self, first, second):
        tasks = np.concatenate([first["tasks"], second["tasks"]])
        return {"sum": first["sum"] + second["sum"], "tasks": tasks}

    def pack_tally(self, tally):
        return {name: array.tolist() for name, array in tally.items()}

    def unpack_tally(self, stored):
        return {name: np.array(values, object) for name, values in stored.items()}

    def check_tally(self, tally):
        if tally["sum"][0] > 0:
            raise ValueError("the sum is positive")

    def report(self, state, *, partial=False):
        return state.tally["sum"][0] >> 70, state.tally["tasks"].tolist()


class Wire(Executor):
    """Runs each task from its pickle, as another process would."""

    def submit(self, *task):
        self.sent = pickle.dumps(task)
        function, *arguments = pickle.loads(self.sent)
        future = Future()
        future.set_result(function(*arguments))
        return future


def run(job, start, size, executor=None, checkpoint=None):
    return job.report(Runner(1, 3, executor, checkpoint, 30, None).run(job, start, Goal(size)))


@pytest.mark.parametrize("executor", [None, Wire()], ids=["threads", "elsewhere"])
@pytest.mark.parametrize(("start", "block"), [(0, 5), (13, 5), (999, 64), (64, 64), (3, 1000)])
def test_tasks_keep_to_the_edges_of_blocks(executor, start, block):
    total, tasks = run(Toy(operator.neg, block), start, 2503, executor)
    assert total == -sum(range(start, start + 2503))
    assert (tasks[0][0], tasks[-1][1]) == (start, start + 2503)
    assert len(tasks) > 2
    for (first, end), (following, _) in itertools.pairwise(tasks):
        assert first < end == following
        assert end % block == 0


def test_a_job_stores_resumes_and_merges_its_own_tally(tmp_path):
    job, a, b = Toy(operator.neg), tmp_path / "a", tmp_path / "b"
    run(job, 0, 5, checkpoint=a)
    run(job, 0, 9, checkpoint=a)
    run(job, 9, 3, checkpoint=b)
    assert pb.merge([b, a]) == (-66, [[0, 5], [5, 9], [9, 12]])


def test_a_job_checks_its_own_tally(tmp_path):
    run(Toy(operator.pos), 0, 5, checkpoint=tmp_path / "a")
    with pytest.raises(ValueError, match=r"damaged.*the sum is positive"):
        pb.merge(tmp_path / "a")


def test_a_task_is_one_that_a_worker_of_release_1_can_refuse():
    """Such a worker has only this function, and refuses versions other than (1, 1)."""
    pb.count("tie", shoes=1, executor=(wire := Wire()))
    function, versions, study, *others = pickle.loads(wire.sent)
    assert (function.__module__, function.__name__) == ("puntobanco._engine.workers", "run_task")
    assert (versions[:2], study, len(others)) == ((1, 2), "count", 3)
    assert wire.sent.count(b"puntobanco") == 1


def test_every_study_takes_the_same_run_options():
    shared = {*inspect.signature(Runner).parameters, "start", "procedure"}
    functions = filter(inspect.isfunction, map(vars(pb).get, pb.__all__))
    signatures = [inspect.signature(function).parameters for function in functions]
    options = [{name: each[name] for name in shared} for each in signatures if "executor" in each]
    assert len(options) >= 3
    assert all(each == options[0] for each in options)
