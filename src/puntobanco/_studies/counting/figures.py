"""From a counting tally to the figures of one way of betting."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core import counting as core
from ..._engine.arrays import Counts, Floats, Mask
from ..._engine.running.estimate import UNDEFINED, Estimate
from ..._engine.running.job import Tally
from ..._game.money import Number, exact, written
from ..._game.procedure import shoe_size
from ..._support.lazy import cached_property
from ..._support.words import counted
from .tally import Counting

# Sums are kept along a last axis in this order.
SHOES, ROUNDS, BETS, WON, SQUARES, HITS = range(6)

FEWEST_HITS = 10  # with fewer winning bets, the outcomes say nothing sound about the variance

Formula: TypeAlias = Callable[[Floats], Floats]


@dataclass(frozen=True, repr=False)
class CountResult:
    """What a player wins with a unit on the bet whenever the count, or perfect play, calls for one.

    `sd`, `n0`, `score` and `kelly_bankroll` have no value with fewer than ten winning bets, and the
    last three have none unless the player gains.

    Attributes:
        rounds: The rounds dealt, bet on or not.
        bets: The rounds bet on.
        bet_frequency: `bets` over `rounds`.
        average_edge: The player's win per unit bet.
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

    def _repr_html_(self) -> str:
        from ..._support.notebook import html
        from .tables import results_table

        return html([results_table({"": self})])


def check_risk(risk_of_ruin: Number) -> float:
    risk = exact("risk_of_ruin", risk_of_ruin, percent=True)
    if not 0 < risk < 1:
        raise ValueError(f"risk_of_ruin={written(risk)} is not between 0 and 1; write 5% or 0.05")
    return float(risk)


def _mean(s: Floats) -> Floats:
    return s[..., WON] / s[..., ROUNDS]


def _gain(s: Floats) -> Floats:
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
    "n0": lambda s: _variance(s) / _gain(s) ** 2,
    "score": lambda s: 1e6 * _gain(s) ** 2 / _variance(s),
    "kelly_bankroll": lambda s: _variance(s) / _gain(s),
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


def _result(batches: Floats, *, solved: bool) -> CountResult:
    rounds, bets, hits = (int(batches[:, part].sum()) for part in (ROUNDS, BETS, HITS))
    figures = {name: _jackknife(formula, batches) for name, formula in _FORMULAS.items()}
    if bets and hits < FEWEST_HITS and not solved:
        for name in ("average_edge", "units_per_shoe", "units_per_100_rounds"):
            figures[name] = Estimate(figures[name].value, None)
    return CountResult(rounds, bets, **figures)


@dataclass(frozen=True, eq=False)
class Tallied:
    """The counted shoes of a study, or the solved ones. A `choice` is the slots that bet."""

    settings: Counting
    tally: Tally
    name: str

    def _sums(self, cells: Counts, shoes: NDArray[Any] | int) -> Floats:
        """[..., slot, column] to [..., slot, sum]."""
        bet, lines = self.settings.bet, cells[..., :-1]
        bets = lines.sum(axis=-1)
        rounds = bets[..., :-1].sum(axis=-1, keepdims=True)
        won = cells[..., -1] / core.FIXED_POINT if self.name == "solved" else bet.winnings(lines)
        squares = bet.winnings(lines, 2)
        hits = lines[..., [pay > 0 for pay in bet.pays]].sum(axis=-1)
        return np.stack(np.broadcast_arrays(shoes, rounds, bets, won, squares, hits), -1)

    @cached_property
    def by_band(self) -> Floats:
        """[band, batch, slot, sum], each band with all the rounds that its cut deals."""
        cells = self.tally[f"{self.name}_batches"].swapaxes(0, 1)[::-1].cumsum(axis=0)[::-1]
        return self._sums(cells, self.tally[f"{self.name}_shoes"][:, None])

    def _result(self, batches: Floats) -> CountResult:
        return _result(batches, solved=self.name == "solved")

    def batches(self, choice: Mask, band: int = 0) -> Floats:
        """[batch, sum]."""
        return _chosen(self.by_band[band], choice)

    def result(self, choice: Mask, cut: int, pooled_choice: Mask) -> CountResult:
        """At any cut. Between bands, figures are still exact, and standard errors interpolated."""
        cuts = self.settings.cuts
        if cut in cuts:
            return self._result(self.batches(choice, cuts.index(cut)))
        cells = self.tally[f"{self.name}_depths"][
            : shoe_size(self.settings.source.procedure) - cut + 1
        ]
        sums = self._sums(cells.sum(axis=0), int(self.tally[f"{self.name}_shoes"].sum()))
        pooled = self._result(_chosen(sums, pooled_choice)[None])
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
        """The slot to bet from that won most, and for each batch the one that won most without it.

        Judging every batch by a trigger that it had no say in removes the bias of picking.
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


def _chosen(sums: Floats, choice: Mask) -> Floats:
    """[..., slot, sum] to [..., sum]."""
    chosen: Floats = (sums * choice[..., None]).sum(axis=-2)
    chosen[..., :BETS] = sums[..., 0, :BETS]
    return chosen
