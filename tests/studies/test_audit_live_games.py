"""Logs of games with fees, lit cards and offers.

The logs come from a dealer written here, which shares nothing with the library but the bets' names.
"""

import functools
import itertools
import json
import math
import random
from decimal import Decimal

import pytest
from live_games import INSURANCE, LIGHTNING, TREE

import puntobanco as pb
from puntobanco._logs.money.conventions import PAYOUTS, TIMINGS

BETS = [*LIGHTNING.values(), INSURANCE]
PACK = [rank + suit for rank in "A23456789TJQK" for suit in "cdhs"]
BANKER_DRAWS = {3: set(range(10)) - {8}, 4: range(2, 8), 5: range(4, 8), 6: (6, 7), 7: ()}
FEE = Decimal("0.2")
MEANINGS = {"payout": PAYOUTS, "balance": TIMINGS}


def total(cards):
    return sum(min("A23456789TJQK".index(card[0]) + 1, 10) for card in cards) % 10


@functools.cache
def dealt(shoes, seed=1):
    """Each round's shoe, number, hands and lit cards."""
    rng, rounds = random.Random(seed), []
    for shoe in range(1, shoes + 1):
        cards = rng.sample(PACK * 8, 416)
        for number in range(1, 66):
            player, banker = [cards.pop(), cards.pop()], [cards.pop(), cards.pop()]
            if max(total(player), total(banker)) < 8:
                draws = total(banker) < 6
                if total(player) < 6:
                    player.append(cards.pop())
                    draws = total(player[2:]) in BANKER_DRAWS.get(total(banker), range(10))
                if draws:
                    banker.append(cards.pop())
            count = rng.choices([1, 2, 3, 4, 5], [20, 35, 25, 15, 5])[0]
            values = rng.choices([2, 3, 4, 5, 8], [40, 25, 15, 12, 8], k=count)
            lit = dict(zip(rng.sample(PACK, count), values, strict=True))
            rounds.append((shoe, number, player, banker, lit))
    return rounds


def winner(player, banker):
    gap = total(player) - total(banker)
    return "player" if gap > 0 else "banker" if gap else "tie"


def result(bet, player, banker, lit):
    """M, and what a unit wins before the fee."""
    named = {"player": player, "banker": banker, "tie": player + banker, "pair": player[:2]}[bet]
    m, won = math.prod(lit.get(card, 1) for card in named), winner(player, banker)
    if bet == "pair":
        return m, 9 * m if player[0][0] == player[1][0] else -1
    if won == bet:
        return m, {"player": m, "banker": m - Decimal("0.05"), "tie": 5 * m}[bet]
    return m, 0 if won == "tie" else -1


def hands(shoe, number, player, banker):
    cards = {"Player": " ".join(player), "Banker": " ".join(banker)}
    return {"Shoe": shoe, "Round": number, **cards, "Winner": winner(player, banker)}


def lightning(shoes=1, seed=1, lights=lambda lit: lit, bets=tuple(LIGHTNING)):
    """A row a wager, with every figure that some log has. M is written on losses too."""
    rng, balances, rows = random.Random(seed), dict.fromkeys(["ann", "bo"], Decimal(10**5)), []
    for shoe, number, player, banker, lit in dealt(shoes, seed):
        for who in balances:
            bet, stake = rng.choice(bets), Decimal(rng.choice([5, 10, 25]))
            m, unit = result(bet, player, banker, lights(lit))
            won, fee = stake * unit, stake * FEE
            balances[who] += won - fee
            rows.append(
                hands(shoe, number, player, banker)
                | {"Patron": who, "Bet": f"lightning-{bet}", "Stake": stake, "Multiplier": m}
                | {"Fee": fee, "Net": won - fee, "won": won, "outlay": stake + fee}
                | {"returned": stake + won, "winnings": max(won, 0), "after": balances[who]}
                | {"staked": balances[who] - won - stake, "before": balances[who] - won + fee}
                | {"running": balances[who] - 10**5}
            )
    return rows


USUAL = ["Shoe", "Round", "Player", "Banker", "Winner", "Patron", "Bet", "Stake"]


def written(rows, *names, **renamed):
    columns = {name: name for name in (*USUAL, *names)} | renamed
    return [{name: str(row[key]) for name, key in columns.items()} for row in rows]


def insurance(shoes, takes=lambda start: True, *, everywhere=False):
    rows = []
    for shoe, number, player, banker, _ in dealt(shoes):
        offered = total(banker[:2]) == 5 and total(player[:2]) < 5
        if everywhere or (offered and takes(total(player[:2]))):
            net = {"player": 20, "banker": -10, "tie": 0}[winner(player, banker)] if offered else 0
            wager = {"Patron": "ann", "Bet": "insurance", "Stake": 10, "Net": net}
            rows.append(hands(shoe, number, player, banker) | wager)
    return rows


