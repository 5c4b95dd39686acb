"""From a counting tally to the figures of one way of betting."""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core import counting as core
from ..._engine.arrays import Counts, Floats, Mask
from ..._engine.running.estimate import UNDEFINED, Estimate, ratio
from ..._engine.running.job import Tally
from ..._game.money import Number, exact, written
from ..._game.procedure import Procedure, shoe_size
from ..._support.checks import whole
from ..._support.display import Displayed, WithRows
from ..._support.lazy import cached_property
from ..._support.words import counted
from .tally import CountSetup

# The last axis of an array of sums. SQUARES is the sum of squared wins, and HITS the bets that won,
# as judged before any fee. BETS leaves out the rounds in which the bet was not offered.
SHOES, ROUNDS, BETS, WON, SQUARES, HITS = range(6)

FEWEST_HITS = 10  # with fewer winning bets, the outcomes say nothing sound about the variance
_PERFECT_SLOT = -1  # holds the rounds that perfect play bets on

Formula: TypeAlias = Callable[[Floats], Floats]


@dataclass(frozen=True, repr=False)
class CountResult(Displayed, WithRows):
    """What a player wins with a unit on the bet whenever the count, or perfect play, calls for one.

    `sd`, `n0`, `score` and `kelly_bankroll` have no value with fewer than ten winning bets, and the
    last three have none unless the player gains.

    Attributes:
        rounds: The rounds dealt, bet on or not.
        bets: The rounds bet on. A round in which the bet is not offered is not one of them.
        bet_frequency: `bets` over `rounds`.
        average_edge: The player's win per unit bet, with any fee as a loss.
        units_per_shoe: The player's win a shoe.
        units_per_100_rounds: The player's win per 100 rounds dealt.
        sd: The standard deviation of the win, in units, per round dealt.
        n0: The rounds dealt in which the expected win reaches one standard deviation.
        score: 1,000,000 over `n0`.
        kelly_bankroll: The bankroll, in units, of which one unit is the Kelly stake: the variance
            over the mean.
    """

    rounds: int
    bets: int
    bet_frequency: Estimate
    average_edge: Estimate
    units_per_shoe: Estimate
    units_per_100_rounds: Estimate
    sd: Estimate
    n0: Estimate
    score: Estimate
    kelly_bankroll: Estimate

    def bankroll(self, risk_of_ruin: Number) -> Estimate:
        """The bankroll, in units, with which endless play has a given risk of ruin.

        Args:
            risk_of_ruin: Between 0 and 1, such as "5%".
        """
        factor = -math.log(check_risk(risk_of_ruin)) / 2
        value, error = self.kelly_bankroll.value, self.kelly_bankroll.standard_error
        return Estimate(value and factor * value, error and factor * error)

    def __repr__(self) -> str:
        return (
            f"<CountResult: {counted(self.bets, 'bet')} in {counted(self.rounds, 'round')}; "
            f"{self.units_per_shoe} units a shoe>"
        )


def check_risk(risk_of_ruin: Number) -> float:
    risk = exact("risk_of_ruin", risk_of_ruin, percent=True)
    if not 0 < risk < 1:
        raise ValueError(f"risk_of_ruin={written(risk)} is not between 0 and 1; write 5% or 0.05")
    return float(risk)


def check_solvable(procedure: Procedure) -> None:
    if procedure.shuffle:
        raise ValueError(
            f'perfect play needs an ideal shuffle: after shuffle="{procedure.shuffle}", the next '
            "round is not a random draw from the unseen cards, so they give no exact odds; "
            "study a count without --perfect (perfect=True), or leave out the shuffle"
        )


def _mean(s: Floats) -> Floats:
    return s[..., WON] / s[..., ROUNDS]


def _positive_mean(s: Floats) -> Floats:
    return np.where(s[..., WON] > 0, _mean(s), np.nan)


def _variance(s: Floats) -> Floats:
    variance = s[..., SQUARES] / s[..., ROUNDS] - _mean(s) ** 2
    return np.where((variance >= 0) & (s[..., HITS] >= FEWEST_HITS), variance, np.nan)


