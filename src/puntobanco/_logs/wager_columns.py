"""A log's wagers."""

import functools
import re
from fractions import Fraction

from .._game.roads import SPELLINGS
from .._game.rules import Winner
from . import amounts, cells
from .card_columns import Column
from .layout import Layout
from .records import Wager

_NO_BET = ("no bet", "skip", "pass", "wait")


def squashed(name: str) -> str:
    """A bet's name, so that "Dragon 7", "dragon7" and "DRAGON_7" agree."""
    return re.sub(r"[\W_]+", "", cells.tidy(name))


class WagerColumns:
    """Each set of bet, stake and result columns. Equal cells give the very same Wager."""

    def __init__(self, layout: Layout, sample: Column, *, semicolons: bool) -> None:
        roles = layout.columns
        self.sets: list[tuple[str, str, str]] = []
        for number in ("", *"0123456789"):
            results = [role for role in (f"net{number}", f"payout{number}") if role in roles]
            if f"bet{number}" in roles and f"stake{number}" in roles and results:
                self.sets.append((f"bet{number}", f"stake{number}", results[0]))
        self.all_net = all(result.startswith("net") for _, _, result in self.sets)
        written = (cell for each in self.sets for role in each[1:] for cell in sample(role))
        points = any(re.search(r"\.(\d\d?|\d{4,})\D*$", cell[:100]) for cell in written)
        self._decimal_comma = semicolons and not points
        self.read = functools.lru_cache(2**16)(self._read)

    def _read(self, bet: str, stake: str, result: str) -> Wager | str | None:
        """A wager; None where none was made; or what is wrong with the cells."""
        amount = amounts.amount(stake, decimal_comma=self._decimal_comma)
        if (
            cells.is_blank(bet)
            or cells.tidy(bet) in _NO_BET
            or cells.is_blank(stake)
            or amount == 0
        ):
            return None
        if amount is None or not Fraction(1, 10**30) < amount < 10**30:
            return "the stake is not an amount"
        paid, sign = amounts.amount(result, decimal_comma=self._decimal_comma), cells.sign(result)
        if (paid is None and sign is None) or abs(paid or Fraction()) >= 10**40:
            return "the wager's result is not an amount"
        name = squashed(bet)
        for side in Winner:
            if re.fullmatch(SPELLINGS[side], name):
                name = side.name.lower()
        return Wager(name, amount, paid, sign)
