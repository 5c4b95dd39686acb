"""Quantiles in bounded memory: histograms of whole numbers cut to four significant digits.

Most bins stay empty, so a histogram is two rows: the bins that are not, in order, and their counts.
It has the narrowest type that holds them, since a run of 1,000 systems keeps 5,000 histograms.
"""

import math
from collections.abc import Sequence

import numpy as np

from ..._core.summaries import BINS_A_DECADE, bins_of
from ..._engine.arrays import Counts, Floats
from ..._engine.running.estimate import Estimate

QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)

_POWERS = 10 ** np.arange(19, dtype=np.int64)


def bin_counts(values: Counts) -> Counts:
    """The count of every bin, up to the last that is not empty."""
    places = np.empty(len(values), np.int64)
    bins_of(values, places)
    return np.bincount(places).astype(np.int64, copy=False)


def sparse(counts: Counts) -> Counts:
    """A histogram, from the count of every bin."""
    (places,) = np.nonzero(counts != 0)  # NumPy searches booleans several times as fast
    found = np.stack([places, counts[places]])
    return found.astype(np.min_scalar_type(found.max(initial=0)))


def dense(*histograms: Counts) -> Counts:
    """The count of every bin up to the last that is not empty, in all the histograms together."""
    wide = [each.astype(np.int64) for each in histograms]
    counts = np.zeros(max(places.max(initial=-1) for places, _ in wide) + 1, np.int64)
    for places, more in wide:
        counts[places] += more
    return counts


def bins(found: Counts) -> tuple[Counts, Counts]:
    """The lowest value of each bin of a histogram, and its count."""
    places, counts = found.astype(np.int64)
    dropped = np.maximum((places - 1000) // BINS_A_DECADE, 0)
    return (places - BINS_A_DECADE * dropped) * _POWERS[dropped], counts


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
