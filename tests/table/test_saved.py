import json
import pickle
import random
from fractions import Fraction

import pytest
from support import DATA

import puntobanco as pb
from puntobanco._game.conditions import ATTRIBUTES
from puntobanco._support.packing import sealed

FUNCTIONS = {
    "values": lambda r: r.margin == 1,
    "ranks": lambda r: r.player_cards[0].rank == r.banker_cards[1].rank,
    "suits": lambda r: r.player_cards[-1].suit == "s",
}


def own_bet(reads):
    lines = [pb.Line({"winner": "tie"}, pays=0), pb.Line(FUNCTIONS[reads], pays="7/3", reads=reads)]
    return pb.Bet("mine", lines, title="<Mine>", commission="2.5%")


def busy_table():
    """The samples in data/formats are of this table."""
    table = pb.Table(
        bankroll="100/3",
        seed=2**200 + 1,
        start=2**60,
        procedure=pb.Procedure(decks=6, burn=3, cut=26, after_cut="finish"),
        minimum="0.5",
        maximum=500,
        limits={"tie": (None, 10)},
        commission_step="0.25",
        commission_rounding="nearest",
        chip="0.5",
    )
    table.sit("north", 1000)
    table.sit('"Süd" \ud800', "12.34")
    for _ in range(3):
        table.wager("banker", 7, seat="north")
        table.deal()
    table.wager("tie", 1)
    table.wager("banker", 7, seat="north")
    table.wager(pb.catalogue["tiger-pair"].with_pays(90, 20, 4), 2, seat="north")
    return table


def future(table, rounds=80):
    settled = [table.deal().view() for _ in range(rounds)]
    return settled, table.view(), table.unseen


def restored(table):
    return pb.Table.from_json(table.to_json())


@pytest.mark.parametrize("reads", FUNCTIONS)
def test_a_restored_bet_has_the_odds_of_the_original(reads):
    table = restored(pb.Table(seed=1, bets=[own_bet(reads)]))
    assert pb.odds(table.bets["mine"]).bets["mine"].ev == pb.odds(own_bet(reads)).bets["mine"].ev


def test_a_restored_table_goes_on_as_the_original():
    assert future(restored(busy_table())) == future(busy_table())


def test_the_text_survives_other_json_tools():
    """They reorder keys, and those of JavaScript round large numbers."""

    def as_javascript(number):
        assert abs(int(number)) < 2**53
        return int(number)

    content = json.loads(busy_table().to_json(), parse_int=as_javascript, parse_float=pytest.fail)
    text = json.dumps(content, indent=2, sort_keys=True).encode("utf-16")
    assert future(pb.Table.from_json(text)) == future(busy_table())


def test_the_samples_of_each_format():
    wanted = busy_table()
    assert future(pickle.loads((DATA / "formats/table-2.pickle").read_bytes())) == future(wanted)
    wanted = busy_table()
    wanted.wager(own_bet("values"), 3, seat="north")
    table = pb.Table.from_json((DATA / "formats/table-1.json").read_text())
    assert future(table) == future(wanted)


def test_amounts_longer_than_people_write():
    """As one who always stakes a share of the balance comes to have."""
    table = pb.Table(bankroll=Fraction(10**5000 + 1, 3**9000))
    table.wager("banker", Fraction(1, 2**6000))
    assert (restored(table).balance, restored(table).wagers) == (table.balance, table.wagers)
    with pytest.raises(ValueError, match="at most 100,000 digits"):
        pb.Table(bankroll=Fraction(1, 2**100_000)).to_json()


def test_a_table_keeps_the_bets_that_it_offers():
    bet = own_bet("values")
    table = restored(pb.Table(bankroll=9, seed=1, bets=["banker", bet], limits={"mine": (1, 2)}))
    assert table.view()["bets"] == {"banker": "Banker", "mine": "<Mine>"}
    table.wager("Mine", 1)
    table.wager(bet, 1)
    for other, message in [
        ("mine", "over the maximum of 2"),
        ("tie", "unknown bet 'tie'"),
        (pb.catalogue["tie"], "unknown bet 'tie'"),
        (pb.catalogue["banker"].with_commission(0), "offers a different bet"),
    ]:
        with pytest.raises(ValueError, match=message):
            table.wager(other, 1)
    assert (list(table.bets), restored(table).wagers) == (["banker", "mine"], {"mine": 2})


def test_a_function_that_raises_is_named():
    table = pb.Table(bankroll=1)
    table.wager(pb.Bet("mine", [pb.Line(lambda r: r.player_cards[2], pays=1, reads="suits")]), 1)
    for action in (table.to_json, lambda: table.deal("9h 5h Kh 2h")):
        with pytest.raises(IndexError, match="bet 'mine'"):
            action()


