"""`measure` warns of a function whose answers should not be added, and of no other."""

import re

import numpy as np
import pytest

import puntobanco as pb

TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)


def warning_for(function, **options):
    with pytest.warns(RuntimeWarning) as caught:
        pb.measure(function, **{"shoes": 2000, "seed": 1} | options)
    (only,) = caught
    assert only.filename == __file__
    return str(only.message)


@pytest.mark.parametrize(
    "function",
    [
        lambda r: (r.winner == 1).mean(),
        lambda r: r.twin_pairs.mean(),
        lambda r: r.net("banker").mean(),
        lambda r: r.net("banker").astype(np.float32).std(),
        lambda r: r.net("tie").sum() / len(r),
        lambda r: r.round.max(),
        lambda r: r.pair.any(),
        lambda r: len(np.unique(r.margin)),
        lambda r: (r.shoe[1:] >= r.shoe[:-1]).sum(),
        lambda r: [len(r) * 10**30, 0.5],
        lambda r: 1,
    ],
)
def test_what_is_not_a_sum(function):
    assert re.search(r"not a sum over shoes.*per_round\(\)", warning_for(function))


@pytest.mark.parametrize(
    "function",
    [
        lambda r: (r.player_total - r.banker_total).sum(),
        lambda r: np.abs(r.player_total - r.banker_total).sum(),
        lambda r: (r.player_total - r.banker_total > 5).sum(),
        lambda r: ((r.player_total - r.banker_total) / 2).sum(),
        lambda r: (r.margin**3).sum(),
        lambda r: (r.size * 50).sum(),
        lambda r: (r[r.natural].player_total - r[r.natural].banker_total).sum(),
        lambda r: (r.player_cards[:, 0] - r.banker_cards[:, 0]).sum(),
        lambda r: (r.unseen() ** 4).sum(axis=0),
        lambda r: (r.road_marks() * 100 * 2).sum(),
        lambda r: np.sqrt(r.margin).sum(dtype=float),  # NumPy takes a byte's root in float16
    ],
)
def test_bytes_that_overflow(function):
    assert re.search(r"overflows.*astype\(int\)", warning_for(function))


def test_the_warning_names_the_number_and_the_shoes():
    def function(rounds):
        return {"rounds": len(rounds), "ties": [(rounds.winner == 2).sum(), rounds.margin.max()]}

    assert warning_for(function, start=1023).startswith(
        "'ties'[1] is not a sum over shoes, so its total is wrong: "
        "it is 9 on shoes 1024 to 2047, but 9 and 9 on their two halves."
    )
    assert "on shoes 0 to 0" in warning_for(lambda r: (r.margin - 5).sum(), shoes=1)


def test_the_advice_gives_the_truth():
    def lead(rounds):
        return (rounds.player_total.astype(int) - rounds.banker_total).sum()

    (rounds,) = pb.blocks(shoes=100, seed=1)
    truth = sum(played.player_total - played.banker_total for played in rounds)
    assert pb.measure(lead, shoes=100, seed=1).totals["value"] == truth


def writes_to_a_column(rounds):
    rounds.margin[rounds.natural] += 1
    return rounds.margin.sum() + rounds[rounds.pair].margin.sum()


def needs_bytes(rounds):
    return np.unpackbits(rounds.margin).sum()


def centred_in_each_shoe(rounds):
    net, shoe = rounds.net("banker"), rounds.shoe - rounds.shoe[0]
    return (net - (np.bincount(shoe, net) / np.bincount(shoe))[shoe]).sum()


def at_random(rounds, generator=np.random.default_rng(1)):  # noqa: B008
    return (generator.integers(2, size=len(rounds)) == rounds.winner).sum()


@pytest.mark.parametrize(
    "function",
    [
        lambda r: r.net("banker").sum(),
        lambda r: r.net("banker").astype(np.float32).sum(),
        lambda r: float((r.margin * np.float32(0.1)).sum()),
        lambda r: np.log1p(r.net("tie") / 100).sum() * 1e200,
        lambda r: r.true_count(TAGS).sum(),
        lambda r: r.unseen().sum(axis=0),
        lambda r: (r.player_third == 255).sum(),
        lambda r: (r.player_total - r.banker_total).astype(np.int8).sum(),
        lambda r: (r.player_total - r.banker_total).view(np.int8).sum(),
        lambda r: sum(w.tobytes().count(b"\1\1") for w in np.split(r.winner, r.offsets)),
        lambda r: sum(r[n].margin for n in r.offsets[:-1]),
        lambda r: [len(r) * 10**400, 0],
        writes_to_a_column,
        needs_bytes,
        centred_in_each_shoe,
        at_random,
    ],
)
@pytest.mark.filterwarnings("error")
def test_honest_sums_get_no_warning(function):
    for seed in range(3):
        assert pb.measure(function, shoes=1024, seed=seed).shoes == 1024


def test_the_trial_costs_four_calls_however_long_the_run():
    calls = []
    pb.measure(lambda r: calls.append(1) or r.net("banker").sum(), shoes=100 * 1024, seed=1)
    assert len(calls) == 100 + 4
