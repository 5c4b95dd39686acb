"""Reading a log by a stated mapping, and saving the one that was inferred."""

import dataclasses
import json
import pickle
import re
import tomllib
from collections import Counter

import pytest
from made_logs import LAYOUTS, fair, spell, table, with_faults
from support import DATA

import puntobanco as pb
from puntobanco._logs.infer import mapping as inference

FOLDER = DATA / "mapped-logs"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
REFUSED = {"tally.csv", "summary.csv", "numcodes.txt", "cardids.json"}
SAMPLES = [
    path
    for pattern in ("logs/*", "more-logs/*", "mapped-logs/*", "formats/export-*")
    for path in sorted(DATA.glob(pattern))
    if path.suffix not in (".toml", ".md") and path.name not in {"expected.json", *REFUSED}
]
FOOTER = DATA / "more-logs/footer.csv"
NETS = {"banker": 95, "player": -100, "tie": 0}  # of 100 on Banker, by the winner


def beside(path):
    return next((toml for toml in [path.with_suffix(".toml")] if toml.exists()), None)


def faults(result):
    return [(fault.row, fault.kind) for fault in result.faults]


def hands(e):
    return [spell(e.player), spell(e.banker)]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_logs_of_other_programs(name):
    path, expected = FOLDER / name, EXPECTED[name]
    if "refuse" in expected:
        with pytest.raises(ValueError, match=expected["refuse"]):
            pb.audit(path)
        return
    assert not (path.stem in ("meanrow", "countcolumn", "store") and beside(path))
    log = pb.read_log(path, mapping=beside(path))
    result = pb.audit(log)
    wins = Counter(record.winner.name.lower() for record in log)
    found = {
        "rounds": result.rounds,
        "wins": {side: wins[side] for side in ("player", "banker", "tie")},
        "fault_rows": sorted({fault.row for fault in result.faults}),
        "fault_kinds": sorted(result.fault_counts),
    }
    assert {key: found.get(key, value) for key, value in expected.items()} == expected


def check_saved(path, stated, folder, monkeypatch):
    def outcome(log):
        result = pb.audit(log)
        if first.mapping.doubts:  # what is stated is no longer in doubt
            result = dataclasses.replace(result, not_checked=(), diagnosis=None)
        return result, list(log)

    first = pb.read_log(path, mapping=stated)
    first.mapping.save(folder / "saved.toml")
    again = pb.read_log(path, mapping=folder / "saved.toml")
    assert (again.mapping, again.mapping.doubts) == (first.mapping, ())
    monkeypatch.setattr(inference, "_infer", lambda draft: None)
    monkeypatch.setattr("puntobanco._logs.log.with_money", lambda decoder, terms: decoder.mapping)
    assert outcome(pb.read_log(path, mapping=folder / "saved.toml")) == outcome(first)


@pytest.mark.filterwarnings("ignore:.*unreadable")
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_saved_mapping_leaves_nothing_to_infer(path, tmp_path, monkeypatch):
    check_saved(path, beside(path), tmp_path, monkeypatch)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nor_does_that_of_any_layout(file, layout, tmp_path, monkeypatch):
    check_saved(file(LAYOUTS[layout](with_faults())), None, tmp_path, monkeypatch)


def test_the_sample_of_format_1():
    sample = DATA / "formats/mapping-1.toml"
    log = pb.read_log(DATA / "more-logs/tieloss.json", mapping=sample)
    assert [fault.row for fault in pb.audit(log).faults] == [4, 5, 10]
    pickled = pickle.loads(sample.with_suffix(".pickle").read_bytes())
    assert pb.read_log(DATA / "more-logs/tieloss.json", mapping=pickled).mapping == log.mapping
    document = tomllib.loads(sample.read_text("utf-8"))
    for name in ("source", "columns", "cards", "bets", "money", "rows"):
        assert tomllib.loads(str(log.mapping))[name].items() >= document[name].items()


def test_a_mapping_is_a_frozen_value():
    stated = {"format_version": 1, "columns": {"winner": "Winner"}, "cards": {"zero": "none"}}
    mapping = pb.read_log(FOOTER, mapping=stated).mapping
    assert {pickle.loads(pickle.dumps(mapping)), pb.read_log(FOOTER, mapping=mapping).mapping} == {
        mapping
    }
    with pytest.raises(TypeError):
        mapping.cards["zero"] = "ten"
    with pytest.raises(dataclasses.FrozenInstanceError):
        mapping.ignore = ()


def test_options_override_a_mapping(file):
    rows = [[*hands(e), "pbt".index(e.winner[0]), "tbp".index(e.winner[0])] for e in fair()]
    path = file(table([["player", "banker", "winner", "other"], *rows]))
    saved = pb.read_log(path).mapping
    assert (saved.winners["tie"], saved.unread) == (("2",), ("other",))
    assert [key for key, _ in saved.doubts] == ["winners"]
    log = pb.read_log(path, mapping=saved, columns={"winner": "other"}, winner_codes="0=T,1=B,2=P")
    assert (log.mapping.unread, pb.audit(log).passed) == (("winner",), True)


