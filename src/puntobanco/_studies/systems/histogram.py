"""Quantiles in bounded memory: histograms of whole numbers cut to four significant digits."""

import math
from collections.abc import Sequence

import numpy as np

from ..._core.summaries import BINS_A_DECADE, bins_of
from ..._engine.arrays import Counts, Floats
from ..._engine.running.estimate import Estimate

QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)

_POWERS = 10 ** np.arange(19, dtype=np.int64)


def histogram(values: Counts) -> Counts:
    places = np.empty(len(values), np.int64)
    bins_of(values, places)
    return np.bincount(places).astype(np.int64, copy=False)


def bins(counts: Counts) -> tuple[Counts, Counts]:
    """The lowest value of each bin that is not empty, and its count."""
    (places,) = np.nonzero(counts)
    dropped = np.maximum((places - 1000) // BINS_A_DECADE, 0)
    return (places - BINS_A_DECADE * dropped) * _POWERS[dropped], counts[places]


def quantiles(values: Floats, counts: Counts) -> dict[float, Estimate]:
    """The quantiles of values in rising order, each of which occurred `counts` times.

    A standard error is half the distance between the quantiles that lie one binomial standard
    deviation below and above.
    """
    below, total = np.cumsum(counts), int(counts.sum())

    def at(shares: Sequence[float]) -> list[float]:
        ranks = np.clip(np.ceil(np.multiply(shares, total)), 1, total)
        return [float(value) for value in values[np.searchsorted(below, ranks)]]

    found = {}
    for share in QUANTILES:
        spread = math.sqrt(share * (1 - share) / total)
        low, value, high = at([share - spread, share, share + spread])
        found[share] = Estimate(value, (high - low) / 2 if total > 1 else None)
    return found
