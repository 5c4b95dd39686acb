"""Each benchmark reports a figure beside its target. A miss is shown, and fails nothing."""

import pytest
from machine import run_baseline

FIGURES, BASELINES = [], []


@pytest.fixture
def baseline():
    """Rounds a second of baseline.c, just before this benchmark, since a shared machine drifts."""
    BASELINES.append(run_baseline(200_000)["rounds_per_second"])
    return BASELINES[-1]


@pytest.fixture
def fastest(benchmark):
    """Benchmarks a call, and gives its least time and its result."""

    def measure(call, rounds=5):
        result = benchmark.pedantic(call, rounds=rounds, warmup_rounds=rounds > 1)
        return benchmark.stats["min"], result

    return measure


@pytest.fixture
def figure(request):
    """Records a figure, for the summary and for pytest-benchmark's saved runs."""

    def record(name, value, unit, *, least=None, most=None):
        verdict = ""
        if least or most:
            met = value >= least if least else value <= most
            verdict = f"{'at least' if least else 'at most'} {least or most:g}: "
            verdict += "met" if met else "MISSED"
        FIGURES.append(f"{name:<58}{value:>10.4g} {unit:<14}{verdict}")
        if "benchmark" in request.fixturenames:
            request.getfixturevalue("benchmark").extra_info[name] = value

    return record


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("figures and targets")
    if BASELINES:
        span = f"{min(BASELINES) / 1e6:.1f} to {max(BASELINES) / 1e6:.1f}"
        terminalreporter.line(f"baseline.c: {span} M rounds/s")
    for line in FIGURES:
        terminalreporter.line(line)
