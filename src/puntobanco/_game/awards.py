"""What a bet can pay. With multipliers, one line has many awards: one for each product M."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from .._support.lazy import cached_property
from .multipliers import CARDS_NAMED, Multipliers, products


class Award(NamedTuple):
    line: int  # the place in the bet's `pays`
    multiplier: int  # M; 1 on a line that takes no multipliers
    pays: Fraction  # what a unit of stake nets, after commission and fee


class Terms(NamedTuple):
    """What a line wins before commission: `pays` times M, and then `plus`."""

    pays: Fraction
    times: str | None = None
    plus: Fraction = Fraction()


@dataclass(frozen=True)
class PayTable:
    """The money of a bet, apart from the conditions that choose its line."""

    terms: tuple[Terms, ...]  # for each line, and then the loss
    commission: Fraction
    fee: Fraction
    multipliers: Multipliers | None
    has_offer: bool  # if so, one more line follows the loss: there was no wager

    def winnings(self, line: int, multiplier: int = 1) -> Fraction:
        """What a unit wins before commission and fee; -1 for a loss. The wager must stand."""
        pays, times, plus = self.terms[line]
        return pays * (multiplier if times else 1) + plus

    def net(self, line: int, multiplier: int = 1) -> Fraction:
        """What a unit of stake nets, after commission and fee."""
        if line == len(self.terms):
            return Fraction()
        won = self.winnings(line, multiplier)
        return (won * (1 - self.commission) if won > 0 else won) - self.fee

    def times(self, line: int) -> str | None:
        """The cards whose multipliers a line takes."""
        return self.terms[line].times if line < len(self.terms) else None

    def products(self, line: int) -> tuple[int, ...]:
        """The values that M might have on a line. Some may have no chance."""
        times = self.times(line)
        if self.multipliers is None or times is None:
            return (1,)
        return products(self.multipliers, sum(CARDS_NAMED[times]))

    @property
    def lines(self) -> range:
        return range(len(self.terms) + self.has_offer)

    @cached_property
    def awards(self) -> tuple[Award, ...]:
        """Line by line, in the order of `products`. Without multipliers, award k is line k."""
        return tuple(
            Award(line, product, self.net(line, product))
            for line in self.lines
            for product in self.products(line)
        )
