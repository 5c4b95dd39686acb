"""Fees, lit cards and offers at the table."""

import json
import pickle
from dataclasses import replace
from fractions import Fraction

import pytest
from live_games import INSURANCE, LIGHTNING, PUSH, TREE
from support import DATA

import puntobanco as pb
from puntobanco._support.packing import sealed

EVERY_CARD_TRIPLES = pb.Multipliers(cards={52: 1}, values={3: 1})
PAID_INSURANCE = replace(INSURANCE, fee="10%")
CHARGED = pb.Bet(
    "charged",
    [pb.Line({"winner": "banker"}, pays=1, times="banker"), PUSH],
    commission="5%",
    fee="1/3",
    multipliers=EVERY_CARD_TRIPLES,
)
CLOSE_FINISH = pb.Bet(
    "close-finish",
    [pb.Line(lambda r: r.margin == 1, pays=2, reads="values", times="both", plus="1/7")],
    fee="5%",
    multipliers=LIGHTNING["tie"].multipliers,
    offered=[{"natural": False}, {"player_start": 9}],
)
BANKER_WINS_WITH_THREE = "Kh 2s 6d 2c 5h"
INSURED_AND_PLAYER_WINS = "2h 2s 2d 3c 3h"


def restored(table):
    return pb.Table.from_json(table.to_json())


def pickled(table):
    return pickle.loads(pickle.dumps(table))


def test_the_table_pays_what_the_rounds_of_its_seed_pay():
    bets = [*TREE.values(), LIGHTNING["tie"], PAID_INSURANCE, CHARGED]
    rounds = next(iter(pb.blocks(shoes=2, seed=7, start=5)))
    table, stake = pb.Table(bankroll=10**4, seed=7, start=5), Fraction(7, 3)
    settled = []
    for _ in range(len(rounds)):
        for bet in bets:
            table.wager(bet, stake)
        settled.append(table.deal())
    for place, bet in enumerate(bets):
        wagers = [each.wagers[place] for each in settled]
        assert [float(wager.net / stake) for wager in wagers] == rounds.net(bet).tolist()
    assert max(each.wagers[0].multiplier for each in settled) > 1
    assert {each.wagers[5].offered for each in settled} == {True, False}
    assert table.balance == 10**4 + sum(each.net for each in settled)


def test_the_fee_leaves_with_the_stake_and_comes_back_with_it():
    table = pb.Table(bankroll=23, minimum=10, maximum=20, chip=5)
    table.wager(TREE["banker"], 10)
    assert (table.balance, table.wagers, table.view()["balance"]) == (11, {"tree-banker": 10}, "11")
    with pytest.raises(ValueError, match="stake=10, with its fee of 2, is more than the balance"):
        table.wager(TREE["banker"], 10)
    table.add_funds(1)
    table.wager(TREE["banker"], 10)  # the maximum is of the stake alone
    assert table.balance == 0
    table.clear()
    assert table.balance == 24
    table.sit("north", 12)
    table.wager(TREE["tie"], 10, seat="north")
    assert table.leave("north") == 12


@pytest.mark.parametrize(
    ("step", "rounding", "commission"),
    [(None, "up", "9.45"), (1, "up", 10), (1, "down", 9), ("2/7", "nearest", "66/7")],
)
def test_commission_is_charged_on_the_multiplied_winnings(step, rounding, commission):
    table = pb.Table(bankroll=10, commission_step=step, commission_rounding=rounding)
    table.wager(CHARGED, 7)
    (wager,) = table.deal(BANKER_WINS_WITH_THREE).wagers
    assert (wager.multiplier, wager.fee) == (27, Fraction(7, 3))
    assert wager.commission == Fraction(commission)
    assert table.balance - 10 == wager.net == 7 * 27 - wager.commission - wager.fee


@pytest.mark.parametrize(("cards", "net"), [("9h 9s Kd Kc", -1), ("9h 8s Kd Kc", -4)])
def test_a_push_or_a_loss_costs_the_fee_and_takes_no_multiplier(cards, net):
    table = pb.Table(bankroll=4)
    table.wager(CHARGED, 3)
    (wager,) = table.deal(cards).wagers
    assert (wager.net, wager.fee, wager.multiplier, table.balance) == (net, 1, 1, 4 + net)


def test_a_wager_that_is_not_offered_is_handed_back_with_its_fee():
    table = pb.Table(bankroll=11)
    table.wager(PAID_INSURANCE, 10)
    settlement = table.deal(BANKER_WINS_WITH_THREE)
    assert repr(settlement.wagers[0]) == "<SettledWager: 10 on insurance, not offered>"
    (sent,) = settlement.view()["wagers"]
    assert (sent["net"], sent["fee"], sent["offered"]) == ("0", "0", False)
    assert "not offered" in settlement._repr_html_()
    assert table.balance == 11
    table.wager(PAID_INSURANCE, 10)
    assert table.deal(INSURED_AND_PLAYER_WINS).wagers[0].offered
    assert table.balance == 11 + 20 - 1


def test_cards_are_lit_for_every_bet_of_the_table_even_with_no_wager():
    bets = [TREE["tie"], TREE["pair"], LIGHTNING["tie"]]
    table = pb.Table(seed=3, start=2, bets=["banker", *bets])
    table.deal()
    assert "lit" not in table.view()
    settlement = table.deal()
    assert settlement.lit == {b.name: b.multipliers.draw(seed=3, shoe=2, round=2) for b in bets}
    sent = json.loads(json.dumps(settlement.view()))["lit"]["tree-tie"]
    assert {pb.Card(card): times for card, times in sent.items()} == settlement.lit["tree-tie"]
    card, times = next(iter(sent.items()))
    assert f"Lit for tree-tie, tree-pair: {card} x{times}, " in settlement._repr_html_()
    assert pickle.loads(pickle.dumps(settlement)) == settlement
    assert pb.Table(seed=3).deal().lit == {}


