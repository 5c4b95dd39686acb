"""Rounds that come as columns: from a log, `resolve`, an old pickle or the caller."""

import functools
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..._game.cards import CARDS, DECK, NO_CARD
from ..._game.composition import KINDS, kind_of, kinds_known
from ..._game.procedure import Procedure, check_decks
from ..._support.lazy import cached_property
from .. import outcomes
from ..arrays import Bytes, Counts, card_bytes, integer_rows
from .dealt import Dealt, GivenShoes, Rows, SeededShoes, take
from .source import ShoeSource, cards_drawn

_ONE_ROUND = Procedure(burn=0, max_rounds=1)


@functools.cache
def _kinds_by_code() -> dict[int, Bytes]:
    """For 10, 13 and 52 kinds: each card code's kind; 0 for no card, and NO_CARD if unknown."""
    tables = {kinds: np.full(256, NO_CARD, np.uint8) for kinds in KINDS}
    for kinds, table in tables.items():
        table[NO_CARD] = 0
        for card in CARDS:
            table[card] = kind_of(card, kinds) if kinds_known(card) >= kinds else NO_CARD
    return tables


class Recorded(Dealt):
    """Rounds of which only the columns are known: both hands and `shoe` at least.

    The cards may lack suits or ranks, and no burn card is known. A kernel is given each round as a
    shoe of its own. A caller can build `Rounds` from any arrays, so nothing may reach the core
    until `checked` has passed them.
    """

    def __init__(
        self, fields: dict[str, NDArray[Any]], decks: int | None, finest: int = DECK
    ) -> None:
        super().__init__(
            ShoeSource(_ONE_ROUND), None if decks is None else check_decks(decks), finest
        )
        self._fields, self._passed_checks = fields, False

    @cached_property
    def offsets(self) -> Counts:
        return offsets_of(self.shoe())

    @cached_property
    def hands(self) -> Bytes:
        hands = [np.asarray(self._fields[name]) for name in ("player_cards", "banker_cards")]
        if any(hand.shape != (len(self), 3) or hand.dtype.kind not in "iu" for hand in hands):
            raise ValueError("each hand needs three card bytes a round, with 255 for no card")
        both = np.stack(hands)
        if ((both < 0) | (both >= len(CARDS)) & (both != NO_CARD)).any():
            raise ValueError("a hand has a number that is not a card")
        return both.astype(np.uint8, copy=False)

    def checked(self) -> Self:
        if self._passed_checks:
            return self
        codes = np.full((len(self), cards_drawn(_ONE_ROUND)), NO_CARD, np.uint8)
        codes[:, 0:6:2], codes[:, 1:6:2] = self.hands
        stood = codes[:, 4] == NO_CARD
        codes[stood, 4:6] = codes[stood, 5:3:-1]
        for kinds in reversed([kinds for kinds in KINDS if kinds <= self.finest]):
            rows = take(_kinds_by_code()[kinds], codes)
            if rows.max(initial=0) < kinds:  # every card has a point value, so 10 always passes
                break
        self.finest, self._rows = kinds, {kinds: rows}

        sizes = np.stack([self.column("player_size"), self.column("banker_size")])
        wrong = ((self.hands != NO_CARD) != (np.arange(3) < sizes[..., None])).any(axis=(0, 2))
        if wrong.any():
            raise ValueError(f"the hands at index {wrong.argmax()} do not follow the tableau")
        for name in outcomes.COLUMNS:
            if name in self._fields and not np.array_equal(self._fields[name], self.column(name)):
                raise ValueError(f"the column {name} is not what the hands give")
        self._passed_checks = True
        return self

    def packed(self) -> dict[str, Any]:
        return {"fields": self._fields, "decks": self.decks, "finest": self.finest}

    def _only(self, shoes: Rows) -> "Recorded":
        firsts = self.offsets[shoes]
        sizes = self.offsets[shoes + 1] - firsts
        rows = np.arange(sizes.sum()) + np.repeat(firsts - (sizes.cumsum() - sizes), sizes)
        fields = {name: column[rows] for name, column in self._fields.items()}
        return Recorded(fields | {"shoe": np.repeat(shoes, sizes)}, self.decks, self.finest)

    def _laid_out(self, kinds: int) -> tuple[Bytes, Counts, NDArray[np.uint32]]:
        sizes = self.column("size")
        cards = self._cards_of(kinds)[:, :6][np.arange(6) < sizes[:, None]]
        tops = np.append(0, sizes.cumsum(dtype=np.int64))[self.offsets]
        if np.diff(tops).max(initial=0) > DECK * self._known_decks():
            raise ValueError(
                f"a shoe has more cards than {self.decks} decks hold; "
                "the rounds must mark their shoes, and have the right decks"
            )
        burned = np.zeros(len(tops) - 1, np.uint32)
        return np.append(cards, np.zeros(6, np.uint8)), tops[:-1], burned

    def shoe(self) -> NDArray[Any]:
        return self._fields["shoe"]


def offsets_of(shoe: NDArray[Any]) -> Counts:
    """Where each run of equal numbers begins, and the end."""
    if np.ndim(shoe) != 1:
        raise ValueError(f"shoe has shape {np.shape(shoe)}; it needs one number a round")
    begins = np.ones(len(shoe) + 1, np.bool_)
    np.not_equal(shoe[1:], shoe[:-1], out=begins[1:-1])
    return np.flatnonzero(begins).astype(np.int64, copy=False)


def unpack_dealt(arguments: dict[str, Any]) -> Dealt:
    """From what `packed` gave, which has been in a file and so is checked again."""
    if "fields" in arguments:
        return Recorded(**arguments)
    source, shoes = ShoeSource.unpack(arguments), arguments["shoes"]
    if shoes.ndim == 1:
        return SeededShoes(source, shoes.astype(np.uint64))
    width = cards_drawn(source.procedure)
    if (rows := integer_rows("shoes", shoes, width)).shape[1] < width:
        raise ValueError(f"the saved shoes have {rows.shape[1]} cards, and need {width}")
    return GivenShoes(source.procedure, card_bytes("shoes", rows, gaps=False))
