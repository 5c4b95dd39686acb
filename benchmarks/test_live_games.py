"""Bets with multipliers, whose lit cards a simulation really draws."""

import pytest
from live_games import LIGHTNING, TREE

import puntobanco as pb

GAMES = {
    "8 lit cards, Banker": [TREE["banker"]],
    "8 lit cards, all four bets": list(TREE.values()),
    "1 to 5 lit cards, all four bets": list(LIGHTNING.values()),
}


@pytest.mark.parametrize("game", GAMES)
def test_simulate(game, fastest, baseline, figure):
    seconds, run = fastest(lambda: pb.simulate(shoes=200_000, bets=GAMES[game], seed=1, threads=1))
    figure(f"simulate, {game}", run.rounds / seconds / baseline, "x baseline", least=0.5)
