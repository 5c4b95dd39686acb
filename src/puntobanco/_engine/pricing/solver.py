"""A bet's expected return as a function of the composition, in the core."""

import functools

import numpy as np

from ..._core.odds import Solver
from ..arrays import Bytes, Floats
from ..kernels import chosen_kernel
from .grids import FOUR_RANKS
from .polynomial import MONOMIALS, monomials
from .tabulate import TabulatedBet


def _one_hand(bet: TabulatedBet) -> Bytes | None:
    """The bet's lines by the first two ranks of one hand, if it reads no more."""
    if bet.table.shape != FOUR_RANKS:
        return None
    entries = bet.table.entries
    hands = (entries[:, :1, :, :1], entries[:1, :, :1, :])
    return next((hand.ravel() for hand in hands if (hand == entries).all()), None)


def is_covered(bet: TabulatedBet) -> bool:
    return bet.table.shape.kinds == 10 or _one_hand(bet) is not None


@functools.lru_cache(maxsize=64)
def solver_terms(bet: TabulatedBet) -> Floats:
    """The bet's polynomial, or its pays by one hand's first two ranks; both times `bet.scale`."""
    if bet.table.shape.kinds == 10:
        terms = np.zeros(MONOMIALS)
        for pay, row in zip(bet.whole_pays, bet.table.coefficients, strict=True):
            terms += float(pay) * row.astype(
                np.float64
            )  # not a matrix product, whose rounding varies by machine
        return terms
    if (hand := _one_hand(bet)) is not None:
        return np.array(bet.whole_pays, np.float64)[hand]
    raise ValueError(
        f"bet {bet.name!r} is not covered: the fast solver takes bets that read only point values, "
        "or only the ranks of one hand's first two cards; `odds` solves any bet, a shoe at a time"
    )


def make_solver(bet: TabulatedBet) -> Solver:
    return Solver(chosen_kernel(), monomials(), solver_terms(bet), bet.scale)
