"""Every round at once: grids whose columns are the attributes of Round.

A grid has an axis for each card that it knows, or a single axis of outcomes. Columns keep
length 1 along the axes that they do not depend on. Asking a grid for something that it does
not know raises UnknownError.
"""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._game.cards import UnknownError, in_rank_order
from ..._game.composition import KINDS
from ..._game.round import Round, deal_round
from ..._support.lazy import cached_property
from .. import outcomes
from ..arrays import Mask

Column: TypeAlias = NDArray[Any]

NO_THIRD = 10  # None, in a column of third cards

# What the outcome alone settles.
BY_OUTCOME = frozenset(
    [
        *outcomes.COLUMNS,
        "size",
        "total_sum",
        "margin",
        "natural",
        "player_natural",
        "banker_natural",
    ]
)


@functools.cache
def _tableau() -> tuple[NDArray[np.uint16], dict[int, Round]]:
    """By the pure rules: outcomes by [both starts, fifth, sixth], and a round with each outcome."""
    by_value = sorted(KINDS[10], key=lambda card: card.value)
    table, examples = np.zeros((10,) * 4, np.uint16), {}
    for player, banker in np.ndindex(10, 10):
        opening = [by_value[player], by_value[banker], by_value[0], by_value[0]]
        for fifth, sixth in np.ndindex(10, 10):
            played = deal_round([*opening, by_value[fifth], by_value[sixth]])
            table[player, banker, fifth, sixth] = outcome = outcomes.outcome_of(played)
            examples[outcome] = played
    return table, examples


@functools.cache
def _by_outcome(name: str) -> Column:
    examples = _tableau()[1]
    any_round = next(iter(examples.values()))  # stands in for the outcomes that cannot happen
    column = np.array([getattr(examples.get(o, any_round), name) for o in range(outcomes.OUTCOMES)])
    return column if column.dtype == np.bool_ else column.astype(np.int8)


@functools.cache
def possible_outcomes() -> Mask:
    return np.isin(np.arange(outcomes.OUTCOMES), list(_tableau()[1]))


class Shape(NamedTuple):
    """How many cards a grid knows, 4 or 6, and how many kinds of card it tells apart."""

    depth: int
    kinds: int


OUTCOME, SIX_VALUES, SIX_RANKS = Shape(0, 10), Shape(6, 10), Shape(6, 13)
FOUR_RANKS, FOUR_CARDS = Shape(4, 13), Shape(4, 52)
SHAPES = (OUTCOME, FOUR_RANKS, SIX_VALUES, SIX_RANKS, FOUR_CARDS)  # cheapest first


def dimensions(shape: Shape) -> tuple[int, ...]:
    return (shape.kinds,) * shape.depth or (outcomes.OUTCOMES,)


@dataclass(frozen=True)
class _Card:
    """One card of every round. Ranks and suits are their letters' code points."""

    kind: Column
    kinds: int

    def _each(self, attribute: str) -> Column:
        known = [getattr(card, attribute) for card in KINDS[self.kinds]]
        return np.array([ord(k) if isinstance(k, str) else k for k in known], np.int8)[self.kind]

    value = property(lambda self: self._each("value"))
    rank = property(lambda self: self._each("rank"))
    suit = property(lambda self: self._each("suit"))


class Grid:
    """The columns of one shape. Those not defined here are Round's own properties, on arrays."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._axes = np.indices(dimensions(shape), np.uint8, sparse=True)

    def card(self, place: int) -> _Card:
        if place >= self.shape.depth:
            raise UnknownError("it reads past the first four cards")
        return _Card(self._axes[place], self.shape.kinds)

    def __getattr__(self, name: str) -> Column:
        column: Column
        if name in BY_OUTCOME and self.shape.depth != 4:
            column = _by_outcome(name)[self.outcome]
        elif name in outcomes.COLUMNS:
            raise UnknownError(f"it reads {name}, which depends on more than the first four cards")
        else:
            column = getattr(Round, name).fget(self)
        vars(self)[name] = column
        return column

    @cached_property
    def outcome(self) -> Column:
        if self.shape == OUTCOME:
            return np.arange(outcomes.OUTCOMES)
        fifth, sixth = self.card(4).value, self.card(5).value
        found: Column = _tableau()[0][self.player_start, self.banker_start, fifth, sixth]
        return found

    @property
    def player_cards(self) -> tuple[_Card, ...]:
        return self.card(0), self.card(2)

    @property
    def banker_cards(self) -> tuple[_Card, ...]:
        return self.card(1), self.card(3)

    def third_card(self, side: str) -> _Card:
        """The third card of a hand, where it has one."""
        fifth = self.card(4)
        if side == "player":
            return fifth
        return _Card(np.where(self.player_size == 3, self.card(5).kind, fifth.kind), fifth.kinds)

    @property
    def player_third(self) -> Column:
        return np.where(self.player_size == 3, self.third_card("player").value, NO_THIRD)

    @property
    def banker_third(self) -> Column:
        return np.where(self.banker_size == 3, self.third_card("banker").value, NO_THIRD)

    @property
    def highest_value(self) -> Column:
        used = [self.card(place).value * (place < self.size) for place in range(6)]
        return np.asarray(functools.reduce(np.maximum, used))

    @property
    def player_ranks(self) -> Column:
        return _both_ranks(self.player_cards)

    @property
    def banker_ranks(self) -> Column:
        return _both_ranks(self.banker_cards)


def _both_ranks(hand: tuple[_Card, ...]) -> Column:
    spell = np.vectorize(lambda first, second: in_rank_order(chr(first) + chr(second)))
    return np.asarray(spell(hand[0].rank, hand[1].rank))
