"""A bet as a table: the line that pays, for every round."""

import functools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self, TypeAlias

import numpy as np

from ...._game.bets import Bet, Reads
from ...._game.cards import DECK, UnknownError
from ...._game.composition import COARSER, kind_of
from ...._game.conditions import Conditions
from ...._game.money import common_scale
from ...._game.round import Round
from ...._game.rules import Winner
from ...._support.checks import about
from ...._support.lazy import cached_property
from ... import outcomes
from ...arrays import Bytes, Counts, Floats, Mask
from . import grids
from .factored import SUIT_AXES, Factored
from .grids import OUTCOME, SIX_CARDS, SIX_VALUES, Grid, GridArray, Shape
from .probe import probe
from .suits import Factoring, kinds_read

Condition: TypeAlias = tuple[Callable[[Any], object], Reads | None]

_ALLOWED: dict[Reads | None, tuple[Shape, ...]] = {
    "values": (OUTCOME, SIX_VALUES),
    "ranks": (OUTCOME, grids.FOUR_RANKS, SIX_VALUES, grids.SIX_RANKS),
}
_MEANING: dict[Reads | None, str] = {"values": "point values", "ranks": "ranks and point values"}


@dataclass(frozen=True, eq=False)
class LineTable:
    """A number under `count` for every round. It never depends on cards that a round leaves.

    For six whole cards, `classes` and `entries` are the two parts of a Factored.
    """

    shape: Shape
    entries: Bytes
    count: int
    classes: GridArray | None = None

    @classmethod
    def of_factored(cls, table: Factored, count: int) -> Self:
        classes = np.broadcast_to(table.classes, (max(10, *table.classes.shape),) * 6)
        return cls(SIX_CARDS, table.rows, count, np.ascontiguousarray(classes))

    def factored(self) -> Factored:
        if self.classes is None:
            return Factored.of(self.shape, self.entries)
        return Factored(self.classes, self.entries)

    def at(self, cards: GridArray) -> Bytes:
        """For a table that reads cards: the entries where they are of the kinds `cards[place]`."""
        if self.classes is None:
            return np.asarray(self.entries[tuple(cards)])
        ranks = np.take(COARSER[DECK, len(self.classes)], cards)
        by_suits = self.entries.reshape(-1, *SUIT_AXES)
        return np.asarray(by_suits[self.classes[tuple(ranks)], *(cards % 4)])

    def lifted(self, shape: Shape) -> Bytes:
        """The entries on a whole grid that knows at least as much."""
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
        return int(self.table.at(np.array([kind_of(card, kinds) for card in cards])))

    def mean(self, counts: Sequence[int]) -> Fraction:
        """The mean return, given how often each line comes."""
        return Fraction(sum(map(operator.mul, self.whole_pays, counts)), self.scale * sum(counts))

    def variance(self, counts: Sequence[int]) -> Fraction:
        squares = sum(pay**2 * count for pay, count in zip(self.pays, counts, strict=True))
        return Fraction(squares, sum(counts)) - self.mean(counts) ** 2


@dataclass(frozen=True, eq=False)
class Answers:
    """Stands in for a line's function in a restored bet: it holds where the saved line paid."""

    bet: TabulatedBet
    line: int

    def __call__(self, played: Round) -> bool:
        depth, kinds = self.bet.table.shape
        if kinds == DECK and max(played.cards[:depth]) >= DECK:
            raise UnknownError("it reads suits, and a card's suit is unknown")
        return self.bet.line_for(played) == self.line

    def holds(self, grid: Grid) -> Mask:
        """The answer for every round of a grid, if the grid knows all that the bet reads."""
        table = self.bet.table
        if table.shape == OUTCOME:
            return np.asarray(table.entries[grid.outcome] == self.line)
        if grid.shape.depth < table.shape.depth or grid.shape.kinds < table.shape.kinds:
            raise UnknownError("it reads more of the cards than this grid knows")
        return np.asarray(table.lifted(grid.shape) == self.line)


@functools.lru_cache(maxsize=64)
def tabulate(bet: Bet) -> TabulatedBet:
    try:
        with about(f"bet {bet.name!r}"):
            table = _table(tuple((line.when, line.reads) for line in bet.lines))
    except (ArithmeticError, AttributeError, LookupError, NameError) as error:
        error.add_note(f"Raised by a function of bet {bet.name!r}, which is tried on every round.")
        raise
    return TabulatedBet(bet.name, bet.pays, table)


@functools.lru_cache(maxsize=64)
def _table(conditions: tuple[Condition, ...]) -> LineTable:
    """The table, on the cheapest grid that knows enough. A bet with new pays reuses it."""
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

    def factored(line: Condition) -> Factored:
        when = line[0]
        if isinstance(when, Conditions):
            return factoring.conditions(when)
        if isinstance(when, Answers):
            saved = when.bet.table.factored()
            return Factored(saved.classes, saved.rows == when.line)
        shape = first_fit((line,), grids.SHAPES)
        return factoring.function(when) if shape is None else Factored.of(shape, holds(when, shape))

    for number, (when, reads) in enumerate(conditions, 1):
        if isinstance(when, Answers):  # its `reads` was checked before it was saved
            continue
        with about(f"line {number}"):
            if reads in _ALLOWED and not first_fit(((when, reads),), _ALLOWED[reads]):
                raise ValueError(
                    f"the function reads more than {_MEANING[reads]}, "
                    f'which is all that reads="{reads}" allows'
                )
    shapes: tuple[Shape, ...] = grids.SHAPES
    named = {name for when, _ in conditions if isinstance(when, Conditions) for name in when}
    if any(kinds_read(name) == DECK for name in named - outcomes.SETTLED):
        shapes = (grids.FOUR_CARDS,)
    shape = first_fit(conditions, shapes)
    if shape is None:
        factoring = Factoring(grid)
        return _fill_factored(conditions, factored)
    return _simplest(_fill(shape, [holds(when, shape) for when, _ in conditions]), grid(shape))


def _holds(when: Callable[[Any], object], grid: Grid) -> Mask:
    if isinstance(when, Conditions):
        return grid.holds(when)
    if isinstance(when, Answers):
        return when.holds(grid)
    return probe(when, grid.column, len(grids.dimensions(grid.shape)))


def _unreachable(number: int, *, fits: bool) -> ValueError:
    cause = "earlier lines take all its rounds" if fits else "no round fits it"
    return ValueError(f"line {number + 1} can never be reached: {cause}")


def _fill(shape: Shape, masks: list[Mask]) -> LineTable:
    entries = np.full(grids.dimensions(shape), len(masks), np.uint8)
    possible = outcomes.possible() if shape == OUTCOME else np.True_
    for number, mask in enumerate(masks):
        first_here = (entries == len(masks)) & (mask & possible)
        if not first_here.any():
            raise _unreachable(number, fits=bool((mask & possible).any()))
        np.copyto(entries, np.uint8(number), where=first_here)
    return LineTable(shape, entries, len(masks) + 1)


def _fill_factored(
    lines: Sequence[Condition], factor: Callable[[Condition], Factored]
) -> LineTable:
    lost = len(lines)
    table = Factored.of(SIX_VALUES, np.full((1,) * 6, lost, np.uint8))
    for number, line in enumerate(lines):
        with about(f"line {number + 1}"):
            holds = factor(line)
            paying = np.where(holds.rows, np.uint8(number), np.uint8(lost))
            table = table.combined(Factored(holds.classes, paying), np.minimum)
        if not (table.rows == number).any():
            raise _unreachable(number, fits=bool(holds.rows[np.unique(holds.classes)].any()))
    return LineTable.of_factored(table, lost + 1)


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
