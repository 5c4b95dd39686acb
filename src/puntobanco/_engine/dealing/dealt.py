"""Where the columns of `Rounds` come from: whole shoes that a kernel has dealt.

There are three sources. `SeededShoes` are shuffled from a seed, `GivenShoes` are the caller's rows
of cards, and `Recorded`, in recorded.py, has only the hands of each round, as a log does.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core import columns, rounds
from ..._core.lookup import Lookup
from ..._game.cards import DECK, UnknownError
from ..._game.composition import COARSER, KIND_NAMES, merged, starting_counts, starting_shoe
from ..._game.procedure import FIRST_CARD, Procedure, most_rounds
from ..._support.lazy import cached_property
from .. import outcomes
from ..arrays import Bytes, Counts, Floats, Indices, require_memory
from ..kernels import chosen_kernel
from ..pricing.tables.lookup import make_lookup
from ..pricing.tables.tabulate import LineTable, TabulatedBet
from .lighting import make_lighting
from .source import ShoeSource, cards_drawn

Rows: TypeAlias = NDArray[np.intp]


class _Played(NamedTuple):
    entries: Bytes  # a byte a round: its outcome, or its entry in a lookup
    offsets: Counts
    burned: NDArray[np.uint32]  # the cards gone before each shoe's first round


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


class Dealt(ABC):
    """Some whole shoes as one outcome byte a round. Every other column is worked out on demand."""

    def __init__(self, source: ShoeSource, decks: int | None, finest: int = DECK) -> None:
        self._source, self.decks = source, decks
        self.finest = finest  # the most kinds of card that can be told apart: 10, 13 or 52
        self._rows: dict[int, Bytes] = {}  # the cards, a row a shoe, by the kinds told apart

    @abstractmethod
    def packed(self) -> dict[str, Any]:
        """Plain data from which `unpack_dealt` makes these shoes again."""

    @abstractmethod
    def shoe(self) -> NDArray[Any]:
        """The number of each round's shoe."""

    @abstractmethod
    def _only(self, shoes: Rows) -> "Dealt":
        """The shoes at these places."""

    def checked(self) -> Self:
        """These shoes, once they are known to be safe for the core to read."""
        return self

    @cached_property
    def _played(self) -> _Played:
        return self._deal(self.finest, None)

    @property
    def offsets(self) -> Counts:
        """The round with which each shoe begins, and then the number of rounds."""
        return self._played.offsets

    def shoes_holding(self, rows: Rows) -> "tuple[Dealt, Rows]":
        """Only the shoes that hold the rounds at these rows, and the rounds' rows among those.

        Shoes that are numbered by their place, as given cards are, get new numbers.
        """
        holding = self.offsets.searchsorted(rows, "right") - 1
        shoes = np.unique(holding)
        fewer = self._only(shoes)
        return fewer, rows - self.offsets[holding] + fewer.offsets[shoes.searchsorted(holding)]

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def _deal(self, kinds: int, lookup: Lookup | None, indices: Indices | None = None) -> _Played:
        """Deal the rows of cards, or with `indices`, shuffle those shoes as they are dealt."""
        shoes = self._cards_of(kinds) if indices is None else indices
        found = np.empty(len(shoes) * most_rounds(self._source.procedure), np.uint8)
        offsets, burned = np.empty(len(shoes) + 1, np.int64), np.empty(len(shoes), np.uint32)
        if indices is None:
            dealer, rows = self._source.dealer_of_given_cards(kinds), self._rows[kinds]
        else:
            dealer, rows = self._source.dealer(kinds), None
        rounds.deal(dealer, indices, rows, lookup, found, offsets, burned)
        return _Played(found[: offsets[-1]], offsets, burned)

    def _cards_of(self, kinds: int) -> Bytes:
        """The cards as so many kinds, a row a shoe."""
        if kinds > self.finest:
            raise UnknownError(
                f"that needs the cards' {KIND_NAMES[kinds]}, but some of these rounds give only "
                f"{KIND_NAMES[self.finest]}"
            )
        if kinds not in self._rows:
            finer = max(self._rows)
            self._rows[kinds] = take(np.array(COARSER[finer, kinds], np.uint8), self._rows[finer])
        return self._rows[kinds]

    def _laid_out(self, kinds: int) -> tuple[Bytes, Counts, NDArray[np.uint32]]:
        """All the cards in one array; where in it each shoe begins; and each shoe's burn."""
        rows = self._cards_of(kinds)
        return (
            rows.ravel(),
            np.arange(0, rows.size, rows.shape[1], dtype=np.int64),
            self._played.burned,
        )

    def _cards(self, kinds: int) -> columns.Cards:
        sizes = outcomes.byte_column("size").tobytes()
        shown = self._source.procedure.burn == FIRST_CARD
        laid_out = self._laid_out(kinds)
        return columns.Cards(self._played.entries, self.offsets, *laid_out, sizes, kinds, shown)

    def _known_decks(self) -> int:
        if self.decks is None:
            raise ValueError(
                "these rounds do not have one known number of decks; "
                "take them from deal or blocks, or give decks= to a log's rounds()"
            )
        return self.decks

    def _starting_counts(self, kinds: int) -> list[int]:
        return starting_counts(replace(self._source.procedure, decks=self._known_decks()), kinds)

    def _numbered(self, firsts: Counts, step: int) -> Counts:
        """A number for each round: shoe k counts from `firsts[k]`, in steps of `step`."""
        numbers = np.empty(len(self), np.int64)
        columns.number_rounds(self.offsets, firsts, step, numbers)
        return numbers

    def round(self) -> Counts:
        return self._numbered(np.ones(len(self.offsets) - 1, np.int64), 1)

    def column(self, name: str) -> NDArray[Any]:
        """One of the attributes that the outcome settles."""
        return take(outcomes.byte_column(name), self._played.entries)

    def lines(self, table: LineTable) -> Bytes:
        """Each round's entry in the table."""
        return self.look_up(table, np.arange(table.count, dtype=np.uint8))

    def awards(self, bet: TabulatedBet) -> NDArray[np.unsignedinteger[Any]]:
        """Each round's place in the bet's `awards`."""
        if bet.multipliers is not None:
            raise ValueError(
                "its multipliers are drawn from the seed, and these rounds have none; "
                "take them from blocks or measure, not from deal, resolve or a log"
            )
        return self.lines(bet.table)

    def look_up(self, table: LineTable, values: NDArray[Any]) -> NDArray[Any]:
        """For each round, the value of its entry in the table."""
        if not table.shape.depth:
            return take(values[outcomes.by_byte(table.entries)], self._played.entries)
        kinds = table.shape.kinds
        return take(values, self._deal(kinds, make_lookup(table, kinds)).entries)

    @cached_property
    def hands(self) -> Bytes:
        """The card bytes, by [Player or Banker, round, place in the hand]."""
        cards = self._cards(DECK)  # before `len`, which would shuffle without keeping the cards
        hands = np.empty((2, len(self), 3), np.uint8)
        cards.hands(outcomes.byte_column("player_size"), hands)
        return hands

    def unseen(self, kinds: int) -> NDArray[np.int16]:
        require_memory(f"the unseen cards of {len(self)} rounds", 2 * kinds * len(self))
        counts = np.empty((len(self), kinds), np.int16)
        starting = np.array(self._starting_counts(kinds), np.int16)
        self._cards(kinds).unseen(starting, self._source.procedure.continuous, counts)
        if counts[self.offsets[1:] - 1].min(initial=0) < 0:
            less = ", less those removed" if self._source.procedure.remove else ""
            raise ValueError(f"a shoe shows more of a card than {self.decks} decks hold{less}")
        return counts

    def true_count(self, tags: Sequence[int]) -> Floats:
        """Cards removed from the shoe count as seen."""
        weights, starting = np.array(tags, np.int64), self._starting_counts(len(tags))
        removed = np.subtract(merged([self._known_decks()] * DECK, len(tags)), starting)
        running, size = int(removed @ weights), sum(starting)
        if self._source.procedure.continuous:
            return np.full(len(self), DECK * running / size)
        counts = np.empty(len(self))
        self._cards(len(tags)).true_counts(weights, running, size, counts)
        return counts

    def road_marks(self) -> NDArray[np.int8]:
        marks = np.empty((len(self), 3), np.int8)
        columns.road_marks(self.column("winner"), self.offsets, marks)
        return marks


