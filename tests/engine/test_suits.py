"""Bets that read suits and third cards together."""

import collections
import itertools
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
from support import SUPER_TIE

import puntobanco as pb
from puntobanco._engine.pricing.tables.stored import pack_bet, unpack_bet
from puntobanco._engine.pricing.tables.tabulate import tabulate
from puntobanco._game.cards import CARDS, spell
from puntobanco._game.conditions import ATTRIBUTES
from puntobanco._game.round import deal_round

OF_SUITS = [name for name in ATTRIBUTES if "flush" in name or "colour" in name]
TRIPS = {"player_trips": True}
RABBIT = pb.Bet("rabbit", [pb.Line(TRIPS | {"player_flush": True}, pays=9), pb.Line(TRIPS, pays=1)])


def one_bit(played):
    number = 100 * played.player_start + 10 * played.banker_start + played.margin
    return number >> (int(played.colour == "mixed") + 2 * "cdhs".index(played.cards[0].suit)) & 1


MANY_CLASSES = pb.Bet("many", [pb.Line(one_bit, pays=1, reads="suits")])


def sequences(bet, **shoe):
    return [line.sequences for line in pb.odds(bet, **shoe).bets[bet.name].lines]


def every_round(shoe):
    """Each round that a shoe of few different cards can deal, and its six-card sequences."""
    found = collections.Counter()
    for cards in itertools.product(shoe, repeat=6):
        if count := math.prod(math.perm(shoe[card], cards.count(card)) for card in set(cards)):
            found[deal_round([CARDS[card] for card in cards])] += count
    return found


def brute_force(bet, rounds):
    counts = [0] * len(bet.pays)
    for played, count in rounds.items():
        counts[bet.line_for(played)] += count
    return counts


def shoe_of(text):
    return {int(pb.Card(card)): int(n) for card, n in (each.split("*") for each in text.split())}


def counts_of(shoe):
    return [shoe.get(card, 0) for card in range(52)]


def generated_bet(name, rounds, rng):
    """Each line describes a round that no earlier line takes."""
    lines, left = [], list(rounds)
    while left and len(lines) < 3:
        played, names = rng.choice(left), {rng.choice(OF_SUITS), *rng.sample(list(ATTRIBUTES), 2)}
        lines.append(pb.Line({n: [getattr(played, n)] for n in sorted(names)}, pays=len(lines) + 1))
        left = [each for each in left if not lines[-1].when(each)]
    return pb.Bet(name, lines)


@pytest.mark.parametrize(
    ("text", "player_colour", "colour", "flushes", "trips", "most"),
    [
        ("9h Kd Kh 2d", "red", "red", (True, True), (False, False), 2),
        ("Ac Ks Ac 2s Ac 3c", "black", "black", (True, False), (True, False), 3),
        ("Kh Kc Kh Kc Ks Kc", "mixed", "mixed", (False, True), (True, True), 6),
        ("7h Kc Qd Jc Tc", "red", "mixed", (False, True), (False, False), 1),
    ],
)
def test_the_attributes_by_hand(text, player_colour, colour, flushes, trips, most):
    played = pb.play_round(text)
    assert (played.player_colour, played.colour) == (player_colour, colour)
    assert played.banker_colour == ("red" if colour == "red" else "black")
    assert (played.player_flush, played.banker_flush) == flushes
    assert (played.player_trips, played.banker_trips) == trips
    assert played.most_of_a_rank == most


def test_published_figures():
    assert sequences(SUPER_TIE)[:2] == [1_326_729_820_672, 42_861_591_369_728]
    assert round(float(pb.odds(SUPER_TIE).bets["super-tie"].ev), 6) == -0.059716
    assert sequences(RABBIT)[:2] == [685_245_609_216, 14_488_050_023_424]
    red = pb.Bet("red", [pb.Line({"player_colour": "Red"}, pays=4)])
    assert sequences(red)[0] == 931_384_842_205_824


@pytest.mark.parametrize(
    "text", ["Ah*2 Ad*1 Kh*3 Qs*1 6c*1", "2h*1201 2s*1 3h*43 7d*3", "Tc*2 Jc*2 Js*1 4c*3 4d*1"]
)
def test_generated_bets_equal_brute_force(text):
    shoe, rng = shoe_of(text), random.Random(text)
    rounds = every_round(shoe)
    bets = [generated_bet(name, rounds, rng) for name in "ab"]
    bets += [pb.catalogue["perfect-pair"], pb.catalogue["lucky6"]]
    odds = pb.odds(bets, composition=counts_of(shoe))
    for bet in bets:
        assert [line.sequences for line in odds.bets[bet.name].lines] == brute_force(bet, rounds)
    first, other = bets[0], rng.choice(bets[1:3])
    for second in (other, bets[3]):
        products = sum(
            n * first.pays[first.line_for(r)] * second.pays[second.line_for(r)]
            for r, n in rounds.items()
        )
        means = odds.bets["a"].ev * odds.bets[second.name].ev
        assert odds.covariance("a", second.name) == products / odds.sequences - means


