"""The audit of patrons: its speed and memory, its false alarms and its power."""

import math
from collections import Counter

import pytest
from machine import peak_megabytes
from rooms import Room, write

import puntobanco as pb


def crowd(wagers, patrons=10_000):
    """Seven wagers a round, by patrons who change with the shoe."""
    room = Room(1, shoes=wagers // 500)
    bets = ["banker", "player", "banker", "player", "banker", "tie", "dragon7"]
    seats = {
        seat: {bet: 25 * room.random.integers(1, 21, len(room.rounds))}
        for seat, bet in enumerate(bets)
    }
    for _, row in zip(range(wagers), room.rows(seats), strict=False):
        yield [*row[:4], f"P{(7 * (4 * row[0] + row[1] // 20) + row[4]) % patrons}", *row[5:]]


def test_a_million_wagers(tmp_path, fastest, figure):
    path = write(tmp_path / "a.csv", crowd(10**6))
    seconds, result = fastest(lambda: pb.audit(path), rounds=1)
    assert (result.wagers, len(result.patrons)) == (10**6, 10_000)
    figure("audit a million wagers by 10,000 patrons", seconds, "s", most=15)


@pytest.mark.parametrize("wagers", [10**6, 3 * 10**6])
def test_memory(tmp_path, wagers, figure):
    path = write(tmp_path / "a.csv", crowd(wagers))
    peak = peak_megabytes(f"import puntobanco as pb; assert pb.audit('{path}').patrons")
    figure(f"audit of patrons, peak memory at {wagers:,} wagers", peak, "MB")


@pytest.mark.parametrize(("shoes", "rooms"), [(40, 1000), (2000, 20)])
def test_alarms(shoes, rooms, figure):
    alarms = Counter()
    for seed in range(rooms):
        room = Room(seed, shoes)
        honest = room.honest()
        alarms["any honest patron"] += min(room.p_values(honest).values()) < 0.01
        found = room.p_values(honest | {"peeker": room.peeker(), "counter": room.counter()})
        alarms.update({name: int(found[name] < 0.01) for name in ("peeker", "counter")})
    for name, count in alarms.items():
        error = math.sqrt(count * (rooms - count) / rooms)
        figure(f"{name} named, in {rooms} rooms of {shoes} shoes", count, f"± {error:.1f}")
