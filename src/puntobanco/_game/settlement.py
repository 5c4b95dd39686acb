"""What a wager is paid."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from .bets import Bet
from .money import written
from .round import Round

ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "up": math.ceil,
    "down": math.floor,
    "nearest": lambda steps: math.floor(steps + Fraction(1, 2)),  # a half goes up
}


@dataclass(frozen=True, slots=True, repr=False)
class SettledWager:
    """One item of a settlement."""

    bet: Bet
    stake: Fraction
    line: int  # the place in `bet.pays` of the line that applied; the last is the loss
    commission: Fraction
    net: Fraction  # won after commission, or lost if negative; the stake comes back beside it

    def __repr__(self) -> str:
        return f"<SettledWager: {written(self.stake)} on {self.bet.name}, net {written(self.net)}>"


@dataclass(frozen=True, slots=True)
class Settlement:
    """A round at the table, and what each wager on it was paid."""

    round: Round
    wagers: tuple[SettledWager, ...]
    last_in_shoe: bool

    @property
    def net(self) -> Fraction:
        """Of all the wagers together."""
        return sum((wager.net for wager in self.wagers), Fraction())


def settle(
    bet: Bet, stake: Fraction, line: int, step: Fraction | None, rounding: str
) -> SettledWager:
    """A stake on `line`, with any commission rounded to a multiple of `step`."""
    net = stake * bet.pays[line]
    if net <= 0 or not bet.commission:
        return SettledWager(bet, stake, line, Fraction(), net)
    won = stake * bet.lines[line].pays
    commission = won - net
    if step is not None:
        commission = min(step * ROUNDINGS[rounding](commission / step), won)
    return SettledWager(bet, stake, line, commission, won - commission)
