"""A bet as a table: the line that pays, for every round."""

import functools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np

from ...._game.awards import Award, PayTable
from ...._game.bets import Bet, offers_of
from ...._game.cards import DECK, UnknownError
from ...._game.composition import COARSER, kind_of
from ...._game.conditions import Conditions
from ...._game.money import common_scale
from ...._game.multipliers import Multipliers
from ...._game.pay_lines import Reads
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
Count = TypeVar("Count", bound=int | Fraction)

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
    pays: tuple[Fraction, ...]  # as `Bet.pays`: after commission and fee, and with no card lit
    table: LineTable
    pay_table: PayTable | None = None  # only for a bet with a fee, multipliers or an offer

    @property
    def fee(self) -> Fraction:
        return self.pay_table.fee if self.pay_table else Fraction()

    @property
    def multipliers(self) -> Multipliers | None:
        return self.pay_table.multipliers if self.pay_table else None

    @property
    def not_offered(self) -> int | None:
        """The line of the rounds that have no wager, which is the last; None if there are none."""
        return len(self.pays) - 1 if self.pay_table and self.pay_table.has_offer else None

    @cached_property
    def awards(self) -> tuple[Award, ...]:
        """All that a round can pay. Without multipliers, award k is line k."""
        if self.pay_table:
            return self.pay_table.awards
        return tuple(Award(line, 1, pays) for line, pays in enumerate(self.pays))

    @cached_property
    def award_pays(self) -> Floats:
        return np.array([award.pays for award in self.awards], np.float64)

    @cached_property
    def scale(self) -> int:
        return common_scale(award.pays for award in self.awards)

    @cached_property
    def whole_pays(self) -> tuple[int, ...]:
        """What each award pays, times `scale`."""
        return tuple(int(award.pays * self.scale) for award in self.awards)

    def winnings(self, lines: Counts, power: int = 1) -> Floats:
        """The sum of the pays, or of a power of them, from counts by award on the last axis."""
        powers = np.array([float(award.pays**power) for award in self.awards])
        total: Floats = (lines * powers).sum(axis=-1)
        return total

    def line_for(self, played: Round) -> int:
        """As `Bet.line_for`, for a round whose cards are fully known."""
        depth, kinds = self.table.shape
        if not depth:
            return int(self.table.entries[outcomes.outcome_of(played)])
        cards = (played.cards * 2)[:depth]  # whatever follows the round
        return int(self.table.at(np.array([kind_of(card, kinds) for card in cards])))

    def mean(self, counts: Sequence[int | Fraction]) -> Fraction:
        """The mean return a round, given how often each award comes. No wager counts as 0.

        For the mean a wager, pass `made(counts)`.
        """
        return Fraction(sum(map(operator.mul, self.whole_pays, counts)), self.scale * sum(counts))

    def variance(self, counts: Sequence[int | Fraction]) -> Fraction:
        squares = sum(pay**2 * count for pay, count in zip(self.whole_pays, counts, strict=True))
        return Fraction(squares, self.scale**2 * sum(counts)) - self.mean(counts) ** 2

    def made(self, counts: Sequence[Count]) -> list[Count | int]:
        """Counts by award, with 0 for the rounds in which the bet was not offered."""
        return [*counts] if self.not_offered is None else [*counts[:-1], 0]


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


def tabulate(bet: Bet) -> TabulatedBet:
    """For a caller that takes each line to have one pay, and so would misprice multipliers."""
    if bet.multipliers is not None:
        raise ValueError(
            f"bet {bet.name!r} has multipliers, which this calculation cannot take; "
            "odds, simulate, sessions and trip can"
        )
    return tabulate_any(bet)


@functools.lru_cache(maxsize=64)
def tabulate_any(bet: Bet) -> TabulatedBet:
    """For a caller that goes by `awards`, or that reads only the table."""
    try:
        with about(f"bet {bet.name!r}"):
            table = _table(tuple((line.when, line.reads) for line in bet.lines))
            if bet.offered:
                table = _where_offered(table, offers_of(bet))
    except (ArithmeticError, AttributeError, LookupError, NameError) as error:
        error.add_note(f"Raised by a function of bet {bet.name!r}, which is tried on every round.")
        raise
    is_plain = not (bet.fee or bet.multipliers or bet.offered)
    return TabulatedBet(bet.name, bet.pays, table, None if is_plain else bet._pay_table)


@functools.lru_cache(maxsize=64)
def _where_offered(table: LineTable, offers: tuple[Conditions, ...]) -> LineTable:
    """The table with one more entry, for the rounds that meet none of the offers."""
    no_wager = np.uint8(table.count)
    each_unmet = []  # 0 where the offer holds, and 1 elsewhere
    for offer in offers:
        try:
            each_unmet.append(_table(((offer, None),)))
        except _UnreachableError:
            raise ValueError(f"no round meets the offer ({offer})") from None
    unmet = functools.reduce(lambda a, b: _combined(a, b, np.minimum, 2), each_unmet)
    table = _combined(
        table, unmet, lambda line, out: np.where(out, no_wager, line), table.count + 1
    )
    occurs = table.entries[outcomes.possible()] if table.shape == OUTCOME else table.entries
    for number in range(table.count - 2):
        if not (occurs == number).any():
            raise ValueError(f"line {number + 1} can never be reached while the bet is offered")
    return table


def common_shape(tables: Sequence[LineTable]) -> Shape:
    """The smallest grid that knows everything that any of the tables reads."""
    shapes = {table.shape for table in tables}
    if shapes == {OUTCOME}:
        return OUTCOME
    return Shape(max(s.depth or 6 for s in shapes), max(s.kinds for s in shapes))


def _combined(
    first: LineTable, second: LineTable, entry: Callable[[Any, Any], Any], count: int
) -> LineTable:
    """The table of `entry(the first's entry, the second's)`, which must be under `count`."""
    shape = common_shape([first, second])
    if shape == SIX_CARDS:
        return LineTable.of_factored(first.factored().combined(second.factored(), entry), count)
    entries = np.ascontiguousarray(entry(first.lifted(shape), second.lifted(shape)))
    return _simplest(LineTable(shape, entries, count), Grid(shape))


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


class _UnreachableError(ValueError):
    """No round reaches a line."""


def _unreachable(number: int, *, fits: bool) -> ValueError:
    cause = "earlier lines take all its rounds" if fits else "no round fits it"
    return _UnreachableError(f"line {number + 1} can never be reached: {cause}")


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