def audit(log, **options):
    return pb.audit(log, bets=BETS, **options)


def alarms(result):
    named = [each.name for each in result.comparisons if each.alarm]
    return named + [name for name, patron in result.patrons.items() if patron.alarm]


def figure(result, name):
    return next(each for each in result.comparisons if each.name == name)


def messages(result):
    return [fault.message for fault in result.faults]


def one(bet, player, banker, **money):
    return [{"Player": player, "Banker": banker, "Bet": bet, "Stake": 10, **money}]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("puntobanco._logs.decode.decoder._CELLS_A_BATCH", 1)


@pytest.mark.parametrize(
    ("columns", "inferred"),
    [
        ({"Net": "Net"}, {"payout": "net"}),
        ({"Net": "Net", "Fee": "Fee"}, {"payout": "net"}),
        ({"Payout": "returned"}, {"payout": "returned"}),
        ({"Payout": "winnings"}, {"payout": "winnings"}),
        ({"Payout": "running"}, {"payout": "running"}),
        ({"Balance": "after"}, {"balance": "after"}),
        ({"Balance": "before"}, {"balance": "before"}),
        ({"Balance": "staked", "Payout": "returned"}, {"balance": "staked", "payout": "returned"}),
    ],
)
def test_an_honest_log_passes_however_its_money_is_written(columns, inferred, small_batches):
    rows = lightning()
    result = audit(written(rows, "Multiplier", **columns))
    assert (messages(result), alarms(result), result.diagnosis) == ([], [], None)
    assert not [gap for gap in result.not_checked if not gap.startswith(("Totals", "Patrons"))]
    assert all(MEANINGS[key][value] in " ".join(result.reading) for key, value in inferred.items())
    assert result.patrons["ann"].net == rows[-2]["running"]


@pytest.mark.parametrize(
    ("spelling", "none"),
    [("{}x", ""), ("x{}", "0"), ("{}.0", "-"), ("\N{MULTIPLICATION SIGN}{}", "1"), ("{} X", "")],
)
def test_spellings_of_a_multiplier(spelling, none):
    log = one("lightning-player", "9h Kd", "5c 2s", Mult=spelling.format(3), Net=28)
    log += one("lightning-player", "9h Qd", "5c 2s", Mult=none, Net=8)
    log += one("lightning-player", "9h Jd", "5c 2s", Mult=none, Net=28)
    assert [fault.row for fault in audit(log).faults] == [3]


@pytest.mark.parametrize(
    ("player", "money", "message"),
    [
        ("9h Kd", {"Multiplier": 3, "Net": 18}, "not paid at its multiplier"),
        ("9h Kd", {"Multiplier": 3, "Net": 30}, "leaves out the fee"),
        ("9h Kd", {"Multiplier": 3, "Net": 27}, "has 27, not 28, with a fee of 2"),
        ("9h Kd", {"Multiplier": 3, "Fee": 3, "Net": 27}, "fee of a wager on lightning-player is"),
        ("9h Kd", {"Multiplier": 3, "Fee": "20%", "Net": 28}, None),
        ("9h Kd", {"Multiplier": 3, "Fee": -2, "Net": 28}, None),
        ("9h Kd", {"Multiplier": 7, "Net": 68}, "cannot make: 7, where 2 different cards"),
        ("9h Kd", {"Multiplier": 27, "Net": 268}, "cannot make: 27"),
        ("9h Kd", {"Multiplier": "2.5", "Net": 23}, "cannot make: '2.5'"),
        ("9h Kd", {"Multiplier": 6, "Net": 58}, None),
        ("4h 4h", {"Multiplier": 6, "Net": 58}, "cannot make: 6"),
        ("4h 4h", {"Multiplier": 2, "Net": 18}, "cannot make: 2"),
        ("4h 4h", {"Multiplier": 9, "Net": 88}, None),
        ("4 4", {"Multiplier": 6, "Net": 58}, None),
        ("4h 2d", {"Multiplier": 7, "Net": -12}, None),
        ("4h 3d", {"Multiplier": "junk", "Net": -2}, None),
        ("4h 3d", {"Multiplier": 1, "Net": 0}, "leaves out the fee"),
        ("4h 2d", {"Multiplier": 1, "Net": -13}, "with a fee of 2 and not 3"),
        ("9h Kd", {"Net": 58}, None),
        ("9h Kd", {"Net": 68}, "at no multiplier that its cards can make"),
        ("4h 4h", {"Net": 58}, "at no multiplier that its cards can make"),
        ("4h 3d", {"Result": "push"}, None),
        ("4h 3d", {"Result": "lost"}, "that pushes is settled wrongly"),
    ],
)
def test_one_wager_on_player(player, money, message):
    mapping = {"columns": {"payout": "Result"}} if "Result" in money else None
    found = messages(audit(one("lightning-player", player, "5c 2s", **money), mapping=mapping))
    assert [message in each for each in found] == ([True] if message else []), found


