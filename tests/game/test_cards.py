import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puntobanco as pb
from puntobanco._game.cards import parse_cards, spell


@pytest.mark.parametrize(
    "text", ["Th", "10H", "10♥", "10♥\ufe0f", "♡10", "HT", "H.10", "0h", " th ", "ten of hearts"]
)
def test_spellings_of_the_ten_of_hearts(text):
    assert pb.Card(text) == 38


def test_a_byte_is_four_times_the_rank_plus_the_suit():
    names = [rank + suit for rank in "A23456789TJQK" for suit in "cdhs"]
    assert [pb.Card(name) for name in names] == list(range(52))
    assert [str(pb.Card(byte)) for byte in range(52)] == names


def test_numbers_in_text_are_ranks():
    assert spell(parse_cards("1 11 12 13 k 9.0 0")) == "A J Q K K 9 0"


@pytest.mark.parametrize("text", ["Qs 7c", "Qs,7c", "Qs-7c", "Qs - 7c", "['QS', '7C']", "Qs7c"])
def test_separators(text):
    assert spell(parse_cards(text)) == "Qs 7c"


def test_no_suit_or_rank_is_invented():
    assert (pb.Card("K").rank, pb.Card("K").value, pb.Card("0").value) == ("K", 0, 0)
    with pytest.raises(ValueError, match="suit of card K is unknown"):
        _ = pb.Card("K").suit
    with pytest.raises(ValueError, match="rank is unknown"):
        _ = pb.play_round("0 9 0 9").player_pair


@pytest.mark.parametrize("card", ["Th", "K", "0"])
def test_cards_pickle(card):
    assert repr(pickle.loads(pickle.dumps(pb.Card(card)))) == f"Card({card!r})"


@pytest.mark.parametrize("card", ["", "14", "Zx", "-1", "1.5", 52, 255, -1, 2.0, True, None])
def test_what_is_not_a_card(card):
    with pytest.raises((ValueError, TypeError), match="not a card"):
        pb.Card(card)


@pytest.mark.parametrize("text", ["-1 2 3 4", "9 -5 K 2"])
def test_a_negative_number_is_not_read_as_a_card(text):
    with pytest.raises(ValueError, match="not a card"):
        parse_cards(text)


@given(st.lists(st.integers(0, 51).map(pb.Card), max_size=6))
def test_the_parser_reads_whatever_is_spelled(cards):
    assert list(parse_cards(spell(cards))) == cards


@settings(max_examples=400)
@given(st.text() | st.text("0123456789atjqkcdhs♠♥ .,-_\ufe0f", max_size=12))
def test_the_parser_reads_or_refuses(text):
    try:
        cards = parse_cards(text)
    except ValueError as error:
        assert "is not a card" in str(error)  # noqa: PT017
    else:
        assert parse_cards(spell(cards)) == cards
