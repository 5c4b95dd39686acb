"""What is left in a shoe."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from .._support.checks import limited, shown, whole
from .._support.display import Displayed
from .cards import (
    CARDS,
    DECK,
    PIPS,
    RANK_ONLY,
    RANKS,
    ZERO_POINTS,
    Card,
    CardsLike,
    UnknownError,
    parse_cards,
)
from .procedure import MAX_DECKS, Procedure, check_decks

MAX_CARDS = DECK * MAX_DECKS

# Cards are counted in 10 kinds (point values), 13 (ranks) or 52. Here is a card of each kind.
KINDS = {
    10: (*CARDS[RANK_ONLY : RANK_ONLY + PIPS], CARDS[ZERO_POINTS]),
    13: CARDS[RANK_ONLY:ZERO_POINTS],
    52: CARDS[:DECK],
}
KIND_NAMES = {10: "point values", 13: "ranks", 52: "suits"}


def kinds_known(card: Card) -> int:
    """How finely the card is known: 52 with its suit, 13 by its rank, 10 by its value alone."""
    return 52 if card < DECK else 10 if card == ZERO_POINTS else 13


def kind_of(card: Card, kinds: int) -> int:
    if kinds == 10:
        return (card.value - 1) % 10
    return RANKS.index(card.rank) if kinds == 13 else int(card)


# COARSER[fine, coarse][kind among `fine`] is its kind among `coarse`.
COARSER = {
    (fine, coarse): tuple(kind_of(card, coarse) for card in KINDS[fine])
    for fine in KINDS
    for coarse in KINDS
    if coarse <= fine
}


@dataclass(frozen=True, init=False)
class Composition(Displayed):
    """The cards in a shoe, in no order.

    Args:
        counts: 10 counts by point value (A, 2, ..., 9, T), 13 by rank (A to K) or 52 by card byte.

    Attributes:
        counts: The 10, 13 or 52 counts.

    Examples:
        >>> import puntobanco as pb
        >>> pb.Composition.full(decks=1).without("A A K")
        Composition(counts=(2, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 3))
    """

    counts: tuple[int, ...]

    def __init__(self, counts: Iterable[int]) -> None:
        if isinstance(counts, str | dict) or not isinstance(counts, Iterable):
            raise TypeError(f"{shown(counts)} is not a list of counts")
        checked = tuple(
            count
            if type(count) is int and count >= 0
            else whole(f"counts[{at}]", count, 0, MAX_CARDS)
            for at, count in enumerate(
                limited("the composition", counts, "give 10, 13 or 52 counts")
            )
        )
        if len(checked) not in KINDS:
            raise ValueError(
                f"a composition has 10 counts (A, 2, ..., 9, T), 13 (A to K) or 52, "
                f"not {len(checked)}"
            )
        if sum(checked) > MAX_CARDS:
            raise ValueError(
                f"the composition has {shown(sum(checked))} cards; the limit is {MAX_CARDS}"
            )
        object.__setattr__(self, "counts", checked)

    @classmethod
    def full(cls, *, decks: int = 8) -> Self:
        """A fresh shoe, as 52 counts.

        Args:
            decks: 1 to 24.
        """
        return cls([check_decks(decks)] * DECK)

    @property
    def size(self) -> int:
        """The number of cards."""
        return sum(self.counts)

    def without(self, cards: CardsLike) -> Self:
        """What is left after some cards. If any lacks a suit or a rank, so does the result.

        Args:
            cards: Those to take out, such as "Kh 5 5".

        Raises:
            ValueError: If the shoe does not hold them all.
        """
        removed = parse_cards(cards)
        left = list(self.counts)
        # The best known go first, so that none goes unchecked.
        for kinds in sorted(KINDS, reverse=True):
            for card in removed:
                if min(kinds_known(card), len(self.counts)) == kinds:
                    left = merged(left, kinds)
                    left[kind_of(card, kinds)] -= 1
                    if left[kind_of(card, kinds)] < 0:
                        held = merged(self.counts, kinds)[kind_of(card, kinds)]
                        raise ValueError(
                            f"more of {card} removed than the {held} that the shoe holds"
                        )
        return type(self)(left)


@functools.lru_cache(maxsize=64)
def starting_shoe(procedure: Procedure) -> Composition:
    """The cards before any is dealt: in 52 kinds, or fewer if a removed card has no suit."""
    return Composition.full(decks=procedure.decks).without(procedure.remove)


def starting_counts(procedure: Procedure, kinds: int) -> list[int]:
    """The same cards counted in so many kinds, if the procedure says enough for that."""
    counts = starting_shoe(procedure).counts
    if kinds > len(counts):
        vague = procedure.remove.split()[-1]  # the least known card is the last
        raise UnknownError(
            f"that needs the cards' {KIND_NAMES[kinds]}, but {vague} is removed from the shoe with "
            f"no {'suit' if kinds == DECK else 'rank'}; name each removed card in full, such as 9c"
        )
    return merged(counts, kinds)


def merged(counts: Iterable[int], kinds: int) -> list[int]:
    """The same cards counted in fewer kinds. From 13 kinds to 10, T, J, Q and K are added up."""
    fine, coarse = list(counts), [0] * kinds
    for kind, count in zip(COARSER[len(fine), kinds], fine, strict=True):
        coarse[kind] += count
    return coarse
