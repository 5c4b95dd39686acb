"""The Arm kernels under qemu-aarch64. Run by name: it needs the emulator and a cross compiler."""

import functools
import hashlib
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import STREAM, tableau

import puntobanco as pb
from puntobanco._core import sessions
from puntobanco._engine import outcomes
from puntobanco._engine.dealing import source
from puntobanco._engine.pricing.exact import polynomial
from puntobanco._engine.pricing.exact.screens import screens
from puntobanco._engine.pricing.exact.solver import solver_terms
from puntobanco._engine.pricing.tables.tabulate import tabulate
from puntobanco._game.multipliers import lighting_seed

KERNELS = Path(__file__).parents[2] / "src/puntobanco/_core/kernels"


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    program = tmp_path_factory.mktemp("arm") / "driver"
    sources = [Path(__file__).with_name("driver.c"), *KERNELS.glob("*.c")]
    flags = ["-O3", "-ffp-contract=off", "-static", f"-I{KERNELS}", "-std=c11"]
    flags += ["-Wall", "-Wextra", "-Wpedantic", "-Wvla", "-Wshadow", "-Werror"]
    subprocess.run(["aarch64-linux-gnu-gcc", *flags, *sources, "-lm", "-o", program], check=True)
    return program


def output(driver, kernel, words, *inputs):
    table, *others, blocks = source._rules().values()
    command = ["qemu-aarch64", driver, kernel, *words.split()]
    return subprocess.check_output(command, input=b"".join([table, bytes(others), blocks, *inputs]))


@pytest.fixture(params=["neon", "plain"])
def run(request, driver):
    return functools.partial(output, driver, request.param)


def key(case):
    return int(case["seed"]).to_bytes(32, "little")


@pytest.mark.parametrize("case", STREAM["shoes"], ids=lambda case: case["sha256"][:8])
def test_known_shoes_in_every_lane(run, case):
    indices = np.full(16, int(case["index"]), "<u8").tobytes()
    cards, ranks, values = (
        np.frombuffer(run(f"shoes {case['decks']} {kinds}", key(case), indices), np.uint8)
        for kinds in (52, 13, 10)
    )
    assert {hashlib.sha256(shoe).hexdigest() for shoe in cards.reshape(16, -1)} == {case["sha256"]}
    assert np.array_equal(ranks, cards // 4)
    assert np.array_equal(values, np.minimum(ranks, 9))


def test_lit_cards(run):
    game = pb.Multipliers(cards={12: 1, 20: 1}, values={1: 1, 2: 1})
    dealt = pb.shuffle(1, seed=1)[0, : 6 * 64].reshape(6, 64)
    found = run("light", key({"seed": lighting_seed(game, 1)}), dealt.tobytes())
    lit = [game.draw(seed=1, shoe=0, round=number) for number in range(1, 65)]
    assert list(found) == [lit[at].get(card, 0) for row in dealt for at, card in enumerate(row)]


def test_a_continuous_shuffler(run):
    indices = range(100, 116)  # shoe 110 discards a word
    found = run("continuous 8 80", key({"seed": 1}), np.array(indices, "<u8").tobytes())
    assert found == source.ShoeSource(pb.Procedure(continuous=True), 1).shoes(indices).tobytes()


@pytest.mark.parametrize("case", STREAM["simulations"], ids=lambda case: case["rounds"])
def test_known_simulations_and_running_counts(run, case):
    words = f"play {case['decks']} {case['cut']} {int(case['after_cut'] == 'one-more')}"
    found = np.frombuffer(
        run(words, key(case), np.arange(case["shoes"], dtype="<u8").tobytes()), "<i8"
    )
    wins = np.bincount(outcomes.column("winner"), outcomes.from_bytes(found[:256]))
    assert {side.name.lower(): wins[side] for side in pb.Winner} == case["wins"]
    procedure = pb.Procedure(**{name: case[name] for name in ("decks", "cut", "after_cut")})
    shoes = pb.shuffle(case["shoes"], decks=case["decks"], seed=int(case["seed"]))
    seen = [*[4 * case["decks"]] * 9, 0] - pb.deal(shoes, procedure=procedure).unseen(kinds=10)
    assert found[-1] == (seen[:, :9] @ np.arange(1, 10)).sum()


@pytest.mark.parametrize("road", [0, 2])
@pytest.mark.parametrize("name", ["martingale", "dalembert", "labouchere", "oscar"])
def test_sessions_in_lanes(request, run, name, road):
    inputs = key({"seed": 1}), outcomes.byte_column("winner").clip(0, 2).tobytes()
    words = f"sessions {sessions.RULES[pb.systems[name]._rule]} {road}"
    found = np.frombuffer(run(words, *inputs, np.arange(32, dtype="<u8").tobytes()), "<f4")
    session = pb.Session(bankroll=100, table_max=30, overrun="reset" if road else "cap")
    procedure, bet = pb.Procedure(cut=16, after_cut="one-more"), "small-road" if road else "banker"
    shoes = (pb.deal(shoe[None], procedure=procedure) for shoe in pb.shuffle(32, seed=1))
    wanted = [20 * pb.backtest(name, shoe, session=session, bet=bet).path[-1] for shoe in shoes]
    declines = request.node.callspec.params["run"] == "plain" and (road or name == "martingale")
    assert found.tolist() == ([] if declines else wanted)


def test_the_shortcuts_of_counting_equal_those_of_the_plain_kernel(driver):
    """The core's tests compare the plain kernel's with the long way."""
    coefficients, bounds = zip(*screens(tabulate(pb.catalogue["dragon7"]), 8), strict=True)
    arrays = [*coefficients, *bounds, np.arange(64, dtype="<u8")]
    inputs = [key({"seed": 1}), *(array.tobytes() for array in arrays)]
    neon, plain = (output(driver, kernel, "shortcuts", *inputs) for kernel in ("neon", "plain"))
    assert neon == plain
    rounds = len(pb.deal(pb.shuffle(64, seed=1)))
    assert np.frombuffer(neon[-256:], "<i8").sum() == rounds
    passed = (len(neon) - 256) // 2 - 403 * 16
    assert pb.count("dragon7", perfect=True, shoes=64, seed=1).result.bets <= passed < rounds / 4


def test_every_rank_sequence(run):
    ranks = np.resize(np.indices((13,) * 6, np.uint8).reshape(6, -1).T, (13**6 + 7, 6))
    found = np.frombuffer(run("resolve", (4 * ranks).tobytes()), np.uint8).reshape(-1, 5)
    v = np.where(ranks < 9, ranks + 1, 0).T
    wanted = tableau()[(v[0] + v[2]) % 10, (v[1] + v[3]) % 10, v[4], v[5]]
    assert np.array_equal(np.roll(found, -1, axis=1), wanted)


def test_expectations_round_as_on_this_machine(run):
    counts, bet = (
        np.random.default_rng(1).integers(60, 120, (32, 10)),
        tabulate(pb.catalogue["tie"]),
    )
    parent, factor, first = polynomial.plan().values()
    plan = np.array(parent, "<u2").tobytes() + factor + np.array(first, "<u2").tobytes()
    sums = np.frombuffer(
        run("evaluate", plan, solver_terms(bet).tobytes(), counts.T.astype("<f8").tobytes())
    )
    orders = np.multiply.accumulate(counts.sum(axis=1)[:, None] - np.arange(6.0), axis=1)[:, -1]
    assert (sums / orders).tolist() == pb.expected_returns("tie", counts).tolist()
