"""A checkpoint of `measure` refuses a function that has changed, and resumes one that has not."""

import functools
import json
import os
import shutil
import site
import subprocess
import sys
import types

import numpy as np
import pytest
from support import DATA

import puntobanco as pb
from puntobanco._studies.measuring import fingerprint
from puntobanco._support.packing import sealed

BLOCK = 1024
SEED = 3  # its first block has no streak of 17


def streaks(rounds, length):
    """How many streaks of Banker, ties aside, are at least so long."""
    decided = rounds.winner != 2
    shoe, side = rounds.shoe[decided], rounds.winner[decided]
    first = np.flatnonzero(np.r_[True, (side[1:] != side[:-1]) | (shoe[1:] != shoe[:-1])])
    return ((np.diff(first, append=len(side)) >= length) & (side[first] == 1)).sum()


def in_a_module(length, patch):
    patch.setitem(sys.modules, "my_settings", types.SimpleNamespace(LENGTH=length))

    def function(rounds):
        import my_settings

        return streaks(rounds, my_settings.LENGTH)

    return function


def in_an_attribute(length, patch):
    def function(rounds):
        return streaks(rounds, function.length)

    function.length = length
    return function


def in_the_environment(length, patch):
    patch.setenv("LENGTH", str(length))
    return lambda rounds: streaks(rounds, int(os.getenv("LENGTH")))


class Counting:
    def __init__(self, length, patch):
        self.length, self.calls = length, 0

    def __call__(self, rounds):
        self.calls += 1
        return streaks(rounds, self.length)


@pytest.mark.parametrize("make", [in_a_module, in_an_attribute, in_the_environment, Counting])
def test_a_change_that_the_first_block_hides(make, tmp_path, monkeypatch):
    def run(length, blocks, **options):
        return pb.measure(make(length, monkeypatch), shoes=blocks * BLOCK, seed=SEED, **options)

    assert run(17, 1).totals["value"] == 0
    path = tmp_path / "run"
    run(17, 20, checkpoint=path)
    saved = path.read_bytes()
    with pytest.raises(ValueError, match=r"different function: 'value' was \d on shoes \d+ to"):
        run(19, 21, checkpoint=path)
    assert path.read_bytes() == saved
    assert run(17, 21, checkpoint=path) == run(17, 21)


@pytest.mark.parametrize("usual", [0, 1, 0.25], ids=["zero", "integer", "float"])
@pytest.mark.parametrize("sign", [1, -1])
def test_one_rare_shoe_among_many_common_numbers(usual, sign, tmp_path, monkeypatch):
    def function(rounds):
        common = np.bincount(rounds.player_total * 10 + rounds.banker_total, minlength=100)
        shoes, rare = len(rounds.offsets) - 1, int(int(os.getenv("SHOE")) in rounds.shoe)
        return {"common": common if usual == 0 else 0, "rare": [0, shoes * usual + sign * rare]}

    run = functools.partial(pb.measure, function, shoes=300 * BLOCK, checkpoint=tmp_path / "run")
    monkeypatch.setenv("SHOE", str(200 * BLOCK))
    run(seed=1)
    monkeypatch.setenv("SHOE", "-1")
    with pytest.raises(ValueError, match=r"'rare'\[1\] was .* on shoes 204800 to 205823"):
        run()


def sample(r):
    return {"pairs": r.twin_pairs.sum(), 7: [len(r) * 2**70, len(r)], "x": r.size.sum() / 4}


def test_witnesses_do_not_depend_on_threads_or_shards(tmp_path):
    def run(name, start, stop, threads):
        size = {"start": start, "shoes": stop - start, "seed": 1, "threads": threads}
        pb.measure(sample, **size, checkpoint=tmp_path / name)
        return tmp_path / name

    def witnesses(path):
        return json.loads(path.read_bytes())["tally"]["witnesses"]

    start, cut, stop = 2**64 - 300 * BLOCK - 5, 2**64 - 140 * BLOCK, 2**64 - 7
    alone = witnesses(run("alone", start, stop, 1))
    assert len(alone) == 3
    assert witnesses(run("three", start, stop, 3)) == alone
    pb.merge([run("a", start, cut, 2), run("b", cut, stop, 1)], output=tmp_path / "merged")
    assert witnesses(tmp_path / "merged") == witnesses(run("a", start, stop, 2)) == alone


def test_a_merged_checkpoint_keeps_the_witnesses_of_a_later_shard(tmp_path):
    a, b, merged = (tmp_path / name for name in ("a", "b", "merged"))
    pb.measure(Counting(19, None), shoes=500, seed=SEED, checkpoint=a)
    pb.measure(Counting(17, None), shoes=20_000, start=500, seed=SEED, checkpoint=b)
    pb.merge([a, b], output=merged)
    with pytest.raises(ValueError, match="different function: 'value' was"):
        pb.measure(Counting(19, None), shoes=30_000, checkpoint=merged)


