"""A pair bet's return as a formula in three sums, which are cheap to keep up as cards are shown.

Some bets read only which of the first four cards are alike: of one rank, as for Either Pair, or the
very same card, as for Perfect Pair. Let N cards be left, and let s2, s3 and s4 be the ways to deal
two, three and four alike. The ways to deal four cards in which at least these are alike are:

    none                    N(N - 1)(N - 2)(N - 3)
    a given two             s2 (N - 2)(N - 3)
    two given twos          s2^2 - 4 s3 - 2 s2
    a given three           s3 (N - 3)
    all four                s4

The bet's pays, added over all deals, are a weighted sum of those five.
"""

import functools
import itertools

import numpy as np

from ..tables.grids import FOUR_CARDS, FOUR_RANKS
from ..tables.tabulate import TabulatedBet

_GROUP_SIZES = [[1, 1, 1, 1], [1, 1, 2], [2, 2], [1, 3], [4]]  # of the five, in that order
_PLACE_PAIRS = list(itertools.combinations(range(4), 2))


@functools.lru_cache(maxsize=64)
def pair_weights(bet: TabulatedBet) -> tuple[int, ...] | None:
    """The five weights, times `bet.scale`; None for a bet that reads anything else."""
    if bet.table.shape not in (FOUR_RANKS, FOUR_CARDS):
        return None
    entries = bet.table.entries
    # A bet treats all kinds alike if neither rotating them nor swapping two changes its table.
    for order in np.roll(range(len(entries)), 1), [1, 0, *range(2, len(entries))]:
        moved = entries
        for place in range(4):
            moved = moved.take(order, place)
        if not np.array_equal(moved, entries):
            return None

    examples = {
        frozenset((a, b) for a, b in _PLACE_PAIRS if cards[a] == cards[b]): cards
        for cards in itertools.product(range(4), repeat=4)
    }
    weights = [0] * len(_GROUP_SIZES)
    added: dict[frozenset[tuple[int, int]], int] = {}  # what a pattern pays beyond those within it
    for alike, cards in sorted(examples.items(), key=lambda example: len(example[0])):
        within = sum(pay for fewer, pay in added.items() if fewer < alike)
        added[alike] = bet.whole_pays[entries[cards]] - within
        weights[_GROUP_SIZES.index(sorted(map(cards.count, set(cards))))] += added[alike]
    return tuple(weights)
