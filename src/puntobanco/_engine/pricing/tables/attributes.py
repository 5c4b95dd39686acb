"""Each attribute that a bet can name, as a table, so that Rounds finds it as it finds a line."""

import contextlib
import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._game.cards import DECK, NO_CARD, UnknownError
from ...._game.conditions import ATTRIBUTES
from ...._game.rules import NO_THIRD
from .factored import Factored
from .grids import FOUR_CARDS, FOUR_RANKS, SIX_RANKS, SIX_VALUES, Grid, dimensions
from .suits import Factoring, kinds_read
from .tabulate import LineTable


@functools.cache
def attribute_table(name: str) -> tuple[LineTable, NDArray[Any]]:
    """The table, and the value of each entry. No third card is NO_CARD, as in a hand."""
    possible = ATTRIBUTES[name]
    values = np.array([NO_CARD if value is None else value for value in possible])
    in_grid = np.array([NO_THIRD if value is None else value for value in possible])
    order = np.argsort(in_grid).astype(np.uint8)
    values = values.astype(np.uint8) if values.dtype.kind == "i" else values

    def entries(column: NDArray[Any]) -> NDArray[np.uint8]:
        return order[np.searchsorted(in_grid[order], column)]

    coarsest = {10: [SIX_VALUES], 13: [FOUR_RANKS, SIX_RANKS], DECK: [FOUR_CARDS]}
    for shape in coarsest[kinds_read(name)]:
        with contextlib.suppress(UnknownError):
            found = np.broadcast_to(entries(Grid(shape).column(name)), dimensions(shape))
            return LineTable(shape, found, len(possible)), values
    classes, rows = Factoring(Grid).attribute(name)
    return LineTable.of_factored(Factored(classes, entries(rows)), len(possible)), values
