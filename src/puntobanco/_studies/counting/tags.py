"""The tags that follow a bet's effects of removal best."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from ..._engine.pricing.tables.tabulate import TabulatedBet
from ..._game.cards import DECK
from ..._game.catalogue import BetLike
from ..._game.composition import Composition
from ..._game.tags import by_card, check_kind, check_tags, kind_of_tags
from ..._support.checks import whole
from .effects import countable, removal_effects

MAX_LEVEL = 10


def imbalance(tags: Sequence[int]) -> int:
    """The sum of the tags over one deck."""
    return sum(by_card(tags))


def effects_of_removal(
    bet: BetLike, *, decks: int = 8, kind: str = "value"
) -> tuple[Fraction, ...]:
    """How the player's expected return on a unit changes when one card leaves a fresh shoe.

    The return is that of a wager made, with any fee as a loss. A bet with multipliers is refused.

    Args:
        bet: A `Bet`, or a name in `catalogue`.
        decks: The decks in the shoe, 1 to 24.
        kind: The groups of cards: "value" (A, 2, ..., 9, T), "rank" (A to K), "suit" (clubs,
            diamonds, hearts, spades) or "colour" (red, black).

    Returns:
        For each group, the exact mean effect of its cards.
    """
    tabulated = countable(bet, "effects_of_removal")
    return removal_effects(tabulated, Composition.full(decks=decks), check_kind(kind))


def betting_correlation(bet: BetLike, tags: Iterable[int], *, decks: int = 8) -> float | None:
    """The correlation, over the cards, of tags with a bet's effects of removal of their kind.

    Args:
        bet: A `Bet`, or a name in `catalogue`.
        tags: 10 by value, 13 by rank, 4 by suit or 2 by colour, as `count` takes them.
        decks: The decks in the shoe, 1 to 24.

    Returns:
        From -1 to 1, or None if the tags or the effects are the same for every card.
    """
    tabulated = countable(bet, "betting_correlation")
    return correlation(tabulated, Composition.full(decks=decks), check_tags(tags))


def correlation(bet: TabulatedBet, shoe: Composition, tags: Sequence[int]) -> float | None:
    def total(*factors: Sequence[Fraction | int]) -> Fraction:
        """The sum, over the shoe's cards, of the product of the factors."""
        return Fraction(sum(map(math.prod, zip(kind.sums(shoe.counts), *factors, strict=True))))

    def covariance(a: Sequence[Fraction | int], b: Sequence[Fraction | int]) -> Fraction:
        """Scaled as a sum over all the pairs of cards in one deck."""
        return (shoe.size * total(a, b) - total(a) * total(b)) * Fraction(DECK, shoe.size) ** 2

    kind = kind_of_tags(tags)
    effects = removal_effects(bet, shoe, kind)
    spread = covariance(effects, effects) * covariance(tags, tags)
    return float(covariance(effects, tags)) / math.sqrt(spread) if spread else None


def suggest_tags(
    bet: BetLike, *, level: int = 2, decks: int = 8, kind: str = "value"
) -> tuple[int, ...]:
    """The balanced tags with the highest betting correlation.

    They are all 0 where the effects of removal are, as for a pair bet.

    Args:
        bet: A `Bet`, or a name in `catalogue`.
        level: Tags run from minus this to plus this; 1 to 10.
        decks: The decks in the shoe, 1 to 24.
        kind: The groups of cards: "value" (A, 2, ..., 9, T), "rank" (A to K), "suit" (clubs,
            diamonds, hearts, spades) or "colour" (red, black).

    Examples:
        >>> import puntobanco as pb
        >>> pb.suggest_tags("dragon7")
        (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)
    """
    tabulated, shoe = countable(bet, "suggest_tags"), Composition.full(decks=decks)
    return best_tags(removal_effects(tabulated, shoe, check_kind(kind)), level)


def best_tags(effects: Sequence[Fraction], level: int) -> tuple[int, ...]:
    """The balanced tags, from -level to level, that correlate best with the effects.

    Among tags with the same sum and the same sum of squares, the best have the largest dot product
    with the effects. So the search adds one group of cards at a time, and keeps only those tags.
    """
    level = whole("level", level, 1, MAX_LEVEL)
    if not any(effects):
        return (0,) * len(effects)
    sizes = kind_of_tags(effects).sizes
    weights = [size // min(sizes) for size in sizes]
    middle, most_squares = sum(weights) * level, sum(weights) * level**2
    dots = np.full((2 * middle + 1, most_squares + 1), -np.inf)  # by [middle + sum, squares]
    dots[middle, 0] = 0
    choices = []
    for effect, weight in zip(effects, weights, strict=True):
        best, chosen = np.full_like(dots, -np.inf), np.zeros(dots.shape, np.int8)
        for tag in range(-level, level + 1):
            # Nothing finite wraps round, since no sum can pass the ends of its axis.
            moved = np.roll(dots, (weight * tag, weight * tag**2), (0, 1))
            moved += weight * tag * float(effect)
            chosen[moved > best] = tag
            best = np.maximum(best, moved)
        dots = best
        choices.append(chosen)

    total = middle
    squares = 1 + int(np.argmax(dots[middle, 1:] / np.sqrt(np.arange(1, most_squares + 1))))
    tags: list[int] = []
    for chosen, weight in zip(reversed(choices), reversed(weights), strict=True):
        tags.insert(0, tag := int(chosen[total, squares]))
        total, squares = total - weight * tag, squares - weight * tag**2
    divisor = math.gcd(*tags)
    return tuple(tag // divisor for tag in tags)
