"""Patrons in the audit: their money, the cheats among them, and the honest left alone."""

import json
import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from rooms import HEADER, Room, write

import puntobanco as pb
from puntobanco._studies.audit import evidence, scores

PATRON, BET, STAKE, NET = range(4, 8)


@pytest.fixture
def audited(tmp_path):
    def audit(rows, header=HEADER, without=()):
        kept = [at for at, name in enumerate(header) if name not in without]
        header, *rows = ([row[at] for at in kept] for row in (header, *rows))
        return pb.audit(write(tmp_path / "log.csv", rows, header))

    return audit


@pytest.fixture(scope="module")
def small():
    room = Room(1, shoes=2)
    return list(room.rows({"Ann": room.honest()["hedger"], "Bo": room.honest()["side bets"]}))


@pytest.fixture(scope="module")
def cheats():
    room = Room(2)
    patrons = {"peeker": room.peeker(), "counter": room.counter(cover=100)}
    return list(room.rows(patrons | {"honest": room.martingale("tie")}))


def alarms(result):
    return {name: patron.test for name, patron in result.patrons.items() if patron.alarm}


def money(result):
    return {name: (each.wagers, each.staked, each.net) for name, each in result.patrons.items()}


def summed(rows):
    mine = {row[PATRON]: [each for each in rows if each[PATRON] == row[PATRON]] for row in rows}
    return {
        name: (len(own), *(sum(Fraction(row[at]) for row in own) for at in (STAKE, NET)))
        for name, own in mine.items()
    }


@pytest.mark.parametrize("without", [(), ("Round",), ("Round", "Shoe"), ("Net",)])
@pytest.mark.parametrize("name", ["Patron ID", "Player ID", "player_id", "Account", "Seat"])
def test_each_patron_has_exact_sums(audited, small, name, without):
    result = audited(small, [*HEADER[:PATRON], name, *HEADER[BET:]], without)
    assert not result.faults
    assert result.rounds == len({tuple(row[:2]) for row in small})
    assert money(result) == summed(small)


def test_expected_is_the_stakes_times_their_edges(audited, small):
    ev = {name: bet.ev for name, bet in pb.odds({row[BET] for row in small}).bets.items()}
    for name, patron in audited(small).patrons.items():
        exact = sum(row[STAKE] * ev[row[BET]] for row in small if row[PATRON] == name)
        assert patron.expected == pytest.approx(float(exact))


def test_money_finer_than_a_float_is_exact(audited):
    stake = "123456789012345678.000000000001"
    result = audited([[1, n, "9c Kd", "2h 3s", "Ann", "player", stake, stake] for n in (1, 2, 3)])
    assert money(result) == {"Ann": (3, 3 * Fraction(stake), 3 * Fraction(stake))}


def test_wagers_that_cannot_be_tested_are_summed_or_named(audited, small):
    odd = [[*small[0][:PATRON], who, "lucky-dip", 10, 70] for who in ("Ann", "")]
    result = audited([*odd, *small])
    assert money(result) == summed([odd[0], *small])
    gaps = " ".join(result.not_checked)
    assert "1 wager with no patron" in gaps
    assert "1 wager that the rules cannot settle" in gaps
    assert "for luck alone (player-pair)" in gaps


def test_a_log_without_patrons_has_none(audited, small, monkeypatch):
    monkeypatch.delattr(evidence.Evidence, "__init__")  # and spends nothing on them
    assert audited(small, without=["Patron ID"]).patrons == {}


def test_patrons_without_wagers(audited, small):
    assert audited(small, without=["Bet", "Stake", "Net"]).patrons == {}


