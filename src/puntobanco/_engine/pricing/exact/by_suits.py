"""Counting exactly how many six-card deals from a shoe give each entry of a Factored table.

A "place" is a position in the deal, 0 to 5. With replacement, the ways to deal six cards are the
product of their counts in the shoe. Summing over a class's ranks, one place at a time, leaves a
count for each sequence of suits. Inclusion-exclusion then removes deals that use one physical card
twice: a "block" of k places that share a card has the weight (-1)^(k-1) (k-1)!. For example, n
copies of a card fill two places in n^2 - n ways. `crossed` sums over suits instead, leaving ranks.
"""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ...._game.cards import DECK
from ...._game.composition import COARSER, merged
from ...arrays import Counts, Mask
from ..tables.factored import SUIT_AXES, Factored, finer, renumbered
from ..tables.grids import GridArray

Places: TypeAlias = tuple[int, ...]

# _DTYPES[n] is the fastest dtype that is exact for a sum over n places, in shoes up to 1,248 cards.
_DTYPES: tuple[Any, ...] = (np.float32,) * 3 + (np.float64,) * 3 + (np.int64,)


@dataclass(frozen=True)
class SuitedShoe:
    """A count for each of the 52 cards. `allowed[place, card]` says which may be dealt where."""

    cards: Sequence[int]
    infinite: bool
    allowed: Mask | None = None

    def sequences(self, table: Factored, count: int) -> list[int]:
        """The number of sequences that give each of the table's `count` entries."""
        even = self.allowed is None and len(set(self.cards)) == 1
        by_class = (self._equal_counts if even else self._any_counts)(
            table.classes, len(table.rows)
        )
        sums = np.zeros(count, np.int64)
        for row, ways in zip(table.rows, by_class, strict=True):
            np.add.at(sums, row, ways)
        return [int(total) for total in sums]

    def crossed(self, table: Factored, labels: GridArray, counts: tuple[int, int]) -> Counts:
        """Deals counted by [entry, label]. `labels` is a second table, one that ignores suits."""
        kinds = max(10, *table.classes.shape, *labels.shape)
        classes, labels = (_full_grid(each, kinds) for each in (table.classes, labels))
        weights = {block: weight.T for block, weight in self._weights(kinds).items()}
        entries: dict[bytes, Counts] = defaultdict(lambda: np.full(len(table.rows), -1))
        for number, row in enumerate(table.rows):  # count each distinct set of suits only once
            for entry in np.unique(row):
                entries[(row == entry).tobytes()][number] = entry
        sums = np.zeros(counts, np.int64)
        for suits, entry_of in entries.items():
            ways = _ways(np.frombuffer(suits, np.bool_).reshape(SUIT_AXES).T, weights)
            has_entry = (entry_of >= 0)[classes]
            np.add.at(
                sums.ravel(),
                entry_of[classes[has_entry]] * counts[1] + labels[has_entry],
                ways[has_entry],
            )
        return sums

    def _equal_counts(self, classes: GridArray, count: int) -> Iterator[Counts]:
        """Each class's deals by suits, when all 52 counts are equal: only rank patterns matter."""
        patterns, firsts = _patterns()
        suits = np.indices(SUIT_AXES).reshape(6, 1, -1)
        cards = (4 * firsts[:, :, None] + suits).astype(np.int8)
        ways = np.ones(cards.shape[1:], np.int64)
        for place in range(6):
            gone = 0 if self.infinite else (cards[:place] == cards[place]).sum(0)
            ways *= self.cards[0] - gone
        orders = np.zeros(count * len(ways), np.int64)
        for some, pattern in zip(_full_grid(classes, 13), patterns, strict=True):
            np.add.at(orders, (some.astype(np.intp) * len(ways) + pattern).ravel(), 1)
        return (row[row > 0] @ ways[row > 0] for row in orders.reshape(count, -1))

    def _any_counts(self, classes: GridArray, count: int) -> Iterator[Counts]:
        """Each class's deals by suits, for any shoe. The last class gets the deals left over."""
        kinds = max(10, *classes.shape)
        held = np.flatnonzero(merged(self.cards, kinds))
        weights = {block: weight[held] for block, weight in self._weights(kinds).items()}
        for axis in range(6 if len(held) < kinds else 0):
            classes = classes.take(held, axis) if classes.shape[axis] > 1 else classes
        left = _ways(np.ones((1,) * 6, np.bool_), weights).ravel()
        backwards = np.ascontiguousarray(classes.T)
        for number in range(count - 1):
            ranks = backwards == number
            for axis in range(2):  # drop the sixth card, then the fifth, if the class ignores it
                first = ranks[(slice(1),) * (axis + 1)]
                if not (ranks == first).all():
                    break
                ranks = first
            ways = _ways(ranks, weights).ravel()
            left = left - ways
            yield ways
        yield left

    def _weights(self, kinds: int) -> dict[Places, Counts]:
        """Each block's inclusion-exclusion weight by [kind, suit]. Place 0 is the sixth card."""
        allowed = np.ones((6, DECK), np.bool_) if self.allowed is None else self.allowed[::-1]
        merge = np.equal.outer(range(kinds), COARSER[13, kinds]).astype(np.int64)
        weights = {}
        for size in range(1, 2 if self.infinite else 7):
            for block in itertools.combinations(range(6), size):
                fitting = np.where(allowed[list(block)].all(axis=0), self.cards, 0).reshape(13, 4)
                weights[block] = (-1) ** (size - 1) * math.factorial(size - 1) * merge @ fitting
        return weights


