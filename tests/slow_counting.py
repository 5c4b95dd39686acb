"""A counter and a solver that go card by card, in plain Python."""

import functools
from fractions import Fraction

import pytest

import puntobanco as pb


def decisions(shoe, procedure):
    """Before each round of a shoe: the cards shown so far, and then the round."""
    shown = [pb.Card(shoe[0])] if procedure.burn == "first-card" else []
    for played in pb.reference.deal([shoe], procedure=procedure):
        yield list(shown), played
        shown += played.cards


@functools.cache
def groups_of(card):
    """The place of a card's tag among 10, 13, 4 or 2 tags."""
    return {
        10: card.value - 1,  # tens are worth 0, and come last
        13: "A23456789TJQK".index(card.rank),
        4: "cdhs".index(card.suit),
        2: card.suit in "cs",
    }


def tag_of(card, tags):
    return tags[groups_of(card)[len(tags)]]


def slow_counts(shoe, procedure, tags, running_start=None):
    for shown, played in decisions(shoe, procedure):
        running = sum(tag_of(card, tags) for card in shown)
        true = Fraction(running * 52, len(shoe) - len(shown))
        yield true if running_start is None else running_start + running, played


def slow_pays(bet, shoes, procedure, tags, trigger, running_start=None):
    return [
        bet.pays[bet.line_for(played)]
        for shoe in shoes
        for count, played in slow_counts(shoe, procedure, tags, running_start)
        if count >= trigger
    ]


def assert_same_bets(result, pays, shoes):
    assert result.bets == len(pays)
    assert result.units_per_shoe.value * shoes == pytest.approx(float(sum(pays)), abs=1e-5)


def slow_expectations(bet, shoe, procedure):
    full = pb.Composition.full(decks=procedure.decks)
    for shown, _ in decisions(shoe, procedure):
        yield pb.odds(bet, composition=full.without(shown)).bets[bet.name].ev
