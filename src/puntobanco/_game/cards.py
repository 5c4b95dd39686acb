"""Cards, and the one parser of their many spellings."""

import operator
import re
import unicodedata
from collections.abc import Iterable
from typing import Self, SupportsIndex, TypeAlias

from .._support.checks import limited, shown

RANKS = "A23456789TJQK"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
DECK = 52
NO_CARD = 255
PIPS = 9  # the first nine ranks count their pips; the others count 0

# Partly known cards have codes above the card bytes, which never reach the core.
RANK_ONLY = DECK  # plus the rank
ZERO_POINTS = RANK_ONLY + len(RANKS)  # a ten or a face, but which is unknown

RANK_VALUES = tuple(rank + 1 if rank < PIPS else 0 for rank in range(len(RANKS)))
VALUES = (*(RANK_VALUES[card // 4] for card in range(DECK)), *RANK_VALUES, 0)  # by code


class UnknownError(ValueError):
    """Something was asked of a card that its source did not give."""


class Card(int):
    """A card. It is an `int`, and a whole card equals its byte, `4 * rank + suit`.

    Text may give only a rank ("K") or only a point value ("0"). The rest is then unknown, and
    asking for it raises ValueError.

    Args:
        card: Text such as "Th" or "10♥", or a byte from 0 to 51. In a byte, ranks run from ace to
            king, and suits are clubs, diamonds, hearts and spades.

    Examples:
        >>> import puntobanco as pb
        >>> card = pb.Card("10♥")
        >>> card.rank, card.rank_number, card.suit, card.value, int(card)
        ('T', 10, 'h', 0, 38)
    """

    __slots__ = ()

    def __new__(cls, card: "CardLike") -> Self:
        return super().__new__(cls, _code(card))

    @property
    def value(self) -> int:
        """The points that the card adds to a hand, 0 to 9."""
        return VALUES[self]

    @property
    def rank(self) -> str:
        """One of "A23456789TJQK"."""
        if self == ZERO_POINTS:
            raise UnknownError("card 0 is only a point value, so its rank is unknown")
        return RANKS[self // 4 if self < DECK else self - RANK_ONLY]

    @property
    def rank_number(self) -> int:
        """1 for an ace, up to 13 for a king. Compare these, since as text "K" is below "Q"."""
        return RANKS.index(self.rank) + 1

    @property
    def suit(self) -> str:
        """One of "cdhs"."""
        if self >= DECK:
            raise UnknownError(f"the suit of card {self} is unknown")
        return SUITS[self % 4]

    def __str__(self) -> str:
        if self == ZERO_POINTS:
            return "0"
        return self.rank + self.suit if self < DECK else self.rank

    def __repr__(self) -> str:
        return f"Card({str(self)!r})"

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)


CardLike: TypeAlias = str | SupportsIndex
"""A `Card`, text such as "Th", "10♥" or "K", or a card byte from 0 to 51."""

CardsLike: TypeAlias = str | Iterable[CardLike]
"""Cards in order: one text such as "9 5 Kh 2", or a sequence of cards."""


CARDS = tuple(int.__new__(Card, code) for code in range(ZERO_POINTS + 1))  # by code

# In a log's arrays, which index short tables by card code, and so cannot use NO_CARD.
ABSENT = len(CARDS)  # the hand had no such card
UNKNOWN = -1  # the log does not give this card, total or winner

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANK_SPELLINGS = {
    spelling: rank
    for rank, word in enumerate(_RANK_WORDS.split())
    for spelling in (RANKS[rank].lower(), str(rank + 1), f"{rank + 1:02}", word)
}
_SUIT_SPELLINGS = {
    spelling: suit
    for suit, word in enumerate(("club", "diamond", "heart", "spade"))
    for spelling in (SUITS[suit], SUIT_SYMBOLS[suit], "♧♢♡♤"[suit], word, word + "s")
}
_SPELLINGS = {
    **{text: RANK_ONLY + rank for text, rank in _RANK_SPELLINGS.items()},
    **{f"{number}.0": RANK_ONLY + number - 1 for number in range(1, len(RANKS) + 1)},
    "0": ZERO_POINTS,
    "0.0": ZERO_POINTS,
    **{
        spelling: 4 * rank + suit
        for r, rank in {**_RANK_SPELLINGS, "0": RANKS.index("T")}.items()
        for s, suit in _SUIT_SPELLINGS.items()
        for spelling in (
            r + s,
            s + r,
            f"{s}.{r}",
            f"{r}.{s}",
            f"{s}_{r}",
            f"{r}_{s}",
            f"{r}_of_{s}",
        )
    },
}
# A dash separates cards, as in "Q-7", but is no separator in "9 -5".
_SEPARATORS = re.compile(r"""(?<=\S) - (?=\S)|(?<=[\w♣♦♥♠])-(?=\S)|[\s,;|/、+\[\](){}'"]+""")
_OF = re.compile(r"(?<!\s)\s+of\s+")  # from the start of a run only, or time is quadratic
_RUN_TOGETHER = re.compile(r"(?:10|[2-9atjqk])[cdhs♣♦♥♠]")


def _plain(text: str) -> str:
    """Lower case, without full-width forms or the selectors that make a suit an emoji."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\ufe0f", "").replace("\ufe0e", "")
    return _OF.sub("_of_", text.strip().lower())


def _code(card: CardLike) -> int:
    if isinstance(card, Card):
        return int(card)
    if isinstance(card, str):
        code = _SPELLINGS.get(_plain(card))
        if code is None:
            raise ValueError(f"{shown(card)} is not a card; write it like Th, 10♥, K or 7")
        return code
    if isinstance(card, bool) or not hasattr(card, "__index__"):
        raise TypeError(f"{shown(card)} is not a card; use text such as 'Th' or a byte, 0 to 51")
    code = operator.index(card)
    if not 0 <= code < DECK:
        raise ValueError(f"{shown(code)} is not a card byte; use 0 to 51")
    return code


def split_cards(text: str) -> list[str]:
    """The cards of `text`, still as text: "Qs 7c", "Q-7", "[QS, 7C]" and "Qs7c" all work."""
    words: list[str] = []
    for word in filter(None, _SEPARATORS.split(_plain(text))):
        run = [] if word in _SPELLINGS else _RUN_TOGETHER.findall(word)
        words += run if "".join(run) == word else [word]
    return words


def parse_cards(cards: CardsLike) -> tuple[Card, ...]:
    """Read cards from one string, or from a sequence of strings and card bytes."""
    if not isinstance(cards, Iterable):
        raise TypeError(f"{shown(cards)} is not a list of cards")
    words = split_cards(cards) if isinstance(cards, str) else cards
    parsed = []
    for place, card in enumerate(limited("the list of cards", words, "no shoe holds so many"), 1):
        try:
            parsed.append(CARDS[_code(card)])
        except (TypeError, ValueError) as error:
            raise type(error)(f"card {place}: {error}") from None
    return tuple(parsed)


def spell(cards: Iterable[Card]) -> str:
    """Cards as text that `parse_cards` reads back."""
    return " ".join(map(str, cards))


def in_rank_order(ranks: Iterable[str]) -> str:
    return "".join(sorted(ranks, key=RANKS.index))
