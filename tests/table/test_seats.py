"""Seats, and saving: whatever the order, money is conserved and the cards are the stream's."""

import json
import pickle
from fractions import Fraction

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import puntobanco as pb

PROCEDURE = pb.Procedure(decks=1)  # so that shoes end often
ROUNDS = pb.deal(pb.shuffle(40, decks=1, seed=7), procedure=PROCEDURE)
OWN = pb.Bet("thirds", [pb.Line({"player_colour": "red", "size": [5, 6]}, pays="7/3")])
BETS = [pb.catalogue[name] for name in ("banker", "player", "tie", "tiger-pair")] + [OWN]

names = st.sampled_from(["north", "South", "東"])
seats = st.none() | names
amounts = st.fractions(Fraction(1, 20), 60, max_denominator=20)


class Casino(RuleBasedStateMachine):
    """A table, beside a ledger that is kept with fractions and the pure rules."""

    @initialize(seated=st.sets(names, min_size=1))
    def open(self, seated):
        self.table = pb.Table(bankroll=200, seed=7, procedure=PROCEDURE, maximum=90)
        self.money, self.stakes = {None: Fraction(200)}, {None: {}}
        self.brought, self.taken_away, self.house, self.place = 200, 0, 0, 0
        for name in sorted(seated):
            self.sit(name, 100)

    def allowed(self, condition, action, *arguments, **seat):
        if not condition:
            before = self.table.to_json()
            with pytest.raises(ValueError, match=r"seated|balance|maximum|empty"):
                action(*arguments, **seat)
            assert self.table.to_json() == before
        return condition

    @rule(name=names, bankroll=amounts)
    def sit(self, name, bankroll):
        if self.allowed(name not in self.money, self.table.sit, name, bankroll):
            self.table.sit(name, bankroll=bankroll)
            self.money[name], self.stakes[name] = bankroll, {}
            self.brought += bankroll

    @rule(name=names)
    def leave(self, name):
        if self.allowed(name in self.money, self.table.leave, name):
            taken = self.table.leave(name)
            assert taken == self.money.pop(name) + sum(self.stakes.pop(name).values())
            self.taken_away += taken

    @rule(seat=seats, amount=amounts)
    def add_funds(self, seat, amount):
        if self.allowed(seat in self.money, self.table.add_funds, amount, seat=seat):
            self.table.add_funds(amount, seat=seat)
            self.money[seat] += amount
            self.brought += amount

    @rule(wagers=st.lists(st.tuples(seats, st.sampled_from(BETS), amounts), min_size=1, max_size=4))
    def wager(self, wagers):
        for seat, bet, stake in wagers:
            total = self.stakes.get(seat, {}).get(bet, 0) + stake
            fits = seat in self.money and stake <= self.money[seat] and total <= 90
            if self.allowed(fits, self.table.wager, bet, stake, seat=seat):
                self.table.wager(bet, stake, seat=seat)
                self.money[seat] -= stake
                self.stakes[seat][bet] = total

    @rule(seat=seats)
    def clear(self, seat):
        if self.allowed(seat in self.money, self.table.clear, seat=seat):
            self.table.clear(seat=seat)
            for name in self.money if seat is None else [seat]:
                self.money[name] += sum(self.stakes[name].values())
                self.stakes[name] = {}

    @rule(rounds=st.integers(1, 4))
    def deal(self, rounds):
        for _ in range(rounds):
            played, settlement = ROUNDS[self.place], self.table.deal()
            assert settlement.round == played
            assert settlement.last_in_shoe == (ROUNDS.round[self.place + 1] == 1)
            owed = [
                (seat, bet, stake, stake * bet.pays[bet.line_for(played)])
                for seat, stakes in self.stakes.items()
                for bet, stake in stakes.items()
            ]
            assert [(w.seat, w.bet, w.stake, w.net) for w in settlement.wagers] == owed
            for seat, _, stake, net in owed:
                self.money[seat] += stake + net
                self.stakes[seat] = {}
            self.house -= settlement.net
            self.place += 1

    @rule()
    def new_shoe(self):
        self.table.new_shoe()
        self.place = int(ROUNDS.offsets[ROUNDS.shoe[self.place] + 1])

    @rule()
    def save(self):
        text, view = self.table.to_json(), self.table.view()
        self.table = pb.Table.from_json(text)
        assert (self.table.to_json(), self.table.view()) == (text, view)

    @rule()
    def pickle(self):
        self.table = pickle.loads(pickle.dumps(self.table))

    @invariant()
    def money_is_conserved(self):
        table = self.table
        assert {None: table.balance, **table.balances} == self.money
        wagers = {None: table.wagers, **table.wagers_by_seat}
        assert wagers == {
            seat: {bet.name: stake for bet, stake in stakes.items()}
            for seat, stakes in self.stakes.items()
        }
        staked = sum(stake for stakes in wagers.values() for stake in stakes.values())
        held = table.balance + sum(table.balances.values()) + staked
        assert held + self.house + self.taken_away == self.brought

    @invariant()
    def the_shoe_is_the_streams(self):
        first = self.place + 1 - int(ROUNDS.round[self.place])
        assert self.table.shoe == ROUNDS.shoe[self.place]
        assert list(self.table.results) == list(ROUNDS.winner[first : self.place])