def test_the_largest_shoe_is_counted_alike_as_an_even_and_as_an_uneven_one():
    assert sequences(RABBIT, decks=24, known="?") == sequences(RABBIT, decks=24)


def test_one_definition_drives_every_study(tmp_path):
    bets = tmp_path / "bets.toml"
    line = '{ when = { player_colour = "black", winner = "player" }, pays = 9 }'
    bets.write_text(f"[bets.mine]\nlines = [{line}]")
    bet = pb.load_bets(bets)["mine"]
    rounds = next(pb.blocks(shoes=5, seed=1))
    nets = [bet.pays[bet.line_for(played)] for played in rounds]
    assert rounds.net(bet).tolist() == nets

    saved = {"shoes": 5, "seed": 1, "bets": bet, "checkpoint": tmp_path / "run"}
    assert pb.simulate(**saved).bets["mine"].hits == (nets.count(9), nets.count(-1))
    assert pb.simulate(**saved).bets == pb.merge([tmp_path / "run"]).bets

    log = tmp_path / "log.csv"
    rows = (
        f"{spell(r.player_cards)},{spell(r.banker_cards)},mine,1,{net + (at == 7)}\n"
        for at, (r, net) in enumerate(zip(rounds[:60], nets, strict=False))
    )
    log.write_text("player_cards,banker_cards,bet,stake,net\n" + "".join(rows))
    assert len(pb.audit(log, bets=bet).faults) == 1


def test_more_classes_than_a_byte_can_number(kernel):
    rounds = next(pb.blocks(shoes=3, seed=1))
    assert len(tabulate(MANY_CLASSES).table.entries) > 256
    wanted = [MANY_CLASSES.pays[MANY_CLASSES.line_for(played)] for played in rounds]
    assert rounds.net(MANY_CLASSES).tolist() == wanted


def test_the_infinite_deck():
    bet = pb.Bet("red", [pb.Line({"colour": "red", "size": n}, pays=n) for n in (4, 5, 6)])
    sizes = pb.Bet("sizes", [pb.Line({"size": n}, pays=n) for n in (4, 5, 6)])
    red, either = (b.lines for b in pb.odds([bet, sizes], decks="infinite").bets.values())
    assert [red[k].probability / either[k].probability for k in range(3)] == [
        Fraction(1, 2**n) for n in (4, 5, 6)
    ]


@pytest.mark.parametrize(
    "functions",
    [
        [lambda r: r.winner == pb.Winner.TIE and len({card.suit for card in r.cards}) == 1],
        [lambda r: r.cards[-1] == r.cards[0]],
        [lambda r: r.colour == "red" and all(card.value < 3 for card in r.cards)],
        [lambda r: r.perfect_pair and r.margin > 2, lambda r: r.cards[0] == r.cards[1]],
    ],
)
def test_functions_equal_brute_force(functions):
    shoe = shoe_of("Ah*2 Kh*4 Qd*2 Ks*1 5h*1")
    bet = pb.Bet("mine", [pb.Line(each, pays=1, reads="suits") for each in functions])
    wanted = brute_force(bet, every_round(shoe))
    assert min(wanted) > 0
    assert sequences(bet, composition=counts_of(shoe)) == wanted


def test_a_function_of_every_card_in_full_is_refused_by_name():
    line = pb.Line(lambda r: len(set(r.cards)) == 3, pays=1, reads="suits")
    with pytest.raises(ValueError, match=r"bet 'mine': line 1: .* cannot be tabulated exactly"):
        pb.odds(pb.Bet("mine", [line]))


def test_stored_tables_come_back_whole_or_not_at_all():
    bet = tabulate(SUPER_TIE)
    stored = pack_bet(bet)
    for again in (unpack_bet(stored), pickle.loads(pickle.dumps(bet))):
        assert np.array_equal(again.table.classes, bet.table.classes)
        assert np.array_equal(again.table.entries, bet.table.entries)
    fewer = pack_bet(tabulate(pb.Bet("x", [pb.Line({"colour": "red", "size": 6}, pays=1)])))
    with pytest.raises(ValueError, match="does not fit"):
        unpack_bet(stored | {"lines": fewer["lines"]})
