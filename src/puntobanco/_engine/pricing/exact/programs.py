"""A bet on ranks or suits as a short program of sums and products of the counts.

The cards are laid out in rows that the bet treats alike (all the ranks, all the suits, or one
row), and in columns that it tells apart. Its return is then a polynomial in power sums: sums over
the rows, of products of a row's counts. Inclusion and exclusion over the set partitions of the
places gives the coefficients, once for cards that coincide and once for rows that do.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...._game.cards import DECK, SUITS
from ...arrays import Bytes, Floats

MAX_PROGRAM_TERMS = 30_000  # every bet on six ranks has fewer

Partition: TypeAlias = tuple[int, ...]  # each place's block, numbered in order of appearance
PowerSum: TypeAlias = tuple[int, ...]  # the columns that are multiplied, in rising order
Polynomial: TypeAlias = dict[tuple[PowerSum, ...], float]


class Program(NamedTuple):
    """Step (to, a, b) adds its weight times registers a and b to register `to`.

    The first registers hold the counts, and the next holds 1. The others are filled in order, and
    the last is the sum of the pays over all the ways to deal `cards` cards.
    """

    steps: NDArray[np.int32]
    weights: Floats
    cards: int


class _Layout(NamedTuple):
    cells: list[list[list[int]]]  # by row and column, the kinds of card
    entries: Bytes  # with an axis of rows and one of columns for each place

    @property
    def most_terms(self) -> int:
        places = self.entries.ndim // 2
        return math.comb(len(self.cells[0]) + places, places)


def program_for(entries: Bytes, pays: tuple[int, ...]) -> Program | None:
    """The program for a table with an axis for each card; None if too long to be of use."""
    kinds = len(entries)
    for place in reversed(range(entries.ndim)):  # a card that is never read need not be dealt
        if entries.ndim > 1 and (entries == entries.take([0], place)).all():
            entries = entries.take([0], place).squeeze(place)
    cards = np.arange(kinds)
    grids = [cards[None], cards[:, None]]
    if kinds == DECK:
        grids[1:] = cards.reshape(-1, len(SUITS)), cards.reshape(-1, len(SUITS)).T
    layouts = filter(None, (_layout(entries, grid) for grid in grids))
    layout = min(layouts, key=lambda layout: layout.most_terms)
    if layout.most_terms > MAX_PROGRAM_TERMS:
        return None
    # Most rounds lose, so pays over the loss leave few terms.
    gains = np.array([pay - pays[-1] for pay in pays], np.float64)
    return _Writer(kinds, layout).program(_polynomial(layout.entries, gains), pays[-1])


def _layout(entries: Bytes, grid: NDArray[np.intp]) -> _Layout | None:
    """With like columns merged; None unless the bet treats the grid's rows alike."""
    rows, places = len(grid), range(entries.ndim)
    entries = entries[np.ix_(*[grid.ravel()] * entries.ndim)].reshape(grid.shape * entries.ndim)
    # A turn and a swap generate every order of the rows.
    for order in ([*range(1, rows), 0], [1, 0, *range(2, rows)]) if rows > 1 else ():
        moved = entries
        for place in places:
            moved = moved.take(order, 2 * place)
        if not np.array_equal(moved, entries):
            return None
    alike = defaultdict(list)
    for column in range(grid.shape[1]):
        alike[b"".join(entries.take(column, 2 * p + 1).tobytes() for p in places)].append(column)
    for place in places:
        entries = entries.take([columns[0] for columns in alike.values()], 2 * place + 1)
    return _Layout([[row[columns].tolist() for columns in alike.values()] for row in grid], entries)


def partitions(places: int) -> Iterator[Partition]:
    """Each way to split the places into blocks, as each place's block; in dictionary order."""
    if places == 1:
        yield (0,)
        return
    for head in partitions(places - 1):
        yield from ((*head, block) for block in range(max(head) + 2))


def moebius(partition: Partition) -> int:
    """A partition's weight, when a sum over distinct things is written as unrestricted sums."""
    sizes = map(partition.count, set(partition))
    return math.prod((-1) ** (size - 1) * math.factorial(size - 1) for size in sizes)


def _polynomial(entries: Bytes, gains: Floats) -> Polynomial:
    rows, columns = entries.shape[:2]
    parts: dict[Partition, Floats] = {}  # by the places that share a power sum; an axis a place
    for same_card in partitions(entries.ndim // 2):
        axes = np.indices((columns,) * (max(same_card) + 1), sparse=True)
        for row_of in partitions(len(axes)):
            if max(row_of) >= rows:
                continue
            cells = tuple(index for card in same_card for index in (row_of[card], axes[card]))
            gain = moebius(same_card) * gains[entries[cells]]
            for same_row in partitions(max(row_of) + 1):
                shared = tuple(same_row[row] for row in row_of)
                parts[shared] = parts.get(shared, 0) + moebius(same_row) * gain

    polynomial: Polynomial = defaultdict(float)
    for shared, part in parts.items():
        blocks = [np.equal(shared, block) for block in range(max(shared) + 1)]
        found = np.argwhere(part).astype(np.uint8)
        for block in blocks:
            found[:, block] = np.sort(found[:, block])
        sums = np.bincount(np.ravel_multi_index(tuple(found.T), part.shape), part[part != 0], 1)
        for at in np.flatnonzero(sums):
            term = np.array(np.unravel_index(at, part.shape))
            polynomial[tuple(sorted(tuple(term[block].tolist()) for block in blocks))] += sums[at]
    return {term: weight for term, weight in polynomial.items() if weight}


class _Writer:
    """Gives each distinct sum of products one register."""

    def __init__(self, kinds: int, layout: _Layout) -> None:
        self._one, self._cards = kinds, layout.entries.ndim // 2
        self._registers: dict[tuple[tuple[float, int, int], ...], int] = {}
        self._counts = [[self._added(cell) for cell in row] for row in layout.cells]

    def _sum(self, terms: Iterable[tuple[float, int, int]]) -> int:
        return self._registers.setdefault(tuple(terms), self._one + 1 + len(self._registers))

    def _added(self, registers: list[int]) -> int:
        if len(registers) == 1:
            return registers[0]
        return self._sum((1, register, self._one) for register in registers)

    def _term(self, weight: float, factors: list[int]) -> tuple[float, int, int]:
        *most, last = factors
        product = functools.reduce(lambda a, b: self._sum([(1, a, b)]), most or [self._one])
        return weight, product, last

    def program(self, polynomial: Polynomial, loss: int) -> Program:
        @functools.cache
        def power_sum(columns: PowerSum) -> int:
            return self._sum([self._term(1, [row[c] for c in columns]) for row in self._counts])

        one, size = self._one, self._added([count for row in self._counts for count in row])
        left = [self._sum([(1, size, one), (-gone, one, one)]) for gone in range(self._cards)]
        terms = [self._term(loss, left)]
        for sums, weight in polynomial.items():
            if len(self._counts) == 1:  # a sum over one row needs no register of its own
                terms.append(self._term(weight, [self._counts[0][c] for c in sums[0]]))
            else:
                terms.append(self._term(weight, list(map(power_sum, sums))))
        steps = [
            (weight, (to, first, second))
            for to, added in enumerate([*self._registers, tuple(terms)], one + 1)
            for weight, first, second in added
        ]
        weights, registers = zip(*steps, strict=True)
        return Program(np.array(registers, np.int32), np.array(weights, np.float64), self._cards)
