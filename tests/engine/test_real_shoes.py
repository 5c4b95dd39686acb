"""Shoes with cards removed, shuffles by hand and continuous shufflers."""

import hashlib
import itertools
import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import puntobanco as pb
from puntobanco._core.neighbours import count_neighbours
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._game.cards import CARDS
from puntobanco._game.procedure import deal_shoe
from puntobanco._game.stream import shoe_of

VECTORS = json.loads((Path(__file__).parents[1] / "data/real_shoes.json").read_text())
DEALT = pb.shuffle(1, seed=5)[0].tolist()  # the cards gone from a part-dealt shoe come from here
SMALLEST = {"burn": 0, "cut": 6, "after_cut": "finish"}
PROCEDURES = {
    "short": pb.Procedure(remove="9c 9d Kh"),
    "part-dealt": pb.Procedure(remove=DEALT[:250], burn=0),
    "no aces": pb.Procedure(decks=24, remove=[0, 1, 2, 3] * 24, cut=11),
    "uneven halves": pb.Procedure(decks=10, remove=list(range(26))),
    "seven cards": pb.Procedure(remove=DEALT[7:], **SMALLEST),
    "17 cards": pb.Procedure(remove=DEALT[17:], **SMALLEST),
    "by hand": pb.Procedure(shuffle="riffle*3 strip riffle shelf:3 cut"),
    "short, by hand": pb.Procedure(decks=2, remove="Ac Ac 5h", shuffle="riffle*2 cut", cut=11),
    "tiny, by hand": pb.Procedure(remove=DEALT[9:], shuffle="strip riffle", **SMALLEST),
    "continuous": pb.Procedure(continuous=True),
    "one round": pb.Procedure(continuous=True, max_rounds=1, decks=1),
    "longest": pb.Procedure(continuous=True, max_rounds=200, decks=24),
    "six cards": pb.Procedure(continuous=True, max_rounds=30, remove=DEALT[6:]),
}


def digest(cards):
    return hashlib.sha256(bytes(cards)).hexdigest()


def same_rounds(found, wanted):
    assert [found[row] for row in range(len(found))] == wanted


@pytest.mark.parametrize("case", VECTORS["procedures"], ids=lambda case: case["sha256"][:8])
def test_known_shoes(engine, case):
    procedure, seed, index = pb.Procedure(**case["procedure"]), case["seed"], case["index"]
    if engine is pb:
        row = ShoeSource(procedure, seed).shoes(range(index, index + 1))[0].tolist()
        shoe = row[: case["cards"]]
    else:
        shoe = shoe_of(procedure, seed, index)
    assert " ".join(str(pb.Card(card)) for card in shoe[:12]) == case["first_cards"]
    assert digest(shoe) == case["sha256"]


@pytest.mark.core
@pytest.mark.parametrize("procedure", PROCEDURES.values(), ids=PROCEDURES)
def test_every_kernel_deals_the_mirrors_rounds(monkeypatch, procedure):
    indices = range(2**40, 2**40 + 3)
    shoes = [[CARDS[card] for card in shoe_of(procedure, 7, index)] for index in indices]
    wanted = [played for shoe in shoes for played in deal_shoe(procedure, shoe)]
    pairs = sum(played.player_pair for played in wanted)
    in_every_lane = set()
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        run = {"shoes": 3, "seed": 7, "start": indices.start, "procedure": procedure}
        (rounds,) = pb.blocks(**run)
        assert rounds.winner.tolist() == [played.winner for played in wanted]  # by point values
        assert rounds.player_pair.sum() == pairs  # by ranks
        same_rounds(rounds, wanted)  # by whole cards
        rows = ShoeSource(procedure, 7).shoes(range(indices.start, indices.start + 70))
        same_rounds(pb.deal(rows[:3], procedure=procedure), wanted)
        in_every_lane.add(rows.tobytes())
    assert len(in_every_lane) == 1
    assert rows[-1].tolist()[:4] == shoe_of(procedure, 7, indices.start + 69)[:4]
    same_rounds(pb.reference.deal(rows[:3], procedure=procedure), wanted)


@pytest.mark.parametrize("by", [None, "riffle*2", "strip", "cut", "shelf:1", "shelf:100 riffle"])
@pytest.mark.parametrize("size", [2, 33, 64, 1248])
def test_shuffles_of_given_rows_equal_the_mirror(kernel, by, size):
    rows = pb.shuffle(2, decks=24, seed=3)[:, :size]
    for of in (rows, rows[0], rows[0].tolist()):
        arguments = {"seed": 2**200, "start": 2**63, "by": by, "of": of}
        assert np.array_equal(pb.shuffle(2, **arguments), pb.reference.shuffle(2, **arguments))


