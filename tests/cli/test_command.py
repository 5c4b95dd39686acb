import errno
import os
import re
import subprocess
import sys

import pytest
from support import COMMAND, posix_only

import puntobanco as pb
from puntobanco._cli.main import app


def test_importing_the_package_loads_nothing_heavy():
    heavy = "typer rich pyarrow matplotlib openpyxl distributed chardet"
    code = f"import puntobanco, sys; print([m for m in {heavy.split()} if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_version_names_the_kernel(cli, kernel):
    assert f"{pb.__version__} (kernel {kernel}" in cli.text("--version")


def test_round(cli):
    data = cli.json("round", "K", "2", "6", "2", "5")
    assert (data["player_total"], data["banker_total"], data["winner"]) == (6, 9, "banker")
    assert (data["player_size"], data["banker_size"]) == (2, 3)
    assert "Banker has 3 and stands: Player's third card is worth 8" in cli.text(
        "round", "A A 2 2 8"
    )
    assert "Player has a natural 9, so nobody draws" in cli.text("round", "9 5 K 2")


def test_simulate(cli):
    data = cli.json(
        "simulate", "--shoes", "2e3", "--seed", "1", "--cut", "16", "--after-cut", "finish"
    )
    assert (data["shoes"], data["rounds"], data["seed"], data["stream"]) == (2000, 160303, "1", 1)
    assert data["wins"] == {"banker": 73430, "player": 71499, "tie": 15374}
    assert "1,000 rounds from 13 shoes" in cli.text("simulate", "--rounds", "1_000", "--seed", "1")


def test_a_seed_is_not_rounded(cli):
    assert cli.json("simulate", "--rounds", "1", "--seed", 2**256 - 1)["seed"] == str(2**256 - 1)


def test_shoe(cli):
    data = cli.json("shoe", "--seed", "1", "--index", "7", "--burn", "3")
    dealt = pb.deal(pb.shuffle(1, seed=1, start=7), procedure=pb.Procedure(burn=3))
    assert [r["player_total"] for r in data["rounds"]] == dealt.player_total.tolist()
    assert "The first card, 9c, burns 9 more" in cli.text("shoe", "--seed", "1")


def test_rules(cli):
    rows = [line.split() for line in cli.text("rules").splitlines()]
    assert ["3", *"DDDDDDDDD-D"] in rows
    assert cli.json("rules")["banker_draws_against"]["6"] == [6, 7]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("simulate --cut 4", "cut=4 leaves too few cards"),
        ("simulate --rounds 1.5", "not a whole number"),
        ("simulate --rounds 1e999999999", "not a whole number"),
        ("simulate --rounds nan", "not a whole number"),
        ("odds --bet tie --pays tie=9 --pays TIE=8", "--pays is given twice for tie"),
        ("odds --decks x", "--decks: 'x' is not a whole number"),
        ("simulate --shoes x", "'--shoes': 'x' is not a whole number"),
        ("round 2 3 A", "too few cards"),
        ("shoe --index 18446744073709551616", "out of range"),
    ],
)
def test_bad_input_is_one_message_and_status_2(cli, words, message):
    assert message in cli.error(*words.split())


@posix_only
def test_a_progress_bar_on_a_terminal_and_ctrl_c():
    import pexpect

    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "simulate", "--rounds", "1e11"], timeout=60)
    child.expect(r"Dealing.*\d:\d\d")
    child.sendintr()
    child.expect("PARTIAL RESULT")
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 130


@pytest.mark.parametrize(
    "words",
    [
        "system flat --log a.csv --seed 3",
        "system flat --goal 5 --zero ten",
        "simulate --checkpoint-every 5",
        "roads BBP --decks 6",
        "roads BBP --index 3",
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cli, words):
    assert f"{words.split()[-2]} does nothing" in cli.error(*words.split())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pb.Table(bankroll=9, limits={"tei": (1, 10)}), "did you mean 'tie'"),
        (lambda: pb.Table(bankroll=9, limits={"tie": 5}), "not of the form"),
        (lambda: pb.Table(bankroll=9).wager("tie", "5%"), "stake='5%' is not a number"),
        (lambda: pb.export("a.csv", shoes=1, overwrite="no"), "neither True nor False"),
        (lambda: pb.count("tie", perfect="no"), "neither True nor False"),
        (lambda: pb.explain("9 5 K 2"), "not a Round"),
    ],
)
def test_a_wrong_kind_of_argument_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("words", [[], *([command.name] for command in app.registered_commands)])
def test_help_shows_no_python_types(cli, words):
    page = cli.text(*words, "--help")
    assert "Usage: puntobanco" in page
    assert not re.search(r"<\w|[{}]|\[\[", page)


@posix_only
@pytest.mark.parametrize("words", ["rules", "rules --json", "--help", "odds --output sheet.md"])
def test_a_closed_pipe_is_status_141_and_quiet(words, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(
            [*COMMAND, *words.split()], stdout=pipe, stderr=subprocess.PIPE, cwd=tmp_path
        )
    assert (done.returncode, done.stderr) == (141, b"")
    assert (tmp_path / "sheet.md").exists() == ("--output" in words)


AS_ON_WINDOWS = """
import errno, io, os, sys
from puntobanco._cli.main import main

class Closed(io.FileIO):
    def write(self, data):
        if os.path.sameopenfile(1, pipe):
            raise OSError(errno.EINVAL, "Invalid argument")
        return super().write(data)

pipe = os.dup(1)
sys.stdout = io.TextIOWrapper(io.BufferedWriter(Closed(1, "w", closefd=False)))
main()
"""


@posix_only
@pytest.mark.parametrize("words", ["rules", "rules --json", "--help"])
def test_a_closed_pipe_as_windows_reports_it_is_status_141_too(words):
    command = [sys.executable, "-c", AS_ON_WINDOWS, *words.split()]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stderr) == (141, b"")


def test_another_invalid_argument_is_no_closed_pipe(cli, monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("puntobanco._cli.commands.roads.roads", fail)
    assert "Invalid argument" in cli.error("roads", "BP")


def test_roads_says_when_it_draws_one_shoe_of_several(cli, file):
    rows = "shoe,winner\n1,banker\n1,player\n"
    assert cli.run("roads", "--log", file(rows)).stderr == ""
    several = file(rows + "2,tie\n")
    for form in ([], ["--json"]):
        assert "several shoes" in cli.run("roads", "--log", several, *form).stderr
    assert cli.json("roads", "--log", several)["results"] == "BP"
