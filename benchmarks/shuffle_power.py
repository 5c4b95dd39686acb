"""The audit's power against bad shuffles, and its false alarms.

    python benchmarks/shuffle_power.py [SCALE [WORDS]]

SCALE multiplies the number of logs in every row; 1 takes about four minutes. WORDS keeps only the
rows that contain them. A log counts if the whole audit raises any alarm.
"""

import math
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

import puntobanco as pb

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import made_shoes
from false_shuffles import PACK_ORDERS, picked_up, riffled_in_turn, rows_of, with_slug, write


def one_run(length, count, seed):
    """One shoe has a run of an earlier shoe, clear of the burn and the cut card in both."""
    shoes, random = pb.shuffle(count, seed=seed), np.random.default_rng(seed)
    sooner, later = np.sort(random.choice(count, 2, replace=False))
    source, at = random.integers(11, 400 - length, 2)
    shoes[later] = with_slug(shoes[later], shoes[sooner, source : source + length], at)
    return shoes


def swept_run(length, count, seed):
    """One shoe has a run of the discards of the last shoe but one, picked up hand by hand."""
    shoes, random = pb.shuffle(count, seed=seed), np.random.default_rng(seed)
    later, (source, at) = random.integers(2, count), random.integers(11, 390 - length, 2)
    first, turns = random.choice(["player", "banker"]), random.choice([1, -1], 2)
    pile = picked_up(shoes[later - 2], first, *turns, burn=pb.Procedure().burn)
    shoes[later] = with_slug(shoes[later], pile[source : source + length], at)
    return shoes


def dealt_twice(count, seed):
    shoes = pb.shuffle(count, seed=seed)
    shoes[-1] = shoes[np.random.default_rng(seed).integers(count - 1)]
    return shoes


def pack_order(count, seed, decks=8):
    shoes, orders = pb.shuffle(count, decks=decks, seed=seed), list(PACK_ORDERS.values())
    shoes[np.random.default_rng(seed).integers(count)] = np.tile(orders[seed % len(orders)], decks)
    return shoes


def riffled(riffles, count, seed):
    return riffled_in_turn(count, riffles, seed)


def rounds(make, gives="cards"):
    """The audit of a log of the rounds that are dealt from `make`'s shoes."""

    def audit(count, seed, path):
        shoes = make(count, seed)
        return pb.audit(write(path, rows_of(shoes, gives)), decks=shoes.shape[1] // 52)

    return audit


def raw(make):
    return lambda count, seed, _: pb.audit(make(count, seed))


def short_of_nines(count, seed, _):
    return pb.audit(made_shoes.log_of(made_shoes.short_of_a_rank(count, seed)))


def continuous(count, seed, path):
    procedure = pb.Procedure(continuous=True)
    pb.export(path, shoes=count, seed=seed, procedure=procedure, overwrite=True)
    return pb.audit(path, continuous=True)


ROWS = [  # what is wrong, the shoes in a log, the logs, and how one is made and audited
    ("One run of 20 cards", 1500, 8, rounds(partial(one_run, 20))),
    ("One run of 32, ranks only", 1500, 8, rounds(partial(one_run, 32), "ranks")),
    ("One run of 32, point values only", 1500, 4, rounds(partial(one_run, 32), "points")),
    ("A shoe dealt twice", 2, 20, rounds(dealt_twice)),
    ("A shoe dealt twice", 1500, 4, rounds(dealt_twice)),
    ("A shoe dealt twice, winners only", 1500, 4, rounds(dealt_twice, "winners")),
    ("A shoe in pack order", 1, 20, rounds(pack_order)),
    ("A shoe of one deck in pack order", 1500, 10, rounds(partial(pack_order, decks=1))),
    *((f"Riffles between shoes: {n}", 20, 20, rounds(partial(riffled, n))) for n in range(1, 8)),
    ("Riffles between shoes: 4, ranks only", 20, 40, rounds(partial(riffled, 4), "ranks")),
    ("Three nines missing from each shoe", 40, 30, short_of_nines),
    ("Decks shuffled apart", 300, 20, rounds(made_shoes.decks_apart)),
    ("A swap with any position, raw shoes", 2000, 10, raw(made_shoes.naive)),
    ("Fair", 20, 200, rounds(made_shoes.fair)),
    ("Fair", 300, 20, rounds(made_shoes.fair)),
    ("Fair, ranks only", 20, 100, rounds(made_shoes.fair, "ranks")),
    ("Fair, point values only", 20, 100, rounds(made_shoes.fair, "points")),
    ("Fair, winners only", 20, 100, rounds(made_shoes.fair, "winners")),
    ("Fair, one deck", 100, 100, rounds(partial(made_shoes.fair, decks=1))),
    ("Fair, continuous shuffler", 20, 500, continuous),
    ("Fair, raw shoes", 200, 50, raw(made_shoes.fair)),
    ("A swept run of 20 cards", 1500, 4, rounds(partial(swept_run, 20))),
    ("A swept run of 32, point values only", 1500, 4, rounds(partial(swept_run, 32), "points")),
]

scale = float(sys.argv[1]) if len(sys.argv) > 1 else 1
words = sys.argv[2] if len(sys.argv) > 2 else ""
print("| Log | Shoes | Logs with an alarm | Rate | Commonest alarm |\n|---|---|---|---|---|")
with tempfile.TemporaryDirectory() as folder:
    for row, (name, count, logs, audit) in enumerate(ROWS):
        if words not in name:
            continue
        trials, hits, names = math.ceil(logs * scale), 0, Counter()
        for seed in range(row * 10**6, row * 10**6 + trials):
            comparisons = audit(count, seed, Path(folder, "log.csv")).comparisons
            alarms = [each.name for each in comparisons if each.alarm]
            hits += bool(alarms)
            names.update(alarms)
        # Half a hit and half a miss are added, so that a rate of 0 or 1 has an error too.
        smoothed = (hits + 0.5) / (trials + 1)
        rate = f"{hits / trials:.1%} ± {math.sqrt(smoothed * (1 - smoothed) / trials):.1%}"
        commonest = max(names, key=names.get, default="")
        print(f"| {name} | {count:,} | {hits} of {trials} | {rate} | {commonest} |", flush=True)
print(f"{time.process_time():.0f} s of processor time")
