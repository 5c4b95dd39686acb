"""Executors, a Dask cluster, checkpoints and shards all give the result of one plain run."""

import errno
import functools
import itertools
import json
import multiprocessing
import os
import random
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import distributed
import pytest
from support import COMMAND, posix_only

import puntobanco as pb
from puntobanco._engine.running import workers
from puntobanco._studies.simulation.study import SimulationJob

LAMBDA = pb.Bet(
    "mine", [pb.Line(lambda r: r.cards[0].value == r.cards[1].value, pays=5, reads="values")]
)
SESSION = pb.Session(bankroll="50.5", goal=20, rounds=100)
STUDIES = {
    "simulate": lambda size, **run: pb.simulate(
        shoes=size, bets=[LAMBDA, "perfect-pair", "tie"], **run
    ),
    "count": lambda size, **run: pb.count("dragon7", shoes=size, **run),
    "perfect": lambda size, **run: pb.count(LAMBDA, perfect=True, shoes=size // 50, **run),
    "system": lambda size, **run: pb.simulate_sessions(
        ["oscar", "paroli"], session=SESSION, bet="follow", sessions=size, **run
    ),
}
SIZE = 100_000
every_study = pytest.mark.parametrize("name", STUDIES)


@functools.cache
def plain(name):
    return STUDIES[name](SIZE, seed=1)


def local_cluster(size):
    return distributed.LocalCluster(
        n_workers=size,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        yield executor


@every_study
def test_any_executor_gives_the_same_result(name, client, processes):
    with ThreadPoolExecutor(3) as threads:
        for executor in (threads, processes, client):
            assert STUDIES[name](SIZE, seed=1, executor=executor) == plain(name)


@posix_only
@pytest.mark.parametrize("name", ["simulate", "count", "system"])
def test_a_worker_killed_in_mid_run(name, client):
    client.wait_for_workers(2, timeout=60)
    victims = [*client.run(os.getpid).values()][:1]

    def kill(done, total):
        if victims and done < total:
            os.kill(victims.pop(), signal.SIGKILL)

    assert STUDIES[name](4 * SIZE, seed=1, executor=client, progress=kill) == STUDIES[name](
        4 * SIZE, seed=1
    )
    assert not victims


def test_the_command_on_a_cluster(cli, client):
    words = ["simulate", "--rounds", "3e6", "--seed", "1", "--json"]
    remote = subprocess.check_output([*COMMAND, *words, "--scheduler", client.scheduler.address])
    assert json.loads(remote) == json.loads(cli.text(*words))


def test_a_lost_scheduler(tmp_path):
    path = tmp_path / "run"
    with local_cluster(1) as cluster:
        address = cluster.scheduler_address
        words = ["--rounds", "1e13", "--checkpoint", path, "--checkpoint-every", "0.01"]
        child = subprocess.Popen(
            [*COMMAND, "simulate", "--scheduler", address, *words],
            stderr=subprocess.PIPE,
            text=True,
        )
        while not path.exists() or json.loads(path.read_bytes())["done"] == "0":
            assert child.poll() is None
            time.sleep(0.05)
    assert child.communicate(timeout=60)[1] == f"error: lost the Dask scheduler at {address}\n"
    assert child.returncode == 2
    assert pb.merge(path).shoes


def test_a_worker_without_the_package(cli, client):
    client.wait_for_workers(2, timeout=60)
    worker = min(client.nthreads())
    hide = "import sys, puntobanco; sys.hidden, sys.modules['puntobanco'] = puntobanco, None"
    restore = "import sys; sys.modules['puntobanco'] = sys.hidden"
    client.run(lambda: exec(hide), workers=[worker])
    try:
        message = cli.error("simulate", "--scheduler", client.scheduler.address)
    finally:
        client.run(lambda: exec(restore), workers=[worker])
    assert message.startswith(f"error: the Dask worker at {worker} cannot import puntobanco")


def test_a_scheduler_without_the_package(client, monkeypatch):
    monkeypatch.setitem(sys.modules, "puntobanco", None)  # the scheduler is in this process
    with pytest.raises(ImportError, match="the Dask scheduler cannot import puntobanco"):
        pb.simulate(shoes=10, executor=client)


def test_an_unreachable_scheduler():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))  # and never listens
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = subprocess.run(
            [*COMMAND, "simulate", "--scheduler", address], capture_output=True, text=True
        )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"cannot reach a Dask scheduler at {address}" in done.stderr


