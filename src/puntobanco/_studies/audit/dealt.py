"""A log's cards, put back in the order in which they left each shoe."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._engine.arrays import Counts, Floats, Mask
from ..._game.cards import ABSENT, CARDS, DECK, UNKNOWN
from ..._game.composition import kind_of, kinds_known, merged
from ..._game.rules import Winner
from ..odds.study import odds
from .batch import Batch
from .names import Place

Symbols = NDArray[np.uint8]

WINNERS = len(Winner)  # the kinds of symbol in a log with no cards
_CHUNK = 2**16  # rounds or symbols worked on at once, so that temporary arrays stay small
NOTHING = 255  # an empty slot of a round
_ROOM_FOR_A_SHOE = 3  # a shoe takes about as much memory as this many rounds
# The cards left in a shoe move a winner's chance a little. This allows for it in every round.
_DRIFT = 1.05


@dataclass(frozen=True)
class Dealt:
    """Every shoe's symbols in one array, oldest shoe first.

    A *symbol* is a card, numbered among 52, 13 or 10 `kinds` as finely as the whole log gives it.
    In a log with no cards it is a round's winner. The number `kinds` itself is the *separator*,
    which stands before each shoe and after the last. A *position* is an index into `symbols`.

    Rounds that the log lacks, or that cannot be read, are closed up. The cards on either side of
    such a gap are still in random order in a fair shoe, so no test needs to know of it.
    """

    symbols: Symbols
    kinds: int
    decks: int
    shares: Floats  # by kind: its share in theory, or in this log if that is greater
    shoe_starts: Counts  # the position of each shoe's first symbol, and then len(symbols)
    shoes: Counts  # [shoe, 3]: the table, label and row, as in a Place
    round_starts: NDArray[np.int32]  # the position of each round's first symbol
    slots: NDArray[np.int8]  # [round, 6]: the cards' codes, as in Records; or [round, 1], winners
    symbol_of: Symbols  # by code; NOTHING for no card
    numbers: Counts  # by round, as in a Place
    bettors: NDArray[np.int16] | None  # by round, a hash of who bet on what; None with no wagers
    is_raw: bool  # whether the log has raw shoes, so that a card's place in its shoe is known

    def shoe_at(self, positions: Counts) -> Counts:
        return np.searchsorted(self.shoe_starts, positions, "right") - 1

    def round_at(self, positions: Counts) -> Counts:
        return np.searchsorted(self.round_starts, positions.astype(np.int32), "right") - 1

    def place(self, start: int, length: int) -> Place:
        ends = np.array([start, start + length - 1])
        shoe = self.shoe_at(ends)[0]
        table, label, row = self.shoes[shoe].tolist()
        first, last = self.numbers[self.round_at(ends)].tolist()
        before = start - int(self.shoe_starts[shoe])
        cards = (before + 1, before + length) if self.is_raw else None
        return Place(table, label, row, first, last, cards)

    def surprise(self, shares: Floats, seen: Counts) -> Floats:
        """Minus the log of the most that the next symbol's chance can be, and never negative.

        Args:
            shares: The share of a full shoe that would do as the next symbol.
            seen: How many other cards of the same shoe are known, and so cannot come next.
        """
        if self.kinds == WINNERS:
            return np.maximum(-np.log(shares * _DRIFT), 0)
        left = np.maximum(1 - seen / (self.decks * DECK), 1e-9)
        return np.asarray(np.maximum(np.log(left) - np.log(shares), 0))


class Collector:
    """Keeps what `Dealt` needs of each round, in about 20 bytes."""

    def __init__(self, decks: int, direction: int, *, shoes_marked: bool) -> None:
        self._decks, self._direction, self._marked = decks, direction, shoes_marked
        self._columns: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._has_wagers = self._is_raw = False
        self.size = 0  # the rounds held, and room for the shoes

    def add(self, batch: Batch) -> None:
        records, shoe = batch.records, batch.placed.shoe
        (places,) = np.nonzero(batch.placed.fresh & (records.stated_winner != UNKNOWN))
        if not len(places):
            return
        bettors = np.zeros(len(records), np.int64)
        for case, _ in (*batch.settled.nets, *batch.settled.unsettled):
            bettors[case.places] += hash(case.wager.bet)
        for names in records.patrons:
            bettors += np.fromiter(map(hash, names), np.int64)
        self._has_wagers |= bool(records.wagers or records.patrons)
        self._is_raw = records.raw is not None
        begun, firsts, shoe_of = np.unique(shoe[places], return_index=True, return_inverse=True)
        firsts, numbers = places[firsts], records.number[places]
        new = {
            "cards": records.cards.take(places, axis=0),
            "winners": records.stated_winner[places].astype(np.int8),
            "numbers": np.where(numbers >= 0, numbers, -(records.first_row + places)),
            "bettors": bettors[places].astype(np.int16),
            "shoe_of": shoe_of.astype(np.int32),
            "shoes": np.column_stack([records.table[firsts], records.shoe_label[firsts], begun]),
        }
        for name, column in new.items():
            self._columns[name].append(column)
        self.size += len(places) + _ROOM_FOR_A_SHOE * len(begun)

    def _pop(self, name: str) -> NDArray[Any]:
        return np.concatenate(self._columns.pop(name))

    def _pop_shoes(self) -> tuple[Counts, NDArray[np.int32]]:
        """The shoes, oldest first, and each round's index among them."""
        offset = 0
        for shoe_of, shoes in zip(self._columns["shoe_of"], self._columns["shoes"], strict=True):
            shoe_of += offset
            offset += len(shoes)
        shoes, shoe_of = self._pop("shoes"), self._pop("shoe_of")
        keys = shoes[:, 2] * self._direction
        # Where each round is a shoe of its own, as online, a table's rounds are one sequence.
        if 2 * len(np.unique(keys)) > len(shoe_of):
            keys, shoes[:, 1:] = shoes[:, 0], 0
        elif not self._marked:
            shoes[:, 2] = 0
        _, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
        return shoes[firsts], index.astype(np.int32)[shoe_of]

    def take(self) -> Dealt:
        """All that was added since the last time, which must be at least one round."""
        self.size = 0
        (shoes, shoe_of), slots, winners = (
            self._pop_shoes(),
            self._pop("cards"),
            self._pop("winners"),
        )
        kept: Mask = slots[:, 0] != ABSENT
        if 2 * np.count_nonzero(kept) >= len(kept):
            kinds, symbol_of = _card_symbols(slots)
            theory = np.array(merged([1] * DECK, kinds)) / DECK
        else:
            kinds, symbol_of = WINNERS, np.arange(WINNERS, dtype=np.uint8)
            slots, kept = winners[:, None], np.ones(len(winners), np.bool_)
            chances = odds((), decks=self._decks).win_probabilities
            theory = np.array([float(chances[side]) for side in Winner])

        order = np.flatnonzero(kept).astype(np.int32)[:: self._direction]
        order = order[np.argsort(shoe_of[order], kind="stable")]
        slots, shoe_of, numbers = slots[order], shoe_of[order], self._pop("numbers")[order]
        bettors = self._pop("bettors")[order]
        begins = np.append(True, shoe_of[1:] != shoe_of[:-1])
        if kinds != WINNERS and (twice := _written_twice(slots, numbers) & ~begins).any():
            slots, shoe_of, numbers = slots[~twice], shoe_of[~twice], numbers[~twice]
            bettors, begins = bettors[~twice], begins[~twice]

        symbols, round_starts, seen = _in_line(slots, begins, symbol_of, kinds)
        return Dealt(
            symbols=symbols,
            kinds=kinds,
            decks=self._decks,
            shares=np.maximum(theory, seen / seen.sum()),
            shoe_starts=np.append(round_starts[begins].astype(np.int64), len(symbols)),
            shoes=shoes[shoe_of[begins]],
            round_starts=round_starts,
            slots=slots,
            symbol_of=symbol_of,
            numbers=numbers,
            bettors=bettors if self._has_wagers else None,
            is_raw=self._is_raw,
        )


