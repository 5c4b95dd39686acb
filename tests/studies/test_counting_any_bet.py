"""Counts by rank, suit and colour, and perfect play of bets that read them."""

from fractions import Fraction

import numpy as np
import pytest
from slow_counting import assert_same_bets, slow_counts, slow_expectations, slow_pays
from support import MAJESTIC_MATCH, WINNING_PAIR

import puntobanco as pb


def on_cards(name, reads, *lines):
    return pb.Bet(name, [pb.Line(when, pays=pays, reads=reads) for when, pays in lines])


def reds(played):
    return sum(card.suit in "dh" for card in (*played.player_cards[:2], *played.banker_cards[:2]))


def players_two(played):
    return played.player_cards[:2]


RED = on_cards("red", "suits", (lambda r: reds(r) == 4, 14))
ONE_COLOUR = on_cards("one-colour", "suits", (lambda r: reds(r) in (0, 4), 7))
HEARTS = on_cards("hearts", "suits", (lambda r: r.banker_cards[0].suit == "h", "2.9"))
KINGS = on_cards("kings", "ranks", (lambda r: {c.rank for c in players_two(r)} == {"K"}, 160))
SEVEN = on_cards("seven", "suits", (lambda r: str(r.player_cards[1]) == "7d", 50))
NAMED = [pb.catalogue[name] for name in ("either-pair", "tiger-pair", "perfect-pair")]
SOLVED = [*NAMED, RED, ONE_COLOUR, HEARTS, KINGS, SEVEN, MAJESTIC_MATCH, WINNING_PAIR]
TAGS = [(1, -1), (30, -7, 0, -23), (1, 0, 0, 2, 0, 0, -1, 0, 0, 3, -2, 1, -4)]


def ev(bet, counts):
    return pb.odds(bet, composition=counts).bets[bet.name].ev


def named(bet):
    return bet.name


@pytest.mark.core
@pytest.mark.parametrize("bet", SOLVED, ids=named)
def test_expected_returns_are_the_exact_ones(monkeypatch, bet):
    generator = np.random.default_rng(1)
    rows = [generator.multinomial(n, generator.dirichlet([1] * 52)) for n in (6, 7, 30, 416, 1248)]
    results = []
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        results.append(pb.expected_returns(bet, rows * 7).tolist())
    assert results[0] == pytest.approx([float(ev(bet, row)) for row in rows] * 7, abs=1e-12)
    assert all(result == results[0] for result in results)


@pytest.mark.core
@pytest.mark.parametrize(
    ("bet", "tags"),
    [
        (pb.catalogue["either-pair"].with_pays(8), TAGS[2]),
        (pb.catalogue["tiger-pair"].with_pays(100, 30, 7), TAGS[1]),
        (pb.catalogue["perfect-pair"].with_pays(50), TAGS[2]),
        (pb.catalogue["dragon7"].with_pays(45), TAGS[0]),
        (RED.with_pays(22), TAGS[0]),
    ],
)
def test_perfect_play_bets_as_a_slow_solver(monkeypatch, bet, tags):
    procedure = pb.Procedure(decks=2)
    (shoe,) = pb.shuffle(1, decks=2, seed=3)
    evs = list(slow_expectations(bet, shoe, procedure))
    positive = [ev for ev in evs if ev > 0]
    counts = [count for count, _ in slow_counts(shoe, procedure, tags)]
    assert positive
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        study = pb.count(
            bet, tags=tags, trigger=0, perfect=True, shoes=1, seed=3, procedure=procedure
        )
        assert_same_bets(study.ceiling, positive, 1)
        assert study.result.bets == sum(count >= 0 for count in counts)


@pytest.mark.parametrize("tags", TAGS)
@pytest.mark.parametrize("running_start", [None, -2])
def test_the_core_bets_as_a_slow_counter(kernel, tags, running_start):
    bet, procedure = pb.catalogue["banker"], pb.Procedure(decks=2)
    count = {"tags": tags, "trigger": Fraction(3, 2), "running_start": running_start}
    study = pb.count(bet, shoes=20, seed=1, procedure=procedure, **count)
    pays = slow_pays(bet, pb.shuffle(20, decks=2, seed=1), procedure, **count)
    assert_same_bets(study.result, pays, 20)


@pytest.mark.parametrize("tags", TAGS)
def test_rounds_take_any_tags(tags):
    shoes, procedure = pb.shuffle(3, seed=1), pb.Procedure()
    counts = [float(count) for shoe in shoes for count, _ in slow_counts(shoe, procedure, tags)]
    assert pb.deal(shoes).true_count(tags).tolist() == counts


def test_a_count_of_imbalance_bets_on_either_colour(kernel):
    shoes, procedure = pb.shuffle(30, seed=1), pb.Procedure()
    study = pb.count(ONE_COLOUR, kind="colour", trigger=3, shoes=30, seed=1)
    pays = [
        ONE_COLOUR.pays[ONE_COLOUR.line_for(played)]
        for shoe in shoes
        for count, played in slow_counts(shoe, procedure, (1, -1))
        if abs(count) >= 3
    ]
    assert (study.tags, study.either_way) == ((1, -1), True)
    assert_same_bets(study.result, pays, 30)


