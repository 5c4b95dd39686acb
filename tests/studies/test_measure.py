"""`measure`: exact totals, honest errors, and a clear word for a function that misbehaves."""

import functools
import json
import math
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import types
import warnings
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from support import DATA, posix_only, z_score

import puntobanco as pb
from puntobanco._core import rounds as core_rounds
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._studies.measuring.study import MeasureJob

BLOCK = 1024
SHORT = pb.Procedure(decks=1, burn=0, max_rounds=3)  # never reaches the cut card


def whole_numbers(rounds):
    return {
        "ties": np.count_nonzero(rounds.winner == 2),
        "margins": np.bincount(rounds.margin, minlength=10),
        7: len(rounds) * 2**70,
        "quarters": rounds.size.sum() / 4,
    }


def with_floats(rounds):
    return whole_numbers(rounds) | {"net": rounds.net("banker").sum()}


def by_block(*answers):
    """The measurement of a function that gives these answers, a block each."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is not a sum over shoes")  # which is true of these
        return pb.measure(lambda r: answers[r.shoe[0] // BLOCK], shoes=len(answers) * BLOCK, seed=1)


def test_totals_are_those_of_the_rounds_that_simulate_plays(kernel):
    size = {"shoes": 3000, "seed": 5, "start": 2**64 - 3001}
    found, simulated = pb.measure(with_floats, **size), pb.simulate(**size)
    assert (found.shoes, found.rounds) == (3000, simulated.rounds)
    assert found.totals["ties"] == found.totals["margins"][0] == simulated.wins[pb.Winner.TIE]
    assert found.totals[7] == found.rounds * 2**70
    assert found.totals["net"] == math.fsum(r.net("banker").sum() for r in pb.blocks(**size))
    assert found.per_round("ties").value == found.totals["ties"] / found.rounds
    assert found.per_shoe("ties").value == found.totals["ties"] / 3000


@pytest.mark.parametrize(
    ("answers", "total"),
    [
        ([True, np.True_, False], 2),
        ([np.uint8(200), np.uint8(200), np.int8(-1)], 399),
        ([np.int64(2**63 - 1)] * 3, 3 * (2**63 - 1)),
        ([np.uint64(2**64 - 1), np.int64(-(2**63)), 10**400], 10**400 + 2**63 - 1),
        ([2**62 - 1] * 400, 400 * (2**62 - 1)),
        ([1e300, 1.0, -1e300, 5e-324], 1.0),
        ([5e-324, 5e-324, 0.0], 1e-323),
        ([2**60 + 1, 0.5, -(2**60)], 1.5),
        ([np.float32(0.1), np.float16(2), np.longdouble(0.25)], float(np.float32(0.1)) + 2.25),
        ([0, 2.0], 2.0),
        ([[2**63 + 1, -1], np.array([1, 2])], [2**63 + 2, 1]),
        ([np.eye(2, dtype=bool)] * 2, [[2, 0], [0, 2]]),
        ([(1, 0.5), [2, 2]], [3.0, 2.5]),
        ([np.zeros(0)] * 2, []),
    ],
    ids=lambda value: "",
)
def test_sums_are_exact(answers, total):
    found = pickle.loads(pickle.dumps(by_block(*answers))).totals["value"]
    assert repr(found.tolist() if isinstance(total, list) else found) == repr(total)


def test_floats_of_every_size_are_rounded_once():
    generator = np.random.default_rng(1)
    values = generator.normal(size=(300, 5)) * 10.0 ** generator.integers(-20, 20, (300, 5))
    assert by_block(*values).totals["value"].tolist() == [math.fsum(row) for row in values.T]


def test_a_function_may_fill_the_same_array_again():
    room = np.zeros(1, int)

    def reusing(rounds):
        room[0] = len(rounds)
        return room

    found = pb.measure(reusing, shoes=30_000, seed=1, threads=1)
    assert found.totals["value"] == [found.rounds]


def test_any_threads_and_workers_give_the_same_result():
    def closure(rounds):
        return with_floats(rounds) | {"local": np.count_nonzero(rounds.margin == margin)}

    margin = 3
    run = functools.partial(pb.measure, shoes=150_000, seed=1, start=77)
    alone = run(closure, threads=1)
    assert run(closure, threads=3) == alone != run(closure, start=78)
    import distributed  # the tests of the core run without it

    dashboard = {"dashboard_address": "127.0.0.1:0"}
    with (
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool,
        distributed.LocalCluster(
            n_workers=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=dashboard
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        lock, absent = threading.Lock(), types.ModuleType("only_here")
        for executor in (pool, client):
            assert run(closure, executor=executor) == alone
            with pytest.raises(ValueError, match="raised ZeroDivisionError on shoes"):
                run(lambda rounds: 1 // 0, executor=executor)
            with pytest.raises(TypeError, match=r"cannot be sent to a worker.*lock"):
                run(lambda rounds: lock.locked(), executor=executor)
            with pytest.MonkeyPatch.context() as patch:
                patch.setitem(sys.modules, "only_here", absent)
                with pytest.raises(ValueError, match=r"cannot load the function.*only_here"):
                    run(lambda rounds: len(rounds) * len(absent.__name__), executor=executor)


def test_errors_cover_the_truth_though_rounds_of_a_shoe_are_related():
    def first_result_thrice(rounds):
        won = np.count_nonzero(rounds.winner[::3] == 1)
        return {"thrice": 3 * won, "won": won, "decided": np.count_nonzero(rounds.winner[::3] < 2)}

    odds = pb.odds(decks=1).bets
    banker, player = (odds[side].lines[0].probability for side in ("banker", "player"))
    scores = []
    for seed in range(200):  # 16 whole blocks, and a part at each end
        size = {"shoes": 17 * 8192, "start": 8000, "seed": seed, "procedure": SHORT}
        found = pb.measure(first_result_thrice, **size, threads=1)
        scores += [
            [
                z_score(found.per_round("thrice"), banker),
                z_score(found.per_shoe("thrice"), 3 * banker),
                z_score(found.ratio("won", "decided"), banker / (banker + player)),
            ]
        ]
    # Student's t expects 94% within two, and 67% within one; the limits are three deviations.
    for within, least, most in [(2, 0.89, 0.99), (1, 0.57, 0.77)]:
        covered = (np.abs(scores) < within).mean(axis=0)
        assert (least <= covered).all()
        assert (covered <= most).all()


def test_equal_blocks_give_the_standard_error_of_a_mean():
    values = [3, 1, 4, 1, 5, 9, 2, 6]
    found = by_block(*values).per_shoe()
    assert found.standard_error * BLOCK == pytest.approx(np.std(values, ddof=1) / math.sqrt(8))


def test_unequal_blocks_add_no_error_of_their_own():
    found = pb.measure(len, shoes=9000, start=1000, seed=1)
    assert found.per_round() == pb.Estimate(1, 0)


def test_too_few_blocks_leave_the_error_unknown():
    few, enough = (pb.measure(len, shoes=n, seed=1).per_shoe() for n in (8191, 8192))
    assert few.standard_error is None
    assert str(few).endswith("± ?")
    assert enough.standard_error > 0
    once = by_block({"top": 1, "bottom": 2}, *[{"top": 0, "bottom": 0}] * 9)
    assert once.ratio("top", "bottom") == pb.Estimate(0.5, None)


def test_ratios_broadcast():
    found = by_block({"grid": [[1, 2], [3, 4]], "row": [2, 0], "one": 0.5, "three": [1, 1, 1]})
    assert [[e.value for e in row] for row in found.ratio("grid", "row")] == [
        [0.5, None],
        [1.5, None],
    ]
    assert [e.value for e in found.ratio("row", "one")] == [4, 0]
    with pytest.raises(ValueError, match=r"shape \(2,\) cannot be divided by one of shape \(3,\)"):
        found.ratio("row", "three")
    with pytest.raises(KeyError, match=r"'rows' was not measured; there are \['grid'"):
        found.per_round("rows")


def test_an_array_of_estimates_has_the_attributes_of_one():
    found = pb.measure(lambda r: np.bincount(r.margin, minlength=12).reshape(2, 6), shoes=9000)
    for rates in (found.per_round(), pickle.loads(pickle.dumps(found.per_round()))):
        assert rates.value.tolist() == [[e.value for e in row] for row in rates]
        assert rates[1].standard_error.tolist() == [e.standard_error for e in rates[1]]
        assert type(rates[0, 0]) is pb.Estimate
    assert np.isnan(found.ratio("value", "value").value[1, 4:]).all()  # no margin is 10 or 11
    plain = np.asarray(rates)
    assert (repr(rates), str(rates)) == (repr(plain), str(plain))
    assert (rates == plain).all() is np.True_


def test_it_prints_its_totals():
    assert repr(by_block({"a": 1, "b": [1.5, 2], "c": np.ones((9, 9))})).endswith(
        "from 1,024 shoes of seed 1; 'a': 1, 'b': [1.5, 2.0], 'c': array of shape (9, 9)>"
    )


@pytest.mark.parametrize(
    ("second", "kind", "message"),
    [
        ({"b": 1}, ValueError, r"changed its keys .*\['a', 'b'\]"),
        ({"a": [1, 2]}, ValueError, r"shape of 'a' from \(\) to \(2,\)"),
        ({}, ValueError, "no keys on shoes 1024 to 2047"),
        ({"a": math.nan}, ValueError, "NaN for 'a' on shoes 1024 to 2047"),
        ({"a": [10**30, math.nan]}, ValueError, "NaN for 'a'"),
        ({"a": np.array([-math.inf])}, ValueError, "infinity for 'a'"),
        ({"a": np.ma.masked}, ValueError, "masked values"),
        ({"a": np.zeros(2**16 + 1)}, ValueError, "65,537 numbers .* the most is 65,536"),
        ({"a": 1.7e308}, ValueError, "total of 'a' is too large for a float"),
        ({(1, 2): 1}, TypeError, r"the key \(1, 2\)"),
        (None, TypeError, "returned None"),
        *[
            ({"a": value}, TypeError, "return integers, floats or arrays")
            for value in ("1", 1j, {"b": 1}, [[1], [1, 2]], Fraction(1, 3), np.timedelta64(1, "s"))
        ],
    ],
)
def test_a_bad_answer(second, kind, message):
    with pytest.raises(kind, match=message):
        by_block({"a": 1e308}, second)


@pytest.mark.parametrize("edge", [1, 2, 5, 40, 128, 150])
def test_a_change_of_keys_is_seen_wherever_it_falls(edge):
    with pytest.raises(ValueError, match="changed its keys"):
        by_block(*[{"a": 1}] * edge, *[{"a": 1, "b": 1}] * 3)


def test_a_function_that_raises():
    def failing(rounds):
        return {0: 1, 1024: 1}[int(rounds.shoe[0])]

    with pytest.raises(ValueError, match="raised KeyError on shoes 2048 to 2999") as caught:
        pb.measure(failing, shoes=3000)
    assert isinstance(caught.value.__cause__, KeyError)
    with pytest.raises(TypeError, match="'ties' is not a function of Rounds"):
        pb.measure("ties", shoes=1)


@posix_only
def test_ctrl_c_leaves_a_partial_result_and_resumes_exactly(tmp_path):
    def press(done, total):
        if done > 5000:
            os.kill(os.getpid(), signal.SIGINT)

    run = functools.partial(pb.measure, with_floats, seed=1, start=5)
    with pytest.raises(pb.Interrupted) as caught:
        run(shoes=10**15, checkpoint=tmp_path / "run", progress=press)
    partial = caught.value.partial
    assert "(partial)" in repr(partial)
    assert partial.totals["net"] == run(shoes=partial.shoes).totals["net"]
    more = partial.shoes + 3000
    assert run(shoes=more, checkpoint=tmp_path / "run") == run(shoes=more)


@pytest.mark.parametrize(("function", "cut"), [(whole_numbers, 1500), (with_floats, 2048)])
def test_extending_and_merging_give_the_single_run(function, cut, tmp_path):
    run, (a, b) = functools.partial(pb.measure, function, seed=1), (tmp_path / n for n in "ab")
    single = run(shoes=9000)
    run(shoes=cut, checkpoint=a)
    run(shoes=9000 - cut, start=cut, checkpoint=b)
    for found in (pb.merge([b, a]), run(shoes=9000, checkpoint=a)):
        assert found == single
        assert found.per_round("ties") == single.per_round("ties")


def test_the_command_merges(cli, tmp_path):
    found = pb.measure(with_floats, shoes=9000, seed=1, checkpoint=tmp_path / "a")
    merged = cli.json("merge", tmp_path / "a")
    assert merged["rounds"] == found.rounds
    assert merged["totals"] == {str(k): np.asarray(v).tolist() for k, v in found.totals.items()}
    row = f"margins[9] {found.totals['margins'][9]:,} {found.per_round('margins')[9]}"
    assert row in " ".join(cli.text("merge", tmp_path / "a").split())
    pb.measure(whole_numbers, shoes=9, start=9000, seed=1, checkpoint=tmp_path / "b")
    assert "different function" in cli.error("merge", tmp_path / "a", tmp_path / "b")


def defined(source):
    space = {"np": np, "pb": pb, "functools": functools, "types": types}
    exec(source, space)
    return space["f"]


# No shoe has 200 rounds, so that results cannot tell these apart.
@pytest.mark.parametrize(
    "source",
    [
        "f = lambda r: (r.round > N).sum()",
        "limit = N\nf = lambda r: (r.round > limit).sum()",
        "limit = {'a': [N]}\nf = lambda r: sum((r.round > n).sum() for n in limit['a'])",
        "limit = np.array([N])\nf = lambda r: (r.round > limit).sum()",
        "f = (lambda limit: lambda r: (r.round > limit).sum())(N)",
        "f = lambda r, limit=N: (r.round > limit).sum()",
        "f = functools.partial(lambda r, limit: (r.round > limit).sum(), limit=N)",
        "g = functools.cache(lambda: N)\nf = lambda r: (r.round > g()).sum()",
        "m = types.ModuleType('mine'); m.limit = N\nf = lambda r: (r.round > m.limit).sum()",
        "class F:\n __module__ = 'mine'\n def __call__(s, r): return (r.round > N).sum()\nf = F()",
        "bet = pb.Bet('b', [pb.Line({'winner': 'tie'}, pays=N)])\n"
        "f = lambda r: (r.net(bet) > 0).sum()",
    ],
)
def test_another_function_is_refused(source, tmp_path):
    def run(limit, shoes):
        function = defined(source.replace("N", limit))
        return pb.measure(function, shoes=shoes, seed=1, checkpoint=tmp_path / "run")

    run("200", 10)
    assert run("200", 20).shoes == 20
    saved = (tmp_path / "run").read_bytes()
    with pytest.raises(ValueError, match="with different function"):
        run("201", 30)
    assert (tmp_path / "run").read_bytes() == saved


def test_a_change_that_only_the_result_shows_is_refused(tmp_path):
    setting = tmp_path / "setting"
    run = functools.partial(pb.measure, lambda r: int(setting.read_text()), shoes=1)
    setting.write_text("1")
    run(checkpoint=tmp_path / "run")
    setting.write_text("2")
    with pytest.raises(ValueError, match="result on the first block"):
        run(checkpoint=tmp_path / "run")


def test_a_counter_and_an_unread_global_are_no_change(tmp_path):
    function = defined("calls = []\ndef f(r):\n calls.append(1)\n return r.winner.sum()")
    for shoes in (10, 20):
        function.__globals__["winner"] = shoes
        assert pb.measure(function, shoes=shoes, checkpoint=tmp_path / "run").shoes == shoes


def test_another_process_resumes(tmp_path):
    script = """
