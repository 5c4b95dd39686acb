"""When a player with a loss rebate should stop."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..._engine.arrays import Floats
from ..._engine.pricing.sums.law import Lattice, capped, finest_step, on_lattice

_MAX_OPERATIONS = 15 * 10**7  # about a third of a second
_MAX_WIDTH = 100  # the widest range of results, in standard deviations of a round


@dataclass(frozen=True)
class Stopping:
    """The best time to quit, for a player who has a loss rebate and no limit on rounds.

    The limits and the means are all 0 if the rebate is too small to make any play worthwhile.

    Attributes:
        stop_loss: Quit once this much down, or more.
        stop_win: Or once this much up, or more.
        value: The player's mean win a trip, with the rebate and any rolling commission.
        mean_rounds: The mean length of such a trip, pushes included.
        step: None if amounts were exact; otherwise the coarser step that they were taken in.
    """

    stop_loss: Fraction
    stop_win: Fraction
    value: float
    mean_rounds: float
    step: Fraction | None


def best_stopping(
    one_round: Mapping[Fraction, Fraction],
    rebate: Fraction,
    commission: Fraction,
    *,
    cap_wins: bool = False,
) -> Stopping | None:
    """The best stop-loss and stop-win, given the chance of each result of one round.

    `commission` is the mean rolling commission that a round earns. The result is None
    if play costs so little that the trip would be endless, or nearly so.

    At x ahead, quitting earns the rebate on max(-x, 0), and another round costs its edge. The best
    that can be had from each x is found by allowing one more round at a time until nothing changes.

    `cap_wins` is for multipliers, whose top awards would make the grid far too wide. Any win that
    clears the whole grid ends the trip with no rebate, so its size matters only to the edge.
    """
    mean = sum((amount * chance for amount, chance in one_round.items()), Fraction())
    sd = math.sqrt(sum((amount - mean) ** 2 * chance for amount, chance in one_round.items()))
    cost = float(-mean - commission)
    if cost <= 0 or rebate * sd / (2 * cost) > _MAX_WIDTH:
        return None
    width = float(rebate) * sd**2 / (2 * cost)  # between the limits, were the walk continuous
    reach = width + float(max(map(abs, one_round)))  # both limits lie well within this
    sweeps = 200 + 6 * (width / sd if sd else 0) ** 2
    fine = finest_step(list(one_round))
    if cap_wins:
        reach = min(reach, 3 * width + float(abs(min(one_round))))
        one_round = capped(one_round, fine * math.ceil(2 * reach / fine))
    step = fine * math.ceil(2 * reach / fine * sweeps * len(one_round) / _MAX_OPERATIONS)
    lattice, middle = on_lattice(one_round, Fraction(), step), math.ceil(reach / step)

    margin = int(np.abs(lattice.places).max())
    ahead = float(step) * np.arange(-middle - margin, middle + margin + 1)
    quitting, inside = float(rebate) * np.maximum(-ahead, 0), slice(margin, len(ahead) - margin)
    best, change = quitting.copy(), math.inf
    while change > 1e-11 * reach:
        better = np.maximum(_after_a_round(best, lattice, margin) - cost, quitting[inside])
        change, best[inside] = float((better - best[inside]).max()), better

    plays = best[inside] > quitting[inside]
    length, change = np.zeros(len(ahead)), math.inf
    while change > 1e-8:
        longer = (_after_a_round(length, lattice, margin) + 1) * plays
        change, length[inside] = float((longer - length[inside]).max()), longer
    return Stopping(
        stop_loss=step * int(plays[middle::-1].argmin()),
        stop_win=step * int(plays[middle:].argmin()),
        value=float(best[margin + middle]),
        mean_rounds=float(length[margin + middle]),
        step=None if step == fine else step,
    )


def _after_a_round(values: Floats, lattice: Lattice, margin: int) -> Floats:
    """The mean of the values that one round leads to, from each place inside the margins."""
    mean = np.zeros(len(values) - 2 * margin)
    for place, chance in zip(lattice.places.tolist(), lattice.chances.tolist(), strict=True):
        mean += chance * values[margin + place :][: len(mean)]
    return mean