def test_shuffle_gives_the_shoes_of_a_procedure():
    by_hand = pb.Procedure(decks=2, shuffle="riffle*7")
    rows = pb.shuffle(3, decks=2, seed=1, by="riffle*7")
    assert rows.tolist() == [shoe_of(by_hand, 1, index) for index in range(3)]
    pool = sorted(list(range(52)) * 8)
    assert np.array_equal(pb.shuffle(40, seed=1, of=pool), pb.shuffle(40, seed=1))
    pool.remove(pb.Card("9c"))
    assert pb.shuffle(1, seed=1, of=pool)[0].tolist() == shoe_of(pb.Procedure(remove="9c"), 1, 0)
    assert pb.shuffle(1, decks=2, seed=1, by="riffle*0")[0].tolist() == list(range(52)) * 2


@pytest.mark.core
def test_the_core_counts_neighbours_as_a_plain_loop():
    shoes = pb.shuffle(4, seed=1, by="riffle*2")[:, :56].copy()
    shoes[1, 30:] = 52  # a short shoe, filled out with the separator
    found = np.empty((2, 3, 5), np.int64)
    count_neighbours(shoes, 16, 8, *found)
    for k, (earlier, later) in enumerate(itertools.pairwise(shoes.tolist())):
        near = Counter((later[at], b) for at in range(40) for b in later[at + 1 : at + 17])
        for way, counts in zip((1, -1), found[:, k], strict=True):
            blocks = (earlier[at : at + 8][::way] for at in range(0, 40, 8))
            assert counts.tolist() == [
                sum(map(near.__getitem__, itertools.pairwise(b))) for b in blocks
            ]
    assert found.any(axis=(1, 2)).all()


def rising_sequences(rows):
    places = np.argsort(rows, axis=1)
    return 1 + (np.diff(places, axis=1) < 0).sum(axis=1)


def eulerian(n):
    """How many orders of n cards have 1, 2, ..., n rising sequences."""
    return [
        sum((-1) ** j * math.comb(n + 1, j) * (r - j) ** n for j in range(r))
        for r in range(1, n + 1)
    ]


def chance_after_riffles(riffles, n, rising):
    """Bayer and Diaconis (1992)."""
    return math.comb(2**riffles + n - rising, n) / 2 ** (riffles * n)


def fits(seen, chances):
    seen, expected = np.array(seen), np.array(chances) * sum(seen)
    rare = expected < 10
    if seen[expected == 0].any():
        return False
    if expected[rare].sum():
        seen, expected = (np.append(each[~rare], each[rare].sum()) for each in (seen, expected))
    return stats.chisquare(seen[expected > 0], expected[expected > 0]).pvalue > 1e-3


@pytest.mark.parametrize("riffles", [3, 5, 7])
def test_riffles_follow_the_law_of_rising_sequences(riffles):
    rows = pb.shuffle(20_000, decks=1, seed=1, by=f"riffle*{riffles}")
    seen = np.bincount(rising_sequences(rows), minlength=53)[1:]

    def law(m):
        return [ways * chance_after_riffles(m, 52, r) for r, ways in enumerate(eulerian(52), 1)]

    assert fits(seen, law(riffles))
    assert not fits(seen, law(riffles + 1))


def counts_of_orders(by, n=5):
    seen = Counter(map(tuple, pb.shuffle(30_000, seed=2, by=by, of=range(n)).tolist()))
    orders = list(itertools.permutations(range(n)))
    return orders, [seen[order] for order in orders]


def test_each_order_has_its_exact_chance_after_two_riffles():
    orders, seen = counts_of_orders("riffle*2")
    assert fits(seen, [chance_after_riffles(2, 5, r) for r in rising_sequences(orders).tolist()])


def test_each_order_has_its_exact_chance_after_a_shelf_shuffler():
    """Theorem 3.1 of Diaconis, Fulman and Holmes (2013): the chance goes by the order's valleys."""
    (orders, seen), n, shelves = counts_of_orders("shelf:2"), 5, 2

    def chance(order):
        v = sum(a > b < c for a, b, c in zip(order, order[1:], order[2:], strict=False))
        terms = (
            math.comb(n + shelves - a - 1, n) * math.comb(n - 1 - 2 * v, a - v)
            for a in range(v, shelves)
        )
        return 4 ** (v + 1) / (2 * (2 * shelves) ** n) * sum(terms)

    chances = [chance(order) for order in orders]
    assert sum(chances) == pytest.approx(1)
    assert fits(seen, chances)


def test_a_cut_moves_any_number_of_cards_and_a_strip_reverses_packets():
    cuts = pb.shuffle(10_000, decks=1, seed=1, by="cut").astype(int)
    assert (np.diff(cuts) % 52 == 1).all()
    assert fits(np.bincount(cuts[:, 0]), [0] + [1 / 51] * 51)
    steps = np.diff(pb.shuffle(10_000, decks=1, seed=1, by="strip").astype(int))
    assert ((steps == 1) | (steps < 0)).all()
    assert fits(
        np.bincount((steps < 0).sum(1), minlength=52), stats.binom.pmf(range(52), 51, 1 / 8)
    )


