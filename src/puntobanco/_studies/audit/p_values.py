"""The tail probabilities that an audit needs. Each is exact, or errs towards no alarm."""

import math
from collections.abc import Sequence


def binomial(hits: int, trials: int, chance: float) -> float:
    """Twice the smaller tail."""
    if hits > trials * chance:
        hits, chance = trials - hits, 1 - chance
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    term = math.exp(ways + hits * math.log(chance) + (trials - hits) * math.log1p(-chance))
    tail = 0.0
    while term > tail * 1e-12:
        tail += term
        term *= hits / (trials - hits + 1) * (1 - chance) / chance
        hits -= 1
    return min(2 * tail, 1)


def chi_square(statistic: float, freedom: int) -> float:
    """The upper tail."""
    half, odd = statistic / 2, freedom % 2
    if half <= 0:
        return 1
    powers = (step + odd / 2 for step in range(freedom // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(odd * math.erfc(math.sqrt(half)) + sum(terms), 1)


def normal(distance: float, variance: float) -> float:
    """Both tails of a count, with the continuity correction."""
    return math.erfc(max(abs(distance) - 0.5, 0) / math.sqrt(2 * variance))


def bernstein(distance: float, variance: float, largest: float) -> float:
    """A bound on both tails of a sum of terms within `largest` of their means, however skewed."""
    spread = variance + largest * abs(distance) / 3
    return min(2 * math.exp(-(distance**2) / (2 * spread)), 1) if spread else 1


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for their number by Holm's method."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[place])
        corrected[place] = min(highest, 1.0)
    return corrected
