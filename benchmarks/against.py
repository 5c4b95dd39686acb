"""Compare the speed of any commit with the working tree.

    python benchmarks/against.py 09b847f [--job simulate] [--tries 9]

Both are built, and then take turns at each job, since a shared machine drifts.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from machine import describe, run_baseline

ROOT = Path(__file__).parents[1]
RELEASE = "09b847f"  # 1.1.0, beside which these speed-ups are the targets
TARGETS = {"pairs": 1.3, "count": 1.35, "martingale": 1.3, "dalembert": 2}
TARGETS |= {"perfect": 5, "perfect-banker": 10, "perfect-pair": 15}


def built(version, folder):
    """A folder that holds the package: the one named, or a build of a commit or of the tree."""
    if version and (Path(version) / "puntobanco").is_dir():
        return version
    source = ROOT
    if version:
        source = folder / "source"
        subprocess.run(["git", "clone", "-q", ROOT, source], check=True)
        commit = subprocess.check_output(["git", "-C", ROOT, "rev-parse", version], text=True)
        subprocess.run(["git", "-C", source, "checkout", "-q", commit.strip()], check=True)
    install = ["pip", "install", "-q", "--no-deps", "--target", folder / "site", source]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return folder / "site"


def start(site):
    return subprocess.Popen(
        [sys.executable, Path(__file__).with_name("jobs.py")],
        env={**os.environ, "PYTHONPATH": os.fspath(site)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def seconds(process, job):
    print(job, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("old", help="a commit, or a folder that holds a built package")
    parser.add_argument("new", nargs="?", help="likewise; by default, the working tree")
    parser.add_argument("--job", action="append", help="by default, all of those in jobs.py")
    parser.add_argument("--tries", type=int, default=9, help="the fastest of which counts")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        both = []
        for version in (options.old, options.new):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            both.append(stack.enter_context(start(built(version, folder))))
        every, _ = (process.stdout.readline().split() for process in both)
        baseline = run_baseline()["rounds_per_second"]
        print(f"{describe()}; baseline {baseline / 1e6:.1f} M rounds/s")
        print(f"{'job':<16}{'old, ms':>12}{'new, ms':>12}{'speed-up':>10}{'new, base rounds':>18}")
        for job in options.job or every:
            turns = [[seconds(process, job) for process in both] for _ in range(options.tries)]
            old, new = map(min, zip(*turns, strict=True))
            figures = f"{1e3 * old:>12.3f}{1e3 * new:>12.3f}{old / new:>9.2f}x"
            verdict = ""
            if options.old == RELEASE and job in TARGETS:
                met = old / new >= TARGETS[job]
                verdict = f"  at least {TARGETS[job]}x: {'met' if met else 'MISSED'}"
            print(f"{job:<16}{figures}{new * baseline:>18,.0f}{verdict}", flush=True)


if __name__ == "__main__":
    main()
