import itertools

import numpy as np
import pytest
from support import COLUMNS, tableau

import puntobanco as pb
from puntobanco._game import rules
from puntobanco._game.round import deal_round

BY_VALUE = [pb.Card(text) for text in "0A23456789"]


def play(values):
    played = deal_round([BY_VALUE[value] for value in values])
    return [getattr(played, name) for name in COLUMNS]


def expected(values):
    v = np.asarray(values).T
    return tableau()[(v[0] + v[2]) % 10, (v[1] + v[3]) % 10, v[4], v[5]]


def test_every_value_sequence_through_the_pure_rules():
    values = list(itertools.product(range(10), repeat=6))
    assert list(map(play, values)) == expected(values).tolist()


def test_every_rank_sequence_through_the_kernel(kernel):
    ranks = np.indices((13,) * 6, dtype=np.uint8).reshape(6, -1).T
    suits = np.random.default_rng(0).integers(0, 4, ranks.shape, dtype=np.uint8)
    rounds = pb.resolve(4 * ranks + suits)
    found = np.stack([getattr(rounds, name) for name in COLUMNS], axis=1)
    assert np.array_equal(found, expected(np.where(ranks < 9, ranks + 1, 0)))


@pytest.mark.parametrize(
    "ahead", [[9, 9, 0, 0], [0, 7, 0, 0, 0], [0] * 6, [0] * 6 + [0, 7, 0, 0, 0]]
)
def test_every_row_of_the_table_at_each_place_in_a_window(kernel, ahead):
    rows = np.array([(p, b, 0, 0, x, y) for p, b, x, y in np.ndindex(10, 10, 10, 10)])
    values = np.zeros((len(rows), 52), np.uint8)
    values[:, : len(ahead)] = ahead
    values[:, len(ahead) : len(ahead) + 6] = rows
    length = 2 + (len(ahead) > 6)
    procedure = pb.Procedure(decks=1, burn=0, max_rounds=length)
    last = pb.deal(4 * ((values + 12) % 13), procedure=procedure)[length - 1 :: length]
    assert np.array_equal(np.stack([getattr(last, n) for n in COLUMNS], axis=1), expected(rows))


@pytest.mark.parametrize("total", range(8))
def test_flipping_any_cell_of_bankers_table_is_caught(total, monkeypatch):
    rows = [(0, total, 0, 0, fifth, 1) for fifth in range(10)]
    assert list(map(play, rows)) == expected(rows).tolist()
    right = rules.BANKER_DRAWS_AGAINST[total]
    for third in range(10):
        monkeypatch.setitem(rules.BANKER_DRAWS_AGAINST, total, right ^ {third})
        assert list(map(play, rows)) != expected(rows).tolist()


@pytest.mark.parametrize(
    ("cards", "totals", "sizes", "winner", "natural"),
    [
        ("2 2 3 2 K", (5, 4), (3, 2), pb.Winner.PLAYER, False),
        ("2 3 A 3 7 4", (0, 0), (3, 3), pb.Winner.TIE, False),
        ("K 2 6 2 5", (6, 9), (2, 3), pb.Winner.BANKER, False),
        ("A A 2 2 8", (1, 3), (3, 2), pb.Winner.BANKER, False),
        ("9 5 K 2", (9, 7), (2, 2), pb.Winner.PLAYER, True),
        ("2 J Q 6 7 3", (9, 9), (3, 3), pb.Winner.TIE, False),
    ],
)
def test_mistakes_found_in_public_software(cards, totals, sizes, winner, natural, engine):
    row = [int(pb.Card(rank + "s")) for rank in cards.split()]
    rounds = engine.resolve([row + [255] * (6 - len(row))])
    for played in (pb.play_round(cards), pb.play_round(row), rounds[0]):
        assert (played.player_total, played.banker_total) == totals
        assert (played.player_size, played.banker_size) == sizes
        assert (played.winner, played.natural) == (winner, natural)
    assert rounds.natural.tolist() == [natural]
    assert list(rounds[0].cards) == row


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("9 5 K", "at least 4, but got 3"),
        ("2 3 A 3", "Player draws after these 4"),
        ("K 2 6 2", "Banker draws after these 4"),
        ("2 3 A 3 7", "Banker draws after these 5"),
        ("9 5 K 2 3", "ends after 4"),
        ("9 5 X 2", "card 3: 'x' is not a card"),
        ([0, 1, 52, 3], "card 3: 52 is not a card byte"),
    ],
)
def test_play_round_refuses(cards, message):
    with pytest.raises(ValueError, match=message):
        pb.play_round(cards)
