"""A pay is listed as it is given, before commission, and one that looks net gets a warning."""

from fractions import Fraction

import pytest

import puntobanco as pb
from puntobanco._cli.playing.dialogue import _pay_lines

BANKER = pb.catalogue["banker"]


def test_every_listing_gives_the_pay_before_commission(cli):
    for text in (cli.text("bets"), cli.text("bets", "banker"), repr(BANKER), BANKER._repr_html_()):
        assert "1, less 5%" in text
        assert "0.95" not in text
    assert "1, less 4%" in cli.text("bets", "--commission", "4%")
    assert "1 to 1, less 5%" in "".join(_pay_lines(BANKER))
    assert "The pay shown as 0.95 is 1, less 5%." in cli.text("odds", "--bet", "banker")
    assert cli.json("bets")["bets"]["banker"]["lines"][0]["pays"] == "0.95"


@pytest.mark.parametrize(
    "make",
    [
        lambda: BANKER.with_pays(0.95),
        lambda: BANKER.with_pays("0.975"),
        lambda: BANKER.with_commission("4%").with_pays("19/20"),
        lambda: pb.catalogue["tie"].with_pays("7.6").with_commission("5%"),
        lambda: pb.Bet("mine", [pb.Line({"winner": "banker"}, pays=0.95)], commission="5%"),
    ],
)
def test_a_pay_that_looks_net_is_warned_of_at_the_users_line(make):
    with pytest.warns(UserWarning, match="already net of commission") as caught:
        make()
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("pays", ["1", "0.5", "1.5", "1.2", "19", "9.5"])
def test_other_pays_are_taken_quietly(pays):
    assert BANKER.with_pays(pays).pays[0] == Fraction(pays) * Fraction("0.95")


@pytest.mark.filterwarnings("default")
def test_the_command_warns_unless_the_commission_is_0(cli):
    done = cli.run("odds", "--pays", "banker=0.95", "--json")
    assert (done.returncode, done.stderr.count("which is 0.9025")) == (0, 1)
    assert cli.run("odds", "--pays", "banker=0.95", "--commission", "0").stderr == ""


def test_a_bet_file_warns_unless_the_commission_is_0(file):
    text = '[bets.mine]\nlike = "banker"\npays = 0.95\n'
    with pytest.warns(UserWarning, match="which is 0.9025"):
        pb.load_bets(file(text))
    assert pb.load_bets(file(text + "commission = 0"))["mine"].pays[0] == Fraction("0.95")
