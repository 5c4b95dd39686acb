"""A bet's expected return as a function of the composition, in the core."""

import numpy as np

from .._core import native
from .arrays import Floats
from .dealer import chosen_kernel
from .grids import FOUR_RANKS
from .polynomial import MONOMIALS, monomials
from .tabulate import TabulatedBet


def solver_terms(bet: TabulatedBet) -> Floats:
    """The bet's polynomial, or its pays by one hand's first two ranks; both times `bet.scale`."""
    if bet.table.shape.kinds == 10:
        terms = np.zeros(MONOMIALS)
        for pay, row in zip(bet.whole_pays, bet.table.coefficients, strict=True):
            terms += float(pay) * row.astype(
                np.float64
            )  # not a matrix product, whose rounding varies by machine
        return terms
    if bet.table.shape == FOUR_RANKS:
        entries = bet.table.entries
        for hand in (entries[:, :1, :, :1], entries[:1, :, :1, :]):
            if (hand == entries).all():
                return np.array(bet.whole_pays, np.float64)[hand.ravel()]
    raise ValueError(
        f"bet {bet.name!r} is not covered: the fast solver takes bets that read only point values, "
        "or only the ranks of one hand's first two cards; `odds` solves any bet, a shoe at a time"
    )


def make_solver(bet: TabulatedBet) -> native.Solver:
    return native.Solver(chosen_kernel(), monomials(), solver_terms(bet), bet.scale)
