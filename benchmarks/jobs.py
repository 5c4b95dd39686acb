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

# By name: the calls that make one timing, and the call.
JOBS = {
    "simulate": (1, lambda: pb.simulate(shoes=2e6, **RUN)),
    "pairs": (1, lambda: pb.simulate(shoes=1e6, bets=PAIRS, **RUN)),
    "count": (1, lambda: pb.count("dragon7", tags=TAGS, trigger=4, shoes=2e6, **RUN)),
    "perfect": (1, lambda: pb.count("dragon7", perfect=True, shoes=2e4, **RUN)),
    "system": (1, lambda: pb.simulate_sessions("martingale", session=SESSION, sessions=2e5, **RUN)),
    "deal": (1, lambda: pb.deal(shoes)),
    "deal-and-read": (1, lambda: vars(pb.deal(shoes))),
    "shuffle-one": (200, lambda: pb.shuffle(1, seed=1)),
    "deal-one": (200, lambda: pb.deal(shoes[:1])),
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
