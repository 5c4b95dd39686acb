"""The house's limits and commission, and what they make of a stake."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from .._game.bets import Bet
from .._game.catalogue import find_bet
from .._game.money import Number, common_scale, positive, written
from .._game.settlement import ROUNDINGS, SettledWager, settle
from .._support.checks import one_of, shown

Limits: TypeAlias = tuple[Fraction | None, Fraction | None]

_PRICES_KEPT = 4096


class Priced(NamedTuple):
    """A wager, with every way that it can end worked out once, in whole 1/`scale`s."""

    bet: Bet
    stake: Fraction
    endings: tuple[SettledWager, ...]
    scale: int
    cost: int
    returns: tuple[int, ...]


class House:
    """The settings of a table that are about money."""

    def __init__(self, limits: Limits, own: dict[str, Limits], step: object, rounding: str) -> None:
        self.limits, self.own_limits = limits, own
        self.step = None if step is None else positive("commission_step", step)
        self.rounding = one_of("commission_rounding", rounding, ROUNDINGS)
        self._prices: dict[tuple[object, ...], Priced] = {}

    def priced(self, bet: Bet, stake: Number, seat: str | None) -> Priced:
        key = bet, stake, type(stake), seat
        try:
            return self._prices[key]
        except (KeyError, TypeError):
            amount = positive("stake", stake)
        low, high = self.own_limits.get(bet.name, self.limits)
        if low is not None and amount < low:
            raise ValueError(
                f"stake={written(amount)} on {bet.name} is under the minimum of {written(low)}"
            )
        if high is not None and amount > high:
            raise ValueError(
                f"stake={written(amount)} on {bet.name} is over the maximum of {written(high)}"
            )
        endings = tuple(
            settle(bet, amount, line, self.step, self.rounding, seat)
            for line in range(len(bet.pays))
        )
        scale = common_scale([amount, *(ending.net for ending in endings)])
        returns = tuple(int((amount + ending.net) * scale) for ending in endings)
        if len(self._prices) == _PRICES_KEPT:
            self._prices.clear()
        priced = Priced(bet, amount, endings, scale, int(amount * scale), returns)
        self._prices[key] = priced
        return priced


def check_limits(minimum: Number | None, maximum: Number | None) -> Limits:
    low = None if minimum is None else positive("minimum", minimum)
    high = None if maximum is None else positive("maximum", maximum)
    if low is not None and high is not None and low > high:
        raise ValueError(f"minimum={written(low)} is over maximum={written(high)}")
    return low, high


def check_own_limits(limits: object) -> dict[str, Limits]:
    if not isinstance(limits, Mapping) or not all(
        isinstance(p, tuple | list) and len(p) == 2 for p in limits.values()
    ):
        raise TypeError(f'limits={shown(limits)} is not of the form {{"tie": (minimum, maximum)}}')
    return {find_bet(bet).name: check_limits(*pair) for bet, pair in limits.items()}
