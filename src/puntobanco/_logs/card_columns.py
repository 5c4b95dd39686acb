"""A log's cards, however its columns hold them, as six codes a record."""

import struct
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from .._engine import outcomes
from .._engine.arrays import Mask
from .._engine.pricing.tables.lines import totals
from .._game.cards import ABSENT, CARDS, DECK, ZERO_POINTS
from . import cells
from .layout import DEALT, SLOTS, Layout
from .records import Small
from .tableau import should_draw

Column: TypeAlias = Callable[
    [str], Sequence[str]
]  # a role's cells; blanks if there is no such column

_RANKS = np.array([card.rank for card in CARDS[:ZERO_POINTS]] + ["", ""])  # by code
_TEN_RANK, _FACE = _RANKS == "T", np.isin(_RANKS, list("JQK"))

# The ways that six slots are filled, the usual one first.
_ORDERS = (
    "P1 B1 P2 B2 P3 B3",
    "P1 P2 P3 B1 B2 B3",
    "P1 P2 B1 B2 P3 B3",
    "B1 B2 B3 P1 P2 P3",
    "B1 P1 B2 P2 B3 P3",
)


def _in_order(cards: Small, order: str) -> Small:
    return cards[:, list(map(order.split().index, _ORDERS[0].split()))]


def _dealt(cards: Small) -> Mask:
    """For cards in deal order: where a lone third card is Banker's, since Player should stand."""
    return np.asarray((cards[:, 5] == ABSENT) & ~should_draw(cards)[:, 0])


def _agreement(cards: Small, winners: Small) -> int:
    """The records that follow the tableau and, if they name a winner, name the right one."""
    right = (winners < 0) | (winners == outcomes.winners(*totals(cards).T))
    drawn = (should_draw(cards) == (cards[:, 4:] != ABSENT)).all(axis=1)
    return int((right & drawn & (cards[:, :4] != ABSENT).all(axis=1)).sum())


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
        self._thirds_apart = [(slot, SLOTS[slot]) for slot in (4, 5) if SLOTS[slot] in roles]
        self._suits = any(f"{slot}_suit" in roles for slot in SLOTS)
        self._order, self._in_deal_order = _ORDERS[0], False
        self.reading: list[str] = []
        self.gaps: list[str] = []

        cards = self._as_written(sample)
        readable = (cards != cells.BAD).all(axis=1) & (cards[:, 0] != ABSENT)
        cards = cards[readable]
        if self.roles and self.roles[0].startswith("card"):
            winners = np.array(list(map(cells.winner, sample("winner"))), np.int8)[readable]
            padded = all(len(cells.slots(cell)) in (0, 1, 6) for cell in sample("cards")[:200])
            self._find_order(cards, winners, padded=padded or bool((cards[:, :4] == ABSENT).any()))
            cards = _in_order(cards, self._order)

        self._tens_are_zeros = bool((cards[:, :4] == ZERO_POINTS).any())
        self._zero = zero or self._meaning_of_zero(cards)
        if self._zero == "none":
            self.reading.append("A third card of 0 is no card (--zero).")
            if self._tens_are_zeros:
                self.gaps.append(
                    "Drawing: where a card was due, 0 is taken as a ten, so a withheld card "
                    "cannot show."
                )
        self._ten_is_a_value = _TEN_RANK[cards].any() and not _FACE[cards].any()
        self._ten_is_a_value &= len(cards) >= 10 or (cards >= DECK).all()  # or faces may yet come
        if self._ten_is_a_value:
            self.reading.append("There are no faces, so a ten stands for any ten or face.")

    def _find_order(self, cards: Small, winners: Small, *, padded: bool) -> None:
        """Cards that fill six slots are in whichever order the rules bear out, if one stands out.

        A list of just the cards dealt has no order but the deal's.
        """
        as_dealt = cards.copy()
        as_dealt[_dealt(cards), 4:] = cards[_dealt(cards), :3:-1]
        gaps = bool(((cards[:, 4] == ABSENT) & (cards[:, 5] != ABSENT)).any())
        fits = {order: _agreement(_in_order(cards, order), winners) for order in _ORDERS}
        usual = fits[_ORDERS[0]] if gaps else _agreement(as_dealt, winners)
        best = max(_ORDERS[1:], key=fits.__getitem__)
        holes = (cards[:, :4] == ABSENT).any(axis=1).sum() > len(cards) / 10
        if padded and fits[best] > usual and (holes or fits[best] >= 0.9 * len(cards)):
            self._order = best
        self._in_deal_order = self._order == _ORDERS[0] and not gaps
        order = "deal order" if self._in_deal_order else f"the slots {self._order}"
        self.reading.append(f"Cards are in {order}.")

    def _meaning_of_zero(self, cards: Small) -> str:
        """A third card of 0 is a ten if the log writes no card otherwise, and the reverse."""
        thirds = cards[:, 4:]
        if not (thirds == ZERO_POINTS).any():
            return "ten"
        marks_no_card = bool((thirds == ABSENT).any())
        marks_tens = not self._tens_are_zeros and bool((_TEN_RANK | _FACE)[cards].any())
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
            cards = np.stack([np.frombuffer(hand, np.int8) for hand in hands], 1).reshape(length, 6)
            for slot, role in self._thirds_apart:
                third = np.fromiter(map(self._cards.__getitem__, column(role)), np.int8, length)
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
            cards[:, slot] = np.fromiter(map(self._cards.__getitem__, texts), np.int8, length)
        return cards

    def _six(self, cell: str) -> list[int]:
        codes = list(map(self._cards.__getitem__, cell.split("," if "," in cell else None)))
        if cells.BAD in codes or "-" in cell:
            codes = list(map(self._cards.__getitem__, cells.slots(cell)))
        if len(codes) == 4 and self._order[7] == "3":  # two to a hand, where slots go by hand
            codes.insert(2, ABSENT)
        return codes + [ABSENT] * (6 - len(codes)) if len(codes) <= 6 else [cells.BAD] * 6

    def read(self, column: Column) -> Small:
        """All BAD for a record whose cards cannot be read, or lack one of the first four."""
        cards = self._as_written(column)
        cards = _in_order(cards, self._order)
        absent = cards == ABSENT
        bad = (cards == cells.BAD).any(axis=1) | absent[:, :4].any(axis=1) & ~absent.all(axis=1)
        cards[bad] = ABSENT

        zeros = cards[:, 4:] == ZERO_POINTS
        if self._zero == "none":
            cards[:, 4:][zeros] = ABSENT
        if self._in_deal_order:
            lone = _dealt(cards)
            cards[lone, 4:], zeros[lone] = cards[lone, :3:-1], zeros[lone, ::-1]
        if self._zero == "none" and self._tens_are_zeros:
            for side in (0, 1):
                cards[zeros[:, side] & should_draw(cards)[:, side], 4 + side] = ZERO_POINTS
        if self._ten_is_a_value:
            cards[_TEN_RANK[cards]] = ZERO_POINTS
        cards[bad] = cells.BAD
        return cards
