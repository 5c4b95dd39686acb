"""The PAR sheet in each format, and conditions in words."""

import csv
import sys
from fractions import Fraction

import openpyxl
import pytest

import puntobanco as pb
from puntobanco._game import conditions, rules, wording

RELEASED_COLUMNS = [
    *("bet", "title", "when", "pays", "sequences", "probability", "one_in", "contribution", "ev"),
    *("return_to_player", "house_edge", "house_edge_without_pushes", "hit_rate", "sd"),
    "favours_player",
    *(f"{end}_after_{10**power}" for power in range(3, 8) for end in ("low", "high")),
    *("cards", "format_version"),
]


def words(**when):
    return wording.lines_in_words(pb.Bet("mine", [pb.Line(when, pays=1)]))[0]


def markdown(odds, folder):
    pb.write_par_sheet(odds, folder / "sheet.md")
    return (folder / "sheet.md").read_text("utf-8")


def book(odds, folder):
    pb.write_par_sheet(odds, folder / "sheet.xlsx")
    return openpyxl.load_workbook(folder / "sheet.xlsx")


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        (
            {"winner": "banker", "banker_total": 7, "banker_size": 3},
            "Banker wins with a three-card 7",
        ),
        ({"winner": "player", "player_total": [8, 9]}, "Player wins with a total of 8 or 9"),
        (
            {"winner": "player", "player_size": 2, "margin": 1},
            "Player wins with two cards by 1 point",
        ),
        ({"winner": "player", "natural": True}, "Player wins with a natural"),
        ({"winner": "player", "natural": False}, "Player wins and neither hand has a natural"),
        ({"winner": "player", "banker_total": 0}, "Player wins and Banker's final total is 0"),
        ({"winner": "tie", "banker_total": 0}, "The hands tie on 0"),
        ({"winner": ["tie", "player"]}, "Banker does not win"),
        ({"winner": ["banker", "player"]}, "There is no tie"),
        ({"banker_third": ["none", 0]}, "Banker draws no third card (or one worth 0)"),
        ({"player_start": [0, 1, 2, 5]}, "Player's first two cards total 0-2 or 5"),
        ({"banker_ranks": "TA"}, "Banker's first two cards, in either order, are A-10"),
        ({"pair": [True, False], "winner": list(pb.Winner)}, "Any round"),
    ],
)
def test_a_condition_in_words(when, expected):
    assert words(**when) == expected


def test_every_condition_has_words_of_its_own():
    every = [(name, value) for name, values in conditions.ATTRIBUTES.items() for value in values]
    worded = {words(**{name: [value]}) for name, value in every}
    assert len(worded) == len(every)
    for name in conditions.ATTRIBUTES:
        key = name.replace("player_", "{side}_").replace("banker_", "{side}_")
        assert key in {"winner", *wording._VALUES, *wording._TRUTHS}


def test_a_condition_without_words_is_still_readable(monkeypatch):
    monkeypatch.setitem(conditions.ATTRIBUTES, "red_cards", range(7))
    assert words(red_cards=[1, 2]) == "Red cards is 1 or 2"


def test_a_line_says_when_one_above_may_take_its_rounds():
    assert wording.lines_in_words(pb.catalogue["banker-ez"]) == [
        "Banker wins with a three-card 7",
        "Banker wins, if no line above applies",
        "The hands tie",
        "Any other round: the stake is lost",
    ]
    line = pb.Line(lambda played: played.natural, pays=1, reads="values", title="A natural")
    assert wording.lines_in_words(pb.Bet("mine", [line]))[0] == "A natural (defined in Python)"


def test_the_chart_is_made_from_the_rules(monkeypatch):
    assert wording.banker_chart()[:2] == [("0-2", "always draws"), ("3", "draws against 0-7, 9")]
    monkeypatch.setitem(rules.BANKER_DRAWS_AGAINST, 6, {6})
    assert ("6", "draws against 6") in wording.banker_chart()


def test_markdown_has_the_published_figures_side_by_side(tmp_path):
    text = markdown([pb.odds("banker", decks=decks) for decks in (1, 6, 8)], tmp_path)
    for expected in (
        "| Bet | 1 deck | 6 decks | 8 decks |",
        "| House edge per wager | 1.0117% | 1.0558% | 1.0579% |",
        "| 1.1692% |\n| Hit frequency",
        "| Total |  | 4,998,398,275,503,360 | 1.00000000 |  | -0.01057906 | 0.98942094 |",
        "commission of 5%",
        "Player draws a third card on 0-5",
        f"puntobanco {pb.__version__}",
    ):
        assert expected in text


