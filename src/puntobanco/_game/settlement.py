"""What a wager is paid."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .._support.migration import MigratedPickle
from .bets import Bet
from .money import written
from .round import Round, round_json

ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "up": math.ceil,
    "down": math.floor,
    "nearest": lambda steps: math.floor(steps + Fraction(1, 2)),  # a half goes up
}


@dataclass(frozen=True, repr=False)
class SettledWager(MigratedPickle):
    """One wager of a settlement.

    Attributes:
        bet: What it was on.
        stake: How much.
        line: The place in `bet.pays` of the line that applied; the last is the loss.
        commission: What the house kept of the winnings.
        net: Won after commission, or lost if negative. The stake comes back beside it.
        seat: Whose it was, or None for the table's own bankroll.
    """

    bet: Bet
    stake: Fraction
    line: int
    commission: Fraction
    net: Fraction
    seat: str | None = None

    def __repr__(self) -> str:
        whose = "" if self.seat is None else f" of {self.seat!r}"
        wager = f"{written(self.stake)} on {self.bet.name}"
        return f"<SettledWager{whose}: {wager}, net {written(self.net)}>"


@dataclass(frozen=True, slots=True)
class Settlement:
    """A round at the table, and what each wager on it was paid. `Table.deal` returns one.

    Attributes:
        round: The hands.
        wagers: Seat by seat in the order that they sat down, and each seat's as it placed them.
        last_in_shoe: Whether the shoe ended with this round.
    """

    round: Round
    wagers: tuple[SettledWager, ...]
    last_in_shoe: bool

    @property
    def net(self) -> Fraction:
        """What all the wagers won together, which is what the house lost."""
        return sum((wager.net for wager in self.wagers), Fraction())

    def view(self) -> dict[str, Any]:
        """The settlement as plain data for `json.dumps`, to send to clients. Money is text."""
        return {
            "round": round_json(self.round),
            "wagers": [
                {
                    "seat": wager.seat,
                    "bet": wager.bet.name,
                    "stake": written(wager.stake),
                    "line": wager.line,
                    "commission": written(wager.commission),
                    "net": written(wager.net),
                }
                for wager in self.wagers
            ],
            "last_in_shoe": self.last_in_shoe,
        }


def settle(
    bet: Bet,
    stake: Fraction,
    line: int,
    step: Fraction | None,
    rounding: str,
    seat: str | None = None,
) -> SettledWager:
    """A stake on `line`, with any commission rounded to a multiple of `step`."""
    net = stake * bet.pays[line]
    if net <= 0 or not bet.commission:
        return SettledWager(bet, stake, line, Fraction(), net, seat)
    won = stake * bet.lines[line].pays
    commission = won - net
    if step is not None:
        commission = min(step * ROUNDINGS[rounding](commission / step), won)
    return SettledWager(bet, stake, line, commission, won - commission, seat)