def test_a_continuous_shufflers_rounds_have_the_odds_of_a_full_shoe():
    procedure = pb.Procedure(decks=1, continuous=True, remove="9c 9d 9h")
    (rounds,) = pb.blocks(shoes=500, seed=1, procedure=procedure)
    assert np.diff(rounds.offsets).tolist() == [80] * 500
    exact = pb.odds(
        "player-pair", composition=pb.Composition.full(decks=1).without(procedure.remove)
    )
    assert fits(np.bincount(rounds.winner), [float(p) for p in exact.win_probabilities.values()])
    pair = float(exact.bets["player-pair"].hit_rate)
    assert fits(np.bincount(rounds.player_pair), [1 - pair, pair])


@pytest.mark.parametrize("name", ["short", "part-dealt", "short, by hand", "six cards"])
def test_removed_cards_count_as_seen(kernel, name):
    procedure, tags = PROCEDURES[name], [1, 1, 1, 2, -1, -1, -1, -1, -3, 0]
    (rounds,) = pb.blocks(shoes=1, seed=1, procedure=procedure)
    left = pb.Composition.full(decks=procedure.decks).without(procedure.remove)
    if procedure.burn == "first-card":
        left = left.without(shoe_of(procedure, 1, 0)[:1])
    unseen, true_counts = rounds.unseen(kinds=52), rounds.true_count(tags)
    for row in range(len(rounds)):
        assert tuple(unseen[row]) == left.counts
        gone = [procedure.decks - count for count in left.counts]
        running = sum(tags[min(card // 4, 9)] * count for card, count in enumerate(gone))
        assert true_counts[row] == 52 * running / left.size
        if not procedure.continuous:
            left = left.without([*rounds[row].player_cards, *rounds[row].banker_cards])


@pytest.mark.parametrize("more", [{}, {"shuffle": "riffle*4"}, {"continuous": True}])
def test_a_card_removed_by_rank_gets_no_suit(more):
    by_rank, in_full = (
        next(iter(pb.blocks(shoes=5, seed=1, procedure=pb.Procedure(remove=cards, **more))))
        for cards in ("9 9 K", "9d 9s Kh")
    )
    assert np.array_equal(by_rank.net("player-pair"), in_full.net("player-pair"))
    assert np.array_equal(by_rank.unseen(kinds=13), in_full.unseen(kinds=13))
    for ask in (lambda: by_rank.player_cards, lambda: by_rank.net("perfect-pair")):
        with pytest.raises(ValueError, match="K is removed from the shoe with no suit"):
            ask()


def test_spellings_of_one_shoe_are_equal():
    assert pb.Procedure(remove="kh, 9C") == pb.Procedure(remove=[pb.Card("9c"), "Kh"])
    assert pb.Procedure(remove=[], shuffle="Ideal") == pb.Procedure()
    assert pb.Procedure(shuffle="Riffle * 3, shelf, cut*1").shuffle == "riffle*3 shelf:10 cut"
    assert pb.Procedure(continuous=True) == pb.Procedure(continuous=True, burn=0, max_rounds=80)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"remove": "9c " * 9}, "8 decks does not hold 9 cards of 9c"),
        ({"remove": "9 9 9h 9s 9c", "decks": 1}, "1 deck does not hold 5 cards of 9"),
        ({"remove": "9x"}, "remove: card 1: '9x' is not a card"),
        ({"remove": DEALT[:391]}, "leaves 25 cards, too few to deal"),
        ({"remove": DEALT[5:], "continuous": True}, "leaves 5 cards, too few to deal"),
        ({"shuffle": "rifle"}, "unknown step 'rifle'; did you mean 'riffle'"),
        ({"shuffle": "riffle*-1"}, "is not a step"),
        ({"shuffle": "riffle:3"}, r"write riffle\*3"),
        ({"shuffle": "riffle*999 cut*2"}, "1,001 steps, and the limit is 1,000"),
        ({"shuffle": "shelf:0"}, "shelves=0 is out of range"),
        ({"shuffle": " "}, "has no steps"),
        ({"shuffle": 7}, "shuffle=7 is not a str"),
        ({"shuffle": "cut", "continuous": True}, "cannot also be shuffled by hand"),
        ({"continuous": "no"}, "neither True nor False"),
        ({"continuous": True, "max_rounds": 201}, "use 1 to 200"),
    ],
)
def test_bad_procedures(arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        pb.Procedure(**arguments)


@pytest.mark.parametrize(
    ("of", "cause"),
    [
        ([1], "rows of 1 card"),
        ([], "rows of 0 cards"),
        ([0] * 1249, "use 2 to 1,248"),
        ([1, 52], r"of\[0, 1\] is 52, not a card byte"),
        ([1.5, 2], "not an integer"),
        ([[1, 2]] * 3, "3 rows, for shoes=2"),
        ([[1, 2], [1]], "differ in length"),
        (range(10**12), "far too long"),
        (7, "needs two dimensions"),
        (np.array(7), "needs two dimensions"),
        ("9 K", "9 has no suit"),
        ([pb.Card("9c"), pb.Card("K")], "K has no suit"),
    ],
    ids=range(12),
)
def test_bad_starting_orders(engine, of, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        engine.shuffle(2, seed=1, by="riffle", of=of)
