"""Estimates and their standard errors, from batches fixed by absolute index."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._support.display import Displayed

BATCHES = 256  # index i is in batch i % BATCHES; a standard error is then good to about 4%


@dataclass(frozen=True)
class Estimate(Displayed):
    """A simulated figure. It prints rounded to where its standard error has two digits.

    Attributes:
        value: The figure; None if the run does not define it, as with a ratio over 0.
        standard_error: One standard error of `value`; None if the run is too small to give one.

    Examples:
        >>> import puntobanco as pb
        >>> print(pb.Estimate(0.458612, 0.000049))
        0.458612 ± 0.000049
    """

    value: float | None
    standard_error: float | None

    def __str__(self) -> str:
        return with_error(self)


UNDEFINED = Estimate(None, None)


def with_error(estimate: Estimate, scale: float = 1, suffix: str = "") -> str:
    """The estimate times `scale`, rounded where its standard error has two digits."""
    if estimate.value is None:
        return "undefined"
    value = estimate.value * scale
    if not estimate.standard_error:
        digits = f"{value:,.6f}".rstrip("0").rstrip(".")
        return f"{digits}{suffix} ± {'?' if estimate.standard_error is None else 0}"
    error = estimate.standard_error * scale
    places = min(max(1 - math.floor(math.log10(error)), 0), 12)
    return f"{value:,.{places}f}{suffix} ± {error:,.{places}f}{suffix}"


def in_percent(estimate: Estimate) -> str:
    return with_error(estimate, 100, "%")


def ratio(top: NDArray[Any], bottom: NDArray[Any], used: int) -> Estimate:
    """The ratio of two sums, given each batch's part of them and how many batches were `used`.

    Rounds of one shoe are related, but batches hold whole shoes and so are independent.
    """
    total = float(bottom.sum())
    if total == 0:
        return UNDEFINED
    value = float(top.sum()) / total
    if used < 2 or np.count_nonzero(bottom) < 2:
        return Estimate(value, None)
    residuals = top.astype(np.float64) - value * bottom.astype(np.float64)
    return Estimate(value, math.sqrt(float(np.square(residuals).sum()) * used / (used - 1)) / total)


def batch_sizes(start: int, count: int, batches: int = BATCHES) -> NDArray[np.int64]:
    """How many of `count` indices from `start` on fall in each batch."""
    ahead = (np.arange(batches, dtype=np.int64) - start % batches) % batches
    return count // batches + (ahead < count % batches)