@pytest.mark.parametrize(
    ("owner", "name", "value", "message"),
    [
        (workers, "STREAM", 9, "has stream 1 and result format 2, but this run needs 9 and 2"),
        (workers, "TASK_FORMAT", 9, "has stream 1 and result format 2, but this run needs 1 and 9"),
        (SimulationJob, "version", 9, "has version 2 of `simulate`, but this run needs 9"),
        (SimulationJob, "study", "later", "worker.*'later' needs a newer puntobanco"),
    ],
)
def test_a_worker_of_another_version_is_refused(client, monkeypatch, owner, name, value, message):
    monkeypatch.setattr(owner, name, value)
    with pytest.raises(ValueError, match=message):
        pb.simulate(shoes=10**9, executor=client)


def test_work_in_flight_is_bounded_and_an_error_cancels_it():
    class Stuck(Executor):
        def submit(self, *task):
            futures.append(Future())
            if len(futures) == 3:
                futures[-1].set_exception(ZeroDivisionError("on a worker"))
            return futures[-1]

    futures = []
    with pytest.raises(ZeroDivisionError, match="on a worker"):
        pb.simulate(rounds=10**13, executor=Stuck(), threads=2)
    assert [future.cancelled() for future in futures] == [True, True, False, True, True]


def test_calls_from_several_threads_at_once():
    with ThreadPoolExecutor(8) as callers:
        results = callers.map(lambda name: STUDIES[name](SIZE, seed=1), [*STUDIES] * 2)
        assert list(results) == [plain(name) for name in STUDIES] * 2


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_call_after_a_fork_in_mid_run():
    wanted, children = pb.simulate(shoes=20_000, seed=1), []

    def child():
        os._exit(0 if pb.simulate(shoes=20_000, seed=1) == wanted else 1)

    def fork(done, total):
        if not children:
            children.append(multiprocessing.get_context("fork").Process(target=child, daemon=True))
            children[0].start()

    pb.simulate(shoes=300_000, seed=2, progress=fork)
    children[0].join(60)
    assert children[0].exitcode == 0


def interrupt(done, total):
    raise KeyboardInterrupt