def test_a_multiplier_needs_enough_lit_cards():
    single = pb.Multipliers(cards={1: 1}, values={2: 1, 3: 1})
    bet = pb.Bet("one", [pb.Line({"winner": "player"}, pays=1, times="player")], multipliers=single)
    log = one("one", "9h Kd", "5c 2s", Multiplier=6, Net=60)
    assert "can make 1, 2, 3" in messages(pb.audit(log, bets=bet))[0]


def test_a_round_has_one_multiplier_for_a_bet():
    log = one("lightning-player", "9h Kd", "5c 2s", Round=1, Multiplier=3, Net=28)
    log += one("lightning-player", "9h Kd", "5c 2s", Round=1, Multiplier=2, Net=18)
    assert messages(audit(log)) == [
        "two wagers on lightning-player in one round have different multipliers: 3 and 2"
    ]


@pytest.mark.parametrize(
    ("way", "columns"),
    [
        ("apart", {"Net": "won", "Balance": "after"}),
        ("apart", {"Payout": "won", "Fee": "Fee"}),
        ("in-stake", {"Stake": "outlay", "Net": "Net", "Fee": "Fee"}),
        ("in-stake", {"Stake": "outlay", "Payout": "returned", "Balance": "staked"}),
    ],
)
def test_another_way_of_writing_fees_is_named_and_can_be_stated(way, columns):
    log = written(lightning(), "Multiplier", **columns)
    assert f'fee = "{way}"' in audit(log).diagnosis
    stated = audit(log, mapping={"money": {"fee": way}})
    assert (messages(stated), alarms(stated)) == ([], [])
    bo, rows = stated.patrons["bo"], lightning()[1::2]
    assert (bo.staked, bo.net) == (sum(row["Stake"] for row in rows), rows[-1]["running"])


def test_a_fee_in_the_stake_is_named_though_most_wagers_return_nothing():
    log = written(lightning(bets=("tie", "pair")), "Multiplier", Stake="outlay", Payout="returned")
    assert 'fee = "in-stake"' in audit(log, payout="returned").diagnosis


def test_a_fault_spells_a_bet_as_its_definition_does():
    for bet in ("player-pair", "lightning-pair"):
        (message,) = messages(audit(one(bet.upper(), "4h 4d", "5c 2s", Net=7)))
        assert message.startswith(f"a wager on {bet} that wins")


def test_a_fee_that_stays_in_the_balance():
    rows = lightning()
    for row in rows[100::2]:
        row["after"] += rows[100]["Fee"]
    (fault,) = audit(written(rows, "Multiplier", Balance="after")).faults
    assert (fault.row, fault.message.partition(":")[0]) == (
        101,
        "the fee is not taken from the balance",
    )


def test_without_multipliers_the_report_says_what_was_not_checked():
    result = audit(written(lightning(), "Net"))
    assert (messages(result), alarms(result)) == ([], [])
    assert "need only be among its awards" in " ".join(result.not_checked)
    for timing in ("after", "staked"):
        result = audit(written(lightning(), Balance=timing))
        assert (messages(result), alarms(result)) == ([], [])
        assert "lightning-player was left out" in " ".join(result.not_checked)
        assert not [each for each in result.comparisons if "lightning-player" in each.name]


def test_a_martingales_multiplier_is_no_role():
    log = one("player", "9h Kd", "5c 2s", Multiplier=4, Fee=1, Net=10)
    assert audit(log) == pb.audit(log)
    assert "'Multiplier'" in audit(log).not_checked[-1]
    assert not audit(log, mapping={"columns": {"multiplier": "Multiplier"}}).faults


def test_a_log_that_was_opened_without_the_bets():
    log = written(lightning(1), "Net", "Fee", Boost="Multiplier")
    opened = pb.read_log(log, columns={"multiplier": "Boost"})
    assert "'Fee' as fee, 'Boost' as multiplier" in audit(opened).reading[1]
    assert audit(opened) == audit(log, mapping={"columns": {"multiplier": "Boost"}})
    assert "as fee" not in audit(log, mapping={"unread": ["Fee"]}).reading[1]


