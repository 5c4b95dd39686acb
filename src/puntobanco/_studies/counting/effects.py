"""Effects of removal, and the kind of count that follows most of them."""

import functools
import math
from collections.abc import Sequence
from fractions import Fraction

from ..._engine.pricing.exact.enumeration import Enumeration
from ..._engine.pricing.tables.tabulate import TabulatedBet
from ..._game.cards import DECK
from ..._game.composition import COARSER, merged
from ..._game.tags import COLOUR, COUNT_KINDS, CountKind

_CARDS = [divmod(card, 4) for card in range(DECK)]  # rank and suit

# Ways to swap cards that may leave a bet's odds unchanged: two of ranks, and two of suits. If the
# first of a pair changes nothing, the second cannot either.
_SWAPS = (
    (
        [4 * ((rank + 1) % 13) + suit for rank, suit in _CARDS],
        [4 * (rank if rank < 9 else 9 + rank % 4) + suit for rank, suit in _CARDS],  # tens only
    ),
    (
        [4 * rank + (1, 3, 0, 2)[suit] for rank, suit in _CARDS],  # the colours change places
        [4 * rank + 3 - suit for rank, suit in _CARDS],  # within each colour
    ),
)
# A shoe with no symmetry: no two cards of a rank or of a suit are equally many, and nor are any two
# ranks, suits or colours.
_ASYMMETRIC_SHOE = [1 + (rank * (suit + 2) + 4 * suit**2) % 41 for rank, suit in _CARDS]


def _ev(bet: TabulatedBet, counts: Sequence[int]) -> Fraction:
    return bet.mean(Enumeration(merged(counts, bet.table.shape.kinds)).lines(bet))


@functools.lru_cache(maxsize=64)
def _equivalent_cards(bet: TabulatedBet) -> Sequence[int]:
    """For each card, the lowest card that the bet treats in the same way.

    An analysis of suits is slow, so only those cards are analysed. Swapped cards count as the same
    if every line of the bet keeps its exact count in a shoe with no symmetry.
    """
    if (kinds := bet.table.shape.kinds) < DECK:
        return [COARSER[DECK, kinds].index(kind) for kind in COARSER[DECK, kinds]]
    lines, first = Enumeration(_ASYMMETRIC_SHOE).lines(bet), list(range(DECK))
    for swaps in _SWAPS:
        for swapped in swaps:
            if Enumeration([_ASYMMETRIC_SHOE[card] for card in swapped]).lines(bet) == lines:
                for _ in range(13):  # the longest cycle
                    first = [min(first[card], first[other]) for card, other in enumerate(swapped)]
                break
    return first


@functools.lru_cache(maxsize=64)
def card_effects(bet: TabulatedBet, decks: int) -> tuple[Fraction, ...]:
    """Each card's effect of removal, by card byte."""
    fresh, equivalents = _ev(bet, [decks] * DECK), _equivalent_cards(bet)
    effects = {
        card: _ev(bet, [decks - (other == card) for other in range(DECK)]) - fresh
        for card in set(equivalents)
    }
    return tuple(effects[card] for card in equivalents)


def removal_effects(bet: TabulatedBet, decks: int, kind: CountKind) -> tuple[Fraction, ...]:
    """For each group of cards that has a tag, the mean effect of removing one of them."""
    means, sizes = [Fraction()] * len(kind.labels), kind.sizes
    for group, effect in zip(kind.group_of, card_effects(bet, decks), strict=True):
        means[group] += effect / sizes[group]
    return tuple(means)


def _effect_variance(bet: TabulatedBet, decks: int, kind: CountKind) -> Fraction:
    """The variance of the effects over a deck, once each card is given its group's mean."""
    effects = removal_effects(bet, decks, kind)
    return sum((effects[group] ** 2 for group in kind.group_of), Fraction()) / DECK


def best_kind(bet: TabulatedBet, decks: int) -> CountKind:
    """The kind of count that captures most of the effects; the simplest, if several tie."""
    return max(COUNT_KINDS.values(), key=lambda kind: _effect_variance(bet, decks, kind))


def gains_from_colour_surplus(bet: TabulatedBet, decks: int) -> bool:
    """Whether a surplus of either colour helps the bet, and more than the best tags would.

    A counter bets only on unusual shoes, so both gains are compared two standard deviations from
    the mean with 49 cards left. The colours then stand 9 to 5.
    """
    if bet.table.shape.kinds < DECK or any(removal_effects(bet, decks, COLOUR)):
        return False
    gain = _ev(bet, [(9, 5)[colour] for colour in COLOUR.group_of]) - _ev(bet, [7] * DECK)
    return (
        gain > 2 * math.sqrt(_effect_variance(bet, decks, best_kind(bet, decks))) * DECK * decks / 7
    )
