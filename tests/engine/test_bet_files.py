"""Bet files with fees, multipliers and offers, and writing a bet as a file."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from live_games import INSURANCE, LIGHTNING, TREE
from support import DATA, LOW_TIE_MAX

import puntobanco as pb
from puntobanco._game.conditions import ATTRIBUTES

SAMPLE = DATA / "formats/bets-1-live.toml"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    path = tmp_path_factory.mktemp("bet-files") / "bets.toml"

    def load(text):
        path.write_text(text, "utf-8")
        return pb.load_bets(path)

    return load


def test_the_sample_opens():
    bets = pb.load_bets(SAMPLE)
    assert [bets["tree-banker"], bets["tree-pair"]] == [TREE["banker"], TREE["pair"]]
    assert bets["insurance"] == INSURANCE
    assert bets["late-tie"].pays == (Fraction(179, 30), Fraction(-31, 30), 0)
    assert bets["late-tie"].line_for(pb.play_round("5 6 K K A")) == 0
    assert bets["late-tie"].line_for(pb.play_round("9 9 K K")) == 2
    assert bets["full-house"].line_for(pb.play_round("K K K Q Q 5")) == 0


def test_files_joined_end_to_end_give_the_same_bets(loaded):
    bets = [*pb.catalogue.values(), *TREE.values(), *LIGHTNING.values(), INSURANCE]
    assert list(loaded("".join(bet.to_toml() for bet in bets)).values()) == bets


def test_every_value_of_every_condition_is_written(loaded, monkeypatch):
    monkeypatch.setattr("puntobanco._engine.pricing.tables.bet_file.tabulate_any", repr)  # slow
    for name, values in ATTRIBUTES.items():
        bet = pb.Bet(name, [pb.Line({name: each}, pays=1) for each in (*values, values)])
        assert loaded(bet.to_toml()) == {name: bet}


titles = st.text(max_size=20) | st.sampled_from(
    ['"""', "\\u0041\\", "a\N{NO-BREAK SPACE}b\r\n\x7f", "a." * 100, "\ufeff庄 # [x]"]
)
names = st.from_regex(r"[a-zé庄0-9][a-zé庄0-9_ .+:-]{0,8}", fullmatch=True) | st.just("a." * 32)
rates = st.none() | st.sampled_from([0, "2.5%", "1/3", "0.001%"])
amounts = st.fractions(2, 1000, max_denominator=4)
weights = st.dictionaries(st.integers(1, 9), amounts, min_size=1, max_size=3)
offers = st.sampled_from([None, {}, {"size": [5, 6]}, [{"size": 4}, {"player_third": None}]])


@st.composite
def bets(draw):
    lit = draw(st.none() | st.builds(pb.Multipliers, cards=weights, values=weights))
    times = {"times": draw(st.sampled_from(["both", "banker-pair"])), "plus": draw(amounts) - 2}
    lines = [
        pb.Line({"winner": "tie"}, pays=draw(amounts), title=draw(titles), **times if lit else {}),
        pb.Line({}, pays=draw(st.sampled_from([-1, "-1/3", 0, "0.5", 10**9]))),
    ]
    terms = {"commission": draw(rates), "fee": draw(rates), "offered": draw(offers)}
    return pb.Bet(draw(names), lines, title=draw(titles), multipliers=lit, **terms)


@pytest.mark.filterwarnings("ignore:.*already net of commission")
@settings(max_examples=40)
@given(bets())
def test_a_written_bet_loads_as_an_equal_bet(loaded, bet):
    assert loaded(bet.to_toml()) == {bet.name: bet}


@pytest.mark.parametrize("name", ["cards", "values", "İkili"])
def test_a_name_that_could_be_misread(loaded, name):
    bet = pb.Bet(name, TREE["tie"].lines, multipliers=TREE["tie"].multipliers)
    assert loaded(bet.to_toml()) == {bet.name: bet}


def test_what_cannot_be_written():
    with pytest.raises(ValueError, match=r"'low-tie-max' cannot .* line 1 .* a Python function"):
        LOW_TIE_MAX.to_toml()
    with pytest.raises(ValueError, match="not valid Unicode"):
        pb.Bet("x", INSURANCE.lines, title="\udc80").to_toml()


def test_the_command_writes_the_bets_as_its_options_change_them(cli, loaded):
    words = ["--bets", SAMPLE, "--pays", "tree-banker=2", "--commission", "4%", "--toml"]
    found = loaded(cli.text("bets", "tree-banker", "banker", "Banker", *words))
    assert found["tree-banker"].pays == (Fraction("1.75"), Fraction("-0.2"), Fraction("-1.2"))
    assert found["tree-banker"] == TREE["banker"].with_pays(2)
    assert found["banker"] == pb.catalogue["banker"].with_commission("4%")
    assert "not both" in cli.error("bets", "--toml", "--json")


GOOD = """
[multipliers.m]
cards = { 8 = 1 }
values = { 2 = 9, 3 = 1 }

[bets.x]
fee = "20%"
multipliers = "m"
offered = { banker_start = 5 }
lines = [{ when = { winner = "player" }, pays = 1, times = "player" }]
"""


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("3 = 1", "3 = 0", "'m': values: the weight of 3 is 0; a weight must be positive"),
        ("8 = 1", "8 = -1", "'m': cards: the weight of 8 is -1; a weight must be positive"),
        ("8 = 1", "53 = 1", "53 cards cannot be lit; the pack has 52"),
        ("{ 8 = 1 }", "8", "cards must be a table of weights; cards = { 8 = 1 }"),
        ("3 = 1", "3.5 = 1", "values must give whole numbers"),
        ("3 = 1", "1001 = 1", "line 1 has a top award of 1,003,003,001 to 1"),
        ("[multipliers.m]", "[multipliers]", r"needs a name, as in \[multipliers.NAME\]"),
        ('multipliers = "m"', "", "'x': line 1 has times, but the bet has no multipliers"),
        ('"m"', '"n"', "unknown multipliers 'n'"),
        (', times = "player"', "", "no line takes them"),
        ('times = "player"', 'times = "pair"', "use one of .* player-pair, banker-pair"),
        ('times = "player"', "plus = 1", "plus is only for a line with times"),
        ('fee = "20%"', 'times = "player"', "times belongs in one of the bet's lines"),
        ('"20%"', "20", 'write "20%" or 0.2'),
        ('"20%"', '""', "fee='' is not a number"),
        ("start = 5", "start = 9, natural = false", "'x': no round meets the offer"),
        ("start = 5", "start = 9", "line 1 can never be reached while the bet is offered"),
        ("{ banker_start = 5 }", "true", "offered must be a table such as { banker_start = 5 }"),
        ("lines =", 'like = "player" #', "in place of like, give lines with times"),
    ],
)
def test_a_mistake_is_named(loaded, good, bad, message):
    with pytest.raises(ValueError, match=message):
        loaded(GOOD.replace(good, bad))


def test_a_commission_beside_a_negative_plus_gets_a_warning():
    with pytest.warns(UserWarning, match=r"If plus=-0\.05 is the commission"):
        TREE["banker"].with_commission("5%")
