"""Whose each record is, and the balances that it states."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from .. import amounts, cells
from ..mapping import BALANCES
from ..records import CENT, UNIT, Accounts
from ..sources.sheet import MAX_COLUMNS
from .layout import Layout
from .rows import Batch
from .wagers import WagerColumns

_PLAIN = re.compile(r"-?[0-9]{1,15}(\.([0-9]{1,2}|[0-9]{4,20}))?").fullmatch
_ALL_CENTS = re.compile(r"(?:-?[0-9]{1,9}+(?:\.[0-9]{1,2}+)?+\0)*+").fullmatch


def units(amount: Fraction) -> int:
    return (2 * amount.numerator * UNIT + amount.denominator) // (2 * amount.denominator)


def patron(cell: str) -> str:
    return "" if cells.is_blank(cell) and not cell.strip().isalpha() else cell.strip()


def _item(path: str) -> str:
    """The "bets.2" of "bets.2.patron.id"."""
    return re.sub(r"\D*$", "", path)


class AccountColumns:
    """Reads balances and transfers, in UNITs."""

    def __init__(self, layout: Layout, wagers: WagerColumns) -> None:
        self._decimal, roles = wagers.decimal, layout.columns
        # A record with a list of wagers may have a balance in each: "bets.2.balance".
        shapes = [re.sub(r"\d+", "#", name) for name in layout.header]

        def alike(place: int) -> list[int]:
            found = [at for at, shape in enumerate(shapes) if shapes[place:][:1] == [shape]]
            found = [at for at in found if at == place or at not in layout.ignored]
            return found if place in found and "#" in shapes[place] else [place]

        self.places = {
            role: alike(roles[role])
            for role in (*BALANCES, "deposit", "withdrawal")
            if role in roles
        }
        self.roles = [role for role in BALANCES if role in roles]
        self.patron_places = alike(roles["patron"]) if "patron" in roles else []
        self.shared = len(self.patron_places) > 1  # people in one record
        if self.shared:
            by_item = {_item(layout.header[at]): at for at in self.patron_places}
            items = (_item(layout.header[roles[stake]]) for _, stake, _ in wagers.sets)
            self.patron_places = [by_item.get(item, MAX_COLUMNS) for item in items]
        self._sum = roles.get(wagers.sum_role)
        self.followed = bool(self.roles and wagers.sets) and not self.shared
        self._others = layout.listed["other_stakes"]

    def units(self, cell: str) -> int | None:
        if _PLAIN(cell):  # balances are all different, so be quick
            return int(Decimal(cell) * UNIT)
        amount = amounts.parse_amount(cell, self._decimal) if cell else None
        return None if amount is None else units(amount)

    def _column(self, column: Sequence[str]) -> list[int | None]:
        joined = "\0".join(column) + "\0"
        if not _ALL_CENTS(joined) or joined.count("\0") != len(column):
            return list(map(self.units, column))
        # So few digits come back whole from a float.
        cents = np.rint(np.fromiter(map(float, column), np.float64) * 100).astype(np.int64)
        return list((cents * CENT).tolist())

    def read(
        self, batch: Batch, patrons: Sequence[str] | None, keep: Sequence[bool]
    ) -> Accounts | None:
        if not self.followed:
            return None

        def texts(role: str) -> Sequence[str]:
            columns = list(map(batch.at, self.places[role]))[
                :: 1 if role == "balance_before" else -1
            ]
            if len(columns) == 1:
                return columns[0]
            return [next(filter(None, row), "") for row in zip(*columns, strict=True)]

        written = {role: texts(role) for role in self.places}
        read = {role: self._column(column) for role, column in written.items()}
        garbled = {
            place: written[role][place]
            for role, column in read.items()
            if None in column
            for place, amount in enumerate(column)
            if amount is None and keep[place] and not cells.is_blank(written[role][place])
        }
        transfers = read.pop("deposit", [None] * len(keep))
        for place, amount in enumerate(read.pop("withdrawal", ())):
            if amount:
                transfers[place] = (transfers[place] or 0) - abs(amount)
        others = self._with_other_wagers(batch)
        return Accounts(keep, patrons or [""] * len(keep), read, transfers, garbled, others)

    def sums(self, batch: Batch, keep: Sequence[bool]) -> list[int | None] | None:
        """None for a record whose sum is no amount, or takes in a wager that is not read."""
        if self._sum is None:
            return None
        sums, others = self._column(batch.at(self._sum)), self._with_other_wagers(batch)
        return [None if n in others else amount for n, amount in enumerate(sums) if keep[n]]

    def _with_other_wagers(self, batch: Batch) -> set[int]:
        return {
            place
            for column in map(batch.at, self._others)
            for place, cell in enumerate(column)
            if cell and not cells.is_blank(cell) and self.units(cell) != 0
        }
