"""What a wager is paid."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from .._support.display import Displayed
from .._support.lazy import cached_property
from .._support.migration import MigratedPickle
from .bets import Bet
from .cards import Card
from .money import written
from .round import Round, round_json
from .rules import Winner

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
        stake: How much, apart from any fee.
        line: The place in `bet.pays` of the line that applied. `len(bet.lines)` is the loss.
        commission: What the house kept of the winnings.
        net: What the player gained, after commission and fee; negative for a loss.
        seat: Whose it was, or None for the table's own bankroll.
        fee: The money that the house kept as the bet's fee; 0 if the bet was not offered.
        multiplier: M, the product of the lit cards that the line took; 1 if it took none.
        offered: False if the bet was not offered in this round. The stake and the fee were then
            handed back, and `net` is 0.
    """

    bet: Bet
    stake: Fraction
    line: int
    commission: Fraction
    net: Fraction
    seat: str | None = None
    fee: Fraction = Fraction()
    multiplier: int = 1
    offered: bool = True

    def __repr__(self) -> str:
        whose = "" if self.seat is None else f" of {self.seat!r}"
        wager = f"{written(self.stake)} on {self.bet.name}"
        if not self.offered:
            return f"<SettledWager{whose}: {wager}, not offered>"
        if self.multiplier > 1:
            wager += f", multiplier {self.multiplier}"
        if self.fee:
            wager += f", fee {written(self.fee)}"
        return f"<SettledWager{whose}: {wager}, net {written(self.net)}>"


@dataclass(frozen=True)
class Settlement(Displayed):
    """A round at the table, and what each wager on it was paid. `Table.deal` returns one.

    Attributes:
        round: The hands.
        wagers: Seat by seat in the order that they sat down, and each seat's as it placed them.
        last_in_shoe: Whether the shoe ended with this round.
        lit: By the name of each bet with multipliers, the round's lit cards and the multiplier
            of each. It has the bets that were wagered on, and those in the table's `bets`.
    """

    round: Round
    wagers: tuple[SettledWager, ...]
    last_in_shoe: bool
    lit: dict[str, dict[Card, int]] = field(default_factory=dict, hash=False)

    @cached_property
    def results(self) -> tuple[Winner, ...]:
        """The winners of the shoe's rounds up to and including this one, for `roads`.

        After a shoe's last round, `Table.results` is already the next shoe's, and these are the
        finished scoreboard. They are empty in a settlement pickled by release 1.1.0 or earlier.
        """
        rounds, count = vars(self).get("_shoe", ((), 0))
        return tuple(played.winner for played in rounds[:count])

    @property
    def net(self) -> Fraction:
        """What all the wagers won together, after fees, which is what the house lost."""
        return sum((wager.net for wager in self.wagers), Fraction())

    def view(self) -> dict[str, Any]:
        """The settlement as plain data for `json.dumps`, to send to clients. Money is text."""
        view = {
            "round": round_json(self.round),
            "wagers": list(map(_wager_json, self.wagers)),
            "last_in_shoe": self.last_in_shoe,
        }
        if self.lit:
            view["lit"] = {
                name: {str(card): multiplier for card, multiplier in cards.items()}
                for name, cards in self.lit.items()
            }
        return view

    def __getstate__(self) -> list[Any]:
        """A list, as every release wrote. Earlier ones wrote and read only its first three."""
        return [self.round, self.wagers, self.last_in_shoe, self.lit, self.results]

    def __setstate__(self, state: list[Any]) -> None:
        names = ("round", "wagers", "last_in_shoe", "lit", "results")
        vars(self).update({"lit": {}} | dict(zip(names, state, strict=False)))


def make_settlement(
    rounds: Sequence[Round],
    wagers: tuple[SettledWager, ...],
    last: bool,
    lit: dict[str, dict[Card, int]],
) -> Settlement:
    """The settlement of the latest of a shoe's `rounds`, a list that may grow but not change.

    This runs for every round, so it neither copies the list nor sets the fields in a frozen
    dataclass's slow way.
    """
    settlement = object.__new__(Settlement)
    fields = settlement.__dict__
    fields["round"], fields["wagers"] = rounds[-1], wagers
    fields["last_in_shoe"], fields["lit"] = last, lit
    fields["_shoe"] = rounds, len(rounds)
    return settlement


def _wager_json(wager: SettledWager) -> dict[str, Any]:
    view = {
        "seat": wager.seat,
        "bet": wager.bet.name,
        "stake": written(wager.stake),
        "line": wager.line,
        "commission": written(wager.commission),
        "net": written(wager.net),
    }
    if wager.bet.fee:
        view["fee"] = written(wager.fee)
    if wager.bet.multipliers:
        view["multiplier"] = wager.multiplier
    if wager.bet.offered:
        view["offered"] = wager.offered
    return view


def with_fee(bet: Bet, stake: Fraction) -> Fraction:
    """The money that a wager takes from the balance when it is placed."""
    return stake * (1 + bet.fee) if bet.fee else stake


def settle(
    bet: Bet,
    stake: Fraction,
    line: int,
    step: Fraction | None,
    rounding: str,
    seat: str | None = None,
    multiplier: int = 1,
) -> SettledWager:
    """A stake on `line`, with any commission rounded to a multiple of `step`.

    `multiplier` is the round's M, which a line without `times` ignores. Commission is charged on
    the multiplied winnings. The fee is exact, and does not lower the commission.
    """
    if line > len(bet.lines):
        return SettledWager(bet, stake, line, Fraction(), Fraction(), seat, offered=False)
    if bet._pay_table.times(line) is None:
        multiplier = 1
    won, fee = stake * bet._pay_table.winnings(line, multiplier), stake * bet.fee
    commission = Fraction()
    if won > 0 and bet.commission:
        commission = won * bet.commission
        if step is not None:
            commission = min(step * ROUNDINGS[rounding](commission / step), won)
    return SettledWager(bet, stake, line, commission, won - commission - fee, seat, fee, multiplier)
