"""What the tests of the shuffle add to an audit's time. test_records.py has its memory."""

import time

import pytest

import puntobanco as pb
from puntobanco._studies.audit import study
from puntobanco._studies.audit.batch import Outcome


class NoCheck:
    def __init__(self, *args, **options):
        pass

    def add(self, batch):
        return ()

    def finish(self):
        return Outcome()


def seconds_to_audit(path):
    began = time.process_time()
    assert pb.audit(path).passed
    return time.process_time() - began


@pytest.mark.parametrize("rounds", ["1e6", "1e7"])
def test_time(tmp_path, monkeypatch, rounds, figure):
    pb.export(tmp_path / "a.csv", rounds=float(rounds), seed=1)
    whole = seconds_to_audit(tmp_path / "a.csv")
    for check in ("Shuffles", "Pairs", "RankCounts"):
        monkeypatch.setattr(study, check, NoCheck)
    ratio = whole / seconds_to_audit(tmp_path / "a.csv")
    figure(f"audit {rounds} rows", ratio, "x the time with no tests of the shuffle", most=1.5)
