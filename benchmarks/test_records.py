import subprocess
import sys
import time
import timeit

import pytest
from machine import peak_megabytes

import puntobanco as pb


def test_export(tmp_path, fastest, figure):
    path = tmp_path / "a.parquet"
    seconds, _ = fastest(lambda: pb.export(path, rounds=10**7, seed=1, overwrite=True), rounds=2)
    figure("export 1e7 rounds to Parquet", seconds, "s", most=5)


@pytest.mark.parametrize("rounds", ["3e6", "3e7"])
def test_export_memory(tmp_path, rounds, figure):
    peak = peak_megabytes(
        f"import puntobanco as pb; pb.export('{tmp_path}/a.parquet', rounds={rounds})"
    )
    figure(f"export, peak memory at {rounds} rounds", peak, "MB")


def test_audit(tmp_path, fastest, figure):
    pb.export(tmp_path / "a.csv", rounds=10**6, seed=1)
    seconds, result = fastest(lambda: pb.audit(tmp_path / "a.csv"), rounds=2)
    assert result.checked == 10**6
    figure("audit a million rows of CSV", seconds, "s", most=5)


@pytest.mark.parametrize("rounds", ["1e6", "1e7"])
def test_audit_from_a_cold_start(tmp_path, rounds, figure):
    pb.export(tmp_path / "a.csv", rounds=float(rounds), seed=1)
    began = time.perf_counter()
    peak = peak_megabytes(f"import puntobanco as pb; assert pb.audit('{tmp_path}/a.csv').passed")
    figure(f"audit {rounds} rows in a new process", time.perf_counter() - began, "s")
    figure(f"audit, peak memory at {rounds} rows", peak, "MB")


@pytest.mark.parametrize(
    ("words", "most"), [("martingale", 1.5), ("martingale --bet cockroach", 1.5), ("all", 3)]
)
def test_backtest(tmp_path, words, most, fastest, figure):
    def command(*given):
        line = [sys.executable, "-m", "puntobanco", *given, tmp_path / "a.csv"]
        return lambda: subprocess.run(line, check=True, capture_output=True, text=True).stdout

    pb.export(tmp_path / "a.csv", rounds=10**6, seed=1)
    audit = min(timeit.repeat(command("audit"), number=1, repeat=2))
    limits = ["--bankroll", "1e12", "--table-max", "500"]
    seconds, printed = fastest(command("system", *words.split(), *limits, "--log"), rounds=1)
    assert "end of log" in printed
    figure(f"system {words} on a million rows", seconds / audit, "x the audit's time", most=most)


def test_to_arrow(fastest, figure):
    rounds = pb.deal(pb.shuffle(20_000, seed=1))
    figure("Rounds.to_arrow", len(rounds) / fastest(rounds.to_arrow)[0] / 1e6, "M rounds/s")
