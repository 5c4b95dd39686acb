"""Runs the comparison, and writes its table into README.md and its chart into docs/.

python benchmarks/compare.py
"""

import math
import os
import re
import time
from pathlib import Path

import contenders
import numpy as np
from machine import describe, run_baseline
from matplotlib.figure import Figure

import puntobanco as pb

ROOT = Path(__file__).parents[1]
TABLE = re.compile(r"(?<=<!-- comparison -->\n).*?(?=<!-- end -->)", re.DOTALL)
CHANCES = [float(chance) for chance in pb.odds().win_probabilities.values()]
ROUNDS_A_SHOE = 81.28


def check_rules(name, play):
    """On known shoes, the very same wins as the pure rules."""
    shoes = pb.shuffle(300, seed=1)
    wanted = np.bincount(pb.reference.deal(shoes).winner).tolist()
    if play(np.where(shoes < 36, shoes // 4 + 1, 0).astype(np.uint8)) != wanted:
        raise SystemExit(f"{name} plays known shoes wrongly")


def check_rates(name, wins, shoes):
    """On its own shoes, rates within five standard errors, and as many rounds a shoe."""
    rounds = sum(wins)
    errors = [
        abs(won - rounds * p) / math.sqrt(rounds * p * (1 - p))
        for won, p in zip(wins, CHANCES, strict=True)
    ]
    if max(errors) > 5 or abs(rounds / shoes - ROUNDS_A_SHOE) > 0.5:
        raise SystemExit(f"{name} gives wrong results: {wins} from {shoes} shoes")


def kernel_run(kernel, threads):
    def run(shoes):
        os.environ["PUNTOBANCO_KERNEL"] = kernel
        return list(pb.simulate(shoes=shoes, seed=1, threads=threads).wins.values())

    if (
        run(300)
        != np.bincount(pb.reference.deal(pb.reference.shuffle(300, seed=1)).winner).tolist()
    ):
        raise SystemExit(f"kernel {kernel} differs from the pure rules")
    return run


def timed(name, run, shoes):
    def rounds_a_second():
        began = time.perf_counter()
        wins = run(shoes)
        seconds = time.perf_counter() - began
        check_rates(name, wins, shoes)
        return sum(wins) / seconds

    return rounds_a_second


def baseline(shoes=300_000):
    found = run_baseline(shoes)
    shares = [1 - found["banker"] - found["tie"], found["banker"], found["tie"]]
    check_rates("baseline.c", [share * found["rounds"] for share in shares], shoes)
    return found["rounds_per_second"]


def measure():
    """The best of five turns each, taken in rotation so that a busy moment harms all alike."""
    jobs = {}
    if pybaccarat := contenders.find_pybaccarat():
        jobs["pybaccarat 0.18"] = pybaccarat, 1000
    for name, shoes in {"Python": 3000, "NumPy": 50_000, "Numba": 300_000}.items():
        check_rules(name, getattr(contenders, f"{name.lower()}_play"))
        jobs[name] = getattr(contenders, f"{name.lower()}_run"), shoes
    turns = {name: timed(name, *job) for name, job in jobs.items()} | {"C baseline": baseline}
    for threads in sorted({1, os.cpu_count()}):
        for kernel in reversed(pb.kernels()):
            name = f"puntobanco, {kernel}, {threads} thread{'s' * (threads > 1)}"
            shoes = threads * (500_000 if kernel == "plain" else 3_000_000)
            turns[name] = timed(name, kernel_run(kernel, threads), shoes)
    speeds = [{name: turn() for name, turn in turns.items()} for _ in range(5)]
    return {name: max(each[name] for each in speeds) for name in turns}


def three_digits(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def table(speeds):
    rows = [
        f"| {name} | {three_digits(speed / 1e6)} | {speed / speeds['C baseline']:.3g}x |"
        for name, speed in speeds.items()
    ]
    head = ["| Program | Million rounds a second | Against the baseline |", "| --- | ---: | ---: |"]
    return "\n".join([*head, *rows, "", f"Measured on {describe()}.", ""])


def chart(speeds):
    figure = Figure((8, 0.3 * len(speeds) + 0.9), layout="constrained")
    axes = figure.subplots()
    colours = ["#1f62b5" if name.startswith("puntobanco") else "#8a8a8a" for name in speeds]
    bars = axes.barh(list(speeds), [speed / 1e6 for speed in speeds.values()], color=colours)
    axes.bar_label(bars, fmt=three_digits, padding=3)
    axes.set_xlabel("Million rounds a second, shuffle included")
    axes.invert_yaxis()
    axes.margins(x=0.08)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


if __name__ == "__main__":
    speeds = measure()
    print(table(speeds))
    readme = ROOT / "README.md"
    readme.write_text(TABLE.sub(table(speeds), readme.read_text("utf-8")), "utf-8")
    chart(speeds).savefig(ROOT / "docs/comparison.png", dpi=100)
