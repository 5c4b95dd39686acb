import _thread
import itertools
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SIXTY, procedures, seeds, starts, z_score

import puntobanco as pb
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._engine.running.job import RunState
from puntobanco._studies.simulation.study import SimulationJob

BANKER = 2_292_252_566_437_888 / 4_998_398_275_503_360


def assert_describes(run, rounds):
    totals = np.bincount(10 * rounds.player_total + rounds.banker_total, minlength=100)
    assert (run.rounds, run.shoes) == (len(rounds), rounds.shoe[-1] + 1)
    assert list(run.wins.values()) == np.bincount(rounds.winner, minlength=3).tolist()
    assert run.totals.ravel().tolist() == totals.tolist()
    assert run.naturals == rounds.natural.sum()
    assert run.cards_per_round.value == pytest.approx(rounds.size.mean())


@given(seeds, starts, procedures(), st.sampled_from([1, 15, 17, 32, 63, 65, 257, 600]))
def test_it_tallies_the_rounds_that_deal_gives(kernel, seed, start, procedure, shoes):
    dealt = pb.deal(
        pb.shuffle(shoes, decks=procedure.decks, seed=seed, start=start), procedure=procedure
    )
    assert_describes(pb.simulate(shoes=shoes, seed=seed, start=start, procedure=procedure), dealt)


@pytest.mark.parametrize(
    "procedure",
    [
        pb.Procedure(decks=2),
        pb.Procedure(decks=1, burn=2, after_cut="finish"),
        pb.Procedure(decks=1, burn=0, max_rounds=1),  # too few windows to count while shuffling
    ],
)
def test_enough_shoes_for_the_kernel_to_tally_whole_vectors(kernel, procedure):
    dealt = pb.deal(pb.shuffle(20_000, decks=procedure.decks, seed=1), procedure=procedure)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SimulationJob, "smallest", 20_000)
        assert_describes(pb.simulate(shoes=20_000, seed=1, procedure=procedure), dealt)


@given(procedures(), st.integers(1, 3000))
def test_exactly_the_first_rounds(procedure, rounds):
    dealt = pb.deal(pb.shuffle(rounds, decks=procedure.decks, seed=3), procedure=procedure)
    assert_describes(pb.simulate(rounds=rounds, seed=3, procedure=procedure), dealt[:rounds])


@pytest.mark.core
def test_threads_chunks_and_kernels_change_nothing(monkeypatch):
    wanted = pb.simulate(rounds=1_500_000, seed=4, threads=1)
    ways = [(2, 33), (3, 1000), (7, 257), (2, 10**6)]
    for kernel, (threads, chunk) in itertools.product(pb.kernels(), ways):
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        monkeypatch.setattr(SimulationJob, "smallest", chunk)
        assert pb.simulate(rounds=1_500_000, seed=4, threads=threads) == wanted


def test_an_unseeded_run_can_be_replayed():
    run = pb.simulate(shoes=10)
    assert pb.simulate(shoes=10, seed=run.seed) == run != pb.simulate(shoes=10)


def test_the_banker_rate_is_the_exact_one():
    run = pb.simulate(shoes=500_000, seed=5, procedure=SIXTY)
    assert abs(z_score(run.win_rates[pb.Winner.BANKER], BANKER)) < 3


def test_standard_errors_treat_a_shoe_not_a_round_as_the_sample():
    dealt = pb.deal(pb.shuffle(200, seed=6))
    rounds, naturals = np.bincount(dealt.shoe), np.bincount(dealt.shoe, dealt.natural)
    by_shoe = np.std(naturals - dealt.natural.mean() * rounds, ddof=1) / rounds.mean() / 200**0.5
    assert pb.simulate(shoes=200, seed=6).natural_rate.standard_error == pytest.approx(by_shoe)


def test_standard_errors_match_the_spread_between_seeds():
    runs = [pb.simulate(shoes=1000, seed=seed, threads=1) for seed in range(400)]
    for name in ("natural_rate", "cards_per_round", "rounds_per_shoe"):
        spread = np.std([getattr(run, name).value for run in runs], ddof=1)
        stated = np.mean([getattr(run, name).standard_error for run in runs])
        assert stated == pytest.approx(spread, rel=0.1)


def test_one_shoe_has_no_standard_error():
    assert pb.simulate(shoes=1, seed=1).natural_rate.standard_error is None


@pytest.mark.core
def test_counts_past_32_bits():
    """In the core's own additions, in the merge, and in the report."""
    from puntobanco._core import tally as core
    from puntobanco._engine import outcomes

    job = SimulationJob(ShoeSource(pb.Procedure(), 1))
    small = job.run(range(2000), bytearray(1))["outcomes"]
    batches = np.full((1, 256, 256), 2**32 - 1, np.int64)
    core.tally(job.source.dealer(), 0, 2000, [], batches, bytearray(1))
    assert np.array_equal(outcomes.from_bytes(batches[0] - (2**32 - 1)), small)

    state = RunState(0, 2000, {"outcomes": small})
    for _ in range(20):
        state = job.extend(state, state.done, state.tally)
    assert job.report(state).wins[pb.Winner.BANKER] == 74_519 * 2**20


def test_progress_rises_to_the_total():
    calls = []
    pb.simulate(rounds=3_000_000, seed=1, progress=lambda *call: calls.append(call))
    assert len(calls) > 2
    assert calls == sorted(calls)
    assert calls[-1] == (3_000_000, 3_000_000)


def test_ctrl_c_leaves_a_true_partial_result_and_no_threads():
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt) as caught:
        pb.simulate(rounds=10**10, seed=1, progress=lambda *_: _thread.interrupt_main())
    partial = caught.value.partial
    assert partial.partial
    assert partial.wins == pb.simulate(shoes=partial.shoes, seed=1).wins
    assert threading.active_count() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "one of shoes"),
        ({"shoes": 1, "rounds": 1}, "one of shoes"),
        ({"shoes": 0}, "shoes=0"),
        ({"rounds": 1.5}, "rounds=1.5"),
        ({"shoes": 1, "threads": 0}, "threads=0"),
        ({"shoes": 1, "seed": -1}, "seed=-1"),
        ({"rounds": 1000, "start": 2**64 - 2}, "past the last index"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        pb.simulate(**arguments)
