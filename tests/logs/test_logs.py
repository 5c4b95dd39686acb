"""Reading logs."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_logs import FORMATS, LAYOUTS, by_shoe, fair, records, spell, table, with_faults
from support import DATA

import puntobanco as pb
from puntobanco._logs.decode import decoder
from puntobanco._logs.sources import binary

SAMPLES = sorted(path for path in (DATA / "logs").iterdir() if path.name != "expected.json")


def faults(result):
    return [(fault.row, fault.kind) for fault in result.faults]


def values(*hands):
    return [[card.value for card in hand] for hand in hands]


def as_read(log):
    return [
        (r.shoe + 1, values(r.player_cards, r.banker_cards), r.winner.name.lower()) for r in log
    ]


def as_written(entries):
    return [(e.shoe, values(e.player, e.banker), e.winner) for e in entries]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_the_sample_logs(cli, path):
    expected = json.loads((DATA / "logs/expected.json").read_text())
    data = cli.json("audit", path, status=1)
    assert data["rounds"] == data["checked"] == expected["rounds"]
    assert [{key: f[key] for key in ("row", "kind")} for f in data["faults"]] == expected["faults"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_the_same(file, layout):
    entries = with_faults()
    log = pb.read_log(file(LAYOUTS[layout](entries)))
    assert as_read(log) == as_written(entries)
    result = pb.audit(log)
    assert (result.rounds, result.checked, faults(result)) == (
        60,
        60,
        [(2, "drawing"), (40, "winner")],
    )
    assert not any("mark its shoes" in gap for gap in result.not_checked)


@pytest.mark.parametrize("layout", ["slots in one cell", "a column a card", "zero for no card"])
def test_batches_change_nothing(file, layout, monkeypatch):
    entries = fair(shoes=12)
    for entry in entries[95:120]:
        entry.player, entry.banker = [pb.Card("8h")] * 2, [pb.Card("8d")] * 2  # too many
    path = file(LAYOUTS[layout](entries))
    whole = pb.audit(path), list(pb.read_log(path))
    monkeypatch.setattr(decoder, "_CELLS_A_BATCH", 1)
    assert (pb.audit(path), list(pb.read_log(path))) == whole
    assert "supply" in whole[0].fault_counts


@pytest.mark.parametrize("layout", ["slots by hand", "slots in one cell", "csv", "jsonl"])
@pytest.mark.parametrize("rounds", [2, 3, 5])
def test_a_tiny_log_has_no_false_faults(file, layout, rounds):
    entries = fair()
    for first in range(0, 30, rounds):
        result = pb.audit(file(LAYOUTS[layout](entries[first : first + rounds])))
        assert (result.passed, result.checked) == (True, rounds)


def test_an_unknown_mark_for_no_card_is_refused(file):
    with pytest.raises(ValueError, match="has '99', which is neither a card nor a blank"):
        pb.audit(file(LAYOUTS["a column a card"](fair()).replace(b"-", b"99")))


def test_thousands_in_a_file_with_semicolons(file):
    won = {"banker": "950", "player": "-1.000", "tie": "€ -"}
    rows = [[spell(e.player), spell(e.banker), "B", "1.000", won[e.winner]] for e in fair()]
    result = pb.audit(
        file(table([["player", "banker", "Bet Side", "Bet Size", "Win/Loss"], *rows], ";"))
    )
    assert result.passed
    assert "return to player on banker" in [each.name for each in result.comparisons]


def test_cards_in_deal_order(file):
    rows = [[spell(card for card in e.slots if card is not None), e.winner] for e in fair()]
    assert pb.audit(file(table(rows))).passed


@pytest.mark.parametrize(
    "write",
    [
        lambda shoes: "\n".join(shoes),
        lambda shoes: (
            "My results\n\n"
            + "\r\n".join(f"Shoe {n}: {' '.join(s.lower())}" for n, s in enumerate(shoes, 1))
        ),
        lambda shoes: "\n".join(shoes).translate(str.maketrans("BPT", "庄闲和")).encode("gbk"),
        lambda shoes: table(
            [["shoe_id", "date", "results"], *([n, "2026-01-01", s] for n, s in enumerate(shoes))]
        ),
        lambda shoes: "result\n" + "new shoe\n".join("".join(f"{r}\n" for r in s) for s in shoes),
        lambda shoes: json.dumps({"shoes": [{"results": list(s)} for s in shoes]}),
        lambda shoes: json.dumps(list(map(list, shoes))),
    ],
)
def test_results_alone_are_read_but_never_pass(cli, file, write):
    shoes = ["".join(e.winner[0].upper() for e in shoe) for shoe in by_shoe(fair())]
    path = file(write(shoes))
    assert [pb.roads(r.winner for r in shoe).results for shoe in pb.read_log(path).shoes()] == shoes
    data = cli.json("audit", path, status=2)
    assert (data["rounds"], data["checked"], data["passed"]) == (60, 0, False)
    assert cli.json("roads", "--log", path, "--index", "1")["results"] == shoes[1]


def test_rows_with_a_winner_and_no_cards(file):
    rows = records(fair())
    rows[4] |= dict.fromkeys(["playerCards", "bankerCards", "playerScore", "bankerScore"], "")
    result = pb.audit(file(FORMATS["csv"](rows)))
    assert (result.rounds, result.checked, result.passed) == (60, 59, True)
    assert "Drawing and supply: 1 record has no cards." in result.not_checked


def test_an_ambiguous_zero_names_its_option(cli, file):
    rows = [[0 if card is None else card.value for card in e.slots] + [e.winner] for e in fair()]
    path = file(table([["p1", "b1", "p2", "b2", "p3", "b3", "winner"], *rows]))
    assert "--zero ten or --zero none" in cli.error("audit", path)
    assert "a withheld card cannot show" in cli.text("audit", path, "--zero", "none")
    assert "probably wrong" in cli.text("audit", path, "--zero", "ten", status=1)


@pytest.mark.parametrize(
    ("header", "left", "right"), [([["left", "right", "who"]], "Left", "right"), ([], 1, 2)]
)
def test_an_explicit_mapping(cli, file, header, left, right):
    path = file(
        table(header + [[spell(e.player), spell(e.banker), e.winner] for e in with_faults()])
    )
    assert "hold hands, but whose? name the columns with --column" in cli.error("audit", path)
    words = ["audit", path, "--column", f"player_cards={left}", "--column", f"banker_cards={right}"]
    data = cli.json(*words, status=1)
    assert (data["rounds"], [fault["row"] for fault in data["faults"]]) == (60, [2, 40])
    assert "no column 'middle'" in cli.error("audit", path, "--column", "winner=middle")


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
@pytest.mark.parametrize("lost", [3, 12, 19])
def test_a_last_record_cut_short_is_unreadable(file, kind, lost):
    assert faults(pb.audit(file(FORMATS[kind](records(fair()))[:-lost]))) == [(60, "unreadable")]


def zipped(**parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return content.getvalue()


GOOD = records(fair())
REFUSED = {
    "is empty": b"",
    "empty": b"\xef\xbb\xbf \r\n",
    "only a header": b"player,banker,winner\n",
    "is binary": bytes(range(256)) * 9,
    "found no cards": b"name,city,age\nAda,London,36\nTom,Paris,41\n",
    "no cards, totals or winners": b'{"name": "left-pad", "version": "1.0.0"}',
    "JSON is damaged or cut short": FORMATS["json"](GOOD)[:-100],
    "workbook is damaged": FORMATS["xlsx"](GOOD)[:-100],
    "Parquet file is damaged": FORMATS["parquet"](GOOD)[:-100],
    "not an xlsx workbook": zipped(**{"a.csv": "x"}),
    "inside a quoted field": FORMATS["csv"](GOOD).replace(b"\n1,9,", b'\n1,9,"'),
    "field larger": b"player,banker\n" + b"9" * 200_000 + b",1\n",
    "limit is 2,000": b"player,banker" + b",x" * 3000,
    "limit of 32 levels": b"[" * 100_000,
    "32 levels": b'{"a":' * 50 + b"1" + b"}" * 50,
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_not_a_log_is_refused(cli, file, message):
    assert message in cli.error("audit", file(REFUSED[message]))


def test_a_workbook_that_unpacks_too_large(file, monkeypatch):
    monkeypatch.setattr(binary, "MAX_UNPACKED", 10**6)
    with pytest.raises(ValueError, match="unpacks to 2,000,000 bytes"):
        pb.audit(file(zipped(**{"[Content_Types].xml": " " * 2_000_000})))


@settings(max_examples=60)
@given(st.sampled_from(list(LAYOUTS)), st.integers(0, 2**32))
def test_a_well_formed_log_is_read_right(file, layout, seed):
    entries = fair(seed=seed)
    log = pb.read_log(file(LAYOUTS[layout](entries)))
    assert as_read(log) == as_written(entries)
    result = pb.audit(log)
    assert (result.rounds, result.checked, faults(result)) == (60, 60, [])


def read_or_refuse(path):
    """The audit; or None, after a refusal of the reader's own that names the file."""
    try:
        result = pb.audit(path)
    except ValueError as error:
        refusal = error
    else:
        assert 0 <= result.checked <= result.rounds
        assert all(1 <= fault.row <= result.rounds for fault in result.faults)
        return result
    assert type(refusal) is ValueError
    assert str(path) in str(refusal)
    return None


