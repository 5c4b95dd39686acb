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

# Renamings of the cards that a bet may not notice. One that it ignores makes the next needless.
_RENAMINGS = (
    (
        [4 * ((rank + 1) % 13) + suit for rank, suit in _CARDS],
        [4 * (rank if rank < 9 else 9 + rank % 4) + suit for rank, suit in _CARDS],  # tens only
    ),
    (
        [4 * rank + (1, 3, 0, 2)[suit] for rank, suit in _CARDS],  # the colours change places
        [4 * rank + 3 - suit for rank, suit in _CARDS],  # within each colour
    ),
)
# No two cards of a rank or of a suit have the same count, and no two ranks, suits or colours.
_LOPSIDED = [1 + (rank * (suit + 2) + 4 * suit**2) % 41 for rank, suit in _CARDS]


def _ev(bet: TabulatedBet, counts: Sequence[int]) -> Fraction:
    return bet.mean(Enumeration(merged(counts, bet.table.shape.kinds)).lines(bet))


@functools.lru_cache(maxsize=64)
def _stand_ins(bet: TabulatedBet) -> Sequence[int]:
    """For each card, the first that the bet treats alike, since an analysis of suits is slow.

    A renaming goes unnoticed if every line keeps its exact count in a lopsided shoe.
    """
    if (kinds := bet.table.shape.kinds) < DECK:
        return [COARSER[DECK, kinds].index(kind) for kind in COARSER[DECK, kinds]]
    lines, first = Enumeration(_LOPSIDED).lines(bet), list(range(DECK))
    for renamings in _RENAMINGS:
        for renamed in renamings:
            if Enumeration([_LOPSIDED[card] for card in renamed]).lines(bet) == lines:
                for _ in range(13):  # the longest cycle
                    first = [min(first[card], first[other]) for card, other in enumerate(renamed)]
                break
    return first


@functools.lru_cache(maxsize=64)
def card_effects(bet: TabulatedBet, decks: int) -> tuple[Fraction, ...]:
    """By card byte."""
    fresh, stand_ins = _ev(bet, [decks] * DECK), _stand_ins(bet)
    effects = {
        card: _ev(bet, [decks - (other == card) for other in range(DECK)]) - fresh
        for card in set(stand_ins)
    }
    return tuple(effects[card] for card in stand_ins)


def removal_effects(bet: TabulatedBet, decks: int, kind: CountKind) -> tuple[Fraction, ...]:
    """The mean over the cards of each group."""
    means, sizes = [Fraction()] * len(kind.labels), kind.sizes
    for group, effect in zip(kind.group_of, card_effects(bet, decks), strict=True):
        means[group] += effect / sizes[group]
    return tuple(means)


def _spread(bet: TabulatedBet, decks: int, kind: CountKind) -> Fraction:
    """The variance over the cards of the effects, as far as this kind of count sees them."""
    effects = removal_effects(bet, decks, kind)
    return sum((effects[group] ** 2 for group in kind.group_of), Fraction()) / DECK


def best_kind(bet: TabulatedBet, decks: int) -> CountKind:
    """The simplest kind of those that see most of the effects."""
    return max(COUNT_KINDS.values(), key=lambda kind: _spread(bet, decks, kind))


def turns_on_imbalance(bet: TabulatedBet, decks: int) -> bool:
    """Whether a surplus of either colour helps the bet, and more than the best tags would.

    Bets are made in the tail, so each is taken two standard deviations out with 49 cards left,
    where the colours stand 9 to 5.
    """
    if bet.table.shape.kinds < DECK or any(removal_effects(bet, decks, COLOUR)):
        return False
    gain = _ev(bet, [(9, 5)[colour] for colour in COLOUR.group_of]) - _ev(bet, [7] * DECK)
    return gain > 2 * math.sqrt(_spread(bet, decks, best_kind(bet, decks))) * DECK * decks / 7