_FORMULAS: dict[str, Formula] = {
    "bet_frequency": lambda s: s[..., BETS] / s[..., ROUNDS],
    "average_edge": lambda s: s[..., WON] / s[..., BETS],
    "units_per_shoe": lambda s: s[..., WON] / s[..., SHOES],
    "units_per_100_rounds": lambda s: 100 * _mean(s),
    "sd": lambda s: np.sqrt(_variance(s)),
    "n0": lambda s: _variance(s) / _positive_mean(s) ** 2,
    "score": lambda s: 1e6 * _positive_mean(s) ** 2 / _variance(s),
    "kelly_bankroll": lambda s: _variance(s) / _positive_mean(s),
}


def _jackknife(formula: Formula, batches: Floats) -> Estimate:
    """The formula of all the sums, and its standard error from leaving out a batch at a time."""
    total = batches.sum(axis=0)
    with np.errstate(all="ignore"):
        value = float(formula(total))
        others = formula(total - batches[batches[:, SHOES] > 0])
    if not math.isfinite(value):
        return UNDEFINED
    if len(others) < 2 or not np.isfinite(others).all():
        return Estimate(value, None)
    return Estimate(value, math.sqrt((len(others) - 1) * others.var()))


@dataclass(frozen=True, eq=False)
class SumsByCount:
    """Half of a study's tally: the "counted" shoes or the "solved" ones, as `name` says.

    Slots and bands are as `CountSetup` describes them. A `choice` is a mask of the slots in which
    the player bets, by [slot] or, where each batch has its own trigger, by [batch, slot].
    """

    setup: CountSetup
    tally: Tally
    name: str

    def _sums(self, cells: Counts, shoes: NDArray[Any] | int) -> Floats:
        """Turn counts of the bet's lines, [..., slot, column], into sums, [..., slot, sum]."""
        bet, lines = self.setup.bet, cells[..., :-1]
        wagers = lines[..., : bet.not_offered]  # that line is the last, if there is one
        bets = wagers.sum(axis=-1)
        rounds = lines[..., :-1, :].sum(axis=(-2, -1))[..., None]
        won = cells[..., -1] / core.FIXED_POINT if self.name == "solved" else bet.winnings(lines)
        squares = bet.winnings(lines, 2)
        hits = wagers[..., [pay + bet.fee > 0 for pay in bet.pays[: bet.not_offered]]].sum(axis=-1)
        return np.stack(np.broadcast_arrays(shoes, rounds, bets, won, squares, hits), -1)

    @cached_property
    def by_band(self) -> Floats:
        """[band, batch, slot, sum], each band with all the rounds that its cut deals."""
        cells = self.tally[f"{self.name}_batches"].swapaxes(0, 1)[::-1].cumsum(axis=0)[::-1]
        return self._sums(cells, self.tally[f"{self.name}_shoes"][:, None])

    def _result(self, batches: Floats) -> CountResult:
        rounds, bets, hits = (int(batches[:, part].sum()) for part in (ROUNDS, BETS, HITS))
        figures = {name: _jackknife(formula, batches) for name, formula in _FORMULAS.items()}
        if bets and hits < FEWEST_HITS and self.name != "solved":
            for name in ("average_edge", "units_per_shoe", "units_per_100_rounds"):
                figures[name] = Estimate(figures[name].value, None)
        return CountResult(rounds, bets, **figures)

    def batches(self, choice: Mask, band: int = 0) -> Floats:
        """The sums over the chosen slots, by [batch, sum]."""
        return _sum_of_slots(self.by_band[band], choice)

    def result(self, choice: Mask, cut: int, pooled_choice: Mask | None = None) -> CountResult:
        """The figures at any cut.

        A cut between two bands has exact figures but no batches, so its standard errors are
        interpolated, and a `choice` that differs by batch gives way to `pooled_choice`.
        """
        cuts = self.setup.cuts
        if cut in cuts:
            return self._result(self.batches(choice, cuts.index(cut)))
        if pooled_choice is None:
            pooled_choice = choice
        deepest = shoe_size(self.setup.source.procedure) - cut
        cells = self.tally[f"{self.name}_depths"][: deepest + 1]
        sums = self._sums(cells.sum(axis=0), int(self.tally[f"{self.name}_shoes"].sum()))
        pooled = self._result(_sum_of_slots(sums, pooled_choice)[None])
        bands = [self._result(self.batches(pooled_choice, band)) for band in range(len(cuts))]
        errors: dict[str, Any] = {}
        for name in _FORMULAS:
            known = [getattr(band, name).standard_error for band in bands]
            error = np.interp(cut, cuts, [math.nan if e is None else e for e in known])
            value = getattr(pooled, name).value
            errors[name] = Estimate(
                value, float(error) if value is not None and error >= 0 else None
            )
        return replace(pooled, **errors)

    def best_slots(self) -> tuple[int, NDArray[np.intp]]:
        """The best slot to bet from, and for each batch the best slot in all the other batches.

        Judging each batch by a trigger that was picked without it removes the bias of picking.
        A slot past the last trigger means never betting.
        """
        won = self.by_band[0][:, :, WON].copy()
        won[:, -1] = 0
        from_slot = won[:, ::-1].cumsum(axis=1)  # highest first, so that ties go to betting less
        total, last = from_slot.sum(axis=0), won.shape[1] - 1
        return last - int(total[:-1].argmax()), last - (total - from_slot)[:, :-1].argmax(axis=1)

    def from_slot(self, slot: int | NDArray[np.intp]) -> Mask:
        slots = np.arange(self.by_band.shape[2])
        choice: Mask = (slots >= np.asarray(slot)[..., None]) & (slots < slots[-1])
        return choice

    def only_slot(self, slot: int) -> Mask:
        choice: Mask = np.arange(self.by_band.shape[2]) == slot % self.by_band.shape[2]
        return choice


