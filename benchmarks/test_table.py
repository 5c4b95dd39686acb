import numpy as np
import pytest
from machine import peak_megabytes

import puntobanco as pb


@pytest.mark.parametrize("name", pb.systems)
def test_systems(name, fastest, baseline, figure):
    session = pb.Session(bankroll=1000, table_max=200, rounds=400)
    options = {"session": session, "sessions": 200_000, "seed": 1, "threads": 1}
    seconds, study = fastest(lambda: pb.simulate_sessions(name, **options), rounds=2)
    rounds = study.systems[name].mean_rounds.value * study.sessions
    figure(f"sessions of {name}", rounds / seconds / baseline, "x baseline", least=1)


def after_a_natural(rounds):
    return {"player": np.append(False, rounds.natural[:-1]) & (rounds.round > 1)}


CHOOSERS = {
    "follow": "follow",
    "a pattern": {"BBBB": "player", "PPPP": "banker"},
    "a road": "big-eye",
    "a ramp": pb.Ramp("dragon7", tags=(0, 0, 0, -1, -1, -1, -1, 2, 2, 0), units={4: 1, 6: 3}),
    "two bets": {"banker": 10, "tie": 1},
    "a NumPy function": after_a_natural,
}


@pytest.mark.parametrize("name", CHOOSERS)
def test_choosers(name, fastest, baseline, figure):
    session = pb.Session(bankroll=10**4, rounds=400)
    options = {"session": session, "bet": CHOOSERS[name], "seed": 1, "threads": 1}
    seconds, study = fastest(lambda: pb.simulate_sessions("flat", **options), rounds=3)
    ratio = study.systems["flat"].mean_rounds.value * study.sessions / seconds / baseline
    least = 0.5 if callable(CHOOSERS[name]) else 1.5
    figure(f"sessions on {name}", ratio, "x baseline", least=least)


STAKES = {
    "a list of stakes": (pb.System("mine", on_loss=[1, 2, 4, 8]), "banker"),
    "a share of the bankroll": (pb.System("mine", share="1%"), "banker"),
    "a share, on follow": (pb.System("mine", share="1%"), "follow"),
    "a share, on a ramp": (pb.System("mine", share="1%"), CHOOSERS["a ramp"]),
    "a share, on two bets": (pb.System("mine", share="0.1%"), CHOOSERS["two bets"]),
}


@pytest.mark.parametrize("name", STAKES)
def test_stakes(name, fastest, baseline, figure):
    system, bet = STAKES[name]
    session = pb.Session(bankroll=1000, table_max=200, rounds=400)
    options = {"session": session, "bet": bet, "seed": 1, "threads": 1}
    seconds, study = fastest(lambda: pb.simulate_sessions(system, **options), rounds=2)
    rounds = study.systems["mine"].mean_rounds.value * study.sessions
    figure(f"sessions of {name}", rounds / seconds / baseline, "x baseline", least=1)


THOUSAND = """
import itertools, puntobanco as pb
lists = itertools.product([1], *[range(1, 11)] * 3)
systems = [pb.System(f"list-{at}", on_loss=stakes) for at, stakes in enumerate(lists)]
session = pb.Session(bankroll=200, goal=100, rounds=200)
study = pb.simulate_sessions(systems, session=session, sessions=10_000, seed=1, threads=1)
"""


def test_a_thousand_systems(fastest, figure):
    seconds, peak = fastest(lambda: peak_megabytes(THOUSAND), rounds=1)
    figure("1,000 systems of 10,000 sessions", seconds, "s")
    figure("1,000 systems of 10,000 sessions, peak memory", peak, "MB", most=500)


def test_memory(figure):
    session = "pb.Session(bankroll=100, goal=20)"
    call = f"pb.simulate_sessions('martingale', session={session}, sessions=10**7)"
    figure(
        "ten million sessions, peak memory",
        peak_megabytes(f"import puntobanco as pb; {call}"),
        "MB",
        most=200,
    )


@pytest.mark.parametrize("seat", [None, "north"])
def test_table(seat, fastest, figure):
    def play():
        table = pb.Table(bankroll=10**6, seed=1)
        table.sit("north", 10**6)
        for _ in range(50_000):
            table.wager("banker", 10, seat=seat)
            table.deal()

    speed = 50 / fastest(play, rounds=3)[0]
    figure(f"Table, one wager a round, seat={seat}", speed, "k rounds/s", least=100)


def test_saving(fastest, figure):
    table = pb.Table(seed=1)
    for _ in range(40):
        table.deal()
    for name in "abcdefg":
        table.sit(name, 1000)
        table.wager("banker", 10, seat=name)
    seconds = fastest(lambda: pb.Table.from_json(table.to_json()), rounds=50)[0]
    figure("Table, saved and restored with seven seats", 1e3 * seconds, "ms")


def test_roads(benchmark, figure):
    benchmark(pb.roads, pb.deal(pb.shuffle(1, seed=1)).winner)
    figure("roads of one shoe", benchmark.stats["min"] * 1e6, "us")
