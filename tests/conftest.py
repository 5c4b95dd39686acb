import gc
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import puntobanco as pb

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=15)
settings.load_profile("seeded")

# Python looks for garbage after every 700 new objects, which is slow with so many libraries loaded.
gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, which its children would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


# `-m core` runs on wheels with no extra installed, so it imports these modules and no others.
CORE_MODULES = {
    Path(__file__).parent / name
    for name in (
        "cli/test_command.py",
        "engine/test_arrays.py",
        "engine/test_bets.py",
        "engine/test_lighting.py",
        "engine/test_real_shoes.py",
        "engine/test_rounds.py",
        "engine/test_stream.py",
        "engine/test_suits.py",
        "game/test_rules.py",
        "studies/test_counting.py",
        "studies/test_counting_any_bet.py",
        "studies/test_counting_real_shoes.py",
        "studies/test_counting_shortcuts.py",
        "studies/test_live_counting.py",
        "studies/test_live_sessions.py",
        "studies/test_measure.py",
        "studies/test_odds.py",
        "studies/test_simulation.py",
        "studies/test_stakes.py",
        "studies/test_strategies.py",
        "studies/test_systems.py",
    )
}


def pytest_ignore_collect(collection_path, config):
    if config.option.markexpr == "core" and collection_path.match("test_*.py"):
        return None if collection_path in CORE_MODULES else True
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that runs on each kernel is a core test, and no core test may be left unlisted."""
    for item in items:
        if {"kernel", "engine"} & set(item.fixturenames):
            item.add_marker("core")
        if item.get_closest_marker("core") and item.path not in CORE_MODULES:
            raise pytest.UsageError(f"{item.nodeid} is a core test; add its file to CORE_MODULES")


@pytest.fixture(params=pb.kernels())
def kernel(request, monkeypatch):
    """Runs the test on each kernel that this CPU has."""
    monkeypatch.setenv("PUNTOBANCO_KERNEL", request.param)
    return request.param


@pytest.fixture(params=[*pb.kernels(), "mirror"])
def engine(request, monkeypatch):
    """The package on each kernel, then its pure mirror."""
    if request.param == "mirror":
        return pb.reference
    monkeypatch.setenv("PUNTOBANCO_KERNEL", request.param)
    return pb


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "log"  # no ending: the reader goes by content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


class Command:
    """The `puntobanco` command, run in this process through its real entry point."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def run(self, *words):
        from puntobanco._cli.main import main

        self.monkeypatch.setattr(sys, "argv", ["puntobanco", *map(str, words)])
        with pytest.raises(SystemExit) as leaving:
            main()
        out, err = self.capsys.readouterr()
        return subprocess.CompletedProcess(words, leaving.value.code or 0, out, err)

    def text(self, *words, status=0):
        done = self.run(*words)
        assert done.returncode == status, done.stderr
        return done.stdout

    def json(self, *words, status=0):
        data = json.loads(self.text(*words, "--json", status=status))
        assert data["format_version"] == 1
        return data

    def error(self, *words):
        done = self.run(*words)
        assert (done.returncode, done.stdout) == (2, "")
        return " ".join(done.stderr.replace("│", " ").split())


@pytest.fixture
def cli(capsys, monkeypatch):
    for name in ("FORCE_COLOR", "GITHUB_ACTIONS"):  # either makes Typer colour its errors
        monkeypatch.delenv(name, raising=False)
    return Command(capsys, monkeypatch)