def _sum_of_slots(sums: Floats, choice: Mask) -> Floats:
    """Add up the chosen slots of [..., slot, sum]. Shoes and rounds count whether bet or not."""
    chosen: Floats = (sums * choice[..., None]).sum(axis=-2)
    chosen[..., :BETS] = sums[..., 0, :BETS]
    return chosen


class WhatIfs:
    """The results that one study's tally gives for any trigger and any shallower cut."""

    def __init__(self, setup: CountSetup, tally: Tally) -> None:
        self.setup = setup
        self.counted = SumsByCount(setup, tally, "counted")
        self.solved = SumsByCount(setup, tally, "solved")
        self.trigger = setup.trigger
        if setup.tags is None:
            return
        if setup.trigger is None and setup.source.procedure.continuous:
            # Every round has the same exact odds, so luck need not pick between always and never.
            first = abs(setup.first_count) if setup.either_way else setup.first_count
            always, never = bisect.bisect(setup.triggers, first), len(setup.triggers) + 1
            slot = always if setup.first_return > 0 else never
            self.trigger = (*setup.triggers, None)[slot - 1]
            self.choice = self.counted.from_slot(slot)
        elif setup.trigger is None:
            slot, by_batch = self.counted.best_slots()
            self.trigger = (*setup.triggers, None)[slot - 1]
            self.choice = self.counted.from_slot(by_batch)
        else:
            slot = self._slot(setup.trigger)
            self.choice = self.counted.from_slot(slot)
        self.pooled_choice = self.counted.from_slot(slot)

    def _slot(self, trigger: Number) -> int:
        triggers, wanted = self.setup.triggers, exact("trigger", trigger)
        if wanted not in triggers:
            nearest = written(min(triggers, key=lambda other: abs(other - wanted)))
            raise ValueError(f"trigger={written(wanted)} was not tallied; the nearest is {nearest}")
        return 1 + triggers.index(wanted)

    def _cut(self, cut: int | None) -> int:
        deepest = self.setup.source.procedure.cut
        if cut is not None and self.setup.source.procedure.continuous:
            raise ValueError("a continuous shuffler has no cut card, so there is no other cut")
        return deepest if cut is None else whole("cut", cut, deepest, self.setup.shallowest_cut)

    def at(self, trigger: Number | None, cut: int | None) -> CountResult:
        if self.setup.tags is None:
            if trigger is not None:
                raise ValueError("a trigger needs tags, and this study has none")
            return self.ceiling(cut)
        if trigger is None:
            return self.counted.result(self.choice, self._cut(cut), self.pooled_choice)
        return self.counted.result(self.counted.from_slot(self._slot(trigger)), self._cut(cut))

    def ceiling(self, cut: int | None) -> CountResult:
        check_solvable(self.setup.source.procedure)
        if not self.setup.solve_every:
            raise ValueError("this study has no ceiling; run it with perfect=True")
        return self.solved.result(self.solved.only_slot(_PERFECT_SLOT), self._cut(cut))

    def efficiency(self) -> Estimate:
        by_count, perfect = map(
            self.solved.batches, (self.choice, self.solved.only_slot(_PERFECT_SLOT))
        )
        return ratio(by_count[:, WON], perfect[:, WON], int(np.count_nonzero(perfect[:, SHOES])))
