import timeit

import numpy as np
from machine import peak_megabytes

import puntobanco as pb

TARGETS = {"avx512": 4, "avx2": 3.2}


def ties(rounds):
    return np.count_nonzero(rounds.winner == 2)


def streaks(rounds):
    after = (rounds.winner[:-1] == 1) & (rounds.shoe[1:] == rounds.shoe[:-1])
    return {"after": after.sum(), "again": (after & (rounds.winner[1:] == 1)).sum()}


def test_ties(fastest, baseline, figure):
    seconds, run = fastest(lambda: pb.measure(ties, shoes=2_000_000, seed=1, threads=1))
    name, ratio = f"measure, ties, one thread, {run.kernel}", run.rounds / seconds / baseline
    figure(name, ratio, "x baseline", least=TARGETS.get(run.kernel))


def test_ties_on_two_threads(fastest, figure):
    def on(threads):
        return lambda: pb.measure(ties, shoes=2_000_000, seed=1, threads=threads)

    one = min(timeit.repeat(on(1), number=1, repeat=3))
    figure("measure, ties, two threads", one / fastest(on(2))[0], "x one thread")


def test_streaks(fastest, baseline, figure):
    seconds, run = fastest(lambda: pb.measure(streaks, shoes=1_000_000, seed=1, threads=1))
    figure(
        "measure, Banker after Banker, one thread", run.rounds / seconds / baseline, "x baseline"
    )


def test_cards(fastest, baseline, figure):
    def aces(rounds):
        return np.count_nonzero((rounds.winner == 0) & (rounds.player_cards[:, 0] < 4))

    seconds, run = fastest(lambda: pb.measure(aces, shoes=1_000_000, seed=1, threads=1))
    figure("measure, on cards, one thread", run.rounds / seconds / baseline, "x baseline")


def test_memory(figure):
    call = "pb.measure(lambda r: np.count_nonzero(r.winner == 2), shoes=123_100_000)"
    peak = peak_megabytes(f"import numpy as np, puntobanco as pb; assert {call}.rounds > 1e10")
    figure("measure, peak memory at 1e10 rounds", peak, "MB", most=150)
