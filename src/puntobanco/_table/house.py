"""The house's limits and commission, and how they apply to a wager."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from .._game.bets import Bet
from .._game.cards import DECK, Card
from .._game.catalogue import BetLike, find_bet
from .._game.money import Number, common_scale, positive, written
from .._game.multipliers import round_multiplier
from .._game.round import Round
from .._game.settlement import SettledWager, settle, with_fee
from .._support.checks import shown
from .saved_bets import same_bet

Limits: TypeAlias = tuple[Fraction | None, Fraction | None]

_PRICES_KEPT = 4096


class Priced(NamedTuple):
    """A wager, with its settlement on each pay line worked out in advance, for no card lit.

    `cost` is the stake and the fee. It and `returns` are in units of 1/`scale`. With 1 on Banker,
    the scale is 20, the cost is 20, and a win returns 39.
    """

    bet: Bet
    stake: Fraction
    endings: tuple[SettledWager, ...]
    scale: int
    cost: int
    returns: tuple[int, ...]


@dataclass
class House:
    """The settings of a table that are about bets and money."""

    bets: dict[str, Bet] | None  # None if any is taken
    limits: Limits
    bet_limits: dict[str, Limits]  # by name, for the bets that do not use `limits`
    chip: Fraction | None
    step: Fraction | None  # commission is rounded to a multiple of this
    rounding: str
    _prices: dict[tuple[object, ...], Priced] = field(default_factory=dict)
    lit_bets: list[Bet] = field(init=False)  # those of `bets` that have multipliers

    def __post_init__(self) -> None:
        self.lit_bets = [bet for bet in (self.bets or {}).values() if bet.multipliers]

    def offered(self, bet: BetLike) -> Bet:
        """The bet that is meant, if this table takes it."""
        if self.bets is None:
            return find_bet(bet)
        asked = find_bet(bet, self.bets)
        own = find_bet(asked.name, self.bets)
        if own is not asked and not same_bet(own, asked):
            raise ValueError(f"this table offers a different bet named {asked.name!r}")
        return own

    def priced(self, bet: Bet, stake: Number, seat: str | None) -> Priced:
        key = bet, stake, type(stake), seat
        try:
            return self._prices[key]
        except (KeyError, TypeError):
            amount = positive("stake", stake)
        if self.chip and amount % self.chip:
            raise ValueError(
                f"stake={written(amount)} is not a multiple of the chip, {written(self.chip)}"
            )
        low, high = self.bet_limits.get(bet.name, self.limits)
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
        cost = with_fee(bet, amount)
        scale = common_scale([cost, *(ending.net for ending in endings)])
        returns = tuple(int((cost + ending.net) * scale) for ending in endings)
        if len(self._prices) == _PRICES_KEPT:
            self._prices.clear()
        priced = Priced(bet, amount, endings, scale, int(cost * scale), returns)
        self._prices[key] = priced
        return priced

    def multiplied(
        self, unlit: SettledWager, played: Round, lit: Mapping[Card, int]
    ) -> SettledWager:
        """A wager on a bet with multipliers, settled again with the round's lit cards."""
        bet = unlit.bet
        if max(played.cards) >= DECK:  # whoever wins, so that a refusal never depends on the result
            raise ValueError(
                f"bet {bet.name!r} cannot be settled: a card is lit by its rank and its suit, "
                "so give every card's suit, as in 9h"
            )
        multiplier = round_multiplier(bet._pay_table.times(unlit.line), played, lit)
        if multiplier == 1:
            return unlit
        return settle(
            bet, unlit.stake, unlit.line, self.step, self.rounding, unlit.seat, multiplier
        )


def positive_or_none(name: str, amount: Number | None) -> Fraction | None:
    return None if amount is None else positive(name, amount)


def check_limits(minimum: Number | None, maximum: Number | None) -> Limits:
    low, high = positive_or_none("minimum", minimum), positive_or_none("maximum", maximum)
    if low is not None and high is not None and low > high:
        raise ValueError(f"minimum={written(low)} is over maximum={written(high)}")
    return low, high


def check_bet_limits(limits: object, bets: Mapping[str, Bet]) -> dict[str, Limits]:
    if not isinstance(limits, Mapping) or not all(
        isinstance(p, tuple | list) and len(p) == 2 for p in limits.values()
    ):
        raise TypeError(f'limits={shown(limits)} is not of the form {{"tie": (minimum, maximum)}}')
    return {find_bet(bet, bets).name: check_limits(*pair) for bet, pair in limits.items()}
