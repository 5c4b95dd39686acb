"""Counting a bet with a fee or an offer, and refusing one with multipliers."""

from fractions import Fraction

import pytest
from live_games import INSURANCE, PUSH, TREE
from slow_counting import decisions, slow_counts

import puntobanco as pb
from puntobanco._engine.pricing.exact.enumeration import Enumeration
from puntobanco._engine.pricing.tables.tabulate import tabulate
from puntobanco._game.composition import merged
from puntobanco._support.display import blocks_of

TAGS = (1, 1, 0, -1, -1, -2, 0, 1, 1, 0)
ONE_DECK = pb.Procedure(decks=1)
# With its fee, a win nets 1.2 and a tie costs 0.1.
RICH = pb.Bet(
    "rich", [pb.Line({"winner": "player"}, pays="1.3"), PUSH], fee="10%", offered={"natural": False}
)
NO_WAGER = 3


def test_a_count_makes_only_the_wagers_that_are_offered(kernel):
    shoes = pb.shuffle(60, decks=1, seed=1)
    counted = [pair for shoe in shoes for pair in slow_counts(shoe, ONE_DECK, TAGS)]
    study = pb.count(RICH, tags=TAGS, trigger=0, shoes=60, seed=1, procedure=ONE_DECK)
    for trigger in (0, 2):
        chosen = [RICH.line_for(played) for count, played in counted if count >= trigger]
        pays = [RICH.pays[line] for line in chosen if line != NO_WAGER]
        result = study.at(trigger=trigger)
        assert 0 < len(pays) < len(chosen)
        assert (result.rounds, result.bets) == (len(counted), len(pays))
        assert result.bet_frequency.value == len(pays) / len(counted)
        assert result.average_edge.value == pytest.approx(float(sum(pays) / len(pays)))
    shallower = pb.Procedure(decks=1, cut=21)
    again = pb.count(RICH, tags=TAGS, trigger=0, shoes=60, seed=1, procedure=shallower).result
    assert (study.at(cut=21).rounds, study.at(cut=21).bets) == (again.rounds, again.bets)


def test_perfect_play_decides_before_the_round():
    bet, won, bets = tabulate(RICH), 0, 0
    for shoe in pb.shuffle(4, decks=1, seed=1):
        for shown, played in decisions(shoe, ONE_DECK):
            left = merged(pb.Composition.full(decks=1).without(shown).counts, 10)
            if (a_round := bet.mean(Enumeration(left).lines(bet))) > 0:
                won, bets = won + a_round, bets + (RICH.line_for(played) != NO_WAGER)
    study = pb.count(RICH, perfect=True, shoes=4, seed=1, procedure=ONE_DECK)
    assert study.result.bets == bets > 0
    assert 4 * study.result.units_per_shoe.value == pytest.approx(float(won), abs=1e-5)
    assert "decide before the round" in " ".join(map(str, blocks_of(study)))


def test_a_continuous_shuffler_gives_the_edge_of_a_wager_made():
    bet, procedure = INSURANCE.with_pays(3), pb.Procedure(continuous=True)
    study = pb.count(bet, perfect=True, shoes=2000, seed=1, procedure=procedure)
    edge, exact = study.result.average_edge, study._what_ifs.setup.first_return
    assert abs(edge.value - exact) < 4 * edge.standard_error < 0.02
    assert study.result.bet_frequency.value == pytest.approx(0.05, abs=0.003)


def test_a_hit_is_judged_before_the_fee():
    bet = pb.Bet("small", [pb.Line({"winner": "banker"}, pays="0.1")], fee="20%")
    result = pb.count(bet, tags=TAGS, trigger=0, shoes=20, seed=1).result
    assert result.sd.value > 0  # which needs ten hits


def test_effects_of_removal_are_those_of_a_wager_made():
    def a_wager(counts):
        won, _, lost, not_offered = lines = Enumeration(counts).lines(tabulate(INSURANCE))
        return Fraction(2 * won - lost, sum(lines) - not_offered)

    full = list(merged(pb.Composition.full().counts, 10))
    assert float(a_wager(full)) == pytest.approx(-0.064722, abs=1e-6)
    effects = pb.effects_of_removal(INSURANCE)
    assert effects[0] == a_wager([full[0] - 1, *full[1:]]) - a_wager(full)
    assert pb.betting_correlation(INSURANCE, pb.suggest_tags(INSURANCE)) > 0.9
    with_fee = pb.Bet("fee", INSURANCE.lines, offered=INSURANCE.offered, fee="20%")
    assert pb.effects_of_removal(with_fee) == effects


@pytest.mark.parametrize(
    "study", [pb.count, pb.effects_of_removal, pb.suggest_tags, pb.betting_correlation]
)
def test_multipliers_are_refused_by_name(study):
    tags = [TAGS] if study is pb.betting_correlation else []
    with pytest.raises(ValueError, match=f"^{study.__name__} cannot take bet 'tree-tie'.*multipl"):
        study(TREE["tie"], *tags)
