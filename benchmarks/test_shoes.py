"""Real shoes: cards removed, shuffles by hand and continuous shufflers."""

import time

import pytest

import puntobanco as pb

SHORT_DECK = pb.shuffle(1, seed=1)[0][:52]


def rounds_a_second(*runs):
    """The speed of each (procedure, shoes). They take turns, since a shared machine drifts."""
    best = [0] * len(runs)
    for _ in range(7):
        for place, (procedure, shoes) in enumerate(runs):
            began = time.process_time()
            run = pb.simulate(shoes=shoes, procedure=procedure, seed=1, threads=1)
            best[place] = max(best[place], run.rounds / (time.process_time() - began))
    return best


def test_cards_removed(figure):
    short, whole = pb.Procedure(decks=9, remove=SHORT_DECK), pb.Procedure(decks=8)
    ours, theirs = rounds_a_second((short, 500_000), (whole, 500_000))
    figure("simulate, 416 cards left of nine decks", ours / theirs, "x eight decks", least=0.9)


@pytest.mark.parametrize("steps", ["riffle*7", "riffle*3 strip riffle cut", "shelf:10"])
def test_by_hand(steps, baseline, figure):
    (speed,) = rounds_a_second((pb.Procedure(shuffle=steps), 50_000))
    target = 0.3 if steps == "riffle*7" else None
    figure(f"simulate, shuffled by {steps}", speed / baseline, "x baseline", least=target)


def test_continuous(baseline, figure):
    continuous, one_round = pb.Procedure(continuous=True), pb.Procedure(burn=0, max_rounds=1)
    ours, theirs = rounds_a_second((continuous, 200_000), (one_round, 3_000_000))
    figure("simulate, continuous", ours / baseline, "x baseline")
    figure("simulate, continuous", ours / theirs, "x max_rounds=1", least=1)
