"""A mapping's [source] table, and the logs that are not text files."""

import io
import json
import sqlite3
import uuid
import zipfile
from contextlib import closing

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from made_logs import (
    FORMATS,
    LAYOUTS,
    json_lines,
    parquet,
    records,
    rows,
    table,
    with_faults,
    workbook,
)

import puntobanco as pb
from puntobanco._logs.infer import source, source_records
from puntobanco._logs.sources import delimited, nested

RECORDS = records(with_faults())
ROWS = rows(RECORDS)
PLANTED = (60, 60, [(2, "drawing"), (40, "winner")])
LINE = "Hand {round}: Player {player} | Banker {banker} -> {winner}"
LINES = [
    f"Hand {r['roundNo']}:  Player {r['playerCards']} | Banker {r['bankerCards']} -> {r['winner']}"
    for r in RECORDS
]


def opened(given, ignore=(), **stated):
    return pb.read_log(given, mapping=pb.LogMapping(source=stated, ignore=ignore))


def found(log):
    result = pb.audit(log)
    return result.rounds, result.checked, [(fault.row, fault.kind) for fault in result.faults]


def database(path, *tables):
    with closing(sqlite3.connect(path)) as connection, connection:
        for name in tables:
            connection.execute(f'CREATE TABLE "{name}" ({", ".join(ROWS[0])})')
            connection.executemany(f'INSERT INTO "{name}" VALUES (?,?,?,?,?,?,?)', ROWS[1:])
        connection.execute(f'CREATE INDEX a ON "{tables[0]}" ({", ".join(ROWS[0][::-1])})')
    return path


def one_dict_refilled(entries):
    record = {}
    for entry in entries:
        record.update(entry)
        yield record


HOLDERS = {
    "pandas": pd.DataFrame,
    "pandas, with an index": lambda rs: pd.DataFrame(rs).convert_dtypes().set_index("winner"),
    "polars": pl.DataFrame,
    "arrow": pa.Table.from_pylist,
    "list": list,
    "generator": one_dict_refilled,
}
SHAPES = {
    "flat": lambda r: r,
    "lists": lambda r: r | {"playerCards": r["playerCards"].split(), "note": None},
    "nested": lambda r: {
        "hands": {"player": r["playerCards"].split(), "banker": r["bankerCards"].split()},
        "winner": r["winner"],
    },
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("holder", HOLDERS)
def test_what_python_holds_is_read_as_often_as_asked(holder, shape):
    log = pb.read_log(HOLDERS[holder](list(map(SHAPES[shape], RECORDS))))
    assert found(log) == found(log) == PLANTED


def test_a_generator_larger_than_its_buffer_and_python_s_own_values():
    entries = with_faults() * 10
    log = pb.read_log(
        {"player": tuple(e.player), "banker": e.banker, "winner": pb.Winner[e.winner.upper()]}
        | {"note": "n" * 10_000 + str(n)}
        for n, e in enumerate(entries)
    )
    assert [
        (a.winner.name.lower(), list(b.player_cards)) for a, b in zip(log, log, strict=True)
    ] == [(e.winner, e.player) for e in entries]


@pytest.mark.parametrize("given", [5, b"log.csv", {"winner": ["B"]}, ["B", "P"]])
def test_what_is_no_log_is_a_type_error(given):
    with pytest.raises(TypeError, match=r"is not a (log|dict)"):
        pb.read_log(given)


def test_a_file_s_mapping_serves_for_its_frame(file):
    mapping = pb.read_log(file(table([["Report"], [], *ROWS], ";"))).mapping
    assert found(pb.read_log(pd.DataFrame(RECORDS), mapping=mapping)) == PLANTED


def test_sqlite(tmp_path):
    path = database(tmp_path / "a #1%.db", "the coups")
    before = path.read_bytes()
    assert found(path) == PLANTED
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    path.write_bytes(before[:5000])
    with pytest.raises(ValueError, match="SQLite file cannot be read"):
        pb.audit(path)


def test_sqlite_with_several_tables(tmp_path):
    path = database(tmp_path / "log", "coups", "old")
    with pytest.raises(ValueError, match=r"source\.table must name one .* coups, old"):
        pb.audit(path)
    with pytest.raises(ValueError, match=r"source\.table: .* did you mean 'coups'"):
        opened(path, table="coup")
    assert found(opened(path, table="coups")) == PLANTED


@pytest.mark.skipif(not hasattr(pa, "uuid"), reason="pyarrow has UUIDs from version 18")
def test_parquet_with_a_uuid(file):
    ids = pa.array([uuid.UUID(int=2**128 - n).bytes for n in range(1, 61)], pa.uuid())
    content = io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(
        pa.Table.from_pylist(RECORDS).append_column("key", ids), content
    )
    assert found(file(content.getvalue())) == PLANTED
    assert found(file(parquet([r | {"key": b"\xff\xfe"} for r in RECORDS]))) == PLANTED


def test_a_strict_workbook_is_named(file):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(ROWS))) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            usual = b"schemas.openxmlformats.org/officeDocument/2006"
            new.writestr(name, old.read(name).replace(usual, b"purl.oclc.org/ooxml/officeDocument"))
    with pytest.raises(ValueError, match="Strict Open XML"):
        pb.audit(file(content.getvalue()))


