"""The attributes of Round, computed for every possible round at once as NumPy arrays ("columns").

A grid has an axis for each card dealt, or a single axis of outcomes (who drew, and both totals).
A column has length 1 along cards that it ignores: on FOUR_RANKS, player_pair is 13 x 1 x 13 x 1.
Asking for more than a grid knows, such as a suit from a grid of ranks, raises UnknownError.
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
# What a bet can read: an attribute of the round ("margin"), of one of the first four cards
# ((0, "rank")), or of a hand's third card (("banker", "suit")).
Feature: TypeAlias = str | tuple[int | str, str]


class Shape(NamedTuple):
    """The cards that a grid covers (`depth`: 4, 6, or 0 for outcomes only), and in what detail.

    `kinds` is 10 for point values, 13 for ranks, or 52 for ranks and suits.
    """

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
    """The card at one position, in every round. Rank and suit are code points, like ord("K").

    A third card that was not drawn has `kind == kinds`, one past the last real kind.
    """

    kind: GridArray
    kinds: int

    def _column_of(self, attribute: str) -> GridArray:
        known = [getattr(card, attribute) for card in KINDS[self.kinds]]
        codes = [ord(k) if isinstance(k, str) else k for k in known]
        return np.array([*codes, 0], np.int8)[self.kind]

    value = property(lambda self: self._column_of("value"))
    rank = property(lambda self: self._column_of("rank"))
    suit = property(lambda self: self._column_of("suit"))


class Grid:
    """All rounds of one Shape. Columns not defined here run Round's own properties on arrays."""

    def __init__(self, shape: Shape, cards: GridArray | None = None) -> None:
        """A grid of every round or, given `cards`, of those whose i-th card is `cards[i]`."""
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
        """`fact(*cards)` for every round, looked up after one call per combination of kinds."""
        kinds: tuple[Card | None, ...] = (*KINDS[self.shape.kinds], None)
        choices = [kinds[: int(card.kind.max()) + 1] for card in cards]
        facts = itertools.starmap(fact, itertools.product(*choices))
        table = np.array([NO_THIRD if found is None else found for found in facts])
        table = table.astype(np.int8) if table.dtype.kind == "i" else table
        column: GridArray = table.reshape(list(map(len, choices)))[
            tuple(card.kind for card in cards)
        ]
        return column