def test_an_ignored_column_is_neither_read_nor_reported(file):
    path = file(table([["player", "banker", "winner"], *([*hands(e), "tie"] for e in fair())]))
    assert pb.audit(path).faults
    result = pb.audit(pb.read_log(path, mapping={"ignore": ["winner"]}))
    assert result.passed
    assert "Ignored: 'winner'." in result.reading
    assert not any("'winner'" in gap for gap in result.not_checked)


@pytest.mark.parametrize(
    ("style", "write"),
    [
        ({"ranks": list(range(13)), "suits": [1, 2, 3, 4]}, lambda r, s: f"{r}:{s + 1}"),
        ({"ranks": list(range(2, 15))}, lambda r, s: f"{'CDHS'[s]}{r + 2}"),
        ({"suits": ["T", "K", "C", "P"]}, lambda r, s: "A23456789TJQK"[r] + "TKCP"[s]),
        ({"ranks": list("A23456789XVDR")}, lambda r, s: "A23456789XVDR"[r] + "♣♦♥♠"[s]),
    ],
)
def test_ranks_and_suits_as_stated(file, style, write):
    def hand(cards):
        return " ".join(write(*divmod(int(card), 4)) for card in cards)

    path = file(table([["player", "banker"], *([hand(e.player), hand(e.banker)] for e in fair())]))
    read = [[*r.player_cards, *r.banker_cards] for r in pb.read_log(path, mapping={"cards": style})]
    assert read == [e.player + e.banker for e in fair()]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("format_version = 2", "format_version 2 needs a newer"),
        ("colums = {}", "unknown key 'colums'; did you mean 'columns'"),
        ("columns = 3", "columns=3"),
        ("ignore = [true]", "ignore=True"),
        ("ignore = ['nothing']", "ignore"),
        ("ignore = ['Winner']\ncolumns.winner = 4", "ignore has 'Winner', which is also"),
        ("columns.winer = 'Winner'", "columns: unknown role 'winer'"),
        ("columns.winner = 'nothing'", "columns.winner: there is no column 'nothing'"),
        ("columns.winner = 99", "columns.winner: there is no column 99"),
        ("columns.stake = 'Winner'", "columns.stake: nothing in 'Winner'"),
        ("columns.card1 = 2", "columns.card1 needs columns.card2"),
        ("stakes.tie = 'nothing'", "stakes.tie: there is no column"),
        ("nets.tie = 1", "nets.tie needs stakes.tie"),
        ("cards.order = 'sideways'", "cards.order"),
        ("cards.ranks = [1, 2]", "cards.ranks has 2 items, and needs 13"),
        ("cards.suits = [1, 2, 2, 3]", "cards.suits has the same"),
        ("cards.suits = [1, 2, 3, 4]", "cards.suits"),
        ("cards.numbers = '1-52'", "cards.numbers"),
        ("winners = { player = ['a'], tie = ['A'] }", "winners has the same"),
        ("winners.dealer = ['a']", "winners: unknown key 'dealer'"),
        ("money.payout = 'gross'", "money.payout"),
        ("money.decimal = ';'", "money.decimal"),
        ("rows.continued = 'no'", "rows.continued"),
        ("source.encoding = 'klingon'", "source.encoding"),
        ("[columns", "not valid TOML"),
    ],
)
def test_a_wrong_mapping_is_refused_by_its_key(tmp_path, text, key):
    (tmp_path / "m.toml").write_text(text)
    with pytest.raises(ValueError, match=re.escape(key)):
        pb.read_log(FOOTER, mapping=tmp_path / "m.toml")


def test_names_in_a_saved_mapping_stay_text(file, tmp_path):
    odd = ['a"\n[money]\npayout = "net', "back\\slash\x7f\x1b[31m", "é\xa0#", "", "twice", "twice"]
    rows = ([*hands(e), *["?"] * len(odd), "a\n[rows]"] for e in fair())
    mapping = pb.read_log(file(table([["player", "banker", *odd, "Stake"], *rows]))).mapping
    mapping.save(tmp_path / "m.toml")
    text = (tmp_path / "m.toml").read_text("utf-8")
    assert tomllib.loads(text)["unread"] == [*odd[:3], 6, "twice", 8, "Stake"]
    assert "# Doubt (columns): 'Stake' was not read" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("words", [["audit"], ["roads", "--log"], ["system", "flat", "--log"]])
def test_each_command_saves_and_takes_a_mapping(cli, tmp_path, words):
    saved, log = tmp_path / "m.toml", FOLDER / "words.txt"
    assert "--mapping" in cli.error(*words, log, "--save-mapping", saved)
    assert "only a draft" in saved.read_text("utf-8")
    assert "found no cards" in cli.error(*words, log, "--mapping", saved)

    stated = [*words, log, "--mapping", beside(log), "--save-mapping", saved, "--json"]
    assert "the file exists" in cli.error(*stated)
    first = json.loads(cli.run(*stated, "--overwrite").stdout)
    assert json.loads(cli.run(*words, log, "--mapping", saved, "--json").stdout) == first
    assert "the log itself" in cli.error(*words, saved, "--save-mapping", saved, "--overwrite")


