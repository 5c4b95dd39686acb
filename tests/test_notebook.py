"""What a notebook shows of each result, and what a prompt does."""

import dataclasses
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from test_pickles import EXAMPLES

import puntobanco as pb

SHOWN = {
    "Audit": "30 rounds, 30 checked",
    "Bet": "commission of 4%",
    "BetOdds": "186,173,936,904,192",
    "Composition": "414 cards",
    "CountResult": "0.12 ± 0.63",
    "CountStudy": "0.12 ± 0.63",
    "Estimate": "0.5 ± ?",
    "Measurement": "-0.126178 ± ?",
    "Odds": "14.4382%",
    "Roads": "Cockroach Pig",
    "Round": "Tie, 0 to 0.",
    "Rounds": "The first 10 of 162 rounds.",
    "SessionStudy": "16.0% ± 5.2%",
    "Simulation": "-0.126 ± 0.054",
    "SystemResult": "16.0% ± 5.2%",
    "Trip": "Chance of 3 or better",
}
TAGS = {"div", "style", "p", "h4", "table", "thead", "tbody", "tr", "th", "td", "b", "sub"}
MARKUP = '<img src=x onerror="f()">&amp;'


class Page(HTMLParser):
    """A display, checked to be well formed and of harmless tags."""

    def __init__(self, result):
        super().__init__()
        self.open, self.rows, self.text = [], [], ""
        self.source = result._repr_html_()
        self.feed(self.source)
        assert not self.open

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS
        assert {name for name, _ in attributes} <= {"class"}
        self.open.append(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if "tr" in self.open:
            self.rows[-1][-1] += data
        if "style" not in self.open:
            self.text += f"{data}\n"


@pytest.mark.parametrize("name", SHOWN)
def test_each_result_shows_its_figures(name):
    result = EXAMPLES[name]()
    assert SHOWN[name] in Page(result).text
    assert len(repr(result)) < 120


def test_a_notebook_and_the_command_show_the_same_study(cli):
    printed = cli.run("system", "flat", "paroli", "--goal", "5", "--sessions", "50", "--seed", "1")
    session = pb.Session(bankroll=100, goal=5)
    study = pb.simulate_sessions(["flat", "paroli"], session=session, sessions=50, seed=1)
    words = [word for word in printed.stdout.split() if word.strip("─")]
    assert Page(study).text.split() == words


def test_users_text_stays_text(tmp_path):
    bet = pb.Bet("odd", [pb.Line({"winner": "tie"}, pays=8, title=MARKUP)], title=MARKUP)
    found = pb.odds(bet)
    log = tmp_path / "log.csv"
    patron = MARKUP.replace('"', '""')
    log.write_text(f'Winner,Patron,Bet,Stake,Net\nPlayer,"{patron}",player,5,5\n')
    measured = pb.measure(lambda rounds: {MARKUP: len(rounds)}, shoes=1, seed=1)
    for result in (bet, found, found.bets["odd"], pb.audit(log), measured):
        assert MARKUP in Page(result).text


def test_large_results_stay_small():
    def keys(rounds):
        return {"grid": np.zeros((30, 30))} | {f"{n}{'&' * 5000}": np.zeros(9) for n in range(60)}

    many = [dataclasses.replace(pb.catalogue["tie"], name=f"tie-{n}") for n in range(200)]
    for result, says in [
        (pb.measure(keys, shoes=1, seed=1), "array of shape (30, 30)"),
        (pb.odds(many), "And 90 more."),
        (pb.odds(peek=[1, 2, 3]), "The 20 cases worth most, of 1,000; .cases lists them all"),
        (pb.roads("BP" * 1000), "Big road: the last 50 columns of 2,000"),
    ]:
        page = Page(result)
        assert says in page.text
        assert len(page.source) < 80_000
        assert len(repr(result)) < 1500


def test_the_roads_are_laid_out_as_on_a_scoreboard():
    assert Page(pb.roads("BBTTPB")).rows[6:8] == [["B", "P", "B"], ["B2", "", ""]]


def test_a_shoe_is_laid_out_by_suit_and_rank():
    header, _, _, hearts, _ = Page(pb.Composition.full(decks=2).without("Kh")).rows
    assert dict(zip(header, hearts, strict=True)) == dict.fromkeys(header, "2") | {
        "": "♥",
        "K": "1",
    }


def test_a_table_shows_its_seats_and_not_its_seed():
    table = pb.Table(seed=123456789)
    table.sit(MARKUP, 100)
    table.wager("tie", "2.50", seat=MARKUP)
    page = Page(table)
    assert page.rows[:2] == [["Seat", "Wagers", "Balance"], [MARKUP, "2.5 on tie", "97.5"]]
    assert "123456789" not in page.source
    assert Page(pb.Table(bankroll=5)).rows[1] == ["(no seat)", "", "5"]


def test_empty_results_show():
    assert "0 rounds." in Page(pb.resolve([])).text
    assert "Big road" in Page(pb.roads("")).text
    assert "Player wins" in Page(pb.odds([])).text


@pytest.mark.parametrize("name", ["CountStudy", "Measurement", "SessionStudy", "Simulation"])
def test_a_partial_result_says_so(name):
    partial = dataclasses.replace(EXAMPLES[name](), partial=True)
    assert "PARTIAL RESULT" in Page(partial).text
    assert repr(partial).startswith(f"<{name} (partial)")


def test_importing_the_package_loads_no_library_that_draws():
    code = "import sys, puntobanco; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"matplotlib", "openpyxl", "pyarrow", "rich", "typer"}.isdisjoint(loaded)
