"""A bet as a table: the line that pays, for every round."""

import functools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ..._game.bets import Bet, Reads
from ..._game.cards import UnknownError
from ..._game.composition import COARSER, kind_of
from ..._game.conditions import Conditions
from ..._game.money import common_scale
from ..._game.round import Round
from ..._game.rules import NO_THIRD, Winner
from ..._support.checks import about
from ..._support.lazy import cached_property
from .. import outcomes
from ..arrays import Bytes, Counts, Floats, Mask
from . import grids
from .grids import OUTCOME, SIX_VALUES, Grid, Shape
from .polynomial import Coefficients, coefficients
from .probe import probe

Condition: TypeAlias = tuple[Callable[[Any], object], Reads | None]

_ALLOWED: dict[Reads | None, tuple[Shape, ...]] = {
    None: grids.SHAPES,
    "values": (OUTCOME, SIX_VALUES),
    "ranks": (OUTCOME, grids.FOUR_RANKS, SIX_VALUES, grids.SIX_RANKS),
    "suits": (grids.FOUR_RANKS, grids.FOUR_CARDS),
}
_MEANING = {
    "values": "point values",
    "ranks": "ranks and point values",
    "suits": "the first four cards",
}


@dataclass(frozen=True, eq=False)
class LineTable:
    """A number under `count` for every round. It never depends on cards that a round leaves."""

    shape: Shape
    entries: Bytes
    count: int

    @cached_property
    def coefficients(self) -> Coefficients:
        """For a table of point values: each number's polynomial."""
        return coefficients(self.shape, self.entries, self.count)

    def lifted(self, shape: Shape) -> Bytes:
        """The entries on a grid that knows at least as much."""
        if shape == self.shape:
            return self.entries
        if self.shape == OUTCOME:
            by_outcome: Bytes = self.entries[Grid(shape).outcome]
            return by_outcome
        entries = self.entries
        for axis in range(self.shape.depth):
            entries = entries.take(COARSER[shape.kinds, self.shape.kinds], axis)
        longer = entries.reshape(entries.shape + (1,) * (shape.depth - self.shape.depth))
        return np.broadcast_to(longer, grids.dimensions(shape))


@functools.cache
def winners() -> LineTable:
    return LineTable(OUTCOME, outcomes.column("winner"), len(Winner))


@dataclass(frozen=True)
class TabulatedBet:
    """All that a study needs of a bet, with no Python function left in it."""

    name: str
    pays: tuple[Fraction, ...]  # after commission; the last is the loss
    table: LineTable

    @cached_property
    def scale(self) -> int:
        return common_scale(self.pays)

    @cached_property
    def whole_pays(self) -> tuple[int, ...]:
        """The pays, times `scale`."""
        return tuple(int(pay * self.scale) for pay in self.pays)

    def winnings(self, lines: Counts, power: int = 1) -> Floats:
        """The sum of the pays, or of a power of them, from counts by line on the last axis."""
        total: Floats = (lines * np.array([float(pay**power) for pay in self.pays])).sum(axis=-1)
        return total

    def line_for(self, played: Round) -> int:
        """As `Bet.line_for`, for a round whose cards are fully known."""
        depth, kinds = self.table.shape
        if not depth:
            return int(self.table.entries[outcomes.outcome_of(played)])
        cards = (played.cards * 2)[:depth]  # whatever follows the round
        return int(self.table.entries[tuple(kind_of(card, kinds) for card in cards)])

    def mean(self, counts: Sequence[int]) -> Fraction:
        """The mean return, given how often each line comes."""
        return Fraction(sum(map(operator.mul, self.whole_pays, counts)), self.scale * sum(counts))

    def variance(self, counts: Sequence[int]) -> Fraction:
        squares = sum(pay**2 * count for pay, count in zip(self.pays, counts, strict=True))
        return Fraction(squares, sum(counts)) - self.mean(counts) ** 2


@functools.lru_cache(maxsize=64)
def tabulate(bet: Bet) -> TabulatedBet:
    with about(f"bet {bet.name!r}"):
        table = _table(tuple((line.when, line.reads) for line in bet.lines))
    return TabulatedBet(bet.name, bet.pays, table)


@functools.lru_cache(maxsize=64)
def _table(conditions: tuple[Condition, ...]) -> LineTable:
    """On the cheapest grid that knows enough. New pays reuse it."""
    grid = functools.cache(Grid)
    holds = functools.cache(lambda when, shape: _holds(when, grid(shape)))

    def first_fit(lines: tuple[Condition, ...], shapes: tuple[Shape, ...]) -> Shape | None:
        for shape in shapes:
            try:
                for when, _ in lines:
                    holds(when, shape)
            except UnknownError:
                continue
            return shape
        return None

    for number, (when, reads) in enumerate(conditions, 1):
        with about(f"line {number}"):
            if reads and not first_fit(((when, reads),), _ALLOWED[reads]):
                raise ValueError(
                    f"the function reads more than {_MEANING[reads]}, "
                    f'which is all that reads="{reads}" allows'
                )
    shape = first_fit(conditions, grids.SHAPES)
    if shape is None:
        numbered = list(enumerate(conditions, 1))
        suits = next(n for n, line in numbered if not first_fit((line,), (grids.SIX_RANKS,)))
        later = next(n for n, line in numbered if not first_fit((line,), (grids.FOUR_CARDS,)))
        raise ValueError(
            f"line {suits} reads suits, and line {later} depends on third cards; "
            "a bet that reads suits may read only the first four cards"
        )
    return _simplest(_fill(shape, [holds(when, shape) for when, _ in conditions]), grid(shape))


def _holds(when: Callable[[Any], object], grid: Grid) -> Mask:
    if not isinstance(when, Conditions):
        return probe(when, grid)
    holds = np.ones((1,) * len(grids.dimensions(grid.shape)), np.bool_)
    for name, allowed in when.items():
        column = getattr(grid, name)
        matches = [column == (NO_THIRD if value is None else value) for value in allowed]
        holds = holds & functools.reduce(np.logical_or, matches)
    return holds


def _fill(shape: Shape, masks: list[Mask]) -> LineTable:
    entries = np.full(grids.dimensions(shape), len(masks), np.uint8)
    possible = outcomes.possible() if shape == OUTCOME else np.True_
    for number, mask in enumerate(masks):
        first_here = (entries == len(masks)) & (mask & possible)
        if not first_here.any():
            cause = (
                "earlier lines take all its rounds"
                if (mask & possible).any()
                else "no round fits it"
            )
            raise ValueError(f"line {number + 1} can never be reached: {cause}")
        np.copyto(entries, np.uint8(number), where=first_here)
    return LineTable(shape, entries, len(masks) + 1)


def _simplest(table: LineTable, grid: Grid) -> LineTable:
    """The same table by point values, or by outcome, if it turns out to need no more."""
    if table.shape.kinds == 13:
        tens = table.entries[(slice(10),) * table.shape.depth]
        coarse = LineTable(Shape(table.shape.depth, 10), tens, table.count)
        if not np.array_equal(coarse.lifted(table.shape), table.entries):
            return table
        table = LineTable(SIX_VALUES, np.ascontiguousarray(coarse.lifted(SIX_VALUES)), table.count)
        grid = Grid(SIX_VALUES)
    if table.shape == SIX_VALUES:
        entries = np.full(grids.dimensions(OUTCOME), table.count - 1, np.uint8)
        entries[grid.outcome] = table.entries
        if np.array_equal(entries[grid.outcome], table.entries):
            return LineTable(OUTCOME, entries, table.count)
    return table