import dataclasses, sys, numpy as np, puntobanco as pb
@dataclasses.dataclass
class Options:
    bets: set
options, rules = Options({"tie", "player", "banker"}), pb.Procedure(decks=6)
def f(r):
    return {b: r.net(b).sum() * rules.decks for b in options.bets if b in {"tie", "player"}}
print(pb.measure(f, shoes=int(sys.argv[1]), checkpoint=sys.argv[2]).shoes)
"""
    for n in (1, 2):
        command = [sys.executable, "-c", "\n" * n + script, str(n), tmp_path / "run"]
        assert (
            int(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": str(n)})) == n
        )


SAMPLE = """
def f(r):
    return {"ties": (r.winner == 2).sum(), 7: [len(r) * 2**70, len(r)], "x": r.size.sum() / 4}
"""


def test_a_checkpoint_and_a_pickle_of_version_1(tmp_path):
    function, sample = defined(SAMPLE), DATA / "formats/checkpoint-1-measure.json"
    pickled = pickle.loads((DATA / "formats/measurement-1.pickle").read_bytes())
    assert pb.merge(sample) == pickled == pb.measure(function, shoes=1500, seed=1)
    extended = pb.measure(function, shoes=3000, checkpoint=shutil.copy(sample, tmp_path))
    assert extended == pb.measure(function, shoes=3000, seed=1)

    damaged = json.loads(sample.read_bytes())
    damaged["tally"]["totals"][0]["places"] = 1
    (tmp_path / "damaged").write_text(json.dumps(damaged))
    with pytest.raises(ValueError, match="is damaged"):
        pb.merge(tmp_path / "damaged")


CARD_READERS = {
    "hands": lambda rounds: rounds.player_cards.sum() + 3 * rounds.banker_cards.sum(),
    "pairs": lambda rounds: rounds.player_pair.sum() + 3 * rounds.banker_pair.sum(),
    "values, then suits": lambda rounds: rounds.unseen(kinds=10).sum() + rounds.perfect_pair.sum(),
}


@pytest.mark.parametrize("name", CARD_READERS)
def test_blocks_after_the_first_are_shuffled_once(name, monkeypatch):
    def function(rounds):
        return int((rounds.winner == 1).sum()) + int(CARD_READERS[name](rounds))

    alone = [function(next(pb.blocks(shoes=BLOCK, start=k * BLOCK, seed=1))) for k in range(3)]
    shuffled, shuffle, deal = [], core_rounds.shuffle, core_rounds.deal

    def counting(call):
        def counted(dealer, indices, *rest):
            if indices is not None:
                shuffled.append(int(indices[0]))
            call(dealer, indices, *rest)

        return counted

    monkeypatch.setattr(core_rounds, "shuffle", counting(shuffle))
    monkeypatch.setattr(core_rounds, "deal", counting(deal))
    job = MeasureJob(ShoeSource(pb.Procedure(), 1), BLOCK, function)
    assert job.run(range(3 * BLOCK), bytearray(1))["totals"]["value"].total() == sum(alone)
    assert [function(rounds) for rounds in pb.blocks(shoes=3 * BLOCK, seed=1)] == alone
    assert [first for first in shuffled if first] == [BLOCK, 2 * BLOCK] * 2


def test_cards_are_not_kept_once_they_are_no_longer_read():
    kept = []
    for number, rounds in enumerate(pb.blocks(shoes=4 * BLOCK, seed=1)):
        assert len(rounds.player_cards if number == 1 else rounds.winner)
        kept.append(bool(rounds._state.dealt._rows))
    assert kept == [False, True, True, False]
