"""A tail of a sum of rounds, added up over how often each result comes, with amounts kept exact.

Multinomial counts are independent Poisson counts, given their total. So the results are split into
two halves, each half's sums are listed alone, and the lists are joined where their rounds add up.
That takes about the square root of the work of listing every set of counts.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats

MAX_HALF_TERMS = 2**21  # in each half: about a quarter of a second
_LEAST = 1e-13  # a term under this is left out, and counted in what is lost


def _poisson(mean: float, most: int) -> tuple[range, Floats]:
    """The counts up to `most` that matter, and their chances."""
    reach = 8 * math.sqrt(mean) + 16
    counts = range(max(int(mean - reach), 0), min(int(mean + reach), most) + 1)
    return counts, np.exp([n * math.log(mean) - mean - math.lgamma(n + 1) for n in counts])


def _half(
    results: list[tuple[float, int]], rounds: int, span: int
) -> tuple[NDArray[Any], Floats] | None:
    """Each `span * count + sum` that these results come to, in order, and its chance."""
    fits = 2 * span * (rounds + 1) < 2**63
    keys, weights = np.zeros(1, np.int64 if fits else object), np.ones(1)
    left = MAX_HALF_TERMS if fits else MAX_HALF_TERMS // 8  # Python's integers are that much slower
    for chance, place in results:
        counts, chances = _poisson(rounds * chance, rounds)
        order = np.argsort(-weights)
        keys, weights = keys[order], weights[order]
        sizes = np.searchsorted(-weights, -_LEAST / np.maximum(chances, _LEAST / 2))
        left -= int(sizes.sum())
        if left < 0:
            return None
        terms = list(zip(counts, chances, sizes, strict=True))
        keys = np.concatenate([keys[:size] + n * (span + place) for n, _, size in terms])
        weights = np.concatenate([weights[:size] * p for _, p, size in terms])
        possible = keys < span * (rounds + 1)
        keys, same = np.unique(keys[possible], return_inverse=True)
        weights = np.bincount(same, weights[possible]).astype(float)
    return keys, weights


def at_most(
    places: list[int], chances: Floats, rounds: int, limit: int, tilt: float
) -> tuple[float, float] | None:
    """Bounds on the mean of e^(tilt * (sum - limit)), taken as 0 where the sum is over `limit`.

    A round adds places[k] with chances[k]. No place is negative, nor is `tilt`.
    None if there are too many terms.
    """
    span = rounds * max(places) + 1
    results = sorted(pair for pair in zip(chances.tolist(), places, strict=True) if pair[0])
    first = _half(results[::2], rounds, span)
    second = first and _half(results[1::2], rounds, span)
    if not first or not second:
        return None
    (keys, weights), (others, other_weights) = first, second
    found = kept = 0.0
    for count in range(keys[0] // span, keys[-1] // span + 1):
        start, other_start = count * span, (rounds - count) * span
        these = slice(*np.searchsorted(keys, [start, start + span]))
        those = slice(*np.searchsorted(others, [other_start, other_start + span]))
        kept += weights[these].sum() * other_weights[those].sum()
        room, sums = limit - (keys[these] - start), others[those] - other_start
        logs = np.logaddexp.accumulate(np.log(other_weights[those]) + tilt * sums.astype(float))
        within = np.append(-np.inf, logs)[np.searchsorted(sums, room, "right")]
        found += weights[these] @ np.exp(within - tilt * room.astype(float))
    whole = _poisson(rounds, rounds)[1][-1]
    return float(found / whole), float(found / whole + abs(1 - kept / whole))