@every_study
def test_interrupt_resume_and_extend(name, tmp_path, processes):
    study, path = STUDIES[name], tmp_path / "run"
    with pytest.raises(pb.Interrupted) as caught:
        study(SIZE // 2, seed=1, checkpoint=path, progress=interrupt)
    assert caught.value.partial == pb.merge(path)
    assert caught.value.partial.partial
    assert not study(SIZE // 2, checkpoint=path, threads=3).partial
    assert study(SIZE, checkpoint=path, executor=processes) == plain(name)
    assert study(SIZE, checkpoint=path, progress=interrupt) == plain(name)  # nothing is run again


@pytest.mark.parametrize("goal", [{"rounds": 1_234_567}, {"rounds": 7}, {"precision": "0.0003"}])
def test_other_goals_resume_too(tmp_path, goal):
    pb.simulate(rounds=5, seed=1, checkpoint=tmp_path / "run")
    if goal != {"rounds": 7}:
        pb.simulate(rounds=300_001, checkpoint=tmp_path / "run")
    wanted = pb.simulate(**goal, seed=1)
    assert pb.simulate(**goal, checkpoint=tmp_path / "run") == wanted == pb.merge(tmp_path / "run")


@posix_only
def test_a_run_killed_at_random_moments(cli, tmp_path):
    path, moments, done = tmp_path / "run", random.Random(1), 0
    words = ["simulate", "--bet", "tie", "--checkpoint", str(path), "--checkpoint-every", "0.001"]
    for kill in [signal.SIGKILL] * 4 + [signal.SIGTERM]:
        with subprocess.Popen(
            [*COMMAND, *words, "--shoes", "1e12"], stdout=subprocess.PIPE
        ) as child:
            while not path.exists() or int(json.loads(path.read_bytes())["done"]) <= done:
                assert child.poll() is None
                time.sleep(0.005)
            time.sleep(moments.uniform(0, 0.1))
            child.send_signal(kill)
            assert (b"PARTIAL" in child.communicate()[0]) == (kill == signal.SIGTERM)
        done = pb.merge(path).shoes
    resumed = cli.json(*words, "--shoes", done + 1000)
    assert resumed == cli.json(*words[:3], "--shoes", done + 1000, "--seed", resumed["seed"])


@pytest.mark.parametrize(
    ("damage", "words", "message"),
    [
        (lambda b: b[:-50], "", "is damaged"),
        (lambda b: b.replace(b'"done": "100"', b'"done": "101"'), "", "checksum is wrong"),
        (lambda b: b.replace(b'"format_version": 2', b'"format_version": 3'), "", "needs a newer"),
        (lambda b: b.replace(b'"simulate"', b'"later"'), "", "'later' needs a newer"),
        (lambda b: b.replace(b'"stream": 1', b'"stream": null'), "", "is damaged"),
        (lambda b: b"my thesis", "", "not a checkpoint"),
        (lambda b: b"", "", "not a checkpoint"),
        (bytes, "--seed 2", "different seed: '1', not '2'"),
        (bytes, "--cut 20", "different procedure"),
        (bytes, "--bet tie", "different bets"),
        (bytes, "--start 5", "starts at 0, not at 5"),
        (bytes, "--shoes 50", "100 done, more than the 50"),
    ],
)
def test_a_wrong_checkpoint_is_refused_and_left_alone(cli, tmp_path, damage, words, message):
    path = tmp_path / "run"
    pb.simulate(shoes=100, seed=1, checkpoint=path)
    path.write_bytes(before := damage(path.read_bytes()))
    assert message in cli.error("simulate", "--shoes", "200", "--checkpoint", path, *words.split())
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["simulate", "count", "system"])
def test_a_checkpoint_with_its_keys_reordered(name, tmp_path):
    path = tmp_path / "run"
    wanted = STUDIES[name](200, seed=1, checkpoint=path)
    content = json.loads(path.read_bytes(), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    path.write_text(json.dumps(content, indent=2))
    assert pb.merge(path) == wanted
    assert STUDIES[name](400, checkpoint=path) == STUDIES[name](400, seed=1)


def test_a_full_disk_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill(done, total):
        reached.append(done)
        monkeypatch.setattr(os, "fsync", full)

    path, reached = tmp_path / "run", []
    with pytest.raises(OSError, match=r"No space left.*run"):
        pb.simulate(shoes=10**9, seed=1, checkpoint=path, checkpoint_every="1e-9", progress=fill)
    assert list(tmp_path.iterdir()) == [path]
    assert pb.merge(path).wins == pb.simulate(shoes=reached[0], seed=1).wins


@pytest.mark.parametrize("refusals", [7, 10**9])
def test_a_checkpoint_that_another_program_holds_open(tmp_path, monkeypatch, refusals):
    def as_on_windows(draft, target):
        if next(tries) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied", draft, 5, target)
        replace(draft, target)

    path, tries, replace = tmp_path / "run", itertools.count(), os.replace
    before, wanted = pb.simulate(shoes=9, seed=1, checkpoint=path), pb.simulate(shoes=9000, seed=1)
    monkeypatch.setattr(os, "replace", as_on_windows)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with pytest.warns(UserWarning, match="run was not saved this time.*another program"):
        assert pb.simulate(shoes=9000, checkpoint=path, checkpoint_every="1e-9") == wanted
    assert pb.merge(path) == (wanted if refusals == 7 else before)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["simulate", "count", "system"])
def test_shards_merge_into_the_single_run(name, tmp_path):
    for start, size in [(0, 1), (1, 33_332), (33_333, SIZE - 33_333)]:
        STUDIES[name](size, seed=1, start=start, checkpoint=tmp_path / f"{size}.shard")
    assert (
        pb.merge(tmp_path.glob("*.shard"), output=tmp_path / "all")
        == plain(name)
        == pb.merge(tmp_path / "all")
    )


def test_the_merge_command(cli, tmp_path):
    def shard(name, words):
        cli.text(*words.split(), "--checkpoint", tmp_path / name)
        return tmp_path / name

    a = shard("a", "simulate --seed 1 --shoes 10")
    b = shard("b", "simulate --seed 1 --shoes 10 --start 10")
    assert cli.json("merge", b, a) == cli.json("simulate", "--seed", "1", "--shoes", "20")
    assert "overlap" in cli.error("merge", a, a)
    assert "indices 10 to 10" in cli.error(
        "merge", a, shard("c", "simulate --seed 1 --shoes 5 --start 11")
    )
    assert "different seed" in cli.error(
        "merge", a, shard("d", "simulate --seed 2 --shoes 5 --start 10")
    )
    assert "is from `count`" in cli.error(
        "merge", a, shard("e", "count --bet tie --shoes 5 --start 10")
    )
