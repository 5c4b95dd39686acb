"""The hidden `.part` files in which a file is written before it takes its name."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import posix_only

from puntobanco._support.atomic import writing

KILLED = """
import os, sys
from puntobanco._support.atomic import writing
with writing(sys.argv[1], overwrite=True):
    os.kill(os.getpid(), 9)
"""


def write(path):
    with writing(path, overwrite=True) as file:
        file.write(b"whole")


@posix_only
@pytest.mark.parametrize("name", ["a[1].csv", "a" * 80])
def test_the_next_run_removes_what_a_killed_one_left(tmp_path, name):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / name], check=False)
    (draft,) = tmp_path.iterdir()
    write(tmp_path / f"{name}2")
    assert draft.exists()
    write(tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, f"{name}2"]


def test_a_draft_in_use_and_other_files_stay(tmp_path):
    path, other = tmp_path / "a.csv", tmp_path / ".a.csv.notes.part"
    other.touch()
    with writing(path, overwrite=True) as file:
        file.write(b"later")
        write(path)
    assert (path.read_bytes(), other.exists()) == (b"later", True)


@posix_only
def test_writers_of_one_file_do_not_remove_each_others_drafts(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [tmp_path / "a"] * 100))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"whole"]


@posix_only
def test_a_draft_that_is_made_anew_under_the_same_name_stays(tmp_path, monkeypatch):
    """A writer does that if its draft was removed just before it was locked."""
    import fcntl

    draft, flock = tmp_path / ".a.0123abcd.part", fcntl.flock
    draft.touch()

    def replace_then_lock(file, how):
        if how & fcntl.LOCK_SH:
            draft.unlink()
            draft.write_bytes(b"new")
        flock(file, how)

    monkeypatch.setattr(fcntl, "flock", replace_then_lock)
    write(tmp_path / "a")
    assert draft.read_bytes() == b"new"
