import subprocess
import sys
import timeit
from pathlib import Path

import numpy as np
import pytest

import puntobanco as pb

VALUE_BETS = [name for name in pb.catalogue if "pair" not in name]


def test_expected_returns(fastest, baseline, figure):
    rows = np.random.default_rng(1).integers(1, 33, (10**6, 10))
    seconds, _ = fastest(lambda: pb.expected_returns("dragon7", rows, threads=1), rounds=3)
    figure("batch analysis, a composition", seconds / len(rows) * baseline, "base rounds", most=40)


def test_odds(benchmark, figure):
    pb.odds()
    benchmark(pb.odds)
    figure("odds of Player, Banker and Tie, warm", benchmark.stats["median"] * 1e6, "us", most=100)


def test_odds_command(fastest, figure):
    command = [sys.executable, "-m", "puntobanco", "odds", "--bet", "all"]
    seconds, _ = fastest(lambda: subprocess.check_output(command), rounds=3)
    figure("puntobanco odds --bet all", seconds, "s", most=1)


def simulating(bets):
    return lambda: pb.simulate(shoes=2_000_000, seed=1, bets=bets, threads=1)


def test_simulate_value_bets(fastest, figure):
    none = min(timeit.repeat(simulating([]), number=1, repeat=3))
    seconds, _ = fastest(simulating(VALUE_BETS), rounds=3)
    figure("simulate, all value-only bets", none / seconds, "x no bets", least=0.7)


def test_simulate_all_bets(fastest, baseline, figure):
    seconds, run = fastest(simulating(pb.catalogue), rounds=3)
    figure(
        "simulate, pair and suit bets too", run.rounds / seconds / baseline, "x baseline", least=1.5
    )


HIGH_TIE = {"winner": "tie", "size": 6, "player_total": [6, 7, 8, 9]}
EVERY_CARD = {
    "Super Tie": [HIGH_TIE | {"colour": ["red", "black"]}, HIGH_TIE, {"winner": "tie"}],
    "ranks and suits": [
        {"player_trips": True, "player_flush": True},
        {"most_of_a_rank": [4, 5, 6], "colour": "mixed"},
        {"banker_colour": "red", "winner": "banker", "perfect_pair": True},
    ],
}


@pytest.mark.parametrize("name", EVERY_CARD)
@pytest.mark.parametrize("shoe", ["fresh", "lopsided"])
def test_pricing_suits_with_third_cards(fastest, figure, name, shoe):
    counts = [8] * 52 if shoe == "fresh" else [card % 9 for card in range(52)]
    bet = f"pb.Bet('x', [pb.Line(when, pays=1) for when in {EVERY_CARD[name]}])"
    program = f"import puntobanco as pb; pb.odds({bet}, composition={counts})"
    seconds, _ = fastest(lambda: subprocess.check_call([sys.executable, "-c", program]), rounds=3)
    figure(f"odds from cold, {name}, {shoe} shoe", seconds, "s", most=2)


@pytest.mark.parametrize("name", EVERY_CARD)
def test_simulate_suits_with_third_cards(fastest, baseline, figure, name):
    bet = pb.Bet("x", [pb.Line(when, pays=1) for when in EVERY_CARD[name]])
    seconds, run = fastest(simulating(bet), rounds=3)
    figure(f"simulate, {name}", run.rounds / seconds / baseline, "x baseline", least=1)


@pytest.mark.parametrize("game", ["TREE", "LIGHTNING"])
@pytest.mark.parametrize("shoe", ["fresh", "lopsided"])
def test_pricing_a_game_with_multipliers(fastest, figure, tmp_path, game, shoe):
    """From a new process to a written sheet, with its bands."""
    counts = [8] * 52 if shoe == "fresh" else [card % 9 for card in range(52)]
    found = f"pb.odds(live_games.{game}.values(), composition={counts})"
    write = f"pb.write_par_sheet({found}, {str(tmp_path / 'sheet.md')!r}, overwrite=True)"
    tests = str(Path(__file__).parents[1] / "tests")
    program = (
        f"import sys; sys.path.append({tests!r}); import live_games, puntobanco as pb; {write}"
    )
    seconds, _ = fastest(lambda: subprocess.check_call([sys.executable, "-c", program]), rounds=3)
    figure(f"PAR sheet from cold, four bets of {game.title()}, {shoe} shoe", seconds, "s", most=5)