def test_a_shoe_that_the_caller_deals():
    table = pb.Table(bankroll=5, procedure=pb.Procedure(decks=1))
    table.new_shoe(shown="Ah")
    table.deal("9 5 0 2")
    table.deal("9c 5c Kc 2c")
    again = restored(table)
    assert (again.results, again.unseen, again.shoe) == (table.results, table.unseen, 1)
    with pytest.raises(ValueError, match="more of 9c"):
        again.deal("9c 5d Kd 2d")


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_every_condition_comes_back_equal(name):
    values = list(ATTRIBUTES[name])
    lines = [pb.Line({name: value}, pays=1, title="é") for value in [*values, values]]
    table = pb.Table(bankroll=1, seed=1)
    table.wager(bet := pb.Bet("mine", lines), 1)
    assert restored(table).deal().wagers[0].bet == bet


@pytest.mark.parametrize("reads", FUNCTIONS)
def test_a_function_is_saved_as_what_it_pays(reads):
    bet, table = own_bet(reads), pb.Table(bankroll=10, seed=1)
    table.wager(bet, 1)
    again = restored(pickle.loads(pickle.dumps(restored(table))))
    assert again.to_json() == table.to_json()

    again.wager(bet, 2)  # it is still the user's bet
    with pytest.raises(ValueError, match="a different bet"):
        again.wager(bet.with_pays(3), 1)
    paid = again.deal().wagers[0]
    assert (paid.stake, paid.bet.title, paid.bet.pays) == (3, bet.title, bet.pays)
    rounds = list(pb.deal(pb.shuffle(5, seed=2)))
    lines = list(map(bet.line_for, rounds))
    assert list(map(paid.bet.line_for, rounds)) == lines
    assert set(lines) == {0, 1, 2}


def test_a_saved_function_of_suits_needs_the_suits():
    table = pb.Table(bankroll=1)
    table.wager(own_bet("suits"), 1)
    with pytest.raises(ValueError, match=r"cannot be settled.*suit"):
        restored(table).deal("9 5 K 2")


def test_a_function_that_cannot_be_tabulated_is_named():
    table = pb.Table(bankroll=1)
    table.wager(pb.Bet("mine", [pb.Line(FUNCTIONS["suits"], pays=1, reads="values")]), 1)
    with pytest.raises(ValueError, match=r"saved as a table.*bet 'mine'.*reads more than"):
        table.to_json()


def test_any_changed_character_is_refused():
    text, chance = busy_table().to_json(), random.Random(1)
    for place in range(len(text)):
        changed = text[:place] + chance.choice('09"x{') + text[place + 1 :]
        if changed != text:
            with pytest.raises(ValueError, match="saved table"):
                pb.Table.from_json(changed)
        with pytest.raises(ValueError, match="not a whole saved table"):
            pb.Table.from_json(text[:place])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "not a saved table"),
        (json.dumps(pb.Table().view()), "not a saved table"),
        ("[" * 100_000, "not valid JSON"),
        (pickle.dumps(pb.Table()), "not valid JSON"),
        ('{"format": "puntobanco table"}', "'format_version' is missing"),
        ('{"format": "puntobanco table", "format_version": 3, "stream": 1}', "a newer puntobanco"),
    ],
    ids=range(6),
)
def test_what_is_no_saved_table(text, message):
    with pytest.raises(ValueError, match=message):
        pb.Table.from_json(text)


def test_the_wrong_type_or_size():
    with pytest.raises(TypeError, match="is not text"):
        pb.Table.from_json({})
    with pytest.raises(ValueError, match="at most 33,554,432 characters"):
        pb.Table.from_json(" " * (2**25 + 1))


def sample():
    content = json.loads((DATA / "formats/table-1.json").read_text())
    del content["sha256"]
    return content


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c["rounds"].reverse(), "round 1 does not fit the shoe"),
        (lambda c: c["seats"][1].update(balance="-1"), "more than the balance"),
        (lambda c: c["seats"][1].update(balance="1e999999999"), "not an exact amount"),
        (lambda c: c["seats"][1].update(balance=0.1), "not an exact amount"),
        (lambda c: c["seats"][2].update(name="north"), "two seats have one name"),
        (lambda c: c["seats"][0]["wagers"][0].update(stake="11"), "over the maximum"),
        (lambda c: c["bets"][-1]["table"]["lines"].update(shape=[2**28]), "entries"),
        (lambda c: c["seats"][0]["wagers"][0].update(stake="1.25"), "multiple of the chip, 0.5"),
        (lambda c: c.update(format_version="1"), "format_version='1' is not a whole number"),
        (lambda c: c.pop("seed"), "'seed' is missing"),
    ],
)
def test_a_state_that_no_table_reaches_is_refused_whatever_its_checksum(change, message):
    change(content := sample())
    with pytest.raises(ValueError, match=f"damaged: .*{message}"):
        pb.Table.from_json(sealed(content))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_wrong_value_anywhere_is_refused_or_gives_a_table_that_works():
    content, refused, tried = sample(), 0, 0
    for holder, key in list(places(content)):
        right = holder[key]
        for holder[key] in (None, -1, 1.5, "x", [], {"a": 1}):
            tried += 1
            try:
                table = pb.Table.from_json(sealed(content))
            except ValueError:
                refused += 1
            else:
                assert restored(table).deal().view() == table.deal().view()
        holder[key] = right
    assert 0.8 * tried < refused < tried