def test_the_view_is_the_same_whatever_will_be_lit():
    def view(seed):
        table = pb.Table(bankroll=12, seed=seed, bets=TREE.values())
        table.deal(BANKER_WINS_WITH_THREE)
        table.wager("tree-tie", 10)
        return table.view(), table._repr_html_()

    assert view(1) == view(2)


def test_the_callers_cards_are_lit_from_the_seed_and_need_suits():
    table = pb.Table(bankroll=12, seed=4, bets=TREE.values())
    table.deal("9 5 K 2")  # with no wager, no suit is needed
    table.wager("tree-banker", 10)
    before = table.to_json()
    for cards in ("Kh 2s 6d 2c 5", "9 5 K 2"):  # a win and a loss
        with pytest.raises(ValueError, match=r"'tree-banker' cannot be settled.*suit"):
            table.deal(cards)
    assert table.to_json() == before
    lit = TREE["banker"].multipliers.draw(seed=4, shoe=0, round=2)
    assert table.deal(BANKER_WINS_WITH_THREE).lit["tree-banker"] == lit


def test_two_seats_cannot_light_one_name_differently():
    table = pb.Table()
    for name in ("north", "south"):
        table.sit(name, 10)
    table.wager(TREE["tie"], 1, seat="north")
    with pytest.raises(ValueError, match="'tree-tie' with other multipliers is on the table"):
        table.wager(replace(LIGHTNING["tie"], name="tree-tie"), 1, seat="south")
    table.wager(TREE["tie"].with_pays(6), 1, seat="south")
    assert len(table.deal().wagers) == 2


def play_on(table, rounds=20):
    """The views of the next rounds, with a wager on each of the table's bets."""
    views = [table.view(), table.deal().view()]
    for _ in range(rounds):
        for name in table.bets:
            table.wager(name, 1, seat="north")
        views.append(table.deal().view())
    return views, table.balances


def live_table(*more):
    """The samples in data/formats are of this table."""
    bets = ["banker", TREE["banker"], LIGHTNING["pair"], PAID_INSURANCE, CHARGED, *more]
    table = pb.Table(bankroll="12.5", seed=11, start=3, bets=bets, commission_step="0.25")
    table.sit("north", 1000)
    table.deal()
    table.wager("tree-banker", 10)
    for bet in bets:
        table.wager(bet, "2.5", seat="north")
    return table


@pytest.mark.parametrize("copy", [restored, pickled])
def test_a_copy_goes_on_as_the_original(copy):
    assert dict(copy(live_table()).bets) == dict(live_table().bets)
    assert play_on(copy(live_table())) == play_on(live_table())


def test_a_bet_with_a_function_is_saved_whole():
    table = restored(pickled(restored(live_table(CLOSE_FINISH))))
    assert table.to_json() == live_table(CLOSE_FINISH).to_json()
    table.wager(CLOSE_FINISH, 1, seat="north")  # it is still the user's bet
    with pytest.raises(ValueError, match="a different bet"):
        table.wager(replace(CLOSE_FINISH, fee="6%"), 1, seat="north")
    rounds = next(iter(pb.blocks(shoes=20, seed=1)))
    assert rounds.net(table.bets["close-finish"]).tolist() == rounds.net(CLOSE_FINISH).tolist()


def test_the_samples_of_each_format():
    text = (DATA / "formats/table-2-live-bets.json").read_text()
    assert play_on(pb.Table.from_json(text)) == play_on(live_table(CLOSE_FINISH))
    stored = (DATA / "formats/table-3-live-bets.pickle").read_bytes()
    assert play_on(pickle.loads(stored)) == play_on(live_table())


@pytest.mark.parametrize(
    "bet", [replace(pb.catalogue["tie"], fee="1%"), INSURANCE, replace(CHARGED, fee=0)], ids=repr
)
def test_only_a_table_that_earlier_releases_would_misread_has_a_version_that_they_refuse(bet):
    def versions(table):
        return json.loads(table.to_json())["format_version"], table.__getstate__()["version"]

    table = pb.Table()
    table.sit("north", 10)
    table.wager(bet, 1, seat="north")
    assert versions(table) == versions(pb.Table(bets=[bet])) == (2, 3)
    table.clear()
    assert versions(table) == (1, 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c["bets"][1].update(fee="2"), "fee='2' must be from 0 to 100%"),
        (lambda c: c["bets"][1].pop("multipliers"), "has times, but the bet has no multipliers"),
        (lambda c: c["bets"][1]["multipliers"].update(cards={"53": 1}), "53 cards cannot be lit"),
        (lambda c: c["bets"][3].update(offered=[]), "offered takes 1 to 100"),
        (lambda c: c["seats"][0].update(balance="-0.5"), "with its fee of 2, is more than"),
    ],
)
def test_a_damaged_bet_is_refused_whatever_its_checksum(change, message):
    content = json.loads(live_table().to_json())
    del content["sha256"]
    change(content)
    with pytest.raises(ValueError, match=f"damaged: .*{message}"):
        pb.Table.from_json(sealed(content))
