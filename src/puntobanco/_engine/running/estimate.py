"""Estimates and their standard errors, from batches fixed by absolute index."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._support.display import Displayed
from ..._support.documents import cell_text

BATCHES = 256  # index i is in batch i % BATCHES; a standard error is then good to about 4%


@dataclass(frozen=True)
class Estimate(Displayed):
    """A simulated figure. It prints rounded to where its standard error has two digits.

    `float(estimate)` is its value, or NaN if it has none. A format, as in f"{estimate:.2%}", shows
    the value alone.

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

    def __float__(self) -> float:
        return math.nan if self.value is None else float(self.value)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)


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
    """For a table, which leaves out an error of 0."""
    return with_error(estimate, 100, "%").removesuffix(" ± 0")


@cell_text.register
def _in_a_table(estimate: Estimate) -> str:
    return str(estimate).removesuffix(" ± 0")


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


def difference_of_ratios(first: NDArray[Any], second: NDArray[Any], used: int) -> Estimate:
    """The first ratio less the second, each given as rows of its top and its bottom by batch.

    Shoes that both were measured on fall in the same batch, so their luck cancels in the error.
    """
    a, b = (ratio(top, bottom, used) for top, bottom in (first, second))
    if a.value is None or b.value is None:
        return UNDEFINED
    if a.standard_error is None or b.standard_error is None:
        return Estimate(a.value - b.value, None)
    pairs = ((first, a.value), (second, b.value))
    pulls = [(top - value * bottom) / bottom.sum() for (top, bottom), value in pairs]
    variance = float(np.square(pulls[0] - pulls[1]).sum()) * used / (used - 1)
    return Estimate(a.value - b.value, math.sqrt(variance))


def batch_sizes(start: int, count: int, batches: int = BATCHES) -> NDArray[np.int64]:
    """How many of `count` indices from `start` on fall in each batch."""
    ahead = (np.arange(batches, dtype=np.int64) - start % batches) % batches
    return count // batches + (ahead < count % batches)