def test_a_workbook_s_sheet(file):
    path = file(workbook(ROWS[:11], ROWS))
    assert found(path)[0] == 70
    assert found(opened(path, table="Sheet2")) == PLANTED


def test_lines_of_text_and_one_that_does_not_fit(file):
    assert found(opened(file("\n".join(LINES)), line=LINE)) == PLANTED
    text = "\n".join([*LINES, "Hand 31: Player 9c Kd / Banker 2h 3h -> player"])
    assert found(opened(file(text), line=LINE))[2][-1] == (61, "unreadable")


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx", "parquet"])
def test_keep_counts_what_it_leaves_out(file, kind):
    frames = [r | {"phase": phase} for r in RECORDS for phase in ("dealing", "Finished", "")]
    log = opened(file(FORMATS[kind](frames)), keep={"phase": ["finished", 9]})
    assert found(log) == PLANTED
    assert "less 120 records that source.keep left out" in log.reading[0]


def test_keep_takes_the_column_of_exactly_its_name(file):
    phases = [("dealing", "finished"), ("finished", "dealing"), ("finished", "dealing")]
    frames = [r | {"Phase": other, "phase": own} for r in RECORDS for other, own in phases]
    assert found(opened(file(table(rows(frames))), keep={"phase": "finished"})) == PLANTED


def test_keep_does_not_hide_a_damaged_line(file):
    content = json_lines(r | {"done": True} for r in RECORDS) + b'{"winner": "ba'
    assert found(opened(file(content), keep={"done": True}))[2][-1] == (61, "unreadable")


@pytest.mark.parametrize("path", ["floor.days.coups", "*.days.coups", "$.floor.days[*].coups"])
def test_the_path_of_the_records(file, path):
    days = [{"coups": RECORDS[:30]}, {"coups": RECORDS[30:], "best": RECORDS[:5]}]
    log = file(json.dumps({"floor": {"days": days}}))
    assert "source.records" in dict(pb.read_log(log).mapping.doubts)
    assert found(opened(log, records=path)) == PLANTED


def test_an_object_that_lacks_the_path_is_noted(file):
    log = opened(file(json.dumps([{"coups": RECORDS}, {"hands": RECORDS}])), records="coups")
    assert any("nothing at 'coups'" in note for note in pb.audit(log).not_checked)


