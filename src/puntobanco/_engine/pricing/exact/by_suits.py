"""Counting the sequences that give each entry of a factored table.

With replacement, the ways to deal a class of ranks are a product of counts, summed one place at
a time: each axis of ranks becomes an axis of suits. Inclusion and exclusion then take out the
deals in which places share one physical card. A block of k such places lies on a diagonal, and
has the weight (-1)^(k-1) (k-1)!. The same sums run the other way, from suits to ranks.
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

# By the places summed: the quickest type that holds every sum exactly, up to 1,248 cards.
_EXACT: tuple[Any, ...] = (np.float32,) * 3 + (np.float64,) * 3 + (np.int64,)


@dataclass(frozen=True)
class SuitedShoe:
    """A count for each of the 52 cards. `allowed[place, card]` says which may be dealt where."""

    cards: Sequence[int]
    infinite: bool
    allowed: Mask | None = None

    def sequences(self, table: Factored, count: int) -> list[int]:
        """The number of sequences that give each of the table's `count` entries."""
        even = self.allowed is None and len(set(self.cards)) == 1
        by_class = (self._evenly if even else self._unevenly)(table.classes, len(table.rows))
        sums = np.zeros(count, np.int64)
        for row, ways in zip(table.rows, by_class, strict=True):
            np.add.at(sums, row, ways)
        return [int(total) for total in sums]

    def crossed(self, table: Factored, labels: GridArray, counts: tuple[int, int]) -> Counts:
        """By [entry, label]. The labels go by six ranks or values, and may be very many."""
        kinds = max(10, *table.classes.shape, *labels.shape)
        classes, labels = (_whole(each, kinds) for each in (table.classes, labels))
        weights = {block: weight.T for block, weight in self._weights(kinds).items()}
        entries: dict[bytes, Counts] = defaultdict(lambda: np.full(len(table.rows), -1))
        for number, row in enumerate(table.rows):  # classes share their sets of suits
            for entry in np.unique(row):
                entries[(row == entry).tobytes()][number] = entry
        sums = np.zeros(counts, np.int64)
        for suits, entry_of in entries.items():
            ways = _ways(np.frombuffer(suits, np.bool_).reshape(SUIT_AXES).T, weights)
            mine = (entry_of >= 0)[classes]
            np.add.at(sums.ravel(), entry_of[classes[mine]] * counts[1] + labels[mine], ways[mine])
        return sums

    def _evenly(self, classes: GridArray, count: int) -> Iterator[Counts]:
        """With as many of every card, it matters only which places share a rank."""
        patterns, firsts = rank_patterns()
        suits = np.indices(SUIT_AXES).reshape(6, 1, -1)
        cards = (4 * firsts[:, :, None] + suits).astype(np.int8)
        ways = np.ones(cards.shape[1:], np.int64)
        for place in range(6):
            gone = 0 if self.infinite else (cards[:place] == cards[place]).sum(0)
            ways *= self.cards[0] - gone
        orders = np.zeros(count * len(ways), np.int64)
        for some, pattern in zip(_whole(classes, 13), patterns, strict=True):
            np.add.at(orders, (some.astype(np.intp) * len(ways) + pattern).ravel(), 1)
        return (row[row > 0] @ ways[row > 0] for row in orders.reshape(count, -1))

    def _unevenly(self, classes: GridArray, count: int) -> Iterator[Counts]:
        kinds = max(10, *classes.shape)
        held = np.flatnonzero(merged(self.cards, kinds))
        weights = {block: weight[held] for block, weight in self._weights(kinds).items()}
        for axis in range(6 if len(held) < kinds else 0):
            classes = classes.take(held, axis) if classes.shape[axis] > 1 else classes
        left = _ways(np.ones((1,) * 6, np.bool_), weights).ravel()
        backwards = np.ascontiguousarray(classes.T)
        for number in range(count - 1):
            ranks = backwards == number
            for axis in range(2):  # a class of rounds with four or five cards ignores the others
                first = ranks[(slice(1),) * (axis + 1)]
                if not (ranks == first).all():
                    break
                ranks = first
            ways = _ways(ranks, weights).ravel()
            left = left - ways
            yield ways
        yield left

    def _weights(self, kinds: int) -> dict[Places, Counts]:
        """For each block of places, numbered from the last: its weight by [kind, suit]."""
        allowed = np.ones((6, DECK), np.bool_) if self.allowed is None else self.allowed[::-1]
        merge = np.equal.outer(range(kinds), COARSER[13, kinds]).astype(np.int64)
        weights = {}
        for size in range(1, 2 if self.infinite else 7):
            for block in itertools.combinations(range(6), size):
                fitting = np.where(allowed[list(block)].all(axis=0), self.cards, 0).reshape(13, 4)
                weights[block] = (-1) ** (size - 1) * math.factorial(size - 1) * merge @ fitting
        return weights


def _whole(classes: GridArray, kinds: int) -> GridArray:
    return np.broadcast_to(finer(classes, kinds), (kinds,) * 6)


@functools.cache
def rank_patterns() -> tuple[GridArray, GridArray]:
    """The pattern of each sequence of ranks; and by [place, pattern], where its rank first came."""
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
    """For each sequence of suits, the ways to deal it with the chosen ranks; or the reverse.

    In `chosen`, the last place comes first. Short axes are summed last, so that they stay short.
    """
    order = tuple(sorted(range(6), key=lambda axis: chosen.shape[axis] == 1))
    sums: dict[Places, GridArray] = {order: chosen}  # by the axes that are still to be summed
    while ahead := max(sums, key=len):
        partial = sums.pop(ahead)
        for block, weight in weights.items():
            if ahead[0] not in block or not set(block) <= set(ahead):
                continue
            rest = tuple(axis for axis in ahead if axis not in block)
            exact = _EXACT[6 - len(rest)]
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
    """A view in which the block's axes are one, with up to three others after it."""
    others = [axis for axis in range(6) if axis not in block]
    kept = [axis for axis in block if array.shape[axis] > 1] or [block[0]]
    view = array[tuple(slice(None) if axis in kept or axis in others else 0 for axis in range(6))]
    labels = [6 if axis in kept else axis for axis in sorted(kept + others)]
    found: GridArray = np.einsum(view, labels, [*others[:-3], 6, *others[-3:]])
    return found
