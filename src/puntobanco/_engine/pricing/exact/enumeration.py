"""Counting the six-card sequences of a shoe that give each entry of a table."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...._game.composition import KIND_NAMES, Composition, merged, starting_shoe
from ...._game.procedure import Procedure
from ...arrays import Counts
from ..tables.factored import Factored, paired, renumbered
from ..tables.grids import FOUR_CARDS, OUTCOME, SIX_CARDS, SIX_RANKS, GridArray, Shape
from ..tables.tabulate import LineTable, TabulatedBet, common_shape
from .by_suits import SuitedShoe
from .polynomial import coefficients, monomials


class Enumeration:
    """All the ways to deal six cards from these counts; with replacement, if `infinite`."""

    def __init__(self, counts: Sequence[int], *, infinite: bool = False) -> None:
        self._counts, self._infinite = counts, infinite
        self._size, self._by_value = sum(counts), merged(counts, 10)
        if self._size < 6:
            raise ValueError(f"only {self._size} cards are left; exact odds need at least six")
        self.total = self._orders(0, 6)

    @property
    def kinds(self) -> int:
        """How many kinds of card the shoe tells apart: 10, 13 or 52."""
        return len(self._counts)

    def _orders(self, gone: int, cards: int) -> int:
        return int(self._size**cards) if self._infinite else math.perm(self._size - gone, cards)

    def sequences(self, table: LineTable) -> list[int]:
        """The number of sequences that give each entry of the table."""
        if table.shape.kinds == 10:
            removal = 0 if self._infinite else 1
            # Every sequence has some entry, so the last one needs no sum of its own.
            all_but_last = monomials().sequences(self._by_value, removal, coefficients(table)[:-1])
            return [*all_but_last, self.total - sum(all_but_last)]
        if table.shape == SIX_CARDS:
            return self.suited().sequences(table.factored(), table.count)
        return self._sum(table.shape, table.entries, table.count)

    def lines(self, bet: TabulatedBet) -> list[int]:
        """The number of sequences that each line of the bet settles."""
        self.check_knows_enough(bet)
        return self.sequences(bet.table)

    def check_knows_enough(self, bet: TabulatedBet) -> None:
        kinds = bet.table.shape.kinds
        if kinds > self.kinds:
            raise ValueError(
                f"bet {bet.name!r} reads {KIND_NAMES[kinds]}, but the composition gives only "
                f"{KIND_NAMES[self.kinds]}; give {kinds} counts, or name the removed cards in full"
            )

    def joint(self, first: LineTable, second: LineTable) -> list[list[int]]:
        """For each entry of the first table, the sequences with each entry of the second."""
        shape = common_shape([first, second])
        if shape == OUTCOME:
            pairs = first.entries.astype(np.int64) * second.count + second.entries
            flat = self.sequences(LineTable(first.shape, pairs, first.count * second.count))  # type: ignore[arg-type]
        elif SIX_CARDS in (first.shape, second.shape):
            both = first.factored().combined(
                second.factored(), lambda a, b: a.astype(np.int16) * second.count + b
            )
            flat = self.suited().sequences(both, first.count * second.count)
        elif shape != SIX_CARDS:
            pairs = first.lifted(shape).astype(np.int16) * second.count + second.lifted(shape)
            flat = self._sum(shape, pairs, first.count * second.count)
        elif first.shape == FOUR_CARDS:
            return self._suits_and_third_cards(first, second)
        else:
            return [list(row) for row in zip(*self.joint(second, first), strict=True)]
        return [flat[at : at + second.count] for at in range(0, len(flat), second.count)]

    def suited(self) -> SuitedShoe:
        return SuitedShoe(self._counts, self._infinite)

    def _suits_and_third_cards(self, suits: LineTable, later: LineTable) -> list[list[int]]:
        """Given the first four ranks, their suits tell nothing about the next two ranks."""
        openings, entries = self._ways(FOUR_CARDS), later.lifted(SIX_RANKS)
        endings = self._ways(SIX_RANKS, skip=4)
        heads = [
            (openings * (suits.entries == entry)).reshape((13, 4) * 4).sum(axis=(1, 3, 5, 7))
            for entry in range(suits.count)
        ]
        tails = [(endings * (entries == entry)).sum(axis=(4, 5)) for entry in range(later.count)]
        return [[int((head * tail).sum()) for tail in tails] for head in heads]

    def _sum(self, shape: Shape, entries: NDArray[np.integer], count: int) -> list[int]:
        sums = np.zeros(count, np.int64)
        for first in range(shape.kinds):  # a slice at a time keeps the temporaries small
            np.add.at(sums, entries[first].ravel(), self._ways(shape, first=first).ravel())
        rest = self._orders(shape.depth, 6 - shape.depth)
        return [ways * rest for ways in sums.tolist()]

    def _ways(self, shape: Shape, *, first: int | None = None, skip: int = 0) -> Counts:
        """For each sequence on the grid, the ways to deal its cards after the first `skip`."""
        counts = np.array(merged(self._counts, shape.kinds), np.int16)
        axes = list(np.indices((shape.kinds,) * shape.depth, sparse=True))
        if first is not None:
            axes[0] = axes[0][first : first + 1]
        ways = np.ones((1,) * shape.depth, np.int64)  # NumPy 1 would narrow a 0-d array
        for place in range(skip, shape.depth):
            left = counts[axes[place]]
            for earlier in [] if self._infinite else axes[:place]:
                left = left - (earlier == axes[place])
            ways = ways * left  # where `left` is negative, an earlier card's was 0
        return ways


def fresh_shoe(decks: int) -> Enumeration:
    return Enumeration(Composition.full(decks=decks).counts)


def own_shoe(procedure: Procedure) -> Enumeration:
    """The procedure's shoe before any card is dealt, with the removed cards gone."""
    return Enumeration(starting_shoe(procedure).counts)


def together(shoe: Enumeration, tables: Sequence[LineTable]) -> dict[tuple[int, ...], int]:
    """For several bets on one round, the sequences that give each combination of lines."""
    whole, combinations = all_in_one(tables)
    return {lines: n for lines, n in zip(combinations, shoe.sequences(whole), strict=True) if n}


def all_in_one(tables: Sequence[LineTable]) -> tuple[LineTable, list[tuple[int, ...]]]:
    """One table for several, and the combination of their entries that each entry stands for."""
    shape = common_shape(tables)
    combinations: list[tuple[int, ...]] = [()]

    def extended(before: GridArray, entries: GridArray) -> list[tuple[int, ...]]:
        pairs = zip(before.tolist(), entries.tolist(), strict=True)
        return [(*combinations[old], entry) for old, entry in pairs]

    if shape == SIX_CARDS:
        joined = Factored.of(OUTCOME, np.zeros(1, np.uint8))
        for table in tables:
            joined = joined.combined(table.factored(), lambda a, b: a.astype(np.int32) * 256 + b)
            rows, codes = renumbered(joined.rows)
            joined, combinations = Factored(joined.classes, rows), extended(*np.divmod(codes, 256))
        whole = LineTable.of_factored(joined, len(combinations))
    else:
        entries: GridArray = np.zeros(1, np.uint8)
        for table in tables:
            entries, parts = paired(entries, table.lifted(shape))
            combinations = extended(*parts)
        whole = LineTable(shape, entries, len(combinations))
    return whole, combinations