@pytest.mark.parametrize("layout", ["list", "stated list", "numbered", "by bet"])
def test_several_wagers_in_a_record(layout, tmp_path):
    log, mapping = [], {}
    for at, (_, rows) in enumerate(itertools.groupby(lightning(), lambda row: row["Round"])):
        rows = list({row["Bet"]: row for row in rows}.values())
        wagers = [
            {k: str(row[k]) for k in ("Bet", "Stake", "Multiplier", "Fee", "Net")} for row in rows
        ]
        if at == 49:
            wagers[-1]["Fee"] = "0.5"
        record = {key: rows[0][key] for key in USUAL[:5]}
        if layout == "numbered":
            record |= {f"{k} {n}": v for n, w in enumerate(wagers, 1) for k, v in w.items()}
        elif layout == "by bet":
            record |= {f"{w['Bet']} {k}": w[k] for w in wagers for k in list(w)[1:]}
            tables = {"stakes": "Stake", "nets": "Net"}
            mapping = {t: {b.name: f"{b.name} {k}" for b in BETS[:4]} for t, k in tables.items()}
        else:
            record["bets"] = wagers
            if layout == "stated list":
                mapping = {"columns": {"multiplier": "bets.*.Multiplier"}}
        log.append(json.dumps(record))
    (tmp_path / "log.jsonl").write_text("\n".join(log))
    result = audit(tmp_path / "log.jsonl", mapping=mapping)
    assert [(fault.row, fault.message[:7]) for fault in result.faults] == [(50, "the fee")]
    assert len(result.not_checked) == 1, result.not_checked


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_an_export_is_clean(suffix, tmp_path):
    bets = [TREE["player"], INSURANCE]
    pb.export(tmp_path / f"out.{suffix}", shoes=10, seed=3, bets=bets)
    result = pb.audit(tmp_path / f"out.{suffix}", bets=bets)
    assert (messages(result), alarms(result), result.not_checked) == ([], [], ())
    assert figure(result, "multiplied wins on tree-player").observed > 0.2


def test_returns_and_patrons_go_by_the_true_law():
    rows = [row for row in lightning() if row["Bet"] == "lightning-player"]
    result, sheet = audit(written(rows, "Multiplier", "Net")), pb.odds(BETS[0]).bets[BETS[0].name]
    returned = figure(result, "return to player on lightning-player")
    assert returned.expected == pytest.approx(sheet.return_to_player)
    paid, outlay = (sum(row[key] for row in rows) for key in ("returned", "outlay"))
    assert returned.observed == pytest.approx(float(paid / outlay))
    ann = result.patrons["ann"]
    assert ann.expected == pytest.approx(ann.staked * sheet.ev)


@pytest.mark.parametrize(
    ("lights", "alarm"),
    [
        (lambda lit: {}, "multiplied wins on lightning-player"),
        (lambda lit: dict.fromkeys(lit, 2), "mean log2 of multipliers on lightning-player"),
    ],
)
def test_a_rigged_draw_raises_an_alarm(lights, alarm):
    result = audit(written(lightning(30, lights=lights, bets=["player"]), "Multiplier", "Net"))
    assert not result.faults
    assert alarm in alarms(result)


def test_a_patron_who_knows_the_lit_cards():
    rows = [r for r in lightning(60, bets=["player"]) if r["Patron"] == "bo" or r["Multiplier"] > 1]
    result = audit(written(rows, "Multiplier", "Net"))
    assert (result.patrons["ann"].alarm, result.patrons["bo"].alarm) == (True, False)


def test_a_wager_that_was_not_offered(small_batches):
    log = insurance(4, everywhere=True)
    result, made = audit(log), audit(insurance(4))
    assert (messages(result), alarms(result)) == ([], [])
    assert result.patrons == made.patrons
    returns = [figure(each, "return to player on insurance") for each in (result, made)]
    assert returns[0].observed == pytest.approx(returns[1].observed)
    for net in (20, -10):
        (message,) = messages(audit(one("insurance", "9h Kd", "5c 2s", Net=net)))
        assert "in a round where the bet was not offered" in message


def test_without_cards_an_offer_is_not_checked():
    log = [{k: row[k] for k in ("Winner", "Bet", "Stake", "Net")} for row in insurance(4)]
    result = audit(log)
    assert not result.faults
    assert "too little to show whether it was offered" in " ".join(result.not_checked)


@pytest.mark.parametrize(("start", "ev"), [(0, 0.001185), (2, -0.154193)])
def test_a_patron_may_choose_among_the_offers(start, ev):
    result = audit(insurance(60, lambda seen: seen == start))
    ann = result.patrons["ann"]
    assert not ann.alarm
    assert list(ann.tests) == ["luck"]
    assert ann.expected / ann.staked == pytest.approx(ev, abs=0.004)
    returned = figure(result, "return to player on insurance")
    assert returned.expected == pytest.approx(1 + ev, abs=0.004)


def test_an_insured_patron_who_knows_the_result():
    result = audit([row for row in insurance(60) if row["Net"] > 0])
    assert result.patrons["ann"].alarm
