"""Bets with fees, multipliers and offers, which several test modules share."""

import puntobanco as pb

PUSH = pb.Line({"winner": "tie"}, pays=0)


def game(name, multipliers, pair_pays):
    """The four bets of a game with lit cards, each with a fee of 20%."""
    lines = {
        "player": [pb.Line({"winner": "player"}, pays=1, times="player"), PUSH],
        "banker": [pb.Line({"winner": "banker"}, pays=1, times="banker", plus="-0.05"), PUSH],
        "tie": [pb.Line({"winner": "tie"}, pays=5, times="both")],
        "pair": [pb.Line({"player_pair": True}, pays=pair_pays, times="player-pair")],
    }
    return {
        bet: pb.Bet(f"{name}-{bet}", each, fee="20%", multipliers=multipliers)
        for bet, each in lines.items()
    }


# Prosperity Tree. Its weights are not published: 6.215% for 3x is fitted to Player's return.
TREE = game("tree", pb.Multipliers(cards={8: 1}, values={2: 93785, 3: 6215}), 10)

# Lightning Baccarat's numbers of cards and its multipliers, with weights that are made up.
LIGHTNING = game(
    "lightning",
    pb.Multipliers(
        cards={1: 20, 2: 35, 3: 25, 4: 15, 5: 5}, values={2: 40, 3: 25, 4: 15, 5: 12, 8: 8}
    ),
    9,
)

INSURANCE = pb.Bet(
    "insurance",
    [pb.Line({"winner": "player"}, pays=2), PUSH],
    offered={"banker_start": 5, "player_start": [0, 1, 2, 3, 4]},
)
