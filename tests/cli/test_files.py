"""The files that commands write, and hostile bet and system files."""

import errno
import os
import stat
from pathlib import Path

import pytest
from support import posix_only

import puntobanco as pb

WRITERS = [
    "odds --output out.md",
    "roads BBP --plot out.svg",
    "export --shoes 1 out.csv",
    "merge run --output out.json",
    "system flat --goal 1 --sessions 9 --plot out.svg",
]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pb.simulate(shoes=1, seed=1, checkpoint="run")


def failing(number):
    def fail(*args, **options):
        raise OSError(number, os.strerror(number))

    return fail


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("words", WRITERS[:4])
def test_overwrite_keeps_the_mode(cli, words, mode):
    path = Path(words.split()[-1])
    path.touch()
    path.chmod(mode)
    cli.text(*words.split(), "--overwrite")
    assert path.stat().st_size
    assert stat.S_IMODE(path.stat().st_mode) == mode


@pytest.mark.parametrize("words", WRITERS)
def test_an_unwritable_path_is_refused_before_any_result(cli, monkeypatch, words):
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", failing(errno.EACCES))  # no folder's mode stops root
        assert cli.error(*words.split()) == f"error: {words.split()[-1]}: Permission denied"


@pytest.mark.parametrize("words", [*WRITERS[:2], WRITERS[-1]])
def test_a_disk_that_fills_does_not_cost_the_result(cli, monkeypatch, words):
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    done = cli.run(*words.split(), "--json")
    assert (done.returncode, done.stdout[-2:]) == (2, "}\n")
    assert "No space left" in done.stderr
    assert [path.name for path in Path().iterdir()] == ["run"]


@pytest.mark.parametrize("name", ["sheet.md", "sheet.csv"])
def test_control_characters_do_not_reach_a_par_sheet(name):
    title = "幸运\x1b[2J\x00\x9b\u202e"
    bet = pb.Bet("mine", [pb.Line({"size": 4}, pays=1, title=title)], title=title)
    pb.write_par_sheet(pb.odds(bet), name)
    text = Path(name).read_text("utf-8-sig").replace("\\", "")
    assert text.replace("\n", "").isprintable()
    assert "幸运x1b[2Jx00x9bu202e" in text


HOSTILE = {
    "dotted key": ("a." * 40_000 + "a = 1", "line 2 has a key of more than 32 dotted parts"),
    "dotted header": ("[" + '\'a\' . "\\"".' * 20_000 + "a]", "more than 32 dotted parts"),
    "many keys": ("".join(f"k{n}{'.a' * 30}=1\n" for n in range(9000)), "dots and commas"),
    "long number": ("a = 0x" + "f" * 500_000, "more than 1,000 characters"),
    "exponent": ("a = 1e" + "9" * 30, "too large an exponent"),
    "nesting": ("a = " + "[" * 100_000, "nested too deeply"),
}


@pytest.mark.parametrize("load", [pb.load_bets, pb.load_systems])
@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_refused(load, name):
    text, message = HOSTILE[name]
    Path("own.toml").write_text(f"# mine\n{text}")
    with pytest.raises(ValueError, match=message):
        load("own.toml")


def test_a_toml_error_quotes_its_line():
    Path("own.toml").write_text('\n```toml\n[bets.a]\nlike = "tie"\n```\n')
    with pytest.raises(ValueError, match=r"line 2, column 1\): '```toml'"):
        pb.load_bets("own.toml")


def test_a_name_typed_in_full_width_letters():
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "Tie")
    Path("own.toml").write_text(f'[bets.a]\nlike = "{wide}"', "utf-8")
    assert pb.load_bets("own.toml")["a"].lines == pb.catalogue["tie"].lines
