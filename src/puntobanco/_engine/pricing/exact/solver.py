"""A bet's expected return as a function of the composition, in the core."""

import functools

import numpy as np

from ...._core.odds import Solver
from ...arrays import Floats
from ...kernels import chosen_kernel
from ..tables.grids import FOUR_CARDS, FOUR_RANKS, SIX_RANKS
from ..tables.tabulate import TabulatedBet
from .polynomial import MONOMIALS, coefficients, monomials
from .programs import Program, program_for


@functools.lru_cache(maxsize=64)
def _program(bet: TabulatedBet) -> Program | None:
    if bet.table.shape not in (FOUR_RANKS, SIX_RANKS, FOUR_CARDS):
        return None
    return program_for(bet.table.entries, bet.whole_pays)


def is_covered(bet: TabulatedBet) -> bool:
    return bet.table.shape.kinds == 10 or _program(bet) is not None


def is_slow(bet: TabulatedBet) -> bool:
    """Whether solving the bet takes ten or more times as long as a bet on point values."""
    program = _program(bet)
    return program is not None and len(program.steps) > 2 * MONOMIALS


def is_exact(bet: TabulatedBet, weights: tuple[int, ...], cards: int) -> bool:
    """Whether a pair bet's program and its formula both stay within a double's whole numbers.

    Each then rounds only in its last division, and so they agree to the bit.
    """
    program = _program(bet)
    assert program is not None
    last_sum = program.weights[program.steps[:, 0] == program.steps[-1, 0]]
    largest = max(float(np.abs(last_sum).sum()), sum(map(abs, weights)), bet.scale)
    return largest * cards**4 < 2**53


def check_covered(bet: TabulatedBet) -> None:
    if not is_covered(bet):
        raise ValueError(
            f"bet {bet.name!r} is not covered: the fast solver takes any bet on values or ranks, "
            "and bets on the suits of the first four cards that treat all ranks alike, or all "
            "suits, or single out few cards; `odds` solves any bet, a shoe at a time"
        )


@functools.lru_cache(maxsize=64)
def solver_terms(bet: TabulatedBet) -> Floats:
    """The polynomial of a bet on point values, times `bet.scale`."""
    terms = np.zeros(MONOMIALS)
    # Not a matrix product, whose rounding varies by machine.
    for pay, row in zip(bet.whole_pays, coefficients(bet.table), strict=True):
        terms += float(pay) * row.astype(np.float64)
    return terms


def make_solver(bet: TabulatedBet) -> Solver:
    check_covered(bet)
    if (program := _program(bet)) is None:
        return Solver(chosen_kernel(), monomials(), solver_terms(bet), bet.scale)
    (steps, weights, cards), kinds = program, bet.table.shape.kinds
    return Solver(chosen_kernel(), monomials(), weights, bet.scale, steps, kinds, cards)
