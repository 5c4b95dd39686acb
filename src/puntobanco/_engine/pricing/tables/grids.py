"""Every round at once: grids whose columns are the attributes of Round.

A grid has an axis for each card that it knows, or a single axis of outcomes. Columns keep
length 1 along the axes that they do not depend on. Asking a grid for something that it does
not know raises UnknownError.
"""

import functools
import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...._game.cards import Card, UnknownError
from ...._game.composition import KINDS
from ...._game.round import Round
from ...._game.rules import NO_THIRD
from ...._support.lazy import cached_property
from ... import outcomes

GridArray: TypeAlias = NDArray[Any]
# An attribute of the round, or of a card. A third card goes by its hand's name.
Feature: TypeAlias = str | tuple[int | str, str]


class Shape(NamedTuple):
    """How many cards a grid knows, 4 or 6, and how many kinds of card it tells apart."""

    depth: int
    kinds: int


OUTCOME, SIX_VALUES, SIX_RANKS = Shape(0, 10), Shape(6, 10), Shape(6, 13)
FOUR_RANKS, FOUR_CARDS = Shape(4, 13), Shape(4, 52)
SHAPES = (OUTCOME, FOUR_RANKS, SIX_VALUES, SIX_RANKS, FOUR_CARDS)  # cheapest first
SIX_CARDS = Shape(6, 52)  # too large for a whole grid; its tables are factored


def dimensions(shape: Shape) -> tuple[int, ...]:
    return (shape.kinds,) * shape.depth or (outcomes.OUTCOMES,)


@dataclass(frozen=True)
class _Card:
    """One card of every round. Ranks and suits are their letters' code points.

    Where a hand has no third card, its kind is `kinds`.
    """

    kind: GridArray
    kinds: int

    def _each(self, attribute: str) -> GridArray:
        known = [getattr(card, attribute) for card in KINDS[self.kinds]]
        codes = [ord(k) if isinstance(k, str) else k for k in known]
        return np.array([*codes, 0], np.int8)[self.kind]

    value = property(lambda self: self._each("value"))
    rank = property(lambda self: self._each("rank"))
    suit = property(lambda self: self._each("suit"))


class Grid:
    """The columns of one shape. Those not defined here are Round's own properties, on arrays."""

    def __init__(self, shape: Shape, cards: GridArray | None = None) -> None:
        """A grid of every round, or only of those whose cards are of the kinds `cards[place]`."""
        self.shape = shape
        self._axes = (
            np.indices(dimensions(shape), np.uint8, sparse=True) if cards is None else cards
        )

    def column(self, feature: Feature) -> GridArray:
        source: object = self
        if not isinstance(feature, str):
            place, feature = feature
            source = self._thirds[place == "banker"] if isinstance(place, str) else self.card(place)
        column: GridArray = getattr(source, feature)
        return column

    def holds(self, conditions: Mapping[str, Collection[Any]]) -> GridArray:
        holds = np.ones((1,) * self._axes[0].ndim, np.bool_)
        for name, allowed in conditions.items():
            column = self.column(name)
            matches = (column == (NO_THIRD if value is None else value) for value in allowed)
            holds = holds & functools.reduce(np.logical_or, matches)
        return holds

    def card(self, place: int) -> _Card:
        if place >= self.shape.depth:
            raise UnknownError("it reads past the first four cards")
        return _Card(self._axes[place], self.shape.kinds)

    def __getattr__(self, name: str) -> GridArray:
        column: GridArray
        if name in outcomes.SETTLED and self.shape.depth != 4:
            column = outcomes.column(name)[self.outcome]
        elif name in outcomes.COLUMNS:
            raise UnknownError(f"it reads {name}, which depends on more than the first four cards")
        else:
            column = getattr(Round, name).fget(self)
        vars(self)[name] = column
        return column

    @cached_property
    def outcome(self) -> GridArray:
        if self.shape == OUTCOME:
            return np.arange(outcomes.OUTCOMES)
        fifth, sixth = self.card(4).value, self.card(5).value
        found: GridArray = outcomes.tableau()[self.player_start, self.banker_start, fifth, sixth]
        return found

    @property
    def player_cards(self) -> tuple[_Card, ...]:
        return self.card(0), self.card(2)

    @property
    def banker_cards(self) -> tuple[_Card, ...]:
        return self.card(1), self.card(3)

    @cached_property
    def _thirds(self) -> tuple[_Card, _Card]:
        fifth, sixth, none = self.card(4).kind, self.card(5).kind, np.uint8(self.shape.kinds)
        player = np.where(self.player_size == 3, fifth, none)
        banker = np.where(self.banker_size == 3, np.where(player == none, fifth, sixth), none)
        return _Card(player, self.shape.kinds), _Card(banker, self.shape.kinds)

    def _pick(self, words: tuple[str, ...], places: GridArray) -> GridArray:
        return np.array(words).take(places)

    def _read(self, fact: Callable[..., object], *cards: _Card) -> GridArray:
        """As `Round._read`: the fact is worked out once for each kind of each card."""
        kinds: tuple[Card | None, ...] = (*KINDS[self.shape.kinds], None)
        choices = [kinds[: int(card.kind.max()) + 1] for card in cards]
        facts = itertools.starmap(fact, itertools.product(*choices))
        table = np.array([NO_THIRD if found is None else found for found in facts])
        table = table.astype(np.int8) if table.dtype.kind == "i" else table
        column: GridArray = table.reshape(list(map(len, choices)))[
            tuple(card.kind for card in cards)
        ]
        return column
