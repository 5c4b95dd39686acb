"""A log's cards, however its columns hold them, as six codes a record."""

import struct
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from ..._engine.arrays import Mask
from ..._engine.pricing.tables.lines import POINTS
from ..._game.cards import ABSENT, CARDS, ZERO_POINTS
from ..._support.caller import option
from .. import cells
from ..mapping import SLOT_ORDER, SLOTS
from ..records import Small
from ..tableau import should_draw
from .layout import CARD_GROUPS
from .rows import Batch

_RANKS = np.array([card.rank for card in CARDS[:ZERO_POINTS]] + ["", ""])  # by code
TEN_RANK, FACE = _RANKS == "T", np.isin(_RANKS, list("JQK"))
BY_HANDS = "P1 P2 P3 B1 B2 B3"


def in_order(cards: Small, order: str) -> Small:
    return cards[:, list(map(order.split().index, SLOT_ORDER.split()))]


def is_bankers_third(cards: Small) -> Mask:
    """For cards in deal order: where a lone third card is Banker's, since Player should stand."""
    return np.asarray((cards[:, 5] == ABSENT) & ~should_draw(cards)[:, 0])


class CardColumns:
    """Reads the cards as `style`, a mapping's [cards] table, says that they are written."""

    def __init__(self, roles: Collection[str], style: Mapping[str, Any]) -> None:
        self.hands = cells.Memo(lambda cell: struct.pack("3b", *cells.hand(cell)))
        self.roles: Sequence[str] = next((group for group in CARD_GROUPS if group[0] in roles), [])
        self._thirds_apart = [(slot, SLOTS[slot]) for slot in (4, 5) if SLOTS[slot] in roles]
        self._suits = any(f"{slot}_suit" in roles for slot in SLOTS)
        self.has_order = bool(self.roles) and self.roles[0].startswith("card")
        order = style.get("order", "dealt") if self.has_order else SLOT_ORDER
        self.order = {"dealt": SLOT_ORDER, "hands": BY_HANDS}.get(order, order)
        self._in_deal_order, self._by_hands = order == "dealt", order == "hands"
        self._zero = style.get("zero") if self.roles else None
        self._tens_are_zeros = style.get("zero_for_tens")
        self._ten_is_a_value = style.get("ten_for_faces")

        self.reading: list[str] = []
        self.gaps: list[str] = []
        if self.has_order:
            orders = {"dealt": "deal order", "hands": "order by hand, Player's first"}
            self.reading.append(f"Cards are in {orders.get(order, f'the slots {order}')}.")
        if style.get("suit_first"):
            self.reading.append("A card's suit is written before its rank.")
        if self._zero == "none":
            self.reading.append(f"A third card of 0 is no card ({option('--zero')}).")
            if self._tens_are_zeros:
                self.gaps.append(
                    "Drawing: where a card was due, 0 is taken as a ten, so a withheld card "
                    "cannot show."
                )
        if self._ten_is_a_value:
            self.reading.append("There are no faces, so a ten stands for any ten or face.")

    def as_written(self, batch: Batch) -> Small:
        length, column = len(batch.rows), batch.column
        if len(self.roles) == 2:
            hands = (b"".join(map(self.hands.__getitem__, column(role))) for role in self.roles)
            cards = np.stack([np.frombuffer(hand, np.int8) for hand in hands], 1).reshape(length, 6)
            for slot, role in self._thirds_apart:
                third = batch.read(role, cells.card)
                cards[:, slot] = np.where(cards[:, slot] == ABSENT, third, cards[:, slot])
            return cards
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
            cards[:, slot] = np.fromiter(map(cells.card, texts), np.int8, length)
        if self._by_hands:
            cards = np.array([self._padded(row) for row in cards.tolist()], np.int8).reshape(-1, 6)
        return cards

    def _six(self, cell: str) -> list[int]:
        codes = list(map(cells.card, cell.split("," if "," in cell else None)))
        if cells.BAD in codes or "-" in cell:
            codes = list(map(cells.card, cells.slots(cell)))
        return self._padded(codes)

    def _padded(self, codes: list[int]) -> list[int]:
        while self._by_hands and len(codes) > 4 and codes[-1] == ABSENT:
            codes.pop()
        if len(codes) == 4 and self.order[7] == "3":  # two to a hand, where slots go by hand
            codes.insert(2, ABSENT)
        elif self._by_hands and len(codes) == 5 and ABSENT not in codes:
            player_stands = (POINTS[codes[0]] + POINTS[codes[1]]) % 10 > 5
            codes.insert(2 if player_stands else 5, ABSENT)
        return codes + [ABSENT] * (6 - len(codes)) if len(codes) <= 6 else [cells.BAD] * 6

    def read(self, batch: Batch) -> Small:
        """All BAD for a record whose cards cannot be read, or lack one of the first four."""
        cards = in_order(self.as_written(batch), self.order)
        absent = cards == ABSENT
        bad = (cards == cells.BAD).any(axis=1) | absent[:, :4].any(axis=1) & ~absent.all(axis=1)
        cards[bad] = ABSENT

        zeros = cards[:, 4:] == ZERO_POINTS
        if self._zero == "none":
            cards[:, 4:][zeros] = ABSENT
        if self._in_deal_order:
            lone = is_bankers_third(cards)
            cards[lone, 4:], zeros[lone] = cards[lone, :3:-1], zeros[lone, ::-1]
        if self._zero == "none" and self._tens_are_zeros:
            for side in (0, 1):
                cards[zeros[:, side] & should_draw(cards)[:, side], 4 + side] = ZERO_POINTS
        if self._ten_is_a_value:
            cards[TEN_RANK[cards]] = ZERO_POINTS
        cards[bad] = cells.BAD
        return cards
