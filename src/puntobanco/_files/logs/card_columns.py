"""A log's cards, however its columns hold them, as six codes a record."""

import struct
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from ..._engine.lines import ABSENT
from ..._game.cards import DECK, RANK_ONLY, RANKS, ZERO_POINTS
from ..._studies.audit.records import Small
from ..._studies.audit.rounds import should_draw
from . import cells
from .layout import DEALT, SLOTS, Layout

Column: TypeAlias = Callable[
    [str], Sequence[str]
]  # a role's cells; blanks if there is no such column

_TEN = RANK_ONLY + RANKS.index("T")
_BY_HAND = [0, 3, 1, 4, 2, 5]  # from Player's three slots and then Banker's


class CardColumns:
    """Settles from a sample what the cards leave open, and says what it settled."""

    def __init__(self, layout: Layout, sample: Column, zero: str | None) -> None:
        roles = layout.columns
        self._hands = cells.Memo(lambda cell: struct.pack("3b", *cells.hand(cell)))
        self._cards = cells.Memo(cells.card)
        self.roles: Sequence[str] = next(
            (
                g
                for g in (("player_cards", "banker_cards"), SLOTS, ("cards",), DEALT)
                if g[0] in roles
            ),
            (),
        )
        self._suits = any(f"{slot}_suit" in roles for slot in SLOTS)
        self.reading: list[str] = []
        self.gaps: list[str] = []

        cards = self._as_written(sample)
        cards = cards[(cards != cells.BAD).all(axis=1) & (cards[:, 0] != ABSENT)]
        self._by_hand = self._in_deal_order = False
        if self.roles and self.roles[0].startswith("card"):
            self._by_hand = bool((cards[:, 2] == ABSENT).sum() > len(cards) / 10)
            gaps = (cards[:, 4] == ABSENT) & (cards[:, 5] != ABSENT)
            self._in_deal_order = not self._by_hand and not gaps.any()
            cards = cards[:, _BY_HAND] if self._by_hand else cards
            order = "P1 P2 P3 B1 B2 B3" if self._by_hand else "P1 B1 P2 B2 P3 B3"
            self.reading.append(
                f"Cards are in {'deal order' if self._in_deal_order else f'the slots {order}'}."
            )

        self._tens_are_zeros = bool((cards[:, :4] == ZERO_POINTS).any())
        self._zero = zero or self._meaning_of_zero(cards)
        if self._zero == "none":
            self.reading.append("A third card of 0 is no card (--zero).")
            if self._tens_are_zeros:
                self.gaps.append(
                    "Drawing: where a card was due, 0 is taken as a ten, so a withheld card "
                    "cannot show."
                )
        faces = (cards > _TEN) & (cards < ZERO_POINTS)
        self._ten_is_a_value = bool(
            (cards == _TEN).any() and not faces.any() and (cards >= DECK).all()
        )
        if self._ten_is_a_value:
            self.reading.append("There are no faces, so 10 stands for any ten or face.")

    def _meaning_of_zero(self, cards: Small) -> str:
        """A third card of 0 is a ten if the log writes no card otherwise, and the reverse."""
        thirds = cards[:, 4:]
        if not (thirds == ZERO_POINTS).any():
            return "ten"
        marks_no_card = bool((thirds == ABSENT).any())
        is_ten = (cards >= 4 * RANKS.index("T")) & (cards < DECK) | (cards >= _TEN) & (
            cards < ZERO_POINTS
        )
        marks_tens = not self._tens_are_zeros and bool(is_ten.any())
        if marks_no_card == marks_tens:
            raise ValueError(
                "a third card of 0 could be a ten or no card; say which with --zero ten or "
                "--zero none"
            )
        return "ten" if marks_no_card else "none"

    def _as_written(self, column: Column) -> Small:
        length = len(column(""))
        if len(self.roles) == 2:
            hands = (b"".join(map(self._hands.__getitem__, column(role))) for role in self.roles)
            return np.stack([np.frombuffer(hand, np.int8) for hand in hands], 1).reshape(length, 6)
        if len(self.roles) == 1:
            rows = [self._six(cell) for cell in column("cards")]
            return np.array(rows, np.int8).reshape(length, 6)
        cards = np.full((length, 6), ABSENT, np.int8)
        for slot, role in enumerate(self.roles):
            texts = column(role)
            if self._suits:
                pairs = zip(texts, column(f"{role}_suit"), strict=True)
                texts = [
                    rank if cells.is_blank(suit) else f"{rank.removesuffix('.0')}_{suit}"
                    for rank, suit in pairs
                ]
            cards[:, slot] = np.fromiter(map(self._cards.__getitem__, texts), np.int8, length)
        return cards

    def _six(self, cell: str) -> list[int]:
        codes = list(map(self._cards.__getitem__, cell.split("," if "," in cell else None)))
        if cells.BAD in codes or "-" in cell:
            codes = list(map(self._cards.__getitem__, cells.slots(cell)))
        return codes + [ABSENT] * (6 - len(codes)) if len(codes) <= 6 else [cells.BAD] * 6

    def read(self, column: Column) -> Small:
        """All BAD for a record whose cards cannot be read, or lack one of the first four."""
        cards = self._as_written(column)
        cards = cards[:, _BY_HAND] if self._by_hand else cards
        absent = cards == ABSENT
        bad = (cards == cells.BAD).any(axis=1) | absent[:, :4].any(axis=1) & ~absent.all(axis=1)
        cards[bad] = ABSENT

        zeros = cards[:, 4:] == ZERO_POINTS
        if self._zero == "none":
            cards[:, 4:][zeros] = ABSENT
        if self._in_deal_order:  # a lone third card is Banker's if Player should have stood
            lone = (cards[:, 5] == ABSENT) & ~should_draw(cards)[:, 0]
            cards[lone, 4:], zeros[lone] = cards[lone, :3:-1], zeros[lone, ::-1]
        if self._zero == "none" and self._tens_are_zeros:
            for side in (0, 1):
                cards[zeros[:, side] & should_draw(cards)[:, side], 4 + side] = ZERO_POINTS
        if self._ten_is_a_value:
            cards[cards == _TEN] = ZERO_POINTS
        cards[bad] = cells.BAD
        return cards
