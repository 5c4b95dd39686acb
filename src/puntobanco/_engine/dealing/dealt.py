"""The hand-off from the kernels: a block of shoes as a byte a round, and cards only when asked."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core import columns, rounds
from ..._core.lookup import Lookup
from ..._game.cards import DECK, UnknownError
from ..._game.composition import COARSER, KIND_NAMES
from ..._game.procedure import FIRST_CARD, Procedure, most_rounds
from ..._support.lazy import cached_property
from .. import outcomes
from ..arrays import Bytes, Counts, Floats, require_memory
from ..kernels import chosen_kernel
from ..pricing.tables.lookup import make_lookup
from ..pricing.tables.tabulate import LineTable
from .dealer import cards_drawn, make_dealer

Indices: TypeAlias = NDArray[np.uint64]
Rows: TypeAlias = NDArray[np.intp]


def index_array(indices: range) -> Indices:
    return np.arange(len(indices), dtype=np.uint64) + np.uint64(indices.start)


def take(table: NDArray[Any], codes: Bytes) -> NDArray[Any]:
    """`table[codes]`. For 256 entries of a byte each, a kernel is many times quicker than NumPy."""
    if table.itemsize > 1:
        return table.take(codes)
    found = np.empty(codes.shape, table.dtype)
    entries = table if len(table) == 256 else np.resize(table, 256)
    columns.take(
        chosen_kernel(), entries.view(np.uint8), codes.ravel(), found.view(np.uint8).ravel()
    )
    return found


class Dealt:
    """Whole shoes: those of a seed with these indices, or rows of card bytes.

    A shoe is a function of its index, so ranks and suits cost nothing until they are asked for:
    then it is simply shuffled again.
    """

    def __init__(self, procedure: Procedure, shoes: NDArray[Any], seed: int = 0) -> None:
        self._procedure, self._seed, self._known = procedure, seed, DECK
        self._indices: Indices | None = shoes if shoes.ndim == 1 else None
        self._rows = {} if shoes.ndim == 1 else {DECK: shoes[:, : cards_drawn(procedure)].copy()}
        self.decks: int | None = procedure.decks
        self.outcomes, self.offsets, self._burned = self._deal(DECK if self._rows else 10, None)

    def checked(self) -> Self:
        """Itself, once it is fit for the core."""
        return self

    def arguments(self) -> dict[str, Any]:
        """Plain data from which `restore` makes it again."""
        return {"procedure": asdict(self._procedure), "shoes": self._shoes(), "seed": self._seed}

    def _shoes(self) -> NDArray[Any]:
        return self._rows[DECK] if self._indices is None else self._indices

    def around(self, rows: Rows) -> "tuple[Dealt, Rows]":
        """Only the shoes that hold these rounds, and where the rounds are in them.

        The shoes may be numbered anew.
        """
        holding = self.offsets.searchsorted(rows, "right") - 1
        shoes = np.unique(holding)
        fewer = self._only(shoes)
        return fewer, rows - self.offsets[holding] + fewer.offsets[shoes.searchsorted(holding)]

    def _only(self, shoes: Rows) -> "Dealt":
        return Dealt(self._procedure, self._shoes()[shoes], self._seed)

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def finest(self) -> int:
        """The most kinds of card that can be told apart."""
        return self._known

    def _deal(self, kinds: int, lookup: Lookup | None) -> tuple[Bytes, Counts, NDArray[np.uint32]]:
        rows = self._cards_of(kinds) if self._indices is None else self._rows.get(kinds)
        count = len(self._indices if rows is None else rows)  # type: ignore[arg-type]
        found = np.empty(count * most_rounds(self._procedure), np.uint8)
        offsets, burned = np.empty(count + 1, np.int64), np.empty(count, np.uint32)
        dealer = make_dealer(self._procedure, seed=self._seed, kinds=kinds)
        rounds.deal(dealer, self._indices, rows, lookup, found, offsets, burned)
        return found[: offsets[-1]], offsets, burned

    def _cards_of(self, kinds: int) -> Bytes:
        """A row a shoe."""
        if kinds > self.finest:
            raise UnknownError(
                f"that needs the cards' {KIND_NAMES[kinds]}, but some of these rounds give only "
                f"{KIND_NAMES[self.finest]}"
            )
        if kinds not in self._rows:
            finer = max(self._rows, default=0)
            if finer > kinds:
                rows = take(np.array(COARSER[finer, kinds], np.uint8), self._rows[finer])
            else:
                assert self._indices is not None
                rows = np.empty((len(self._indices), cards_drawn(self._procedure)), np.uint8)
                dealer = make_dealer(self._procedure, seed=self._seed, kinds=kinds)
                rounds.shuffle(dealer, self._indices, rows)
            self._rows[kinds] = rows
        return self._rows[kinds]

    def _laid_out(self, kinds: int) -> tuple[Bytes, Counts, NDArray[np.uint32]]:
        """All the cards in a line, where each shoe's top card is, and how many it burns."""
        rows = self._cards_of(kinds)
        return rows.ravel(), np.arange(0, rows.size, rows.shape[1], dtype=np.int64), self._burned

    def _cards(self, kinds: int) -> columns.Cards:
        sizes, shown = outcomes.byte_column("size").tobytes(), self._procedure.burn == FIRST_CARD
        laid_out = self._laid_out(kinds)
        return columns.Cards(self.outcomes, self.offsets, *laid_out, sizes, kinds, shown)

    def _known_decks(self) -> int:
        if self.decks is None:
            raise ValueError(
                "these rounds do not have one known number of decks; "
                "take them from deal or blocks, or give decks= to a log's rounds()"
            )
        return self.decks

    def _numbered(self, firsts: Counts, step: int) -> Counts:
        numbers = np.empty(len(self), np.int64)
        columns.number_rounds(self.offsets, firsts, step, numbers)
        return numbers

    def shoe(self) -> NDArray[Any]:
        if self._indices is None:
            return self._numbered(np.arange(len(self.offsets) - 1, dtype=np.int64), 0)
        numbers = self._numbered(self._indices.view(np.int64), 0)
        return numbers.view(np.uint64) if self._indices.max(initial=0) >> np.uint64(63) else numbers

    def round(self) -> Counts:
        return self._numbered(np.ones(len(self.offsets) - 1, np.int64), 1)

    def column(self, name: str) -> NDArray[Any]:
        """One of the attributes that the outcome settles."""
        return take(outcomes.byte_column(name), self.outcomes)

    def lines(self, table: LineTable) -> Bytes:
        """Each round's entry in the table."""
        return self.look_up(table, np.arange(table.count, dtype=np.uint8))

    def look_up(self, table: LineTable, values: NDArray[Any]) -> NDArray[Any]:
        """For each round, the value of its entry in the table."""
        if not table.shape.depth:
            return take(values[outcomes.by_byte(table.entries)], self.outcomes)
        kinds = table.shape.kinds
        return take(values, self._deal(kinds, make_lookup(table, kinds))[0])

    @cached_property
    def hands(self) -> Bytes:
        """[side, round, 3]."""
        hands = np.empty((2, len(self), 3), np.uint8)
        self._cards(DECK).hands(outcomes.byte_column("player_size"), hands)
        return hands

    def unseen(self, kinds: int) -> NDArray[np.int16]:
        require_memory(f"the unseen cards of {len(self)} rounds", 2 * kinds * len(self))
        counts = np.empty((len(self), kinds), np.int16)
        self._cards(kinds).unseen(self._known_decks(), counts)
        if counts[self.offsets[1:] - 1].min(initial=0) < 0:
            raise ValueError(f"a shoe shows more of a card than {self.decks} decks hold")
        return counts

    def true_count(self, tags: Sequence[int]) -> Floats:
        counts = np.empty(len(self))
        self._cards(len(tags)).true_counts(np.array(tags, np.int64), self._known_decks(), counts)
        return counts

    def road_marks(self) -> NDArray[np.int8]:
        marks = np.empty((len(self), 3), np.int8)
        columns.road_marks(self.column("winner"), self.offsets, marks)
        return marks