class SeededShoes(Dealt):
    """The source's shoes with these indices.

    A shoe is a function of its index, so ranks and suits cost nothing until they are asked for:
    then it is simply shuffled again. A caller who expects such a question saves that second shuffle
    with `expected_kinds`: the first shuffle then tells so many kinds of card apart, and is kept.
    """

    def __init__(self, source: ShoeSource, indices: Indices, expected_kinds: int = 0) -> None:
        super().__init__(
            source, source.procedure.decks, len(starting_shoe(source.procedure).counts)
        )
        self._indices, self._expected_kinds = indices, expected_kinds
        self.kinds_read = 0  # the most kinds that a question has needed; 0 if outcomes were enough

    def packed(self) -> dict[str, Any]:
        return self._source.packed() | {"seed": self._source.seed, "shoes": self._indices}

    def shoe(self) -> NDArray[Any]:
        numbers = self._numbered(self._indices.view(np.int64), 0)
        return numbers.view(np.uint64) if self._indices.max(initial=0) >> np.uint64(63) else numbers

    def _only(self, shoes: Rows) -> "SeededShoes":
        return SeededShoes(self._source, self._indices[shoes])

    @cached_property
    def _played(self) -> _Played:
        if self._expected_kinds:
            self._keep_cards(self._expected_kinds)
        return self._deal(max(self._rows, default=10), None)

    def _deal(self, kinds: int, lookup: Lookup | None, indices: Indices | None = None) -> _Played:
        if lookup is not None and kinds <= self.finest:
            self.kinds_read = max(self.kinds_read, kinds)
        if kinds > max([self._expected_kinds, *self._rows]):
            return super()._deal(kinds, lookup, self._indices)
        return super()._deal(kinds, lookup)

    def awards(self, bet: TabulatedBet) -> NDArray[np.unsignedinteger[Any]]:
        if bet.multipliers is None:
            return super().awards(bet)
        dealer, found = self._source.dealer(DECK), np.empty(len(self), np.uint16)
        lighting = make_lighting(dealer, self._source.seed, bet.multipliers, [bet])
        lighting.list_awards(dealer, self._indices, found)
        return found

    def _cards(self, kinds: int) -> columns.Cards:
        cards = super()._cards(kinds)  # first, since a shoe that has no suits refuses
        self.kinds_read = max(self.kinds_read, kinds)
        return cards

    def _cards_of(self, kinds: int) -> Bytes:
        self._keep_cards(max(kinds, self._expected_kinds))
        return super()._cards_of(kinds)

    def _keep_cards(self, kinds: int) -> None:
        if kinds > max(self._rows, default=0):
            rows = np.empty((len(self._indices), cards_drawn(self._source.procedure)), np.uint8)
            rounds.shuffle(self._source.dealer(kinds), self._indices, rows)
            self._rows[kinds] = rows


class GivenShoes(Dealt):
    """Rows of card bytes that have passed `card_bytes`, a row a shoe."""

    def __init__(self, procedure: Procedure, rows: Bytes) -> None:
        super().__init__(ShoeSource(procedure), procedure.decks)
        width = cards_drawn(procedure)  # which may be a little more than a short shoe's cards
        self._rows[DECK] = np.zeros((len(rows), width), np.uint8)
        self._rows[DECK][:, : rows.shape[1]] = rows[:, :width]

    def packed(self) -> dict[str, Any]:
        return self._source.packed() | {"seed": 0, "shoes": self._rows[DECK]}

    def shoe(self) -> NDArray[Any]:
        return self._numbered(np.arange(len(self.offsets) - 1, dtype=np.int64), 0)

    def _only(self, shoes: Rows) -> "GivenShoes":
        return GivenShoes(self._source.procedure, self._rows[DECK][shoes])
