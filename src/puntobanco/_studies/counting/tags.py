"""Effects of removal, and the tags that follow them best."""

import functools
import math
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from ..._engine.pricing.enumeration import Enumeration
from ..._engine.pricing.tabulate import TabulatedBet, tabulate
from ..._game.catalogue import BetLike, find_bet
from ..._game.composition import COARSER, Composition, merged
from ..._game.procedure import check_decks
from ..._game.tags import check_tags
from ..._support.checks import whole

MAX_LEVEL = 10
RANKS_A_VALUE = tuple(merged([1] * 13, 10))


def imbalance(tags: Sequence[int]) -> int:
    """The sum of the tags over one deck."""
    return 4 * sum(map(operator.mul, tags, RANKS_A_VALUE))


def effects_of_removal(bet: BetLike, *, decks: int = 8) -> tuple[Fraction, ...]:
    """How the bet's `ev` changes when one card leaves a fresh shoe, for A, 2, ..., 9, T.

    For a bet that reads ranks or suits, each is the mean over the cards of that value.
    """
    return removal_effects(tabulate(find_bet(bet)), check_decks(decks))


@functools.lru_cache(maxsize=64)  # a bet that reads suits takes 53 analyses
def removal_effects(bet: TabulatedBet, decks: int) -> tuple[Fraction, ...]:
    kinds = bet.table.shape.kinds
    full = merged(Composition.full(decks=decks).counts, kinds)
    fresh = bet.mean(Enumeration(full).lines(bet))
    by_value: list[list[Fraction]] = [[] for _ in range(10)]
    for kind, value in enumerate(COARSER[kinds, 10]):
        rest = [count - (other == kind) for other, count in enumerate(full)]
        by_value[value].append(bet.mean(Enumeration(rest).lines(bet)) - fresh)
    return tuple(sum(effects, Fraction()) / len(effects) for effects in by_value)


def betting_correlation(bet: BetLike, tags: Iterable[int], *, decks: int = 8) -> float | None:
    """The correlation, over the cards, of the tags with the bet's effects of removal.

    None if either is the same for every card.
    """
    return correlation(effects_of_removal(bet, decks=decks), check_tags(tags))


def correlation(effects: Sequence[Fraction], tags: Sequence[int]) -> float | None:
    def covariance(a: Sequence[Fraction | int], b: Sequence[Fraction | int]) -> Fraction:
        x, y = ([side[value] for value in COARSER[13, 10]] for side in (a, b))
        return Fraction(13 * sum(map(operator.mul, x, y)) - sum(x) * sum(y))

    spread = covariance(effects, effects) * covariance(tags, tags)
    return float(covariance(effects, tags)) / math.sqrt(spread) if spread else None


def suggest_tags(bet: BetLike, *, level: int = 2, decks: int = 8) -> tuple[int, ...]:
    """The balanced tags from -`level` to `level` with the highest betting correlation.

    They are all 0 for a bet that no single card's removal changes, such as a pair bet.

    >>> suggest_tags("dragon7")
    (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)
    """
    return best_tags(effects_of_removal(bet, decks=decks), level)


def best_tags(effects: Sequence[Fraction], level: int) -> tuple[int, ...]:
    """Among tags with one sum and one sum of squares, the best have the largest dot product
    with the effects. So the search needs to keep only those, one card value after another.
    """
    level = whole("level", level, 1, MAX_LEVEL)
    if not any(effects):
        return (0,) * 10
    middle, most_squares = 13 * level, 13 * level**2
    dots = np.full((2 * middle + 1, most_squares + 1), -np.inf)  # by [middle + sum, squares]
    dots[middle, 0] = 0
    choices = []
    for effect, ranks in zip(effects, RANKS_A_VALUE, strict=True):
        best, chosen = np.full_like(dots, -np.inf), np.zeros(dots.shape, np.int8)
        for tag in range(-level, level + 1):
            # Nothing finite wraps round, since no sum can pass the ends of its axis.
            moved = np.roll(dots, (ranks * tag, ranks * tag**2), (0, 1)) + ranks * tag * float(
                effect
            )
            chosen[moved > best] = tag
            best = np.maximum(best, moved)
        dots = best
        choices.append(chosen)

    total, squares = (
        middle,
        1 + int(np.argmax(dots[middle, 1:] / np.sqrt(np.arange(1, most_squares + 1)))),
    )
    tags: list[int] = []
    for chosen, ranks in zip(reversed(choices), reversed(RANKS_A_VALUE), strict=True):
        tags.insert(0, tag := int(chosen[total, squares]))
        total, squares = total - ranks * tag, squares - ranks * tag**2
    divisor = math.gcd(*tags)
    return tuple(tag // divisor for tag in tags)
