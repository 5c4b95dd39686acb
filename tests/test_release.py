"""Release 1.0.0, replayed: what it printed, and the checkpoints and pickles that it wrote.

That release made every sample in data/release-1.0.0 from the tables below. None is ever made again.
"""

import dataclasses
import json
import lzma
import pickle
import re
import subprocess
import sys
from collections.abc import Mapping

import numpy as np
import pytest
from support import DATA, LOW_TIE_MAX, MAJESTIC_MATCH, WINNING_PAIR

import puntobanco as pb
from puntobanco._studies.audit.statistics import corrected

SAMPLES = DATA / "release-1.0.0"
TAGS = "--tags=0,0,0,-1,-1,-1,-1,2,2,0"
COMMANDS = [
    "round 2 3 A 3 7 4",
    "rules",
    "shoe --seed 1 --index 7 --decks 1",
    "bets",
    "bets --bets formats/bets-1.toml",
    "odds --bet all",
    "odds --bet tie --bet tiger-pair --bet perfect-pair --decks 2 --remove Kh --covariance",
    "odds --bets formats/bets-1.toml --decks infinite",
    "simulate --seed 1 --shoes 3000 --bet all",
    "simulate --seed 2 --rounds 12345 --decks 6 --burn 3 --cut 20 --after-cut finish --start 9",
    "simulate --seed 3 --precision 0.002 --max-rounds 60 --bets formats/bets-1.toml",
    "count --seed 1 --bet dragon7 --shoes 3000",
    f"count --seed 2 --bet dragon7 {TAGS} --trigger 7/2 --shoes 500 --perfect --after-cut finish",
    f"count --seed 3 --bet panda8 {TAGS} --running-start 4 --shoes 2000 --burn 5 --decks 6",
    "count --seed 4 --bet player-pair --perfect --shoes 300",
    "system all --seed 1 --sessions 700 --goal 30 --session-rounds 200 --table-max 40",
    "system oscar paroli --seed 2 --sessions 500 --bet follow --stop-loss 20 --goal 9 --unit 2.5",
    "system --systems formats/systems-1.toml --seed 3 --sessions 300 --bet perfect-pair --goal 50",
    "system martingale --seed 4 --sessions 300 --bet oppose --goal 20 --overrun reset",
    "system fibonacci --seed 5 --sessions 300 --goal 20 --table-max 13 --overrun stop",
    "system flat martingale --log formats/export-1.csv",
    "roads --seed 1",
    "roads --log formats/export-1.jsonl",
    "audit logs/hands.csv",
    "audit logs/nested.json",
    "audit formats/export-1.parquet",
    "merge formats/checkpoint-1-simulate.json",
    "merge formats/checkpoint-1-count.json",
    "merge formats/checkpoint-1-system.json",
]
EXPORT = "export a.csv --seed 1 --shoes 2 --unseen --bet banker --bet tiger-pair --bet perfect-pair"
REWORDED = {"kernel", "reading", "not_checked", "message"}  # the machine's, or words for people
CORRECTED = {"bands"}  # a normal approximation then; studies/test_trips.py checks the exact ones

SESSION = pb.Session(bankroll="50.5", goal=20, rounds=100)
BETS = ["banker", "perfect-pair", LOW_TIE_MAX, "tiger-pair", MAJESTIC_MATCH, WINNING_PAIR]
STUDIES = {
    "simulate": lambda **run: pb.simulate(shoes=40_000, bets=BETS, **run),
    "count": lambda **run: pb.count(
        "dragon7", shoes=70_000, procedure=pb.Procedure(decks=1), **run
    ),
    "system": lambda **run: pb.simulate_sessions(
        ["labouchere", "paroli"], session=SESSION, bet="follow", sessions=600, **run
    ),
}


def played_table():
    table = pb.Table(bankroll=100, seed=1, commission_step="0.25", limits={"tie": (1, 5)})
    table.wager("banker", 7)
    settlement = table.deal()
    table.wager(WINNING_PAIR, "2.5")
    return table, settlement


def small_count(**run):
    return pb.count("dragon7", shoes=300, seed=1, procedure=pb.Procedure(decks=1), **run)


def small_sessions(**run):
    return pb.simulate_sessions("oscar", session=SESSION, bet="follow", sessions=50, seed=1, **run)