def _card_symbols(slots: NDArray[np.int8]) -> tuple[int, Symbols]:
    """The finest kinds that every card is known by, and the symbol for each card's code."""
    present = np.zeros(ABSENT + 1, np.bool_)
    for at in range(0, len(slots), _CHUNK):
        present |= np.bincount(slots[at : at + _CHUNK].ravel(), minlength=ABSENT + 1) > 0
    cards = [card for card in CARDS if present[card]]
    kinds = min(map(kinds_known, cards))
    symbol_of = np.full(ABSENT + 1, NOTHING, np.uint8)
    symbol_of[cards] = [kind_of(card, kinds) for card in cards]
    return kinds, symbol_of


def _written_twice(slots: NDArray[np.int8], numbers: Counts) -> Mask:
    """The rounds with the same cards as the round before, and no number to tell the two apart."""
    same = (numbers[1:] == numbers[:-1]) | (numbers[1:] < 0)
    for slot in slots.T:
        same &= slot[1:] == slot[:-1]
    return np.append(False, same)


def _in_line(
    slots: NDArray[np.int8], begins: Mask, symbol_of: Symbols, kinds: int
) -> tuple[Symbols, NDArray[np.int32], Counts]:
    """The symbols with their separators, where each round starts, and how many of each kind."""
    pieces, starts, seen, end = [], [], np.zeros(kinds + 1, np.int64), 0
    for at in range(0, len(slots), _CHUNK):
        first = begins[at : at + _CHUNK]
        separators = np.where(first, kinds, NOTHING).astype(np.uint8)
        rounds = np.column_stack([separators, symbol_of.take(slots[at : at + _CHUNK])])
        filled = rounds != NOTHING
        lengths = filled.view(np.uint8) @ np.ones(rounds.shape[1], np.uint8)
        starts.append((end + np.cumsum(lengths, dtype=np.int64) - lengths + first).astype(np.int32))
        pieces.append(rounds.ravel().compress(filled.ravel()))
        seen += np.bincount(pieces[-1], minlength=kinds + 1)
        end += len(pieces[-1])
    symbols = np.concatenate([*pieces, np.array([kinds], np.uint8)])
    return symbols, np.concatenate(starts), seen[:kinds]