def test_what_is_below_an_ignored_column_is_not_read(file):
    study = {"models": [{"winner": "tie", "n": n} for n in range(1001)]}  # too many columns
    entries = [{"winner": r["winner"], "detail": {"study": study}} for r in RECORDS[:5]]
    log = opened(file(json_lines(entries)), ignore=["detail.study"])
    assert [r.winner.name.lower() for r in log] == [r["winner"] for r in RECORDS[:5]]
    flat = [r | {"guess.player_cards": "2c 2d", "guess.winner": "tie"} for r in RECORDS]
    assert found(opened(file(table(rows(flat))), ignore=["guess"])) == PLANTED


def test_a_key_that_comes_after_the_sample_can_be_ignored(file, monkeypatch):
    monkeypatch.setattr(nested, "SAMPLE", 10)
    monkeypatch.setattr(source, "SAMPLE", 10)
    path = file(json_lines([*RECORDS[:-1], RECORDS[-1] | {"next": {"winner": "tie"}}]))
    assert found(opened(path, ignore=["next"])) == PLANTED
    with pytest.raises(ValueError, match="ignore: there is no column 'nest'"):
        opened(path, ignore=["nest"])


def test_a_json_document_may_be_longer_than_a_line(file, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_LINE", 100)
    assert found(file(json.dumps([r | {"note": "n" * 2000} for r in RECORDS]))) == PLANTED


@pytest.mark.parametrize("blank", [0, 150])
def test_blank_columns_do_not_shrink_the_sample(file, blank):
    wide = [[*[""] * blank, *row] for row in [ROWS[0], *ROWS[1:] * 90]]
    sheet = source.open_sheet(file(table(wide, ";")), pb.LogMapping())
    assert (len(sheet.sample), sheet.header[blank:]) == (5000, ROWS[0])


def test_a_stated_separator_header_and_names(file):
    path = file(table([["winner", "cards"], ["a"] * 7, *ROWS[1:]], "~"))
    assert found(opened(path, separator="~", header=2, names=ROWS[0])) == PLANTED


def test_a_count_after_a_shoe_s_results(file):
    assert found(file("shoe,r1,r2,r3,rounds\n1,P,B,T,3\n2,B,B,,2\n")) == (5, 0, [])
    assert found(file("1,P,B,T,B,B,P,6\n2,B,B,P,P,B,B,7\n"))[2] == [(13, "unreadable")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_saved_source_leaves_nothing_to_infer(file, monkeypatch, layout):
    path = file(LAYOUTS[layout](with_faults()))
    log = pb.read_log(path)
    for name in ("likely_encoding", "find_header", "find_separator", "results_format"):
        monkeypatch.delattr(source, name)
    monkeypatch.delattr(source_records._Search, "visit")
    assert list(pb.read_log(path, mapping=log.mapping)) == list(log)


@pytest.mark.parametrize(
    ("kind", "key", "value"),
    [
        ("csv", "encoding", "klingon"),
        ("csv", "encoding", "base64"),
        ("csv", "encoding", "utf-32"),
        ("csv", "format", "yaml"),
        ("csv", "separator", ",,"),
        ("csv", "header", "first"),
        ("csv", "header", [1, 3]),
        ("csv", "header", 99),
        ("csv", "line", "no names"),
        ("csv", "line", "{a}{b}"),
        ("csv", "line", LINE),
        ("csv", "table", "coups"),
        ("csv", "records", "history"),
        ("csv", "keep", "finished"),
        ("csv", "keep", {"phase": "finished"}),
        ("csv", "keep", {"winner": "nobody"}),
        ("json", "records", "data.round"),
        ("json", "records", 3),
        ("json", "shape", "rows"),
        ("json", "separator", ","),
        ("xlsx", "table", "coups"),
        ("parquet", "encoding", "gbk"),
    ],
)
def test_a_wrong_value_is_refused_by_its_key(file, kind, key, value):
    with pytest.raises(ValueError, match=rf"source\.{key}"):
        pb.audit(opened(file(FORMATS[kind](RECORDS)), **{key: value}))
