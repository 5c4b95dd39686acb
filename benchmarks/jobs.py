"""The jobs that `against.py` times. It runs this file in each build, and asks for them by name."""

import sys
import time

import puntobanco as pb

TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)
PAIRS = ["perfect-pair", "tiger-pair", "player-pair"]
SESSION = pb.Session(bankroll=1000, rounds=400)
RUN = {"seed": 1, "threads": 1}

shoes = pb.shuffle(50_000, seed=1)
table = pb.Table(bankroll=1, seed=1)
for _ in range(75):
    table.deal()


def sessions(system, bet="banker", count=1e5):
    return pb.simulate_sessions(system, session=SESSION, bet=bet, sessions=count, **RUN)


def kings(rounds):
    return (rounds.player_cards[:, 0] >= 48).sum()


# By name: the calls that make one timing, and the call.
JOBS = {
    "simulate": (1, lambda: pb.simulate(shoes=2e6, **RUN)),
    "pairs": (1, lambda: pb.simulate(shoes=1e6, bets=PAIRS, **RUN)),
    "count": (1, lambda: pb.count("dragon7", tags=TAGS, trigger=4, shoes=2e6, **RUN)),
    "count-default": (1, lambda: pb.count("dragon7", shoes=1e6, **RUN)),
    "perfect": (1, lambda: pb.count("dragon7", perfect=True, shoes=2e4, **RUN)),
    "perfect-banker": (1, lambda: pb.count("banker", perfect=True, shoes=2e4, **RUN)),
    "perfect-pair": (1, lambda: pb.count("perfect-pair", perfect=True, shoes=1e5, **RUN)),
    **{
        name: (1, lambda name=name: sessions(name))
        for name in ("martingale", "dalembert", "oscar", "labouchere")
    },
    "pattern": (1, lambda: sessions("martingale", {"BB": "player", "PP": "banker"})),
    "road": (1, lambda: sessions("flat", "big-eye")),
    "ramp": (1, lambda: sessions("flat", pb.Ramp("dragon7", tags=TAGS, units={4: 1}))),
    "measure-cards": (1, lambda: pb.measure(kings, shoes=2e5, **RUN)),
    "count-small": (5, lambda: pb.count("dragon7", perfect=True, shoes=10, **RUN)),
    "sessions-small": (20, lambda: sessions("dalembert", count=10)),
    "simulate-small": (20, lambda: pb.simulate(shoes=10, **RUN)),
    "deal": (1, lambda: len(pb.deal(shoes))),
    "deal-and-read": (1, lambda: vars(pb.deal(shoes))),
    "shuffle-one": (200, lambda: pb.shuffle(1, seed=1)),
    "deal-one": (200, lambda: len(pb.deal(shoes[:1]))),
    "unseen": (200, lambda: table.unseen),
    "returns-one": (200, lambda: pb.expected_returns("dragon7", [[32] * 9 + [128]])),
}

if __name__ == "__main__":
    print(*JOBS, flush=True)
    for name in sys.stdin:
        calls, job = JOBS[name.strip()]
        began = time.perf_counter()
        for _ in range(calls):
            job()
        print((time.perf_counter() - began) / calls, flush=True)
