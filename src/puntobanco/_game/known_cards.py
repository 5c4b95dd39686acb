"""What is known of the next cards out of a shoe, as text such as "Kh ? 6-9"."""

import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from .._support.checks import about, limited, shown, whole
from .cards import Card, CardLike, CardsLike, split_cards
from .composition import KINDS, kind_of, kinds_known

ROUND_CARDS = 6  # the most cards that a round takes

# A dash separates cards elsewhere. Here it makes a range, so "2-3-4-5" is one word, and refused.
_ANY_OR_RANGE = re.compile(r"(\?|\b\w+(?:\s*[-\u2013]\s*\w+)+)")
_RANGE = re.compile(r"([0-9])(?:\s*[-\u2013]\s*([0-9]))?")


class KnownCard(NamedTuple):
    """What is known of one card: it is of a kind listed in `among`.

    `kinds` is 10, 13 or 52, as cards are told apart by value, by rank, or by rank and suit.
    For example, "6-9" is four of the 10 kinds, and "Kh" is one of the 52.
    """

    text: str
    kinds: int
    among: tuple[int, ...]


ANY_CARD = KnownCard("?", 10, tuple(range(10)))


def parse_known(known: CardsLike) -> tuple[KnownCard, ...]:
    """Read cards, question marks and ranges, from one string or from a sequence."""
    if not isinstance(known, Iterable):
        raise TypeError(f"{shown(known)} is not a list of cards; write it like '9 ? 6-9'")
    words = list(
        itertools.islice(_words(known) if isinstance(known, str) else known, ROUND_CARDS + 1)
    )
    if len(words) > ROUND_CARDS:
        raise ValueError("a round takes at most six cards, so give no more than six")
    return tuple(itertools.starmap(_known_card, enumerate(words, 1)))


def _words(text: str) -> Iterable[str]:
    for at, part in enumerate(_ANY_OR_RANGE.split(text)):
        yield from [part] if at % 2 else split_cards(part)


def _known_card(position: int, word: CardLike) -> KnownCard:
    with about(f"card {position}"):
        if not isinstance(word, str) or not _ANY_OR_RANGE.fullmatch(word.strip()):
            card = Card(word)
            return KnownCard(str(card), kinds_known(card), (kind_of(card, kinds_known(card)),))
        if word.strip() == ANY_CARD.text:
            return ANY_CARD
        values = _range(word)
        among = tuple(kind for kind, card in enumerate(KINDS[10]) if card.value in values)
        return KnownCard(spell_values(values), 10, among)


def _range(word: str) -> range:
    found = _RANGE.fullmatch(word.strip())
    values = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not values:
        raise ValueError(
            f"{shown(word)} is not a range of point values; write it like 6-9, "
            "from low to high, with 1 for an ace and 0 for a ten or a face"
        )
    return values


def parse_values(values: str | Iterable[int]) -> set[int]:
    """Read point values, from text such as "0,6-9" or from a sequence."""
    if isinstance(values, str):
        words = re.findall(r"[^\s,]+", re.sub(r"\s*([-\u2013])\s*", r"\1", values))
        return {value for word in words for value in _range(word)}
    if not isinstance(values, Iterable):
        raise TypeError(f"{shown(values)} is not a list of point values; write it like '6-9'")
    return {whole("value", value, 0, 9) for value in limited("the list", values, "use 0 to 9")}


def spell_values(values: Iterable[int]) -> str:
    """Point values as text that `parse_values` reads back."""
    runs = itertools.groupby(enumerate(sorted(values)), lambda pair: pair[1] - pair[0])
    spans = ([value for _, value in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
