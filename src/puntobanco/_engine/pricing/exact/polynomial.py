"""Exact odds as a polynomial in the counts of the ten point values.

The six-card sequences that pay a line are a sum over the 5,005 multisets of six values: the
orders of the multiset that pay the line (a coefficient), times the ways to take it from the
shoe (a monomial of falling factorials). Monomials are numbered as the kernels walk them: by how
many of the cards are among the first five values, then by that part, then by the other.
"""

import functools
import itertools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...._core.odds import Monomials
from ...arrays import Counts
from ...outcomes import OUTCOMES
from ..tables.grids import OUTCOME, SIX_VALUES, Grid
from ..tables.tabulate import LineTable

Coefficients: TypeAlias = NDArray[np.int16]  # none is over 6! = 720

MONOMIALS = 5005

# The multisets of up to six cards from five values, smallest first.
_HALVES = [h for size in range(7) for h in itertools.combinations_with_replacement(range(5), size)]
_FIRST_OF_DEGREE = [sum(len(half) < size for half in _HALVES) for size in range(8)]


def plan() -> dict[str, Any]:
    """The kernels' pb_monomials."""
    place = {half: number for number, half in enumerate(_HALVES)}
    return {
        "parent": [place[half[:-1]] for half in _HALVES],
        "factor": bytes(6 * h[-1] + h.count(h[-1]) - 1 if h else 0 for h in _HALVES),
        "first_of_degree": _FIRST_OF_DEGREE,
    }


@functools.cache
def monomials() -> Monomials:
    return Monomials(plan())


@functools.cache
def monomial_of_sequence() -> Counts:
    """For each of the 10^6 sequences of values."""
    # A half's code has a base-7 digit for how often each of its five values comes.
    codes = [sum(7**value for value in half) for half in _HALVES]
    sizes = np.array([len(half) for half in _HALVES])
    partners = np.bincount(sizes)[6 - sizes]
    row, column = np.zeros((2, 7**5), np.int64)
    row[codes] = np.cumsum(partners) - partners
    column[codes] = np.arange(len(_HALVES)) - np.take(_FIRST_OF_DEGREE, sizes)

    digits = np.array([7**value for value in range(5)] + [0] * 5, np.int16)
    low, high = (functools.reduce(np.add.outer, [d] * 6) for d in (digits, np.roll(digits, 5)))
    found: Counts = row[low] + column[high]
    return found


def _count_orders(classes: NDArray[np.integer], count: int) -> Coefficients:
    cells = classes.astype(np.int64) * MONOMIALS + monomial_of_sequence()
    orders = np.bincount(cells.ravel(), minlength=count * MONOMIALS)
    return orders.astype(np.int16).reshape(count, MONOMIALS)


@functools.cache
def _outcome_coefficients() -> Coefficients:
    return _count_orders(Grid(SIX_VALUES).outcome, OUTCOMES)


@functools.lru_cache(maxsize=64)
def coefficients(table: LineTable) -> Coefficients:
    """A row for each entry of a table of outcomes or of six point values."""
    if table.shape != OUTCOME:
        return _count_orders(table.entries, table.count)
    rows = _outcome_coefficients()
    by_entry = (rows[table.entries == entry] for entry in range(table.count))
    return np.array([some.sum(axis=0, dtype=np.int16) for some in by_entry])