@pytest.mark.parametrize("key", ["patron", "playerId", "seat"])
def test_several_patrons_in_one_record_each_have_their_own_wagers(file, key):
    def line(*wagers):
        bets = [{key: who, "type": bet, "amount": 5, "net": net} for who, bet, net in wagers]
        return json.dumps({"player_cards": "9c Kd", "banker_cards": "2h 3s", "bets": bets}) + "\n"

    log = line(("A1", "player", 5), ("C3", "tie", -5)) + line(
        ("C3", "tie", -5), ("D4", "player", 6)
    )
    result = pb.audit(file(log + line(("A1", "player", 5))))
    nets = {name: (patron.wagers, patron.net) for name, patron in result.patrons.items()}
    assert nets == {"A1": (2, 10), "C3": (2, -10), "D4": (1, 6)}
    (fault,) = result.faults
    assert (fault.row, fault.message[-13:]) == (2, "(patron 'D4')")


def test_a_result_stored_without_patrons_has_none(audited, small):
    result = audited(small)
    assert pickle.loads(pickle.dumps(result)) == result
    del vars(result)["patrons"]
    assert pickle.loads(pickle.dumps(result)).patrons == {}


def test_names_stay_text(cli, tmp_path, small):
    names = ["007", "7", "1e5", "100000", "[bold]x[/]", "=1+1", "a\x1b[2Jb", "NA", "Banker"]
    rows = [[*row[:PATRON], names[at % 9], *row[BET:]] for at, row in enumerate(small)]
    path = write(tmp_path / "log.csv", rows)
    found = cli.json("audit", path)["patrons"]
    assert {name: (p["wagers"], p["staked"], p["net"]) for name, p in found.items()} == {
        name: (count, str(staked), f"{float(net):g}")
        for name, (count, staked, net) in summed(rows).items()
    }
    text = cli.text("audit", path)
    assert "\x1b" not in text
    assert all(f"\n{name} " in text for name in ("007", "1e5", "[bold]x[/]", "a\\x1b[2Jb"))


