"""Bytes into text: every documented encoding, and the files that make it hard to tell."""

import pytest
from made_logs import FORMATS, fair, records, rows, table

import puntobanco as pb

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
UNMARKED = ["utf-16-le", "utf-16-be"]  # told by the zero bytes of their ASCII characters
HEAD = 2**16  # the bytes that the encoding is told from


def read(tmp_path, content, **source):
    (tmp_path / "log").write_bytes(content)
    log = pb.read_log(tmp_path / "log", mapping=pb.LogMapping(source=source))
    return "".join(record.winner.name[0] for record in log)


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
    assert read(tmp_path, text.encode(encoding), encoding=encoding) == "BPT"
    if text != "庄闲和" or encoding not in UNMARKED:
        assert read(tmp_path, text.encode(encoding)) == "BPT"


@pytest.mark.parametrize("encoding", [*UNICODE, "gbk"])
@pytest.mark.parametrize("shift", range(3))
def test_a_character_across_the_end_of_the_head(tmp_path, encoding, shift):
    text = "winner,note" + " " * shift + "\n" + "".join(f"{w},{'好' * 12_000}\n" for w in "庄闲和")
    # One character many times over is too little to tell these encodings by.
    stated = {"encoding": encoding} if encoding in [*UNMARKED, "gbk"] else {}
    assert read(tmp_path, text.encode(encoding), **stated) == "BPT"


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


def test_a_file_of_zeros_is_refused(tmp_path):
    with pytest.raises(ValueError, match="found no cards"):
        read(tmp_path, bytes(500))


@pytest.mark.parametrize(("encoding", "words"), [("gbk", "庄闲和"), ("big5", "莊閒和")])
@pytest.mark.parametrize("cards", ["", "9h Kd,"])
def test_chinese_winners_under_english_headers(tmp_path, encoding, words, cards):
    lines = [f"{number},{cards}{word}" for number, word in enumerate(words * 30, 1)]
    text = "\n".join([f"Round,{'Note,' if cards else ''}Winner", *lines])
    assert read(tmp_path, text.encode(encoding)) == "BPT" * 30


def with_patrons(*names, times=1):
    entries = records(fair()) * times
    wager = {"bet": "player", "stake": 5}
    return [r | wager | {"patron": names[n % len(names)]} for n, r in enumerate(entries)]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Zoë", "Zoé"]),
        ("cp1252", ["Zoë", "Zoé"]),
        ("gbk", ["张伟", "王芳", "李娜"]),
        ("big5", ["張偉", "王芳", "陳靜"]),
    ],
)
def test_names_under_english_headers_and_a_guess_is_a_doubt(file, encoding, names):
    path = file(table(rows(with_patrons(*names)), encoding=encoding))
    log = pb.read_log(path)
    assert {row[-1] for row in log._decoder.sheet.sample[1:]} == set(names)
    assert ("source.encoding" in dict(log.mapping.doubts)) == (encoding != "utf-8")
    assert not pb.read_log(path, mapping=log.mapping).mapping.doubts


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("kind", ["csv", "jsonl", "json"])
def test_a_late_byte_that_does_not_decode_names_its_line(file, kind, ending):
    entries = with_patrons("Ann", times=40)
    entries[-2]["patron"] = "Zo#"
    written = FORMATS[kind](entries).replace(b"\r", b"")
    line = written[: written.index(b"#")].count(b"\n") + 1
    path = file(written.replace(b"#", b"\xeb").replace(b"\n", ending.encode()))
    with pytest.raises(ValueError, match=f"line {line:,} is not text in utf-8.*state the encoding"):
        pb.audit(path)
    stated = pb.LogMapping(source={"encoding": "cp1252"})
    assert len(list(pb.read_log(path, mapping=stated))) == len(entries)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_the_line_of_half_a_character(tmp_path, encoding):
    content = "B\nP\n\udc00T\nB\n".encode(encoding, "surrogatepass")
    with pytest.raises(ValueError, match="line 3 is not text"):
        read(tmp_path, content, encoding=encoding)