@pytest.mark.parametrize(
    "name", ["cardobjects.jsonl", "sidestakes.jsonl", "labelled.txt", "words.txt", "tally.csv"]
)
def test_messages_name_the_mapping_as_their_reader_gives_it(cli, name):
    done = cli.run("audit", FOLDER / name)
    assert "--mapping" in done.stdout + done.stderr
    try:
        result = pb.audit(FOLDER / name)
        said = " ".join([*result.reading, *result.not_checked])
    except ValueError as refusal:
        said = str(refusal)
    assert "mapping=" in said
    assert not re.search(r"(?<![\w-])--[a-z]", said)


@pytest.mark.filterwarnings("default")
def test_roads_warn_of_a_doubt_about_the_rounds(cli):
    assert (
        "source.records in --mapping"
        in cli.run("roads", "--log", FOLDER / "recordpath.json").stderr
    )


def test_blank_columns_change_no_fault(file):
    entries = fair(shoes=150)
    rows = [
        [*hands(e), "banker", 100, NETS[e.winner] + 100 * (n >= 1200)]
        for n, e in enumerate(entries)
    ]
    header = ["player", "banker", "bet", "stake", "payout"]
    narrow = faults(pb.audit(file(table([header, *rows]))))
    assert len(narrow) == 1200
    assert faults(pb.audit(file(table([row + [""] * 28 for row in [header, *rows]])))) == narrow


def wagers(e, count):
    return [{"side": "banker", "stake": 100, "net": NETS[e.winner]} for _ in range(count)]


def as_lines(entries, extras):
    rounds = (dict(zip(["player", "banker"], hands(e), strict=True)) for e in entries)
    return "\n".join(json.dumps(a | b) for a, b in zip(rounds, extras, strict=True))


def test_a_tenth_wager_and_later_ones(file):
    bets = [wagers(e, 12) for e in fair()]
    bets[3][9]["net"] = bets[7][11]["net"] = 500
    result = pb.audit(file(as_lines(fair(), ({"bets": each} for each in bets))))
    assert (result.wagers, faults(result)) == (720, [(4, "payout"), (8, "payout")])


def test_wagers_first_seen_after_the_sample(file):
    entries = fair(shoes=170)
    extras = [{"bets": wagers(e, 1 + (n > 5050))} for n, e in enumerate(entries)]
    extras[5060]["bets"][1]["net"] = 500
    result = pb.audit(file(as_lines(entries, extras)))
    assert (result.wagers, faults(result)) == (5149, [(5061, "payout")])

    extras[5070] |= {"tieBet": 10, "tieNet": 500}
    path = file(as_lines(entries, extras))
    with pytest.raises(ValueError, match=r"'tieBet' first appears after record 5,000.*mapping="):
        pb.audit(path)
    log = pb.read_log(path, mapping={"stakes": {"tie": "tieBet"}, "nets": {"tie": "tieNet"}})
    assert faults(pb.audit(log)) == [(5061, "payout"), (5071, "payout")]


@pytest.mark.parametrize(
    "row",
    [
        lambda hand, total: [f"{spell(hand)} [{total}]", ""],
        lambda hand, total: [f"[{spell(hand, lambda card: card.rank)}] [{total}]", ""],
        lambda hand, total: [spell(hand), f"[{total}]"],
        lambda hand, total: [spell(hand, lambda card: f"[{card.rank}]"), total],
    ],
)
def test_a_total_in_square_brackets(file, row):
    entries = fair()
    entries[4].banker_total = (entries[4].banker_total + 1) % 10
    rows = [[*row(e.player, e.player_total), *row(e.banker, e.banker_total)] for e in entries]
    header = ["player", "player total", "banker", "banker total"]
    kept = [at for at in range(4) if rows[0][at] != ""]
    result = pb.audit(file(table([[each[at] for at in kept] for each in [header, *rows]])))
    assert (result.checked, faults(result)) == (60, [(5, "total")])


@pytest.mark.parametrize("way", ["score", "after-cards", "with-winner"])
@pytest.mark.parametrize("columns", [2, 4])
def test_a_way_to_write_totals_that_finds_none_is_refused(file, way, columns):
    header = ["player", "banker", "player total", "banker total"]
    rows = [header, *([*hands(e), e.player_total, e.banker_total] for e in fair())]
    path = file(table([row[:columns] for row in rows]))
    with pytest.raises(ValueError, match=r"cards\.totals: no column has totals"):
        pb.read_log(path, mapping={"cards": {"totals": way}})


def test_a_header_all_in_capitals(file):
    rows = ([e.player_total, e.banker_total, e.winner] for e in fair())
    assert pb.audit(file(table([["PLAYERSCORE", "BANKERSCORE", "WINNER"], *rows]))).checked == 60


def test_interleaved_tables_are_not_newest_first(file):
    rows = [[n % 3, 50 - 20 * (n % 3) + n // 3, *hands(e)] for n, e in enumerate(fair())]
    log = pb.read_log(file(table([["table", "round", "player", "banker"], *rows])))
    assert log.mapping.rows["newest_first"] is False
