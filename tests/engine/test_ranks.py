"""How a round's ranks group, and the number of a card's rank."""

import itertools
from collections import Counter

import pytest

import puntobanco as pb
from puntobanco._game.cards import parse_cards
from puntobanco._game.conditions import ATTRIBUTES
from puntobanco._game.round import deal_round


def test_rank_groups_are_the_sizes_of_the_groups():
    seen = set()
    for ranks in itertools.product("KQJ9", repeat=6):
        played = deal_round(parse_cards(ranks))
        sizes = sorted(Counter(card.rank for card in played.cards).values(), reverse=True)
        assert played.rank_groups == ("+".join(str(n) for n in sizes if n > 1) or "none")
        seen.add(played.rank_groups)
    assert seen == set(ATTRIBUTES["rank_groups"])


def test_dragon_dragon():
    """The Wizard of Odds's figures. The two lines that pay from the meter return nothing here."""
    lines = [
        pb.Line({"rank_groups": "6"}, pays=-1),
        pb.Line({"rank_groups": "5"}, pays=-1),
        pb.Line({"rank_groups": "3+3"}, pays=249),
        pb.Line({"rank_groups": ["4", "4+2"]}, pays=49),
        pb.Line({"rank_groups": "3", "size": 4}, pays=24),
    ]
    found = pb.odds(pb.Bet("dragon", lines)).bets["dragon"]
    assert [line.sequences for line in found.lines[:-1]] == [
        5_872_124_160,
        351_070_863_360,
        616_417_689_600,
        12_273_961_559_040,
        32_896_683_048_960,
    ]
    assert f"{float(found.return_to_player):.6f}" == "0.318146"


def test_rank_groups_are_text_in_any_order():
    assert pb.Line({"rank_groups": "2 + 3"}, pays=1) == pb.Line({"rank_groups": "3+2"}, pays=1)
    with pytest.raises(ValueError, match=r'use text in quotes: .* "3\+2"'):
        pb.Line({"rank_groups": [3, 2]}, pays=1)


def test_a_rank_has_a_number():
    assert [pb.Card(rank).rank_number for rank in "A23456789TJQK"] == list(range(1, 14))
    assert pb.Card("Ks").rank_number == 13
    with pytest.raises(ValueError, match="rank is unknown"):
        _ = pb.Card("0").rank_number


def test_a_function_may_compare_rank_numbers():
    def higher(played):
        return played.cards[0].rank_number > played.cards[1].rank_number

    def third_is_a_king(played):
        return played.player_size == 3 and played.player_cards[2].rank_number == 13

    def hit_rate(function, reads="ranks"):
        return pb.odds(pb.Bet("x", [pb.Line(function, pays=1, reads=reads)])).bets["x"].hit_rate

    assert hit_rate(higher) * 415 == 192
    assert hit_rate(third_is_a_king) * 4 == hit_rate(lambda played: played.player_third == 0)
    with pytest.raises(ValueError, match="reads more than point values"):
        hit_rate(higher, "values")
