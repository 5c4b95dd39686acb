"""Reference data and strategies that several test modules share."""

import csv
import functools
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import puntobanco as pb

DATA = Path(__file__).parent / "data"
STREAM = json.loads((DATA / "stream.json").read_text())
COMMAND = [sys.executable, "-m", "puntobanco"]
COLUMNS = ("player_total", "banker_total", "player_size", "banker_size", "winner")
SIXTY = pb.Procedure(max_rounds=60)  # never reaches the cut card, so exact odds apply

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, fork or a pty")


@functools.cache
def tableau():
    """The exhaustive table: COLUMNS by [Player's start, Banker's start, fifth, sixth]."""
    table = np.full((10, 10, 10, 10, 5), 255, np.uint8)
    with (DATA / "tableau.csv").open() as file:
        for row in csv.DictReader(file):
            row["winner"] = pb.Winner[row["winner"].upper()]
            place = tuple(int(row[k]) for k in ("player_start", "banker_start", "fifth", "sixth"))
            table[place] = [int(row[name]) for name in COLUMNS]
    assert table.max() == 9
    return table


def low_tie(played):
    return played.winner == pb.Winner.TIE and all(card.value < 6 for card in played.cards)


def suited(played):
    return played.player_cards[0].suit == played.player_cards[1].suit


def suited_king_queen(played):
    return {card.rank for card in played.player_cards[:2]} == {"K", "Q"} and suited(played)


LOW_TIE_MAX = pb.Bet("low-tie-max", [pb.Line(low_tie, pays=55, reads="values")])
MAJESTIC_MATCH = pb.Bet(
    "majestic-match",
    [
        pb.Line(suited_king_queen, pays=25, reads="suits"),
        pb.Line(suited, pays="2.5", reads="suits"),
    ],
)
WINNING_PAIR = pb.Bet("winning-pair", [pb.Line({"winner": "player", "player_pair": True}, pays=25)])
_HIGH_TIE = {"winner": "tie", "size": 6, "player_total": [6, 7, 8, 9]}
SUPER_TIE = pb.Bet(
    "super-tie",
    [
        pb.Line(_HIGH_TIE | {"colour": ["red", "black"]}, pays=100),
        pb.Line(_HIGH_TIE, pays=25),
        pb.Line({"winner": "tie"}, pays=7),
    ],
)
EVERY_KIND_OF_BET = [*pb.catalogue.values(), LOW_TIE_MAX, MAJESTIC_MATCH, WINNING_PAIR, SUPER_TIE]


def z_score(estimate, exact):
    return (estimate.value - float(exact)) / estimate.standard_error


seeds = st.one_of(st.integers(0, 100), st.integers(0, 2**256 - 1))
starts = st.sampled_from([0, 1, 255, 2**32 - 20, 2**63 - 3, 2**64 - 600])


@st.composite
def procedures(draw, decks=(1, 2, 3, 6, 7, 8, 12, 24)):
    decks = draw(st.sampled_from(decks))
    after_cut = draw(st.sampled_from(["finish", "one-more"]))
    least = 6 if after_cut == "finish" else 11
    cut = draw(st.integers(least, 20) | st.integers(least, 52 * decks - 12))
    burn = draw(st.just("first-card") | st.integers(0, 9) | st.integers(0, 52 * decks - cut - 1))
    max_rounds = draw(st.none() | st.integers(1, 5) | st.integers(1, 300))
    return pb.Procedure(decks=decks, burn=burn, cut=cut, after_cut=after_cut, max_rounds=max_rounds)
