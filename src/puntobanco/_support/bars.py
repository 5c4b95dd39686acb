"""Bars for a histogram of money, which lies on a lattice or in evenly spaced clusters."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_FEWEST = 15  # bars, unless there are fewer amounts
_RIPPLE = 0.005  # of the whole weight: what narrower bars may add to the least
_SHIFTS = (0.15, 0.38, 0.62)  # of a width; uneven, so that no spacing of clusters divides them all


def bars(amounts: Floats, weights: Floats, most: int) -> tuple[Floats, Floats]:
    """The heights and edges of about `most` equal bars or fewer, for distinct, rising amounts.

    Bars that hold two points of a lattice here and three there show spikes that are not in the
    data. Whole steps are not enough: Banker's results lie 0.05 of a stake apart, but cluster about
    a stake apart. So widths are tried, and the narrowest that leaves little ripple is taken.
    """
    if len(amounts) == 1:
        return weights, amounts[0] + np.array([-0.5, 0.5])
    span, below = amounts[-1] - amounts[0], np.append(0, np.cumsum(weights))
    point, step = _lattice(amounts, weights)
    if step > span / 4:  # a few lone amounts, such as ruin and a goal
        step = span / most
    first = point + step * (math.floor((amounts[0] - point) / step + 0.5) - 0.5)

    def edges(steps: int) -> Floats:
        count = int((amounts[-1] - first) // (step * steps)) + 1
        return np.linspace(first, first + step * steps * count, count + 1, dtype=np.float64)

    def heights(between: Floats) -> Floats:
        return np.diff(below[np.searchsorted(amounts, between)])

    def ripple(steps: int) -> float:
        """Bars moved along by part of a width should lie between their neighbours."""
        cuts = edges(steps)[2:-2]  # ruin and a goal make true spikes at the ends
        level, worst = heights(cuts), 0.0
        for moved in (round(part * steps) for part in _SHIFTS):
            expected = level[:-1] + np.diff(level) * moved / steps
            worst = max(worst, np.abs(heights(cuts + step * moved)[:-1] - expected).sum())
        return worst

    widths = np.geomspace(span / most, span / _FEWEST, 400)
    ripples = {steps: ripple(steps) for steps in {math.ceil(w / step - 1e-6) or 1 for w in widths}}
    smooth = min(ripples.values()) + _RIPPLE * below[-1]
    cuts = edges(min(steps for steps, found in ripples.items() if found <= smooth))
    return np.diff(below[np.searchsorted(amounts, cuts[1:-1])], prepend=0, append=below[-1]), cuts


def _lattice(amounts: Floats, weights: Floats) -> tuple[float, float]:
    """A point and the step: the median gap by weight, so that stray amounts do not count."""
    gaps = np.diff(amounts)
    order = np.argsort(gaps, kind="stable")
    below = np.cumsum(np.minimum(weights[:-1], weights[1:])[order])
    at = order[np.searchsorted(below, below[-1] / 2)]
    return float(amounts[at]), float(gaps[at])