def test_the_cells_of_a_workbook_add_up_to_its_totals(tmp_path):
    rows = list(book(pb.odds("player-dragon-bonus"), tmp_path)["Bets"].values)
    names = [row[0] for row in rows]
    *lines, total = rows[names.index("When") + 1 : names.index("Total") + 1]
    counts = [row[2] for row in (*lines, total)]
    whole = [int(str(count).replace(",", "")) for count in counts]
    assert [isinstance(count, str) for count in counts] == [n >= 10**15 for n in whole]
    assert sum(whole[:-1]) == whole[-1] == 4_998_398_275_503_360
    for column, expected in (3, 1), (5, -0.026517), (6, 0.973483):
        assert sum(line[column] for line in lines) == pytest.approx(total[column], abs=1e-12)
        assert total[column] == pytest.approx(expected, abs=1e-6)
    assert rows[names.index("Top award, to 1")][1] == 30


@pytest.mark.parametrize("title", ["=1+1", "#N/A", "007", "+A1\x00\ud800"])
def test_users_text_is_text_in_a_workbook(tmp_path, title):
    bet = pb.Bet("mine", [pb.Line({"size": 4}, pays="1/3", title=title)], title=title)
    cells = [cell for sheet in book(pb.odds(bet), tmp_path) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert sum(str(cell.value).startswith(title[:3]) for cell in cells) == 4


def test_a_depleted_shoe_is_listed_and_its_top_award_can_be_dealt(tmp_path):
    lines = [pb.Line({"highest_value": 9}, pays=50), pb.Line({"winner": "tie"}, pays=2)]
    text = markdown(pb.odds(pb.Bet("mine", lines), composition=[0] * 9 + [52]), tmp_path)
    assert "52 cards: the shoe holds tens and faces (52)." in text
    assert "| Top award, to 1 | 2 |" in text
    assert "FAVOURS THE PLAYER, by 200.0000%" in text


def test_csv_keeps_the_released_columns_and_a_row_a_line(cli, tmp_path):
    cli.text("odds", "--bet", "dragon7", "--decks", "8,infinite", "--output", tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert list(rows[0])[: len(RELEASED_COLUMNS)] == RELEASED_COLUMNS
    assert [row["shoe"] for row in rows] == ["8 decks"] * 2 + ["Infinite deck"] * 2
    assert rows[0]["when"] == "winner banker; banker_total 7; banker_size 3"
    assert rows[0]["in_words"] == "Banker wins with a three-card 7"
    assert float(rows[0]["return"]) == float(41 * Fraction(112633011329024, 4998398275503360))


def test_several_deck_counts_are_each_what_they_are_alone(cli):
    alone = [cli.json("odds", "--covariance", "--decks", decks) for decks in ("1", "inf")]
    together = cli.json("odds", "--covariance", "--decks", "1, inf")["shoes"]
    assert [{"format_version": 1, **shoe} for shoe in together] == alone
    assert "commas between" in cli.error("odds", "--decks", "6,")
    assert "25" in cli.error("odds", "--decks", "6,25")


def test_shoes_of_one_size_are_told_apart(tmp_path):
    shoes = [pb.odds(composition=pb.Composition.full().without(card)) for card in "45"]
    assert "| Bet | 415 cards (1) | 415 cards (2) |" in markdown(shoes, tmp_path)


def test_what_cannot_be_written_is_refused(tmp_path, monkeypatch):
    cheap = pb.catalogue["banker"].with_commission("4%")
    with pytest.raises(ValueError, match="the same bets"):
        markdown([pb.odds("banker"), pb.odds(cheap)], tmp_path)
    with pytest.raises(ValueError, match="at least one shoe"):
        markdown([], tmp_path)
    with pytest.raises(TypeError, match="'tie' is not a"):
        markdown("tie", tmp_path)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ModuleNotFoundError, match=r"puntobanco\[xlsx\]"):
        book(pb.odds(), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_sheet_says_which_cards_were_known(tmp_path):
    both = [pb.odds("player"), pb.odds("player", known="9 ? 6-9")]
    text = markdown(both, tmp_path)
    assert "| Bet | 8 decks | 8 decks, given 9 ? 6-9 |" in text
    assert "not the game's usual odds" in text
    pb.write_par_sheet(both, tmp_path / "a.csv")
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert [row["known"] for row in rows] == [""] * 3 + ["9 ? 6-9"] * 3


def test_each_part_of_a_workbook_with_figures_says_what_was_known(tmp_path):
    sheets = book(pb.odds("player", known="9"), tmp_path)
    for name in ("Summary", "Bets"):
        assert any("given 9" in str(cell) for row in sheets[name].values for cell in row)


@pytest.mark.parametrize("ending", [".csv", ".md", ".xlsx"])
def test_a_peek_is_refused(tmp_path, ending):
    for odds in (pb.odds(peek=[1]), [pb.odds(), pb.odds(decks=6, peek=1, group="6-9")]):
        with pytest.raises(ValueError, match="no place for a peek"):
            pb.write_par_sheet(odds, tmp_path / f"sheet{ending}")
    assert not list(tmp_path.iterdir())