def test_a_function_that_draws_random_numbers_resumes_with_a_warning(tmp_path):
    def run(shoes):
        generator = np.random.default_rng(1)
        return pb.measure(
            lambda r: generator.random(len(r)).sum(), shoes=shoes, checkpoint=tmp_path / "run"
        )

    run(5000)
    with pytest.warns(RuntimeWarning, match="cannot tell whether it has changed"):
        assert run(6000).shoes == 6000


def test_a_checkpoint_of_version_2(tmp_path):
    stored = DATA / "formats/checkpoint-2-measure.json"
    assert pb.merge(stored) == pb.measure(sample, shoes=3500, seed=1)
    extended = pb.measure(sample, shoes=5000, checkpoint=shutil.copy(stored, tmp_path))
    assert extended == pb.measure(sample, shoes=5000, seed=1)

    content = json.loads(stored.read_bytes())
    del content["sha256"]
    content["tally"]["witnesses"][0]["name"] = 7
    del content["tally"]["witnesses"][1]
    (tmp_path / "damaged").write_text(sealed(content))
    with pytest.raises(ValueError, match=r"is damaged.*witnesses do not fit"):
        pb.merge(tmp_path / "damaged")


def test_blank_lines_above_a_class_are_no_change(tmp_path):
    """Python 3.13 puts a class's line number in its code, and 3.14 behind its annotations."""
    script = """
import sys, puntobanco as pb
class Options:
    margin: int = 3
def f(r):
    class Inner:
        limit: int = LIMIT
    return ((r.margin == Options.margin) & (r.round < Inner.limit)).sum()
pb.measure(f, shoes=10, checkpoint=sys.argv[1])
"""

    def errors(blank_lines, limit):
        source = "\n" * blank_lines + script.replace("LIMIT", limit)
        command = [sys.executable, "-c", source, tmp_path / "run"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stderr

    assert errors(0, "200") == errors(300, "200") == ""
    assert "different function" in errors(0, "201")


def test_a_library_outside_site_packages(tmp_path, monkeypatch):
    pandas = pytest.importorskip("pandas")
    monkeypatch.setattr(site, "getsitepackages", list)

    def run(limit):
        table = pandas.DataFrame({"limit": [limit]})
        function = lambda r: (pandas.Series(r.round) > table.limit[0]).sum()  # noqa: E731
        return pb.measure(function, shoes=10, seed=1, checkpoint=tmp_path / "run")

    assert run(200) == run(200)
    assert len(json.loads((tmp_path / "run").read_bytes())["settings"]["function"]) < 10
    with pytest.raises(ValueError, match=r"different function, at 'function\.table'"):
        run(201)


def test_only_what_an_installer_recorded_is_a_library(tmp_path, monkeypatch):
    (tmp_path / "theirs-1.dist-info").mkdir()
    (tmp_path / "theirs-1.dist-info/RECORD").write_text("theirs.py,,\n")

    def run(name, limit):
        module = types.ModuleType(name)
        module.__file__, module.limit = str(tmp_path / f"{name}.py"), limit
        monkeypatch.setitem(sys.modules, name, module)
        function = lambda r: (r.round > module.limit).sum()  # noqa: E731
        return pb.measure(function, shoes=10, seed=1, checkpoint=tmp_path / name)

    with monkeypatch.context() as patch:  # version 1 looked into such a library, and must resume
        patch.setattr(fingerprint, "_is_installed_elsewhere", lambda *_: False)
        first = run("theirs", 200)
    content = json.loads((tmp_path / "theirs").read_bytes())
    del content["sha256"], content["settings"]["function"]["version"], content["tally"]["witnesses"]
    (tmp_path / "theirs").write_text(sealed(content | {"format_version": 1}))
    assert run("theirs", 200) == run("theirs", 200) == first

    run("mine", 200)
    with pytest.raises(ValueError, match="different function"):
        run("mine", 201)


def test_a_global_that_refuses_to_be_read(tmp_path):
    class Shy(np.ndarray):
        def tobytes(self):
            raise AttributeError

    shy = np.ones(1).view(Shy)
    run = functools.partial(pb.measure, lambda r: len(r) * len(shy), shoes=10, seed=1)
    assert run(checkpoint=tmp_path / "run") == run(checkpoint=tmp_path / "run") == run()


def test_globals_that_lead_on_almost_without_end(tmp_path):
    tree = {}
    for _ in range(30):
        tree = {"left": tree, "right": tree}
    assert pb.measure(lambda r: len(r) * len(tree), shoes=1, checkpoint=tmp_path / "run").shoes == 1
