import json
import os
import time

import pytest

import puntobanco as pb

SECONDS = float(os.environ.get("BENCHMARK_SECONDS", "60"))  # of each long job


def timed(call):
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


@pytest.fixture(scope="module")
def local():
    """A job of SECONDS on two threads: its options, and the time that it really took."""
    trial = timed(lambda: pb.simulate(shoes=10**7, seed=1, threads=2))
    options = {"shoes": int(10**7 * SECONDS / trial), "seed": 1}
    return options, timed(lambda: pb.simulate(**options, threads=2))


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        pb.simulate(shoes=10**5, executor=client)
        yield client


def test_checkpoints(local, tmp_path, monkeypatch, fastest, figure):
    """The time spent saving is measured too: a difference of two runs is mostly noise."""
    from puntobanco._engine.running import runner

    options, seconds = local
    saves, write = [], runner.write_checkpoint
    monkeypatch.setattr(
        runner, "write_checkpoint", lambda *a, **k: saves.append(timed(lambda: write(*a, **k)))
    )
    saving, _ = fastest(
        lambda: pb.simulate(**options, threads=2, checkpoint=tmp_path / "run"), rounds=1
    )
    figure("a run with checkpoints, longer by", 100 * (saving / seconds - 1), "%", most=2)
    figure("of that run, spent saving", 100 * sum(saves) / saving, "%", most=2)
    assert json.loads((tmp_path / "run").read_text())["finished"]


def test_dask(local, client, fastest, figure):
    options, seconds = local
    remote, _ = fastest(lambda: pb.simulate(**options, executor=client), rounds=1)
    figure("two Dask workers", seconds / remote, "x two threads", least=0.85)


def test_the_cost_of_a_task(client, monkeypatch, figure):
    """Scheduler and client share this process, so its CPU time is what both spend."""
    monkeypatch.setattr("puntobanco._engine.running.workers._Processes.task_seconds", lambda _: 0)
    tasks, began = [], time.process_time()
    pb.simulate(shoes=500 * 2**14, seed=1, executor=client, progress=lambda *_: tasks.append(1))
    figure(
        "CPU of scheduler and client, a task",
        1e3 * (time.process_time() - began) / len(tasks),
        "ms",
    )
