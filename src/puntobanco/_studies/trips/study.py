"""`trip`: the exact law of a run of wagers, and what a deal on it costs."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from ..._engine.pricing.exact.awards import joint_awards
from ..._engine.pricing.exact.enumeration import Enumeration, fresh_shoe
from ..._engine.pricing.sums.law import Law
from ..._engine.pricing.tables.tabulate import TabulatedBet, tabulate_any
from ..._game.catalogue import find_bets
from ..._game.composition import Composition
from ..._game.money import Number, exact, positive, written
from ..._game.procedure import check_decks, is_infinite
from ..._support.checks import Whole, about, shown, whole
from ..._support.display import Displayed, WithRows
from ..._support.words import counted
from .stopping import Stopping, best_stopping

MAX_TRIP_ROUNDS, MAX_WAGERS = 10**8, 20
QUANTILES = [0.001, 0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99, 0.999]
_MIN_STAKE, _MAX_STAKE = Fraction(1, 10**9), 10**15


@dataclass(frozen=True, repr=False)
class Trip(Displayed, WithRows):
    """What `trip` found. Amounts are the player's, before any rebate or rolling commission.

    Fees count as losses. In a round in which a bet is not offered, it has no wager and no fee.

    Attributes:
        wagers: The stake on each bet, by name.
        rounds: The rounds played.
        decks: The decks in the shoe; None for an infinite deck.
        mean: The mean win over the whole trip; negative for a loss.
        sd: The standard deviation of that win.
        quantiles: The win at or under which a share of trips end, for shares 0.001, 0.01, 0.05,
            0.25, 0.5, 0.75, 0.95, 0.99 and 0.999.
        probability_ahead: The chance of winning more than 0.
        mean_loss: The mean of the final loss, with a win as 0. A rebate is paid on this.
        mean_rolled: The mean of the stakes lost on all wagers, without their fees. Rolling
            commission is paid on this.
        result: The amount won that was asked about, or None.
        probability_at_least: The chance of winning `result` or more; None without one.
        loss_rebate: The share of a final loss that is given back; 0 if none.
        rolling: The rate of rolling commission; 0 if none.
        stopping: The best time to quit; None without a rebate, or if the trip would be endless.
        error: 0; or, where awkward stakes need a coarser lattice, how far off any amount may be.
        probability_ahead_range: None if `probability_ahead` is sure to be right to 0.1% of
            itself; otherwise the least and the most that it can be.
        probability_at_least_range: The same for `probability_at_least`.
    """

    wagers: dict[str, Fraction]
    rounds: int
    decks: int | None
    mean: Fraction
    sd: float
    quantiles: dict[float, Fraction]
    probability_ahead: float
    mean_loss: float
    mean_rolled: Fraction
    result: Fraction | None
    probability_at_least: float | None
    loss_rebate: Fraction
    rolling: Fraction
    stopping: Stopping | None
    error: float
    _one_round: dict[Fraction, Fraction] = field(compare=False)
    probability_ahead_range: tuple[float, float] | None = None
    probability_at_least_range: tuple[float, float] | None = None
    _notes: tuple[str, ...] = field(default=(), compare=False)

    @property
    def house_win(self) -> float:
        """The house's mean win, after the rebate and the rolling commission."""
        return float(
            -self.mean - self.rolling * self.mean_rolled - self.loss_rebate * self.mean_loss
        )

    @property
    def break_even_rebate(self) -> float | None:
        """The loss rebate that alone leaves the house nothing. None if it has no edge."""
        return float(-self.mean) / self.mean_loss if self.mean <= 0 < self.mean_loss else None

    @property
    def break_even_rolling(self) -> float | None:
        """The rolling commission that alone leaves the house nothing. None if it has no edge."""
        return float(-self.mean / self.mean_rolled) if self.mean <= 0 < self.mean_rolled else None

    def at_least(self, amount: Number) -> float:
        """The chance of winning so much or more.

        Where it is not sure to be right to 0.1% of itself, a `RuntimeWarning` gives its range.

        Args:
            amount: The player's win over the trip. A loss is negative.
        """
        won = exact("amount", amount)
        chance = Law(self._one_round, self.rounds).up_to(won).at_least(won)
        if chance.range_if_inexact:
            between = f"the chance is between {chance.low:.4e} and {chance.high:.4e}"
            warnings.warn(f"{between}; rounder stakes make it exact", RuntimeWarning, stacklevel=2)
        return chance.value

    def __repr__(self) -> str:
        figures = (
            f"mean {float(self.mean):,.2f}, sd {self.sd:,.2f}, ahead {self.probability_ahead:.2%}"
        )
        return f"<Trip of {counted(self.rounds, 'round')}: {figures}>"


def _rate(name: str, value: Number | None, needs_sign_from: Fraction) -> Fraction:
    """Read a rate. A large one needs its percent sign, since rolling=1.2 probably means 1.2%."""
    rate = exact(name, value or 0, percent=True)
    share, bare = f"{written(100 * rate)}%", "%" not in str(value)
    if bare and needs_sign_from <= rate <= 100:
        meant = f"{written(rate)}% or {written(rate / 100)}"
        if rate / 100 >= needs_sign_from:
            meant = f"{written(rate)}%"
        if rate <= 1:
            meant += f", or {share} if that is meant"
        raise ValueError(f"{name}={written(rate)} would be {share}; write {meant}")
    if not 0 <= rate <= 1:
        raise ValueError(f"{name}={share} is not between 0 and 100%")
    return rate