def test_an_alarm_is_a_doubt(cli, tmp_path, cheats):
    path = write(tmp_path / "log.csv", cheats)
    text, data = cli.text("audit", path), cli.json("audit", path)
    assert "ALARM: first card (player and banker)" in text
    assert "ALARM: counting (dragon7)" in text
    assert "first (an alarm is a doubt, not a fault)" in text
    assert data["passed"]
    assert [(name, each["alarm"]) for name, each in data["patrons"].items()] == [
        ("peeker", True),
        ("counter", True),
        ("honest", False),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_cheats_are_named_among_the_honest(audited, seed):
    room = Room(seed)
    cheats = {"peeker": room.peeker(), "counter": room.counter(), "covered": room.counter(100)}
    result = audited(room.rows(room.honest() | cheats))
    assert alarms(result) == {"peeker": "first card", "counter": "counting", "covered": "counting"}
    assert set(list(result.patrons)[:3]) == set(cheats)


@pytest.mark.parametrize("without", [(), ("Round",)])
def test_sorted_by_patron(audited, cheats, without):
    result = audited(sorted(cheats, key=lambda row: row[PATRON]), without=without)
    assert alarms(result) == {"peeker": "first card", "counter": "counting"}
    assert any("sorted by patron" in gap for gap in result.not_checked)


def test_shoes_that_are_mixed_hide_a_counter_and_the_report_says_so(audited, cheats):
    result = audited(sorted(cheats, key=lambda row: row[1]))
    assert alarms(result) == {"peeker": "first card"}
    assert any("a counter cannot be seen" in gap for gap in result.not_checked)


def test_newest_first(audited, cheats):
    forwards, backwards = (audited(rows).patrons for rows in (cheats, cheats[::-1]))
    for name, patron in forwards.items():
        assert backwards[name].tests == pytest.approx(patron.tests, rel=1e-6, abs=0)


def test_batches_do_not_matter(audited, cheats, monkeypatch):
    whole = audited(cheats).patrons
    monkeypatch.setattr(evidence, "_WAITING", 1)
    monkeypatch.setattr("puntobanco._logs.decode.decoder._CELLS_A_BATCH", 1)
    for name, patron in audited(cheats).patrons.items():
        assert patron.tests == pytest.approx(whole[name].tests, rel=1e-6, abs=0)


def test_chips_on_one_bet_in_one_round_are_one_trial(audited):
    rows = [[1, 1, "9c Kd", "2h 3s", "Ann", "player", 5, 5]] * 100
    assert audited(rows).patrons["Ann"].p_value == 1


def test_luck_is_tested_without_cards(audited):
    rows = [[n, ["Banker", "Player"][n % 4 == 0], "Ann", "banker", 20] for n in range(1, 300)]
    patron = audited(rows, ["Round", "Winner", "Account", "Bet", "Stake"]).patrons["Ann"]
    assert (patron.alarm, list(patron.tests)) == (True, ["luck"])


@pytest.mark.parametrize(("wins", "alarm"), [(3, False), (10, True)])
def test_luck_on_a_long_shot_is_no_rarer_than_the_binomial_tail(audited, wins, alarm):
    from scipy.stats import binom

    hands = [["Kc Kd 2c", "Kh Ks 7c"]] * wins + [["9c Kd", "2h 3s"]] * (20 - wins)
    rows = [[n, 1, *cards, "Ann", "dragon7", 5, ""] for n, cards in enumerate(hands)]
    p_value = audited(rows, without=["Net"]).patrons["Ann"].tests["luck"]
    assert p_value >= binom.sf(wins - 1, 20, float(pb.odds("dragon7").bets["dragon7"].hit_rate))
    assert (p_value < 0.01) == alarm


def test_other_ways_to_know():
    room = Room(3)
    good, always = room.values[:, 0] >= 6, room.sometimes(1)
    lead = (room.values[:, :2] + room.values[:, 2:4]) % 10 @ [1, -1]
    favoured = room.counter()["dragon7"] > 0
    ways = [
        *((peek, room.peeker(place)) for place, peek in enumerate(scores.PEEKS[:4])),
        ("first four cards", {"player": 50 * (lead > 0), "banker": 50 * (lead < 0)}),
        ("first card", {"player": 100 + 50 * good}),  # by size alone
        ("first card", {"player": room.martingale("player")["player"] * good}),
        ("Player's draw", {"player": 50 * np.isin(room.values[:, 4], [4, 5, 6, 7])}),
        ("Banker's draw", {"banker": 50 * np.isin(room.values[:, 5], [4, 5, 6, 7])}),
        ("counting", {"dragon7": 5 * always + 95 * favoured}),
    ]
    surprise = room.evidence(dict(enumerate(way for _, way in ways))).verdicts(len(ways)).surprise
    assert [scores.TESTS[at] for at in surprise.argmax(axis=1)] == [test for test, _ in ways]
    assert (surprise.max(axis=1) > np.log(100)).all()


def test_an_edge_sorter_is_named_in_five_shoes():
    room = Room(4, shoes=5)
    high = (room.values[:, :4] >= 6) @ [1, -1, 1, -1]
    sorter = {"player": 50 * (high > 0), "banker": 50 * (high < 0)}
    assert room.p_values(room.honest() | {"sorter": sorter})["sorter"] < 0.01


def test_honest_rooms_raise_no_alarm_and_cheats_do():
    named = Counter()
    for seed in range(100, 200):
        room = Room(seed)
        p_values = room.p_values(room.honest() | {"cheat": room.counter()})
        named.update({name == "cheat" for name, p in p_values.items() if p < 0.01})
    assert named[False] <= 1
    assert named[True] >= 95


@pytest.mark.parametrize("bet", ["banker", "dragon7"])
def test_scores_follow_the_exact_odds(bet):
    made = scores.scores_of(pb.catalogue[bet], 8)
    values = "A23456789T"
    given = [float(pb.odds(bet, known=value).bets[bet].ev) for value in values]
    full = pb.Composition.full()
    removed = [float(pb.odds(bet, composition=full.without(v)).bets[bet].ev) for v in values]
    assert np.corrcoef(given, made._peeks[0, :10])[0, 1] == pytest.approx(1)
    assert np.corrcoef(removed, made._tags[:10])[0, 1] == pytest.approx(1)
