"""A table in a pipe keeps to 100 columns: words wrap, and figures stay whole."""

import pytest
from rich.cells import cell_len

from puntobanco._cli.output import show_blocks
from puntobanco._support.documents import table


@pytest.fixture
def piped(capsys):
    def lines(*arguments, **options):
        show_blocks([table(*arguments, **options)])
        return capsys.readouterr().out.splitlines()

    return lines


@pytest.mark.parametrize("left", [0, 1])
def test_too_many_columns_continue_underneath(piped, left):
    figures = [f"{n},234,567.89 ± 0.{n}" for n in range(10, 30)]
    lines = piped("Title", ["", *map(str, range(20))], [["Net", *figures]], left=left)
    assert max(map(cell_len, lines)) <= 100
    assert lines.count("Title") == 1
    rows = [line for line in lines if "±" in line]
    assert [cell for row in rows for cell in row.split("  ") if "±" in cell] == figures
    assert sum(row.startswith("Net") for row in rows) == (len(rows) if left else 1)


@pytest.mark.parametrize("word", ["natural", "庄家"])
def test_words_wrap_beside_whole_figures(piped, word):
    lines = piped("", ["When", "Ways"], [[f"{word} " * 40, "4,998,398,275,503,360"]])
    assert max(map(cell_len, lines)) <= 100
    assert " ".join(lines).split().count(word) == 40
    assert lines[3].endswith("4,998,398,275,503,360")


def test_a_figure_wider_than_the_page_stays_whole(piped):
    assert piped("", ["", "Stake"], [["Most", 10**120]])[-1].split() == ["Most", str(10**120)]


def test_the_odds_of_many_bets_keep_to_the_width(cli):
    lines = cli.text("odds", "--bet", "all").splitlines()
    assert 90 < max(len(line) for line in lines if "─" in line) <= 100
