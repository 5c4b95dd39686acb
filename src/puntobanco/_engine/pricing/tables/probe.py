"""Tabulating a user's function, with one call for each case that it can tell apart.

The function gets a stand-in for Round that notes what it reads. Rounds that agree on all of
that must get the same answer, so each pass groups the undecided rounds by what has been read
so far, asks about one round of each group, and keeps the answers that needed nothing more.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ...._game.cards import Card
from ...._game.conditions import ATTRIBUTES
from ...._game.rules import THIRDS, Winner
from ...arrays import Mask
from .grids import Feature, GridArray


class _Reader:
    """Answers for one round of a grid at a time."""

    def __init__(self, column: Callable[[Feature], GridArray]) -> None:
        self._column = column
        self.columns: dict[Feature, GridArray] = {}
        self.values: dict[Feature, list[Any]] = {}  # of each round to ask about in this pass
        self.rounds: tuple[GridArray, ...] = ()  # their places in the grid
        self.current = 0
        self.settled: set[Feature] = set()  # what the rounds of a group agree on
        self.read_unsettled = False  # whether this call read anything else

    def read(self, feature: Feature) -> Any:
        if feature not in self.settled:
            self.read_unsettled = True
            if feature not in self.values:
                self.load(feature)
        return self.values[feature][self.current]

    def load(self, feature: Feature) -> None:
        if feature not in self.columns:
            self.columns[feature] = self._column(feature)
        column = self.columns[feature]
        places = tuple(
            at if n > 1 else 0 * at for at, n in zip(self.rounds, column.shape, strict=True)
        )
        values = column[places].tolist()
        if feature == "winner":
            values = list(map(Winner, values))
        elif feature in ("player_third", "banker_third"):
            values = [THIRDS[value] for value in values]
        elif not isinstance(feature, str) and feature[1] != "value":
            values = list(map(chr, values))
        self.values[feature] = values


class _Card:
    def __init__(self, reader: _Reader, place: int | str) -> None:
        self._reader, self._place = reader, place

    value = property(lambda self: self._reader.read((self._place, "value")))
    rank = property(lambda self: self._reader.read((self._place, "rank")))
    suit = property(lambda self: self._reader.read((self._place, "suit")))
    rank_number = vars(Card)["rank_number"]  # Card's own property, which reads only `rank`

    # Anything that takes the card as a whole reads its rank and its suit.

    def __str__(self) -> str:
        return str(self.rank + self.suit)

    def __index__(self) -> int:
        return int(Card(str(self)))

    def __hash__(self) -> int:
        return hash(int(self))

    def __eq__(self, other: Any) -> bool:
        return bool(int(self) == (int(other) if isinstance(other, _Card) else other))


class _Cards(Sequence[_Card]):
    """A hand, or all the cards. Its length is read only when the cards always dealt won't do."""

    def __init__(self, always: list[_Card], others: Callable[[], list[_Card]]) -> None:
        self._always, self._others = always, others

    def __len__(self) -> int:
        return len(self._always) + len(self._others())

    def __iter__(self) -> Iterator[_Card]:
        yield from self._always
        yield from self._others()

    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, slice):
            first, last = which.start or 0, math.inf if which.stop is None else which.stop
            sure = first >= 0 and 0 <= last <= len(self._always) and (which.step or 1) > 0
        else:
            sure = 0 <= which < len(self._always)
        return tuple(self._always if sure else self)[which]

    def __add__(self, other: Sequence[_Card]) -> tuple[_Card, ...]:
        return (*self, *other)

    def __eq__(self, other: object) -> bool:
        return tuple(self) == (tuple(other) if isinstance(other, _Cards) else other)


class _Round:
    def __init__(self, reader: _Reader) -> None:
        self._reader = reader
        opening = [_Card(reader, place) for place in range(4)]

        def third(side: str) -> Callable[[], list[_Card]]:
            card, size = _Card(reader, side), f"{side}_size"
            return lambda: [card] if reader.read(size) == 3 else []

        player, banker = third("player"), third("banker")
        self.player_cards = _Cards(opening[0::2], player)
        self.banker_cards = _Cards(opening[1::2], banker)
        self.cards = _Cards(opening, lambda: player() + banker())

    def __getattr__(self, name: str) -> Any:
        if name not in ATTRIBUTES:
            raise AttributeError(f"a Round has no attribute {name!r}")
        return self._reader.read(name)


def probe(
    function: Callable[[Any], object], column: Callable[[Feature], GridArray], axes: int
) -> Mask:
    """Where the function holds, in a grid with these columns. It may raise their UnknownError."""
    reader = _Reader(column)
    played = _Round(reader)
    single = (1,) * axes
    holds, groups = np.zeros(single, np.bool_), np.zeros(single, np.int64)
    undecided = np.ones(single, np.bool_)
    while undecided.any():
        _, first, group_of = np.unique(groups[undecided], return_index=True, return_inverse=True)
        reader.rounds = np.unravel_index(np.flatnonzero(undecided)[first], undecided.shape)
        for feature in reader.settled:
            reader.load(feature)
        answers, read_unsettled = [], []
        for reader.current in range(len(first)):
            reader.read_unsettled = False
            answers.append(bool(function(played)))
            read_unsettled.append(reader.read_unsettled)

        groups[undecided] = group_of
        holds[undecided] = np.array(answers)[group_of]
        undecided[undecided.copy()] = np.array(read_unsettled)[group_of]
        for feature in reader.columns.keys() - reader.settled:
            groups = _split(groups, reader.columns[feature])
        reader.settled = set(reader.columns)
        holds, undecided = (np.broadcast_to(a, groups.shape).copy() for a in (holds, undecided))
    return holds


def _split(groups: GridArray, column: GridArray) -> GridArray:
    """Number the groups anew, so that each also agrees on `column`."""
    values = np.unique(column)
    if groups.max() >= 2**62 // len(values):
        groups = np.unique(groups, return_inverse=True)[1].reshape(groups.shape)
    finer: GridArray = groups * len(values) + np.searchsorted(values, column)
    return finer