def _full_grid(classes: GridArray, kinds: int) -> GridArray:
    return np.broadcast_to(finer(classes, kinds), (kinds,) * 6)


@functools.cache
def _patterns() -> tuple[GridArray, GridArray]:
    """The pattern number of every six ranks, and the patterns themselves by [place, number].

    A pattern says where each rank first appears: K 5 K 2 5 9 has the pattern 0 1 0 3 1 5.
    """
    ranks = np.indices((13,) * 6, np.uint8, sparse=True)
    codes: GridArray = np.zeros((1,) * 6, np.uint16)  # NumPy 1 would narrow a 0-d array
    for place, rank in enumerate(ranks):
        first: GridArray = np.full(rank.shape, place, np.uint8)
        for earlier in reversed(range(place)):
            first = np.where(ranks[earlier] == rank, np.uint8(earlier), first)
        codes = codes * np.uint16(6) + first
    patterns, found = renumbered(codes)
    return patterns, np.array(np.unravel_index(found, (6,) * 6))


def _ways(chosen: Mask, weights: dict[Places, Counts]) -> Counts:
    """For each sequence of suits, the ways to deal it with any of the `chosen` sequences of ranks.

    With transposed weights, ranks and suits swap roles. Axis 0 of `chosen` is the sixth card. Axes
    of length 1 are summed last, which keeps the partial sums small.
    """
    order = tuple(sorted(range(6), key=lambda axis: chosen.shape[axis] == 1))
    sums: dict[Places, GridArray] = {order: chosen}  # by the axes that are still to be summed
    while ahead := max(sums, key=len):
        partial = sums.pop(ahead)
        for block, weight in weights.items():
            if ahead[0] not in block or not set(block) <= set(ahead):
                continue
            rest = tuple(axis for axis in ahead if axis not in block)
            exact = _DTYPES[6 - len(rest)]
            if rest not in sums:
                shape = [chosen.shape[a] if a in rest else weight.shape[1] for a in range(6)]
                sums[rest] = np.zeros(shape, exact)
            source, target = _diagonal(partial, block), _diagonal(sums[rest], block)
            kinds, *after = source.shape[-4:]
            factors = weight if kinds > 1 else weight.sum(axis=0, keepdims=True)
            # Products this small run on one thread, which is far quicker on a busy machine.
            stack = np.ascontiguousarray(source, exact).reshape(-1, kinds, math.prod(after))
            target += (factors.T.astype(exact) @ stack).reshape(target.shape)
    return sums[()].T


def _diagonal(array: GridArray, block: Places) -> GridArray:
    """A view of the diagonal where the block's axes are equal, as the fourth axis from the end."""
    others = [axis for axis in range(6) if axis not in block]
    kept = [axis for axis in block if array.shape[axis] > 1] or [block[0]]
    view = array[tuple(slice(None) if axis in kept or axis in others else 0 for axis in range(6))]
    labels = [6 if axis in kept else axis for axis in sorted(kept + others)]
    found: GridArray = np.einsum(view, labels, [*others[:-3], 6, *others[-3:]])
    return found
