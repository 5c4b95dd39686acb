"""Factoring a condition that reads both suits and third cards.

Whatever it reads goes either by ranks alone, or by the six suits in a setting: who drew, and if
need be who has a pair. The first kind comes from a grid of ranks, and the second from a grid with
one example of each setting.
"""

import contextlib
import functools
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from ...._game.cards import DECK, PIPS, UnknownError
from ...._game.conditions import Conditions
from .factored import (
    SUIT_AXES,
    SUIT_SEQUENCES,
    Factored,
    check_classes,
    distinct_rows,
    finer,
    paired,
    renumbered,
)
from .grids import SIX_CARDS, Feature, Grid, GridArray, Shape
from .probe import probe

MAX_SUIT_CASES = 2**24

_SIZES = ("player_size", "banker_size")
_ALSO_READS: dict[Feature, tuple[str, ...]] = {"perfect_pair": ("player_pair", "banker_pair")}


@functools.cache
def kinds_read(feature: Feature) -> int:
    """The fewest kinds of card (10, 13 or 52) that must be told apart to know the attribute."""
    tens = np.full((6, 1), PIPS, np.uint8)  # the one point value that hides a rank
    for kinds in (10, 13):
        with contextlib.suppress(UnknownError):
            Grid(Shape(6, kinds), tens).column(feature)
            return kinds
    return DECK


def _examples(classes: GridArray) -> tuple[GridArray, ...]:
    """The place of one member of each class."""
    places = np.empty(int(classes.max()) + 1, np.intp)
    places[classes.ravel()] = np.arange(classes.size)
    return np.unravel_index(places, classes.shape)


def _at(column: GridArray, ranks: GridArray) -> GridArray:
    """Along each axis, the column goes by rank, by point value or by nothing."""
    places = (np.minimum(at, n - 1) for at, n in zip(ranks, column.shape, strict=True))
    found: GridArray = column[tuple(places)]
    return found


class _Answer(NamedTuple):
    holds: GridArray  # by [class of ranks, class of suits]
    suits: GridArray  # the class of each sequence of suits
    read: set[Feature]


