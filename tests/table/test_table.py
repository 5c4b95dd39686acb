import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import procedures, seeds

import puntobanco as pb

BANKER_WINS = "K 2 6 2 5"


def net(bet, stake, cards, **settings):
    table = pb.Table(bankroll=100, **settings)
    table.wager(bet, stake)
    settlement = table.deal(cards)
    assert table.balance == 100 + settlement.net
    return settlement.net


def test_a_tie_returns_a_banker_bet():
    assert net("banker", 30, "K 7 3 6 6 6") == 0


@pytest.mark.parametrize(
    ("settings", "won"),
    [
        ({}, "6.65"),
        ({"commission_step": "0.25"}, "6.50"),
        ({"commission_step": "0.25", "commission_rounding": "down"}, "6.75"),
        ({"commission_step": "0.1", "commission_rounding": "nearest"}, "6.60"),
        ({"commission_step": 10}, "0"),
    ],
)
def test_commission_on_seven(settings, won):
    assert net("banker", 7, BANKER_WINS, **settings) == Fraction(won)


@pytest.mark.parametrize("stake", [0.1, "0.10", Decimal("0.1"), Fraction(1, 10)])
def test_money_is_exact(stake):
    assert net("banker", stake, BANKER_WINS) == Fraction(19, 200)


@given(seeds, procedures(decks=(1, 2, 8)))
def test_it_deals_what_deal_does(seed, procedure):
    dealt = pb.deal(pb.shuffle(3, decks=procedure.decks, seed=seed, start=5), procedure=procedure)
    table = pb.Table(bankroll=0, seed=seed, start=5, procedure=procedure)
    assert [(table.shoe - 5, table.deal().round) for _ in dealt] == list(
        zip(dealt.shoe, dealt, strict=True)
    )
    assert (table.shoe, table.results) == (8, ())


def test_unseen_cards_include_the_face_down_burn():
    table = pb.Table(bankroll=0, seed=1)
    assert table.unseen == pb.Composition.full().without("9c")
    played = table.deal().round
    assert table.unseen == pb.Composition.full().without(["9c", *played.cards])


def test_a_shoe_that_the_caller_deals():
    table = pb.Table(bankroll=10, procedure=pb.Procedure(decks=1))
    table.new_shoe(shown="Ah")
    table.deal("9c 5c Kc 2c")
    assert table.unseen == pb.Composition.full(decks=1).without("Ah 9c 5c Kc 2c")
    table.wager("perfect-pair", 1)
    before = pickle.dumps(table)
    for cards, message in [
        (None, "come from the caller"),
        ("9c 5d Kd 2d", "more of 9c"),
        ("9 5 K 2", "cannot be settled"),
    ]:
        with pytest.raises(ValueError, match=message):
            table.deal(cards)
        assert pickle.dumps(table) == before


@pytest.mark.parametrize(
    ("bet", "stake", "message"),
    [
        ("player", 0, "more than 0"),
        ("player", -5, "more than 0"),
        ("player", float("nan"), "not a number"),
        ("player", Decimal("sNaN"), "not a number"),
        ("player", 1, "under the minimum of 5"),
        ("player", 60, "more than the balance of 50"),
        ("banker", 31, "81 on banker is over the maximum of 80"),
        ("tie", 11, "over the maximum of 10"),
        ("bankr", 5, "did you mean 'banker'"),
    ],
)
def test_a_refused_wager_changes_nothing(bet, stake, message):
    table = pb.Table(bankroll=100, minimum=5, maximum=80, limits={"tie": (1, 10)})
    table.wager("banker", 50)
    with pytest.raises(ValueError, match=message):
        table.wager(bet, stake)
    assert (table.balance, table.wagers) == (50, {"banker": 50})


amounts = st.fractions(-1, 60, max_denominator=20)
actions = st.one_of(
    st.tuples(st.just("wager"), st.sampled_from(["banker", "tie", "big", "tiger-pair"]), amounts),
    st.tuples(st.just("add_funds"), amounts),
    st.tuples(st.sampled_from(["deal", "deal", "clear", "pickle"])),
)


@given(st.lists(actions, min_size=20, max_size=80), st.sampled_from([None, "0.25"]))
def test_money_is_conserved_and_the_cards_never_change(steps, step):
    """Neither adding money nor a pickle reshuffles, or touches the roads."""
    table, untouched = (pb.Table(bankroll=100, seed=1, commission_step=step) for _ in range(2))
    wealth = 100
    for name, *arguments in steps:
        if name == "pickle":
            table = pickle.loads(pickle.dumps(table))
        elif name == "deal":
            stakes, settlement = table.wagers, table.deal()
            assert settlement.round == untouched.deal().round
            assert {wager.bet.name: wager.stake for wager in settlement.wagers} == stakes
            wealth += settlement.net
        elif name == "clear":
            table.clear()
            assert not table.wagers
        elif arguments[-1] <= 0 or (name == "wager" and arguments[-1] > table.balance):
            with pytest.raises(ValueError, match=r"more than"):
                getattr(table, name)(*arguments)
        else:
            getattr(table, name)(*arguments)
            wealth += arguments[0] if name == "add_funds" else 0
        assert table.balance >= 0
        assert table.balance + sum(table.wagers.values()) == wealth
        assert (table.results, table.unseen) == (untouched.results, untouched.unseen)


def test_threads_that_share_a_table_lose_no_money_and_no_round():
    table, interval = pb.Table(bankroll=10**6, seed=1), sys.getswitchinterval()

    def play(stake):
        settlements = []
        for turn in range(1500):
            table.wager("banker", stake)
            table.add_funds("1/7")
            if turn % 100 == 0:
                assert copy.copy(table).balance > 0
                table.clear()
            settlements.append(table.deal())
        return settlements

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            settled = [each for some in pool.map(play, [1, 2, 3, "0.5"]) for each in some]
    finally:
        sys.setswitchinterval(interval)
    assert table.balance == 10**6 + Fraction(6000, 7) + sum(each.net for each in settled)
    alone = pb.Table(bankroll=0, seed=1)
    wanted = [alone.deal().round.cards for _ in settled]
    assert sorted(each.round.cards for each in settled) == sorted(wanted)
    assert copy.deepcopy(table).deal() == alone.deal()