PICKLED = {
    "Audit": lambda: pb.audit(DATA / "logs/hands.csv"),
    "Bet": lambda: pb.catalogue["banker"].with_commission("4%"),
    "BetOdds": lambda: pb.odds("lucky6").bets["lucky6"],
    "Card": lambda: pb.Card("Th"),
    "Composition": lambda: pb.Composition.full().without("Kh 5"),
    "CountResult": lambda: small_count().result,
    "CountStudy": small_count,  # it pickled only if other processes ran it, as did SessionStudy
    "Estimate": lambda: pb.Estimate(0.5, None),
    "Fault": lambda: pb.audit(DATA / "logs/hands.csv").faults[0],
    "Interrupted": lambda: pb.Interrupted(pb.simulate(shoes=3, seed=1)),
    "Line": lambda: MAJESTIC_MATCH.lines[0],
    "Odds": lambda: pb.odds(["tie", "perfect-pair"], decks=6),
    "Origin": lambda: pb.read_log(DATA / "formats/export-1.csv").origin,
    "Procedure": lambda: pb.Procedure(decks=6, burn=3),
    "Record": lambda: next(iter(pb.read_log(DATA / "formats/export-1.csv"))),
    "Roads": lambda: pb.roads("BBPTPPBPBB"),
    "Round": lambda: pb.play_round("2 3 A 3 7 4"),
    "Rounds": lambda: pb.deal(pb.shuffle(2, seed=1)),
    "Session": lambda: SESSION,
    "SessionResult": lambda: pb.backtest("martingale", "PPTB", session=SESSION),
    "SessionStudy": small_sessions,
    "Settlement": lambda: played_table()[1],
    "Simulation": lambda: pb.simulate(shoes=30, seed=1, bets="tie"),
    "System": lambda: pb.systems["paroli"],
    "SystemResult": lambda: small_sessions().systems["oscar"],
    "Table": lambda: played_table()[0],
    "Winner": lambda: pb.Winner.BANKER,
}
# What a loaded object can still do, beyond showing its fields.
USES = {
    "CountStudy": lambda s: (s.at(trigger=2, cut=20), s.ceiling_at(cut=26), s.by_count()),
    "Interrupted": lambda error: error.partial,
    "Odds": lambda odds: (odds.totals(), odds.covariance("tie", "perfect-pair")),
    "Rounds": lambda rounds: (list(rounds), rounds.shoe, rounds.natural, rounds.winner),
    "SessionStudy": lambda study: study.replay("oscar", 3),
    "Table": lambda t: (t.wagers, t.unseen, t.results, t.deal(), t.balance),
}


RELEASED_COMPARISONS = re.compile(
    "(player|banker|tie|natural) rate|streaks|longest streak"
    "|chi-square of (point values|ranks|cards)"
    "|return to player on .*"
)


@pytest.fixture(autouse=True)
def released_comparisons(monkeypatch):
    """Audits now test the shuffle too, and each p-value is corrected for the number of tests. With
    only the tests that the releases made, every figure must still be theirs."""

    def only_released(tests):
        return corrected([test for test in tests if RELEASED_COMPARISONS.fullmatch(test.name)])

    monkeypatch.setattr("puntobanco._studies.audit.auditor.corrected", only_released)


def sample(name):
    return lzma.decompress((SAMPLES / f"{name}.xz").read_bytes())


def plain(value):
    """Public fields as lists and dicts."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name[0] != "_"]
        value = {name: getattr(value, name) for name in names}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return value.tolist()
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def assert_kept(old, new, where=""):
    """Everything in `old` is in `new`, which may have more keys."""
    if isinstance(old, dict):
        for key in old.keys() - REWORDED - CORRECTED:
            assert_kept(old[key], new[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for place, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{where}[{place}]")
    elif isinstance(old, float):  # the last digits of a sum depend on NumPy's build
        assert new == pytest.approx(old, rel=1e-9, abs=1e-13), where
    else:
        assert new == old, where


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_prints_what_it_did(cli, monkeypatch, command):
    monkeypatch.chdir(DATA)
    status, printed = json.loads(sample("commands.json"))[command]
    assert_kept(printed, cli.json(*command.split(), status=status))


def test_an_export_is_the_same_file(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert_kept(json.loads(sample("commands.json"))[EXPORT][1], cli.json(*EXPORT.split()))
    assert (tmp_path / "a.csv").read_bytes() == sample("export.csv")


@pytest.mark.parametrize("name", STUDIES)
def test_a_half_finished_checkpoint_resumes_and_merges(name, tmp_path):
    path = tmp_path / "run"
    path.write_bytes(sample(f"{name}.checkpoint"))
    half, whole = pb.merge(path), STUDIES[name](seed=1)
    assert half.partial
    assert half != whole
    assert STUDIES[name](checkpoint=path) == whole == pb.merge(path)


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickle_opens_whole(name):
    old, new = pickle.loads(sample(f"{name}.pickle")), PICKLED[name]()
    assert type(old) is type(new)
    if name in USES:
        assert_kept(plain(USES[name](old)), plain(USES[name](new)))
    if name not in ("Interrupted", "Table"):  # which have no equality
        assert_kept(plain(old), plain(new))


def test_an_audits_newer_comparisons_follow_the_released_ones(monkeypatch):
    released = pb.audit(DATA / "formats/export-1.csv").comparisons
    monkeypatch.undo()
    today = pb.audit(DATA / "formats/export-1.csv").comparisons
    assert len(today) > len(released) > 0
    for old, new in zip(released, today, strict=False):
        assert dataclasses.replace(new, p_value=old.p_value) == old
        assert new.p_value >= old.p_value


def test_a_pickle_opens_before_the_package_is_imported():
    code = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__name__)"
    found = subprocess.check_output([sys.executable, "-c", code], input=sample("Origin.pickle"))
    assert found.strip() == b"Origin"
