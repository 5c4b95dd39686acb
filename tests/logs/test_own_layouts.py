"""Layouts that need a mapping: coded cards, a house's names for bets, and lists of wagers."""

import json
import pickle
import re
import sqlite3
from contextlib import closing

import pytest
from made_logs import fair, spell, table

import puntobanco as pb

PADDED = {"ranks": ["14", *(f"{n:02}" for n in range(2, 14))], "suits": ["4", "3", "2", "1"]}
PLAIN = {"ranks": list(range(1, 14)), "suits": [1, 2, 3, 4]}
WON = {"player": "9h Kd", "banker": "5c 2s", "winner": "player"}


def faults(result):
    return [(fault.row, fault.kind) for fault in result.faults]


def coded(style, form):
    def hand(cards):
        parts = (divmod(int(card), 4) for card in cards)
        return " ".join(form.format(r=style["ranks"][r], s=style["suits"][s]) for r, s in parts)

    return [{"player": hand(e.player), "banker": hand(e.banker)} for e in fair()]


@pytest.mark.parametrize("style", [PADDED, PLAIN])
@pytest.mark.parametrize("form", ["{s}{r}", "{r}{s}", "{s}-{r}", "{r}_{s}", "{s}{r}.0"])
def test_one_order_of_rank_and_suit_holds_for_a_whole_log(style, form):
    log = pb.read_log(coded(style, form), mapping={"cards": style})
    assert [[*r.player_cards, *r.banker_cards] for r in log] == [
        e.player + e.banker for e in fair()
    ]
    assert log.mapping.cards["suit_first"] == form.startswith("{s}")


@pytest.mark.parametrize("card", ["24", "042", "04"], ids=["no zero", "other order", "no suit"])
def test_a_card_that_is_not_written_as_stated_is_unreadable(card):
    rows = [*coded(PADDED, "{s}{r}"), {"player": f"{card} 204", "banker": "305 304"}]
    assert faults(pb.audit(rows, mapping={"cards": PADDED})) == [(len(rows), "unreadable")]


def test_cards_that_fit_either_order_are_refused_until_it_is_stated():
    rows = [{"player": "41 42", "banker": "43 34"}]
    with pytest.raises(ValueError, match=r"cards\.suit_first"):
        pb.read_log(rows, mapping={"cards": PLAIN})
    for suit_first, hand in [(False, "4c 4d"), (True, "As 2s")]:
        (record,) = pb.read_log(rows, mapping={"cards": PLAIN | {"suit_first": suit_first}})
        assert record.player_cards == tuple(map(pb.Card, hand.split()))


def test_suits_in_columns_of_their_own():
    slots = ["player1", "player2", "banker1", "banker2"]
    row = dict(zip(slots, ["09", "13", "05", "02"], strict=True))
    row |= {f"{slot}_suit": suit for slot, suit in zip(slots, "2341", strict=True)}
    (record,) = pb.read_log([row], mapping={"cards": PADDED, "columns": {key: key for key in row}})
    assert record.player_cards == (pb.Card("9h"), pb.Card("Kd"))


