"""Bytes into text: every documented encoding, and the files that make it hard to tell."""

import pytest
from made_logs import fair, records, rows, table

import puntobanco as pb

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
HEAD = 2**16  # the bytes that the encoding is told from


def read(tmp_path, content):
    (tmp_path / "log").write_bytes(content)
    return "".join(record.winner.name[0] for record in pb.read_log(tmp_path / "log"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (text, each)
            for text in ("BPT", "庄闲和", "Shoe 1: 庄闲和")
            for each in [*UNICODE, "gbk"]
        ),
        ("莊閒和", "big5"),
        ("result;croupière\nbanco;Hélène\npunto;Hélène\négalité;Zoë\n", "cp1252"),
        ("winner,playerLoss,note\nB,,é\nP,,\nT,,\n", "cp1252"),  # "rL" is 牌 in UTF-16
        *(("winner,x\nB,🂡🂢🂣\nP,🂡🂢🂣\nT,🂡🂢🂣\n", each) for each in UNICODE),
    ],
)
def test_a_tiny_log(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == "BPT"


@pytest.mark.parametrize("encoding", [*UNICODE, "gbk"])
@pytest.mark.parametrize("shift", range(3))
def test_a_character_across_the_end_of_the_head(tmp_path, encoding, shift):
    text = "winner,note" + " " * shift + "\n" + "".join(f"{w},{'好' * 12_000}\n" for w in "庄闲和")
    assert read(tmp_path, text.encode(encoding)) == "BPT"


@pytest.mark.parametrize("place", [HEAD - 2, HEAD - 1, HEAD + 9])
def test_the_first_character_beyond_ascii_comes_late(tmp_path, place):
    text = "winner,note\n" + f"B,{'n' * 30_000}\nP,{'n' * 30_000}\n"
    assert read(tmp_path, (text.ljust(place, "\n") + "和,\n").encode()) == "BPT"


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_the_reading_names_the_encoding(tmp_path, encoding):
    (tmp_path / "log").write_bytes(table([["Café"], *rows(records(fair()))], encoding=encoding))
    assert f"text in {encoding}," in pb.read_log(tmp_path / "log").reading[0]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("title", ["Tie", "Égalité", "Pareja pequeña", "“Ties” at 5 €", "éàèù"])
def test_a_bet_file(tmp_path, encoding, title):
    (tmp_path / "b").write_bytes(f'[bets.x]\r\nlike = "tie"\r\ntitle = "{title}"'.encode(encoding))
    assert pb.load_bets(tmp_path / "b")["x"].title == title


def test_a_file_of_zeros_is_not_text(tmp_path):
    with pytest.raises(ValueError, match="is binary"):
        read(tmp_path, bytes(500))