class Factoring:
    """Factors the conditions of one bet, and keeps the grids that its lines share."""

    def __init__(self, grid: Callable[[Shape], Grid]) -> None:
        self._grid = grid
        self._settings = functools.cache(self._find_settings)

    def _find_settings(self, names: tuple[str, ...]) -> tuple[GridArray, Grid]:
        """Each round's setting, and a grid by [setting, suits]."""
        settings = self._split(np.zeros((1,) * 6, np.uint8), names)
        ranks = np.array(_examples(settings), np.uint8)[:, :, None]
        suits = np.indices(SUIT_AXES, np.uint8).reshape(6, 1, -1)
        return settings, Grid(SIX_CARDS, 4 * ranks + suits)

    def _settings_for(self, features: Collection[Feature]) -> tuple[GridArray, Grid]:
        more = sorted({name for each in features for name in _ALSO_READS.get(each, ())})
        return self._settings((*_SIZES, *more))

    def _by_ranks(self, feature: Feature) -> GridArray:
        return self._grid(Shape(6, kinds_read(feature))).column(feature)

    def _split(self, classes: GridArray, features: Collection[Feature]) -> GridArray:
        for feature in sorted(features, key=kinds_read):
            classes = _both(classes, renumbered(self._by_ranks(feature))[0])
        return classes

    def attribute(self, name: str) -> Factored:
        settings, examples = self._settings_for([name])
        return Factored(settings, examples.column(name))

    def conditions(self, when: Conditions) -> Factored:
        of_suits = {name: when[name] for name in when if kinds_read(name) == DECK}
        others = {name: when[name] for name in when if name not in of_suits}
        settings, examples = self._settings_for(of_suits)
        kinds = max([len(settings), *map(kinds_read, others)])
        holds = self._grid(Shape(6, kinds)).holds(others)
        rows = np.zeros((int(settings.max()) + 2, SUIT_SEQUENCES), np.bool_)
        rows[1:] = examples.holds(of_suits)
        return Factored((finer(settings, kinds) + np.uint8(1)) * holds, rows)

    def function(self, when: Callable[[Any], object]) -> Factored:
        """Ask about one round of each class, and split the classes until it reads nothing new.

        What it reads depends much on who drew, so each of those settings has its own features.
        """
        classes = self._settings(_SIZES)[0]
        sizes = classes.max() - classes  # six cards first, so that a refusal comes at once
        known: list[set[Feature]] = [set() for _ in range(int(sizes.max()) + 1)]
        while True:
            ranks = np.array(_examples(classes))
            members = [np.flatnonzero(_at(sizes, ranks) == size) for size in range(len(known))]
            answers = [self._ask(when, ranks[:, m], k) for m, k in zip(members, known, strict=True)]
            new = [each.read - k for each, k in zip(answers, known, strict=True)]
            if not any(new):
                break
            known = [k | more for k, more in zip(known, new, strict=True)]
            for feature in sorted(set().union(*new), key=kinds_read):
                if feature in _ALSO_READS:
                    classes = _both(classes, self._settings_for([feature])[0])
                elif kinds_read(feature) < DECK:
                    readers = np.array([feature in each for each in new])[sizes]
                    values = renumbered(self._by_ranks(feature))[0]
                    classes = _both(classes, finer(readers, kinds_read(feature)) * values)

        merged = np.empty(ranks.shape[1], np.uint16)
        rows: list[GridArray] = []
        for mine, answer in zip(members, answers, strict=True):
            places, distinct = distinct_rows(answer.holds)
            check_classes(len(rows) + len(distinct))
            merged[mine] = places.astype(np.uint16) + len(rows)
            rows += list(distinct[:, answer.suits])
        return Factored(merged[classes], np.array(rows))

    def _ask(self, when: Callable[[Any], object], ranks: GridArray, known: set[Feature]) -> _Answer:
        """About these ranks, with one sequence of suits for each that `known` tells apart."""
        of_suits = {feature for feature in known if kinds_read(feature) == DECK}

        def by_suits(feature: Feature) -> tuple[GridArray, GridArray]:
            """Rows by sequence of suits, and the row of each of the ranks, or of them all."""
            settings, examples = self._settings_for([feature])
            places, found = renumbered(_at(settings, ranks))
            return examples.column(feature)[found], places if len(found) > 1 else places[:1]

        suits: GridArray = np.zeros(SUIT_SEQUENCES, np.uint8)
        for feature in of_suits:
            for row in by_suits(feature)[0]:
                suits = _both(suits, renumbered(row)[0])
        (asked,) = _examples(suits)
        size = ranks.shape[1], len(asked)
        if size[0] * size[1] > MAX_SUIT_CASES:
            raise ValueError(
                f"the function tells {size[0]:,} cases of ranks apart, and {size[1]:,} of suits; "
                f"over {MAX_SUIT_CASES:,} in all cannot be tabulated exactly. Let it read "
                "attributes, such as colour, player_flush or most_of_a_rank, "
                "in place of single cards"
            )
        read: set[Feature] = set()

        def column(feature: Feature) -> GridArray:
            read.add(feature)
            if kinds_read(feature) < DECK:
                return _at(self._by_ranks(feature), ranks)[:, None]
            rows, places = by_suits(feature)
            found: GridArray = rows[:, asked][places]
            return found

        return _Answer(np.broadcast_to(probe(when, column, 2), size), suits, read)


def _both(first: GridArray, second: GridArray) -> GridArray:
    """Finer classes, whose rounds share a class in each of the two classings given."""
    kinds = max(first.shape + second.shape) if first.ndim == 6 else 0
    return paired(finer(first, kinds), finer(second, kinds))[0]