WRITTEN = [write(with_faults()[:45]) for write in LAYOUTS.values()] + [
    p.read_bytes() for p in SAMPLES
]
PIECES = st.binary(max_size=3) | st.sampled_from(
    [b",", b"\n", b'"', b"[", b"]", b"{}", b"0", b"null", b"-", b"1e999"]
)


@settings(max_examples=400)
@given(
    st.sampled_from(WRITTEN),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), PIECES), max_size=4),
)
def test_a_damaged_log_is_read_or_refused(file, whole, edits):
    content = whole
    for share, lost, piece in edits:
        at = int(share**2 * len(content))
        content = content[:at] + piece + content[at + lost :]
    result = read_or_refuse(file(content))
    if content == whole:
        assert result.checked == result.rounds > 0


WORDS = "player banker cards p1 b1 p2 b2 p3 card1 winner results shoe round bet stake net rank 0 1"
NAMES = st.sampled_from(WORDS.split())
CELLS = st.sampled_from(
    ["", "Kh 5d", "9 5 K 2", "B", "tie", "BPB", "0", "7", "-1e40", "shoe"]
) | st.text(max_size=3)
TREES = st.recursive(
    CELLS | st.none() | st.integers() | st.floats() | st.booleans(),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(NAMES, inner, max_size=6),
)


SOUND = {"player": "9h Kd", "banker": "5c 2s", "winner": "player"}


@settings(max_examples=400)
@given(TREES, st.lists(NAMES, max_size=7), st.lists(st.lists(CELLS, max_size=7), max_size=4))
def test_any_tree_or_table_is_read_or_refused(file, tree, header, rows):
    read_or_refuse(file(json.dumps(tree)))
    read_or_refuse(file(table([header, *rows])))

    # The same cells in a column of notes must not keep sound rounds from being read.
    notes = ["note: " + "".join(filter(str.isprintable, "".join(row))) for row in rows] + ["none"]
    sound = [SOUND | {"note": note} for note in notes]
    for text in json.dumps(sound), table([list(sound[0]), *map(dict.values, sound)]):
        result = read_or_refuse(file(text))
        assert (result.rounds, result.checked, result.faults) == (len(notes), len(notes), ())