def test_a_checkpoint_keeps_a_count_of_imbalance(tmp_path):
    study = pb.count(ONE_COLOUR, kind="colour", shoes=30, seed=1, checkpoint=tmp_path / "run")
    assert pb.merge(tmp_path / "run") == study


def test_a_run_begun_by_value_with_no_ceiling_is_finished_so(tmp_path):
    """As release 1.0.0 began one, for every bet that it could not solve."""
    options = {"seed": 1, "checkpoint": tmp_path / "run"}
    pb.count("either-pair", tags=[0] * 10, shoes=30, **options)
    study = pb.count("either-pair", shoes=60, **options)
    assert study == pb.count("either-pair", tags=[0] * 10, shoes=60, seed=1)


@pytest.mark.parametrize(
    ("bet", "kind", "tags"),
    [
        (RED, "colour", (-1, 1)),
        (HEARTS, "suit", (1, 1, -3, 1)),
        (KINGS, "rank", None),
        (WINNING_PAIR, "value", None),
    ],
)
def test_each_bet_gets_the_count_that_suits_it(bet, kind, tags):
    study = pb.count(bet, level=3, shoes=100, seed=1)
    assert (study.kind, study.tags) == (kind, tags or pb.suggest_tags(bet, level=3, kind=kind))
    assert study.effects_by_kind == pb.effects_of_removal(bet, kind=kind)
    assert len(study.effects_of_removal) == 10


@pytest.mark.parametrize(
    ("when", "pays", "tags", "either_way"),
    [
        ({"colour": "red"}, 24, (-1, 1), False),
        ({"colour": ["red", "black"]}, 12, (1, -1), True),
        ({"player_flush": True}, 5, (1, -1), True),
    ],
)
def test_a_bet_on_every_suit_dealt_is_counted_by_colour(when, pays, tags, either_way):
    bet = pb.Bet("every", [pb.Line(when, pays=pays)])
    study = pb.count(bet, trigger=2, shoes=10, seed=1)
    assert (study.tags, study.either_way, study.ceiling) == (tags, either_way, None)
    pays = [
        bet.pays[bet.line_for(played)]
        for shoe in pb.shuffle(10, seed=1)
        for count, played in slow_counts(shoe, pb.Procedure(), tags)
        if (abs(count) if either_way else count) >= 2
    ]
    assert_same_bets(study.result, pays, 10)
    with pytest.raises(ValueError, match="'every' is not covered"):
        pb.count(bet, perfect=True)


def test_a_bet_that_is_slow_to_solve_gets_a_smaller_sample():
    assert pb.count(WINNING_PAIR, shoes=3000, seed=1).solved_shoes == 3


@pytest.mark.parametrize("bet", [RED, SEVEN, MAJESTIC_MATCH], ids=named)
def test_effects_of_removal_are_those_of_every_card(bet):
    fresh = ev(bet, [2] * 52)
    effects = np.array([ev(bet, row) - fresh for row in 2 - np.eye(52, dtype=int)]).reshape(13, 4)
    by_suit = effects.sum(axis=0) / 13
    for kind, wanted in [
        ("rank", effects.sum(axis=1) / 4),
        ("suit", by_suit),
        ("colour", (by_suit[[1, 0]] + by_suit[[2, 3]]) / 2),
    ]:
        assert pb.effects_of_removal(bet, decks=2, kind=kind) == tuple(wanted)


@pytest.mark.parametrize("bet", ["player-pair", "either-pair", "tiger-pair", "perfect-pair"])
def test_a_symmetric_bet_gets_perfect_play(cli, bet):
    text = " ".join(cli.text("count", "--bet", bet, "--shoes", "300", "--seed", 1).split())
    assert "by value, rank, suit or colour is zero" in text
    assert "Perfect play" in text
    assert "ppm" not in text


def test_a_blind_count_calls_no_bet_safe(cli):
    text = cli.text("count", "--bet", "perfect-pair", "--tags=1,-1", "--shoes", "300", "--seed", 1)
    assert "Only this count by colour was tried. The bet reads suits" in " ".join(text.split())


def test_cuts_at_which_nothing_is_bet_share_a_line(cli):
    run = "count", "--bet", "either-pair", "--shoes", 300, "--seed", 1
    idle = [str(each["cut"]) for each in cli.json(*run)["by_cut"] if not each["bets"]]
    text = cli.text(*run)
    assert f"No round was bet with a cut of {', '.join(idle)}." in text
    assert "undefined" not in text


def test_a_bet_with_no_symmetry_is_refused_by_name():
    def fussy(played):
        one, two = (
            4 * "A23456789TJQK".index(card.rank) + "cdhs".index(card.suit)
            for card in players_two(played)
        )
        return (one + 2 * two) % 53 == 1 and played.banker_cards[0].suit == played.banker_cards[
            1
        ].suit

    with pytest.raises(ValueError, match="'fussy' is not covered: the fast solver takes"):
        pb.count(on_cards("fussy", "suits", (fussy, 9)), perfect=True, shoes=1)
