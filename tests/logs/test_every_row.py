"""Every row of a log is used, or reported."""

import json

import pytest
from made_logs import fair, spell, table

import puntobanco as pb

HEADER = "hand,player,banker,winner"
ROWS = [f"{e.number},{spell(e.player)},{spell(e.banker)},{e.winner}" for e in fair()[:20]]


def faults(path):
    return [(fault.row, fault.kind) for fault in pb.audit(path).faults]


@pytest.mark.parametrize("place", [-1, 0, 7, 20])
@pytest.mark.parametrize(
    "row",
    [
        "Qs 7c|8h Ad|player",
        "5;Q 7;8 A;Player wins",
        "5\tQs 7c\t8h Ad\tplayer",
        "Q♠ 7♣ 8♥ A♦",
        "Q 7 - 8 A - P",
        "shoe 2|Qs 7c|8h Ad|player",
        "2026-01-01 12:00|table seven|??|??|Banker",
        '"5,Qs 7c,8h Ad,player"',
    ],
)
def test_a_round_with_another_separator_is_unreadable(file, row, place):
    lines = [HEADER, *ROWS]
    lines.insert(place + 1, row)
    assert faults(file("\n".join(lines))) == [(max(place, 0) + 1, "unreadable")]


def test_a_first_round_with_another_separator_and_no_header(file):
    rows = [f"{spell(c for c in e.slots if c is not None)},{e.winner}" for e in fair()]
    assert faults(file("\n".join(["Qs 8h 7c Ad;player", *rows]))) == [(1, "unreadable")]


@pytest.mark.parametrize(
    "text",
    [
        "p_total,b_total,table\n6,9,one\n,3,one\n8,3,one",
        "winner,player,banker\nPlayer,9 K,2 3\nPlayer,9 5,2\nPlayer,8 K,2 3",
    ],
)
def test_a_round_with_a_part_missing_is_no_aside(file, text):
    assert faults(file(text)) == [(2, "unreadable")]


def test_a_record_with_other_keys(file, monkeypatch):
    monkeypatch.setattr("puntobanco._logs.sources.nested.SAMPLE", 10)
    good = [dict(zip(HEADER.split(","), row.split(","), strict=True)) for row in ROWS]
    text = json.dumps([*good, {"left": "Qs 7c", "right": "8h Ad"}])
    assert faults(file(text)) == [(21, "unreadable")]


def test_titles_asides_and_sums_are_quoted(file):
    titles = ["Banker commission 5%", "Printed 12/05/2026 10:03:11"]
    others = ["Dealer change", ",Kh 5d 2c,,Burn", "Banker wins,9"]
    result = pb.audit(file("\n".join([*titles, HEADER, *ROWS, *others])))
    assert (result.passed, result.rounds) == (True, 20)
    assert "'Banker commission 5%'; 'Printed 12/05/2026 10:03:11'" in result.reading[2]
    assert result.not_checked[-1] == (
        "2 rows hold no round, and were passed over: 'Dealer change'; 'Kh 5d 2c, Burn'."
    )


def test_what_only_looks_like_cards_is_no_round(file):
    marker = "New shoe: 5h 2c 3d 4s Kh Kd Ks 9c"
    result = pb.audit(file("\n".join(["1,2,3,4", HEADER, marker, *ROWS])))
    assert (result.passed, result.rounds) == (True, 20)


@pytest.mark.parametrize("slip", "XN8?&")
@pytest.mark.parametrize(
    "text",
    [
        "BBPP{}BP",
        "BBPP{}BP\nBPBPBBBPPTBPBPBBBP",
        "B,B,P,P,{},B,P",
        "B\nB\nP\nP\n{}\nB\nP",
        "Shoe 1: BBPP{}BP",
        "shoe,date,results\n1,today,BBPP{}BP\n2,today,BPB",
        '{{"results": "BBPP{}BP"}}',
    ],
)
def test_a_slip_among_results(file, text, slip):
    path = file(text.format(slip))
    assert faults(path) == [(5, "unreadable")]
    with pytest.warns(UserWarning, match="row 5 is unreadable"):
        assert next(iter(pb.read_log(path))).winner == pb.Winner.BANKER