def _stake(name: str, value: Number) -> Fraction:
    with about(name):
        stake = positive("stake", value)
        if not _MIN_STAKE <= stake <= _MAX_STAKE:
            raise ValueError(f"stake={shown(str(value))} is out of range; use 1e-9 to 1e15")
    return stake


def trip(
    wagers: Mapping[Any, Number],
    *,
    rounds: Whole,
    decks: int | Literal["infinite"] = 8,
    result: Number | None = None,
    loss_rebate: Number | None = None,
    rolling: Number | None = None,
) -> Trip:
    """The exact law of what a player wins over many rounds, with the same wagers on each.

    Rounds are taken as independent, each off the top of a fresh shoe. Bets with equal multipliers
    share one draw of lit cards a round.

    Args:
        wagers: The stake on each of 1 to 20 bets, by its name or as a `Bet`.
        rounds: 1 to 100,000,000.
        decks: 1 to 24, or "infinite".
        result: An amount won, to find the chance of doing at least that well.
        loss_rebate: The share of a final loss that the house gives back, such as "10%" or 0.1.
            A rate of 100% needs its percent sign.
        rolling: The commission on rolling chips, such as "1.2%" or 0.012. It is paid on the chips
            lost. A rate of 10% or more needs its percent sign.

    Examples:
        >>> import puntobanco as pb
        >>> found = pb.trip({"banker": 1}, rounds=1000, result=100)
        >>> f"{found.probability_ahead:.6f} {found.probability_at_least:.4e}"
        '0.357624 8.0997e-05'
    """
    if not isinstance(wagers, Mapping) or not 1 <= len(wagers) <= MAX_WAGERS:
        raise ValueError(
            f"wagers={shown(wagers)} must give 1 to {MAX_WAGERS} bets their stakes, "
            'such as {"banker": 100}'
        )
    bets = list(map(tabulate_any, find_bets(list(wagers))))
    if len(bets) < len(wagers):
        raise ValueError("one bet is given twice; add its stakes together")
    stakes = [_stake(bet.name, stake) for bet, stake in zip(bets, wagers.values(), strict=True)]
    rounds = whole("rounds", rounds, 1, MAX_TRIP_ROUNDS)
    won = None if result is None else exact("result", result)
    rebate = _rate("loss_rebate", loss_rebate, needs_sign_from=Fraction(1))
    commission = _rate("rolling", rolling, needs_sign_from=Fraction(1, 10))
    infinite = is_infinite(decks)
    shoe = (
        Enumeration(Composition.full().counts, infinite=True)
        if infinite
        else fresh_shoe(check_decks(decks))
    )

    one_round: dict[Fraction, Fraction] = defaultdict(Fraction)
    rolled = Fraction()
    for awards, chance in joint_awards(shoe, bets).items():
        paid = [
            (s, b.awards[at].pays, b.fee) for s, b, at in zip(stakes, bets, awards, strict=True)
        ]
        one_round[sum((stake * pays for stake, pays, _ in paid), Fraction())] += chance
        rolled -= chance * sum(stake * min(pays + fee, Fraction()) for stake, pays, fee in paid)

    whole_law = Law(one_round, rounds)
    law = whole_law.up_to(max(whole_law.ceiling(QUANTILES[-1]), Fraction()))
    ahead = whole_law.up_to(Fraction()).at_least(Fraction(), strictly=True)
    at_least_result = None if won is None else whole_law.up_to(won).at_least(won)
    stopping = None
    if rebate:
        multiplied = any(bet.multipliers for bet in bets)
        stopping = best_stopping(one_round, rebate, commission * rolled, cap_wins=multiplied)
    return Trip(
        wagers={bet.name: stake for bet, stake in zip(bets, stakes, strict=True)},
        rounds=rounds,
        decks=None if infinite else check_decks(decks),
        mean=whole_law.mean,
        sd=whole_law.sd,
        quantiles=dict(zip(QUANTILES, law.quantiles(QUANTILES), strict=True)),
        probability_ahead=ahead.value,
        mean_loss=law.mean_loss(),
        mean_rolled=rounds * rolled,
        result=won,
        probability_at_least=at_least_result.value if at_least_result else None,
        loss_rebate=rebate,
        rolling=commission,
        stopping=stopping,
        error=law.error,
        _one_round=dict(one_round),
        probability_ahead_range=ahead.range_if_inexact,
        probability_at_least_range=at_least_result.range_if_inexact if at_least_result else None,
        _notes=tuple(_notes(bets)),
    )


def _notes(bets: list[TabulatedBet]) -> Iterator[str]:
    if any(bet.fee for bet in bets):
        yield "Fees are paid on top of these stakes. They count as losses, but not as chips rolled."
    if any(bet.not_offered for bet in bets):
        yield "A wager is made only in those rounds in which its bet is offered."
