"""`expected_returns`: a bet's exact expectation for each of many compositions."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._engine.arrays import Counts, Floats, cell_name, integer_rows, require_memory
from ..._engine.pricing.exact.solver import check_covered, make_solver
from ..._engine.pricing.tables.tabulate import TabulatedBet, tabulate_any
from ..._engine.running.workers import thread_count
from ..._game.catalogue import BetLike, find_bet
from ..._game.composition import COARSER, KIND_NAMES, KINDS, MAX_CARDS

_ROWS_A_TASK = 2**14


def expected_returns(
    bet: BetLike, compositions: ArrayLike, *, threads: int | None = None
) -> Floats:
    """The player's expected return on a unit, for each of many compositions of the shoe, as
    doubles.

    This is the `ev` that `odds` gives: a fee counts as a loss, and a bet with `offered` is priced
    per wager made. It is NaN for a composition in which the bet is never offered.

    Args:
        bet: Any bet on values or ranks, or most that read the suits of the first four cards.
            It may not have multipliers.
        compositions: Rows of 10, 13 or 52 counts, as in `Composition`, each of six cards or more.
            They must tell apart what the bet reads.
        threads: By default, all cores.

    Examples:
        >>> import puntobanco as pb
        >>> pb.expected_returns("dragon7", [[32] * 9 + [128], [32] * 7 + [8, 8, 128]]).round(6)
        array([-0.076113,  0.221253])
    """
    tabulated = tabulate_any(find_bet(bet))
    if tabulated.multipliers is not None:
        raise ValueError(
            f"expected_returns cannot price bet {tabulated.name!r}, which has multipliers; "
            "odds can, a composition at a time"
        )
    check_covered(tabulated)
    offer = _offer(tabulated)
    kinds = tabulated.table.shape.kinds
    rows = integer_rows("compositions", compositions, kinds)
    if rows.shape[1] not in KINDS:
        raise ValueError(f"compositions has shape {rows.shape}; a row needs 10, 13 or 52 counts")
    if rows.shape[1] < kinds:
        raise ValueError(
            f"bet {tabulated.name!r} reads {KIND_NAMES[kinds]}, but the compositions give only "
            f"{KIND_NAMES[rows.shape[1]]}; give {kinds} counts a row"
        )
    require_memory(f"{len(rows)} results", 8 * len(rows))
    returns = np.empty(len(rows))

    def solve(first: int) -> None:
        part = slice(first, first + _ROWS_A_TASK)
        counts = _checked(rows[part], first, kinds)
        make_solver(tabulated).solve_rows(counts, returns[part])
        if offer is not None:
            rates = np.empty(len(counts))
            make_solver(offer).solve_rows(counts, rates)
            returns[part] /= np.where(rates > 0, rates, np.nan)

    firsts, workers = range(0, len(rows), _ROWS_A_TASK), thread_count(threads)
    if len(firsts) == 1:  # starting a thread would take longer than a small job
        solve(0)
    else:
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(solve, firsts))  # an error cancels the rest
    return returns


def _offer(bet: TabulatedBet) -> TabulatedBet | None:
    """A bet that pays 1 whenever this one is offered, so that its return is the offer rate."""
    if bet.not_offered is None:
        return None
    return TabulatedBet(bet.name, (Fraction(1),) * bet.not_offered + (Fraction(),), bet.table)


def _checked(rows: NDArray[Any], first: int, kinds: int) -> Counts:
    if rows.min() < 0 or int(rows.max()) > MAX_CARDS:
        row, column = np.argwhere((rows < 0) | (rows.astype(np.float64) > MAX_CARDS))[0].tolist()
        cell = cell_name("compositions", (first + row, column))
        raise ValueError(f"{cell} is {rows[row, column]}; a count is 0 to {MAX_CARDS}")
    counts = np.ascontiguousarray(rows, dtype=np.int64)
    sizes = counts.sum(axis=1)
    for row in np.flatnonzero((sizes < 6) | (sizes > MAX_CARDS))[:1].tolist():
        raise ValueError(
            f"compositions[{first + row}] has {sizes[row]} cards; it needs six to {MAX_CARDS}"
        )
    if rows.shape[1] == kinds:
        return counts
    firsts = np.searchsorted(COARSER[rows.shape[1], kinds], np.arange(kinds))
    return np.add.reduceat(counts, firsts, axis=1)
