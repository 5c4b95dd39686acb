import timeit
from functools import partial

import numpy as np
import pytest
from machine import peak_megabytes

import puntobanco as pb

TARGETS = {"avx512": 10, "avx2": 6.5, "sse2": 3, "neon": 3, "plain": None}


@pytest.mark.parametrize("kernel", pb.kernels())
def test_simulate(kernel, monkeypatch, fastest, baseline, figure):
    monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
    shoes = 500_000 if kernel == "plain" else 3_000_000
    seconds, run = fastest(lambda: pb.simulate(shoes=shoes, seed=1, threads=1))
    ratio = run.rounds / seconds / baseline
    figure(f"simulate, one thread, {kernel}", ratio, "x baseline", least=TARGETS[kernel])


TAGS, SESSION = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0), pb.Session(bankroll=1000, rounds=400)
STUDIES = {
    "simulate": partial(pb.simulate, shoes=6e6),
    "count": partial(pb.count, "dragon7", tags=TAGS, trigger=4, shoes=6e6),
    "system": partial(pb.simulate_sessions, "martingale", session=SESSION, sessions=1e6),
}


@pytest.mark.parametrize("study", STUDIES)
def test_two_threads(study, figure):
    """In turns, since a shared machine drifts."""
    runs = [partial(STUDIES[study], seed=1, threads=threads) for threads in (1, 2)]
    one, two = np.min([[timeit.timeit(run, number=1) for run in runs] for _ in range(7)], axis=0)
    figure(f"{study}, two threads", one / two, "x one thread", least=1.8)


def test_shuffle(fastest, figure):
    seconds, shoes = fastest(lambda: pb.shuffle(200_000, seed=1))
    generator = np.random.default_rng(1)
    numpy = min(timeit.repeat(lambda: generator.permuted(shoes, axis=1), number=1, repeat=3))
    figure("shuffle, whole cards", numpy / seconds, "x permuted", least=7)


def test_resolve(fastest, baseline, figure):
    cards = np.random.default_rng(1).integers(0, 52, (10**7, 6), dtype=np.uint8)
    seconds, _ = fastest(lambda: pb.resolve(cards))
    figure("resolve, ten million rows", len(cards) / seconds / baseline, "x baseline", least=3)


def test_deal(fastest, baseline, figure):
    shoes = pb.shuffle(100_000, seed=1)
    seconds, rounds = fastest(lambda: len(pb.deal(shoes)))  # nothing is dealt until it is needed
    figure("deal, 100,000 shoes", rounds / seconds / baseline, "x baseline")


def test_play_round(benchmark, figure):
    benchmark(pb.play_round, "2 3 A 3 7 4")
    figure("play_round, from text", benchmark.stats["min"] * 1e6, "us")


@pytest.mark.parametrize("rounds", ["1e9", "1e10"])
def test_memory(rounds, figure):
    peak = peak_megabytes(f"import puntobanco; puntobanco.simulate(rounds={rounds})")
    figure(f"simulate, peak memory at {rounds} rounds", peak, "MB", most=100)
