"""Trips, against published figures, exact convolution in fractions, and real shoes."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from support import SIXTY, z_score

import puntobanco as pb
from puntobanco._engine.pricing.sums import law, multinomial

WAGERS = {"banker": 100, "tie": 10, "dragon7": 5}
AWKWARD = {"banker": "1037.01", "tie": "25.53"}


@pytest.mark.parametrize(
    ("rounds", "mean_loss", "rebate", "ahead"),
    [
        (1, 0.446247, 0.02371, 0.458597),
        (100, 4.256226, 0.24855, 0.447362),
        (1000, 17.742055, 0.59627, 0.357624),
    ],
)
def test_published_trips(rounds, mean_loss, rebate, ahead):
    found = pb.trip({"banker": 1}, rounds=rounds)
    assert round(found.mean_loss, 6) == mean_loss
    assert round(found.break_even_rebate, 5) == rebate
    assert round(found.probability_ahead, 6) == ahead
    assert pb.trip({"banker": 1}, rounds=rounds, loss_rebate=rebate).house_win == pytest.approx(
        0, abs=1e-4
    )


def test_published_tails_and_deals():
    found = pb.trip({"banker": 1}, rounds=1000, loss_rebate="20%")
    assert (round(found.at_least(50), 6), f"{found.at_least(100):.4e}") == (0.019397, "8.0997e-05")
    assert f"{pb.trip({'dragon7': 1}, rounds=50).at_least(6 * 41 - 50):.2e}" == "8.89e-04"
    assert round(found.break_even_rolling, 6) == 0.023707
    assert round(pb.trip({"player": 7}, rounds=3).break_even_rolling, 6) == 0.026932
    best = found.stopping
    assert (best.stop_loss, best.stop_win, best.step) == (Fraction("4.25"), Fraction("3.95"), None)
    assert (round(best.value, 6), round(best.mean_rounds, 3)) == (0.225319, 24.484)


@pytest.mark.parametrize(
    "wagers",
    [
        {**WAGERS, "tiger-pair": 3},
        {"banker": 7, pb.Bet("red", [pb.Line({"player_colour": "red"}, pays=4)]): "2.5"},
    ],
)
def test_one_round_has_the_moments_of_the_odds(wagers):
    odds, found = pb.odds(list(wagers), decks=2), pb.trip(wagers, rounds=1, decks=2)
    stakes = found.wagers.items()
    assert found.mean == sum(stake * odds.bets[name].ev for name, stake in stakes)
    variance = sum(x * y * odds.covariance(a, b) for a, x in stakes for b, y in stakes)
    assert found.sd**2 == pytest.approx(float(variance), rel=1e-12)


@pytest.mark.parametrize("wagers", [WAGERS, {"tie0": 1}, {"banker": 1037, "panda8": "102.5"}])
def test_the_whole_law_by_convolution_in_fractions(wagers):
    found, sums = pb.trip(wagers, rounds=12), {Fraction(): Fraction(1)}
    for _ in range(found.rounds):
        before, sums = sums, Counter()
        for so_far, p in before.items():
            for amount, q in found._one_round.items():
                sums[so_far + amount] += p * q
    amounts = sorted(sums)
    above = np.cumsum([sums[amount] for amount in amounts[::-1]])[::-1]
    for place in {*np.linspace(0, len(amounts) - 1, 9).astype(int).tolist(), len(amounts) - 2}:
        assert found.at_least(amounts[place]) == pytest.approx(above[place], rel=1e-6, abs=0)
    assert above[-1] < 1e-15
    assert found.at_least(amounts[-1] + Fraction(1, 100)) == 0
    assert found.mean_loss == pytest.approx(float(sum(-a * p for a, p in sums.items() if a < 0)))
    for share, end in found.quantiles.items():
        assert end == next(
            a for a, p in zip(amounts, above, strict=True) if 1 - p + sums[a] >= share
        )


@pytest.mark.parametrize("rounds", [50, 10**4, 10**6])
def test_far_tails_are_the_binomial_ones(rounds):
    found, chance = (
        pb.trip({"dragon7": 1}, rounds=rounds),
        pb.odds("dragon7").bets["dragon7"].hit_rate,
    )
    for tail in (1e-3, 1e-9, 1e-15):
        hits = int(stats.binom.isf(tail, rounds, float(chance))) + 3
        wanted = stats.binom.sf(hits - 1, rounds, float(chance))
        assert found.at_least(41 * hits - rounds) == pytest.approx(wanted, rel=1e-6, abs=0)


@pytest.mark.parametrize("name", ["dragon7", "tie0", "small"])
def test_the_bands_of_a_par_sheet_are_the_binomial_ones(name):
    sheet = pb.odds(name).bets[name]
    for rounds in (10, 1000, 10**5, 10**7):
        hits = stats.binom.ppf([0.025, 0.975], rounds, float(sheet.hit_rate))
        wanted = hits * float(1 + sheet.bet.pays[0]) / rounds
        assert sheet.band(rounds) == pytest.approx(wanted, abs=1e-5 if rounds > 1000 else 1e-12)


def test_a_coarse_lattice_stays_within_its_stated_error(monkeypatch):
    def run():
        return pb.trip({"banker": 103, "tie": "2.55"}, rounds=300, result=12_000)

    exact = run()
    monkeypatch.setattr(law, "MAX_POINTS", 2**16)
    coarse = run()
    monkeypatch.undo()
    assert exact.error == 0 < coarse.error < exact.sd / 20
    assert exact.at_least(12_000 + coarse.error) < coarse.probability_at_least
    assert coarse.probability_at_least < exact.at_least(12_000 - coarse.error)
    assert all(abs(coarse.quantiles[s] - end) <= coarse.error for s, end in exact.quantiles.items())
    assert coarse.mean_loss == pytest.approx(exact.mean_loss, rel=1e-5)


@pytest.fixture
def few_points(monkeypatch):
    """A small lattice is quick, and smears results the more."""
    monkeypatch.setattr(law, "MAX_POINTS", 2**15)


def every_tail(found):
    """Each result that can occur, from the best down, and the chance of it or better."""
    scale = math.lcm(*(amount.denominator for amount in found._one_round))
    one, sums = [(int(a * scale), float(p)) for a, p in found._one_round.items()], {0: 1.0}
    for _ in range(found.rounds):
        before, sums = sums, Counter()
        for so_far, p in before.items():
            for amount, q in one:
                sums[so_far + amount] += p * q
    amounts = sorted(sums, reverse=True)
    return [Fraction(a, scale) for a in amounts], np.cumsum([sums[a] for a in amounts])


def test_a_result_that_occurs_keeps_its_whole_chance(few_points):
    found = pb.trip(AWKWARD, rounds=5, result="2775.978")
    assert (round(found.probability_at_least, 6), found.error > 0) == (0.148751, True)
    assert found.probability_at_least_range is found.probability_ahead_range is None
    assert f"{pb.trip(AWKWARD, rounds=40).at_least('37629.7905'):.2e}" == "2.67e-13"


@pytest.mark.parametrize(
    ("wagers", "rounds"),
    [
        (AWKWARD, 1),
        (AWKWARD, 45),
        ({"player": "1037.01", "banker": "1037.01", "tie": "0.01"}, 9),
        ({"player": "1037.01", "tie": "0.01"}, 8),
        ({"banker": 1037, "tie": "25.50", "dragon7": "7.07"}, 20),
        ({**AWKWARD, "player-pair": "7.07"}, 10),
        ({**AWKWARD, "player-pair": "7.07", "banker-pair": "3.33", "panda8": "11.11"}, 4),
        ({"player": 1000 / 3, "panda8": 1 / 7}, 12),
        ({"player": 10**15, "dragon7": "1e-9", "player-pair": "1e-9"}, 6),
    ],
)
def test_awkward_stakes_have_the_chances_of_exact_sums(wagers, rounds, few_points):
    found = pb.trip(wagers, rounds=rounds)
    amounts, above = every_tail(found)
    ahead = above[sum(amount > 0 for amount in amounts) - 1]
    assert found.probability_ahead == pytest.approx(ahead, rel=1e-6)
    for place in {0, 1, *np.searchsorted(above, [1e-15, 1e-9, 1e-4, 0.1, 0.5]).tolist()}:
        assert found.at_least(amounts[place]) == pytest.approx(above[place], rel=1e-6, abs=0)
        if place:
            just_over = found.at_least(amounts[place] + Fraction(1, 10**30))
            assert just_over == pytest.approx(above[place - 1], rel=1e-6, abs=0)


@pytest.mark.parametrize("rounds", [300, 3000])
def test_long_runs_of_awkward_stakes_are_sums_of_binomial_tails(rounds, few_points):
    one = pb.trip(AWKWARD, rounds=1)._one_round
    (lose, p), (tie, r), (win, q) = sorted(one.items())
    whole, ties = law.Law(one, rounds), np.arange(rounds // 4)
    for z in (0, 4, 8):
        wins = round(0.46 * rounds + z * math.sqrt(rounds) / 2)
        amount = rounds * lose + wins * (win - lose) + rounds // 10 * (tie - lose)
        needed = [
            math.ceil(wins + (rounds // 10 - n) * (tie - lose) / (win - lose))
            for n in ties.tolist()
        ]
        enough = stats.binom.sf(np.subtract(needed, 1), rounds - ties, float(q / (p + q)))
        wanted = stats.binom.pmf(ties, rounds, float(r)) @ enough
        assert whole.at_least(amount) == pytest.approx([wanted] * 3, rel=1e-6, abs=0)
    assert wanted < 1e-15


def test_a_chance_in_doubt_comes_with_its_range(few_points, monkeypatch, cli):
    monkeypatch.setattr(multinomial, "MAX_HALF_TERMS", 0)
    amounts, above = every_tail(pb.trip(AWKWARD, rounds=40))
    for place in np.searchsorted(above, [0.3, 1e-3, 1e-8, 2e-13]).tolist():
        found = pb.trip(AWKWARD, rounds=40, result=amounts[place])
        low, high = found.probability_at_least_range
        near = np.flatnonzero([abs(a - found.result) <= 2 * found.error for a in amounts])
        assert 0.999 * above[near[0] - 1] < low <= above[place] <= high < 1.001 * above[near[-1]]
        assert low <= found.probability_at_least <= high
    with pytest.warns(RuntimeWarning, match=f"between {low:.4e} and {high:.4e}"):
        assert found.at_least(found.result) == found.probability_at_least
    wagers = [f"--wager={name}={stake}" for name, stake in AWKWARD.items()]
    words = ["trip", *wagers, "--rounds=40", f"--result={float(found.result)}"]
    assert cli.json(*words)["probability_at_least_range"] == [low, high]
    assert f"{low:.4e} and {high:.4e}" in cli.text(*words)

    even = pb.trip({"player": "1037.01", "panda8": "0.01"}, rounds=8)
    amounts, above = every_tail(even)
    low, high = even.probability_ahead_range
    assert low <= above[sum(amount > 0 for amount in amounts) - 1] <= high


def test_real_shoes_bear_out_the_law_and_the_stopping_rule():
    found = pb.trip({"banker": 10, "tie": 1}, rounds=100, loss_rebate="30%")
    run = {"bet": {"banker": 10, "tie": 1}, "seed": 1, "procedure": SIXTY}
    session = pb.Session(bankroll=10**4, rounds=100)
    played = pb.simulate_sessions("flat", session=session, **run).systems["flat"]
    assert abs(z_score(played.ahead_probability, found.probability_ahead)) < 3
    assert abs(z_score(played.mean_profit, found.mean)) < 3

    best = found.stopping
    session = pb.Session(bankroll=10**4, goal=best.stop_win, stop_loss=best.stop_loss)
    played = pb.simulate_sessions("flat", session=session, **run).systems["flat"]
    finals, counts = played.distribution
    won = np.repeat(np.where(finals < 10**4, 0.7, 1) * (finals - 10**4), counts)
    assert abs(won.mean() - best.value) < 3 * won.std() / math.sqrt(len(won))
    assert abs(z_score(played.mean_rounds, best.mean_rounds)) < 3


def test_deals_that_leave_no_choice():
    assert pb.trip({"banker": 1}, rounds=9, loss_rebate="1%").stopping == pb.Stopping(
        0, 0, 0, 0, None
    )
    assert pb.trip({"banker": 1}, rounds=9, loss_rebate="5%", rolling="3%").stopping is None
    sure = pb.trip({pb.Bet("sure", [pb.Line({}, pays=1)]): 2}, rounds=5, result=10)
    assert (sure.mean, sure.sd, sure.probability_at_least, sure.break_even_rebate) == (
        10,
        0,
        1,
        None,
    )


def test_the_command(cli, tmp_path):
    words = [
        "trip",
        "--wager",
        "banker=100",
        "--wager",
        "tie=10",
        "--rounds",
        "1000",
        "--result",
        "9000",
        "--pays",
        "tie=9",
    ]
    words += ["--loss-rebate", "10%", "--rolling", "1.2%", "--decks", "6"]
    data = cli.json(*words, "--plot", tmp_path / "a.png")
    wagers = {"banker": 100, pb.catalogue["tie"].with_pays(9): 10}
    found = pb.trip(wagers, rounds=1000, decks=6, result=9000)
    assert (data["mean"], data["sd"]) == (float(found.mean), found.sd)
    assert data["one_in"] == 1 / found.probability_at_least
    cost = 0.1 * data["mean_loss"] + 0.012 * data["mean_rolled"]
    assert data["house_win"] == pytest.approx(-data["mean"] - cost)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "does best to quit at" in cli.text(*words)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--wager banker --rounds 5", "give a bet and a stake"),
        ("--wager bankr=1 --rounds 5", "did you mean 'banker'"),
        ("--wager banker=0 --rounds 5", "must be more than 0"),
        ("--wager banker=1e40 --rounds 5", "use 1e-9 to 1e15"),
        ("--wager banker=1 --rounds 0", "rounds=0 is out of range"),
        ("--wager banker=1 --rounds 5 --loss-rebate 10", "write 10% or 0.1"),
        ("--wager banker=1 --rounds 5 --loss-rebate 1", "would be 100%; write 1% or 0.01, or 100%"),
        ("--wager banker=1 --rounds 5 --rolling 0.9", "would be 90%; write 0.9% or 0.009, or 90%"),
        ("--wager banker=1 --rounds 5 --rolling 1.2", "would be 120%; write 1.2% or 0.012"),
        ("--wager banker=1 --rounds 5 --rolling 101%", "101% is not between 0 and 100%"),
        ("--wager banker=1 --rounds 5 --rolling -0.01", "-1% is not between 0 and 100%"),
        ("--wager banker=1037.01 --wager tie=25.51 --rounds 1e8", "use rounder stakes"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli.error("trip", *words.split())


def test_an_unlikely_rate_needs_its_percent_sign():
    found = pb.trip({"banker": 1}, rounds=5, loss_rebate="100%", rolling="90%")
    assert (found.loss_rebate, found.rolling) == (1, Fraction(9, 10))
    assert pb.trip({"banker": 1}, rounds=5, rolling=0.009).rolling == Fraction(9, 1000)
    with pytest.raises(ValueError, match="would be 90%"):
        pb.trip({"banker": 1}, rounds=5, rolling=0.9)


def test_given_amounts_are_grouped_and_exact(cli):
    words = "trip --wager banker=25k --wager tie=1000.5 --rounds 3 --result -5000.125"
    text = cli.text(*words.split())
    assert "25,000 on banker, 1,000.50 on tie" in text
    assert "Chance of -5,000.125 or better" in text