@pytest.mark.parametrize(
    ("header", "more", "status"),
    [
        (["shoe", "player", "banker", "winner"], [], 0),
        (["shoe", "player", "banker", "winner", "fee"], [5], 1),
        (["shoe", "player", "banker", "winner", ""], [5], 1),
        (["shoe", "player", "banker", "winner", ""], [""], 0),
        (["shoe", "player", "banker", "winner", "bet", "stake"], ["tie", 5], 1),
    ],
)
def test_what_a_log_does_not_have_spoils_no_pass(cli, file, header, more, status):
    rows = ([n // 40, spell(e.player), spell(e.banker), e.winner] for n, e in enumerate(fair()))
    path = file(table([header, *(row + more for row in rows)]))
    text = cli.text("audit", path, "--strict", status=status)
    assert "Totals: the log has no totals" in text
    assert text.rstrip().endswith("1 thing not checked." if status else "no faults.")
    result = pb.audit(path)
    assert pickle.loads(pickle.dumps(result))._repr_html_() == result._repr_html_()
    assert not any(key[0] == "_" for key in json.loads(cli.text("audit", path, "--json")))


def test_a_log_without_cards_is_no_clean_pass(cli, file):
    path = file(table([["player total", "banker total", "winner"], [9, 7, "player"]]))
    assert "not a clean pass" in cli.text("audit", path, "--strict", status=1)


def test_an_unread_column_with_no_name_is_reported(file):
    path = file(table([[spell(e.player), spell(e.banker), "fee"] for e in fair()]))
    mapping = {"source": {"header": 0}, "columns": {"player_cards": 1, "banker_cards": 2}}
    assert "column 3" in " ".join(pb.audit(path, mapping=mapping).not_checked)


def test_a_house_s_names_for_bets(tmp_path):
    nets = [("PLR", 10), ("игрок", -10), ("BAC_PP", -10), ("Banker", -10), (7, 80)]
    rows = [WON | {"bet": bet, "stake": 10, "net": net} for bet, net in nets]
    assert "[bets]" in " ".join(pb.audit(rows).not_checked)
    bets = {"player": ["PLR", "Игрок"], "player-pair": "BAC_PP", "tie": [7]}
    pb.read_log(rows, mapping={"bets": bets}).mapping.save(tmp_path / "m.toml")
    saved = pb.read_log(rows, mapping=tmp_path / "m.toml").mapping
    result = pb.audit(rows, mapping=pickle.loads(pickle.dumps(saved)))
    assert faults(result) == [(2, "payout"), (5, "payout")]
    assert "Payouts" not in " ".join(result.not_checked)


def tickets(*counts):
    """A round for each count. The very last ticket is overpaid."""
    rounds = [
        WON | {"n": n, "tickets": [ticket(f"u{at}") for at in range(1, count + 1)]}
        for n, count in enumerate(counts, 1)
    ]
    rounds[-1]["tickets"][-1]["cash"]["back"] = 99
    return rounds


def ticket(patron):
    return {"uid": patron, "spot": "player", "cash": {"in": 10, "back": 20}, "tag": "a"}


def listed(item, number=""):
    fields = {"bet": "spot", "stake": "cash.in", "payout": "cash.back"}
    return {f"{role}{number}": f"tickets{item}.{field}" for role, field in fields.items()}


@pytest.mark.parametrize("counts", [(1, 1), (2, 3), (0, 2, 12)])
@pytest.mark.parametrize(
    "columns",
    [listed(".*"), listed(""), listed(".1"), listed(".1") | listed(".2", 2) | listed(".4", 4)],
)
def test_a_role_in_a_list_covers_every_item(columns, counts):
    columns = columns | {"round": "n", "patron": columns["bet"].replace("spot", "uid")}
    mapping = {"ignore": ["tickets.*.tag"], "columns": columns, "money": {"payout": "returned"}}
    other = pb.read_log(tickets(5, 5), mapping=mapping).mapping
    for each in (mapping, other):
        result = pb.audit(tickets(*counts), mapping=each)
        assert faults(result) == [(len(counts), "payout")]
        assert f"patron 'u{counts[-1]}'" in result.faults[0].message
        assert (result.wagers, len(result.patrons)) == (sum(counts), max(counts))
        assert "tickets" not in " ".join(result.not_checked)


def test_a_list_beside_another_wager():
    rows = [row | {"side": "tie", "on": 5, "got": 0} for row in tickets(3, 3)]
    columns = listed(".*") | {"bet2": "side", "stake2": "on", "payout2": "got"}
    result = pb.audit(rows, mapping={"columns": columns})
    assert (faults(result), result.wagers) == ([(2, "payout")], 8)


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"bets": {"player": ["a"], "tie": ["A"]}}, "bets has the same word or code twice"),
        ({"bets": {"player": [["a"]]}}, "bets.player="),
        ({"columns": {"bet": "tickets.1.spott"}}, "did you mean 'tickets.1.spot'? To state"),
        ({"columns": {"player3": "tickets.3.tag"}}, "there is no column 'tickets.3.tag'"),
        ({"columns": {"ignore": ["n"]}}, "ignore is below [columns]; move it to the top"),
        ({"source": {"unread": ["n"]}}, "unread is below [source]; move it to the top"),
    ],
)
def test_refusals(mapping, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        pb.read_log(tickets(2), mapping=mapping)


def test_a_refusal_counts_the_columns_that_it_does_not_list():
    with pytest.raises(ValueError, match="'hh' and 4 more"):
        pb.read_log([{letter * 2: "what" for letter in "acefgijhklmn"}])


def test_the_draft_for_a_database_offers_its_tables(cli, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.executescript("CREATE TABLE staff (a); CREATE TABLE play (a)")
    cli.error("audit", tmp_path / "a.db", "--save-mapping", tmp_path / "m.toml")
    source = (tmp_path / "m.toml").read_text("utf-8").partition("[source]")[2]
    assert "# table =" in source
    assert "staff, play" in source.replace("\n#", "")


def test_the_diagnosis_agrees_with_the_counts():
    short = [{"player": f"{n}h Kd", "banker": "5c 2s", "winner": "banker"} for n in "2345"]
    result = pb.audit(short + [WON | {"winner": "tie"}] * 3)
    assert result.fault_counts == {"drawing": 4, "winner": 3}
    assert "commonest kind of fault is drawing (4 times)" in result.diagnosis


def test_a_balance_fault_names_its_patron():
    wager = WON | {"bet": "player", "stake": 10, "net": 10}
    rows = [
        wager | {"round": n, "patron": who, "balance": 100 + 10 * n - 5 * ((who, n) == ("Bo", 9))}
        for n in range(1, 10)
        for who in ("Al", "Bo")
    ]
    (fault,) = [each for each in pb.audit(rows).faults if each.kind == "balance"]
    assert fault.message.endswith("(patron 'Bo')")
