"""`expected_returns`: a bet's exact expectation for each of many compositions."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._engine.arrays import Counts, Floats, cell_name, integer_rows, require_memory
from ..._engine.pricing.exact.solver import check_covered, make_solver
from ..._engine.pricing.tables.tabulate import tabulate
from ..._engine.running.workers import thread_count
from ..._game.catalogue import BetLike, find_bet
from ..._game.composition import COARSER, KIND_NAMES, KINDS, MAX_CARDS

_ROWS_A_TASK = 2**14


def expected_returns(
    bet: BetLike, compositions: ArrayLike, *, threads: int | None = None
) -> Floats:
    """The player's expected return on a unit, for each of many compositions of the shoe, as
    doubles.

    Args:
        bet: Any bet on values or ranks, or most that read the suits of the first four cards.
        compositions: Rows of 10, 13 or 52 counts, as in `Composition`, each of six cards or more.
            They must tell apart what the bet reads.
        threads: By default, all cores.

    Examples:
        >>> import puntobanco as pb
        >>> pb.expected_returns("dragon7", [[32] * 9 + [128], [32] * 7 + [8, 8, 128]]).round(6)
        array([-0.076113,  0.221253])
    """
    tabulated = tabulate(find_bet(bet))
    check_covered(tabulated)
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
        make_solver(tabulated).solve_rows(_checked(rows[part], first, kinds), returns[part])

    firsts, workers = range(0, len(rows), _ROWS_A_TASK), thread_count(threads)
    if len(firsts) == 1:  # starting a thread would take longer than a small job
        solve(0)
    else:
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(solve, firsts))  # an error cancels the rest
    return returns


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
