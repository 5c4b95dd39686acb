"""One player's money."""

import math
from fractions import Fraction

from .._game.money import Number, exact, written
from .._support.checks import shown
from .house import Priced

MAX_SEATS = 10_000
MAX_NAME = 200


class Seat:
    """A balance, and the wagers on the next round.

    The balance is `funds` / `scale`, since integers are many times quicker than fractions. The
    scale is a multiple of every open wager's.
    """

    __slots__ = ("funds", "scale", "wagers")

    def __init__(self, bankroll: Number) -> None:
        amount = exact("bankroll", bankroll)
        if amount < 0:
            raise ValueError(f"bankroll={written(amount)} must not be negative")
        self.funds, self.scale = amount.as_integer_ratio()
        self.wagers: dict[str, Priced] = {}

    @property
    def balance(self) -> Fraction:
        return Fraction(self.funds, self.scale)

    @property
    def stakes(self) -> dict[str, Fraction]:
        return {name: priced.stake for name, priced in self.wagers.items()}

    @property
    def wealth(self) -> Fraction:
        """The balance, and the stakes and fees of the open wagers."""
        return Fraction(self.funds + self._on_the_table(), self.scale)

    def add(self, amount: Fraction) -> None:
        self._rescale(amount.denominator)
        self.funds += int(amount * self.scale)

    def place(self, priced: Priced, instead_of: Priced | None) -> None:
        if self.scale % priced.scale:
            self._rescale(priced.scale)
        cost = priced.cost * (self.scale // priced.scale)
        if instead_of is not None:
            cost -= instead_of.cost * (self.scale // instead_of.scale)
        if cost > self.funds:
            stake = priced.stake - (instead_of.stake if instead_of else 0)
            fee = f", with its fee of {written(stake * priced.bet.fee)}," if priced.bet.fee else ""
            raise ValueError(
                f"stake={written(stake)}{fee} is more than the balance of {written(self.balance)}"
            )
        self.funds -= cost
        self.wagers[priced.bet.name] = priced

    def clear(self) -> None:
        self.funds += self._on_the_table()
        self.wagers = {}

    def take_back(self, name: str) -> None:
        """Clear the wager on one bet, if there is one."""
        if priced := self.wagers.pop(name, None):
            self.funds += priced.cost * (self.scale // priced.scale)

    def _on_the_table(self) -> int:
        return sum(p.cost * (self.scale // p.scale) for p in self.wagers.values())

    def _rescale(self, scale: int) -> None:
        factor = math.lcm(self.scale, scale) // self.scale
        self.funds, self.scale = self.funds * factor, self.scale * factor


def check_seat_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a seat's name must be text, not {shown(name)}")
    if not name.strip() or len(name) > MAX_NAME:
        raise ValueError(f"{shown(name)} cannot name a seat; use 1 to {MAX_NAME} characters")
    return str(name)