@pytest.mark.filterwarnings("always::UserWarning")
def test_whatever_reads_a_log_tells_of_a_slip(cli, file):
    path = file("BBPPXBP\n" + "BPBPBBBPPT\n" * 9)
    for words in (["roads"], ["system", "martingale", "--session-rounds", "6"]):
        assert "row 5 is unreadable, and was left out" in cli.run(*words, "--log", path).stderr
    with pytest.warns(UserWarning, match="'X'"):
        pb.backtest("martingale", pb.read_log(path), session=pb.Session(bankroll=100, rounds=6))


FOUR = ["2c", "2d", "2h", "2s"]  # both hands must draw


@pytest.mark.parametrize(
    ("header", "row", "short"),
    [
        (["cards"], lambda e: [spell(c for c in e.slots if c is not None)], [" ".join(FOUR)]),
        (["cards"], lambda e: [spell(e.slots, between=",", none="x")], [",".join(FOUR)]),
        (["cards"], lambda e: [spell(e.slots[::2] + e.slots[1::2], none="x")], [" ".join(FOUR)]),
        ([f"card{n}" for n in "123456"], lambda e: [spell([c]) for c in e.slots], FOUR),
        (["p1", "b1", "p2", "b2", "p3", "b3"], lambda e: [spell([c]) for c in e.slots], FOUR),
        (["player", "banker"], lambda e: [spell(e.player), spell(e.banker)], ["2c 2d", "2h 2s"]),
    ],
)
@pytest.mark.parametrize("winner_first", [True, False])
def test_four_cards_where_more_are_due(file, header, row, short, winner_first):
    rows = [(header, "winner"), *((row(e), e.winner) for e in fair())]
    rows[5] = short, "tie"
    path = file(table([w, *cards] if winner_first else [*cards, w] for cards, w in rows))
    assert faults(path) == [(5, "drawing")]


@pytest.mark.parametrize("gap", " \t")
def test_a_long_gap_in_a_hand(file, gap):
    path = file("\n".join([HEADER, *ROWS, f"21,Qs{gap * 130_000}7c,8h{gap * 130_000}?,banker"]))
    assert faults(path) == [(21, "unreadable")]


FOOTED = {
    "hands": lambda es: [HEADER, *ROWS],
    "winners first": lambda es: ["Winner,Round", *(f"{e.winner},{e.number}" for e in es)],
    "a line a round": lambda es: [e.winner for e in es],
    "a line a shoe": lambda es: ["".join(e.winner[0] for e in es)],
}


@pytest.mark.parametrize("layout", FOOTED)
@pytest.mark.parametrize("wrong", [None, "Banker wins", "Player Wins", "Ties", "Total rounds"])
def test_a_footer_is_held_to_the_rounds(file, layout, wrong):
    entries = fair()[:20]
    wins = [sum(e.winner == side for e in entries) for side in ("banker", "player", "tie")]
    counts = zip(["Banker wins", "Player Wins", "Ties", "Total rounds"], [*wins, 20], strict=True)
    footer = [f"{label},{count + (label == wrong)}" for label, count in counts]
    path = file("\n".join([*FOOTED[layout](entries), *footer]))
    assert faults(path) == [(20, "count")] * bool(wrong)


def test_counts_for_each_shoe_are_not_taken_for_the_whole(file):
    lines = [HEADER, *ROWS[:10], "Total rounds,10", *ROWS[10:], "Total rounds,10", "Ties,0"]
    assert faults(file("\n".join(lines))) == []


@pytest.mark.parametrize(
    ("header", "row"),
    [("round,results\n", "{0},{1}"), ("table,dealer,results\n", "a,Kim{0},{1}")],
)
def test_a_scoreboard_logged_after_each_round_is_not_read_as_shoes(file, header, row):
    def log(runs):
        return file(header + "\n".join(row.format(*each) for each in enumerate(runs, 1)))

    shoe = "BPPTBBPB" * 5
    with pytest.raises(ValueError, match="each row repeats the results of the row above"):
        list(pb.read_log(log(shoe[:n] for n in range(1, 41))))
    assert len(list(pb.read_log(log(shoe[n:] for n in range(6))))) == 225