TestCasino = Casino.TestCase
TestCasino.settings = settings(max_examples=25, stateful_step_count=35)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda t: t.sit("north", 5), ValueError, "already seated"),
        (lambda t: t.sit(" ", 5), ValueError, "cannot name a seat"),
        (lambda t: t.sit("x" * 201, 5), ValueError, "1 to 200 characters"),
        (lambda t: t.sit(3, 5), TypeError, "must be text"),
        (lambda t: t.sit(None, 5), TypeError, "must be text"),
        (lambda t: t.sit("east", -5), ValueError, "must not be negative"),
        (lambda t: t.leave(None), TypeError, "must be text"),
        (lambda t: t.wager("tie", 1), ValueError, "say whose wager it is"),
        (lambda t: t.wager("tie", 1, seat="North"), ValueError, "nobody named 'North'"),
        (lambda t: t.wager("tie", 1, seat=["north"]), TypeError, "must be text"),
        (lambda t: t.view("east"), ValueError, "nobody named 'east'"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(action, error, message):
    table = pb.Table()
    table.sit("north", bankroll=10)
    before = table.to_json()
    with pytest.raises(error, match=message):
        action(table)
    assert table.to_json() == before


def test_a_full_table_is_saved_whole():
    table = pb.Table()
    for number in range(10_000):
        table.sit(str(number), number)
    with pytest.raises(ValueError, match="the table is full"):
        table.sit("more", 1)
    assert pb.Table.from_json(table.to_json()).balances == table.balances


def test_nobody_is_paid_if_one_wager_cannot_be_settled():
    table = pb.Table()
    for name, bet in ("north", "player"), ("south", "perfect-pair"):
        table.sit(name, 10)
        table.wager(bet, 1, seat=name)
    before = table.to_json()
    with pytest.raises(ValueError, match="cannot be settled"):
        table.deal("9 5 K 2")
    assert table.to_json() == before


def seated(seed):
    table = pb.Table(seed=seed, minimum=1, limits={"tie": (1, 10)})
    for name in ("north", "south"):
        table.sit(name, 100)
    table.wager("banker", "7.5", seat="south")
    return table


def test_a_view_depends_on_nothing_that_is_still_hidden():
    """Shoes that share only their face-up burn card look the same."""
    face_up = pb.shuffle(1, seed=1)[0, 0]
    twin = next(s for s in range(2**200, 2**201) if pb.shuffle(1, seed=s)[0, 0] == face_up)
    assert seated(1).view() == seated(twin).view()
    dealt, copied = seated(1), seated(2)
    dealt.new_shoe(seed=twin)
    copied.new_shoe(shown=[pb.Card(face_up)])
    for _ in range(5):
        copied.deal(dealt.deal().round.cards)
    assert dealt.view() == copied.view() | {"burn": {"shown": ["9c"], "face_down": 9}}
    assert len(dealt.view()["rounds"]) == 5


def test_the_keys_of_the_views():
    table = seated(1)
    assert json.loads(json.dumps(table.view("north"))) == {
        "format_version": 1,
        "procedure": {
            "decks": 8,
            "burn": "first-card",
            "cut": 14,
            "after_cut": "one-more",
            "max_rounds": None,
        },
        "minimum": "1",
        "maximum": None,
        "limits": {"tie": ["1", "10"]},
        "bets": None,
        "chip": None,
        "commission_step": None,
        "commission_rounding": "up",
        "shoe": "0",
        "burn": {"shown": ["9c"], "face_down": 9},
        "results": "",
        "rounds": [],
        "balance": None,
        "wagers": {},
        "seats": {
            "north": {"balance": "100", "wagers": {}},
            "south": {"balance": None, "wagers": {"banker": "7.5"}},
        },
    }
    paid = json.loads(json.dumps(table.deal().view()))
    wager = {"bet": "banker", "stake": "7.5", "line": 0, "commission": "0.375", "net": "7.125"}
    assert paid == {
        "round": table.view()["rounds"][0],
        "wagers": [{"seat": "south", **wager}],
        "last_in_shoe": False,
    }
    assert paid["round"]["banker_cards"] == ["2c", "4s"]
    assert (table.view()["results"], table.view()["seats"]["south"]["balance"]) == ("B", "107.125")


def test_one_bet_is_taken_back():
    mine = pb.Bet("mine", [pb.Line({"winner": "tie"}, pays=9)], fee="1/3")
    table = pb.Table(bankroll=10)
    table.wager("tie", 1)
    for name in ("north", "south"):
        table.sit(name, 10)
        for bet in ("banker", "tie", mine):
            table.wager(bet, 2, seat=name)
    table.clear(seat="north", bet="Mine")
    table.clear(seat="north", bet="player")  # which has no wager on it
    assert table.wagers_by_seat["north"] == {"banker": 2, "tie": 2}
    assert table.balances == {"north": 6, "south": Fraction(10, 3)}
    table.clear(bet=pb.catalogue["tie"])
    assert table.wagers_by_seat == {"north": {"banker": 2}, "south": {"banker": 2, "mine": 2}}
    assert (table.balance, table.balances["north"]) == (10, 8)
    with pytest.raises(ValueError, match="did you mean 'banker'"):
        table.clear(bet="bankr")
    with pytest.raises(TypeError):
        table.clear(bet=3)
    assert len(table.deal().wagers) == 3
