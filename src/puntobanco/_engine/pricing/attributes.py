"""Each attribute that a bet can name, as a table, so that Rounds finds it as it finds a line."""

import contextlib
import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._game.cards import NO_CARD, UnknownError
from ..._game.conditions import ATTRIBUTES
from ..._game.rules import NO_THIRD
from .grids import FOUR_CARDS, FOUR_RANKS, SIX_VALUES, Grid, dimensions
from .tabulate import LineTable


@functools.cache
def attribute_table(name: str) -> tuple[LineTable, NDArray[Any]]:
    """The table, and the value of each entry. No third card is NO_CARD, as in a hand."""
    possible = ATTRIBUTES[name]
    values = np.array([NO_CARD if value is None else value for value in possible])
    in_grid = np.array([NO_THIRD if value is None else value for value in possible])
    order = np.argsort(in_grid).astype(np.uint8)
    for shape in (SIX_VALUES, FOUR_RANKS, FOUR_CARDS):  # the coarsest cards that will do
        with contextlib.suppress(UnknownError):
            entries = order[np.searchsorted(in_grid[order], getattr(Grid(shape), name))]
            table = LineTable(shape, np.broadcast_to(entries, dimensions(shape)), len(possible))
            return table, values.astype(np.uint8) if values.dtype.kind == "i" else values
    raise AssertionError(f"no grid knows {name}")
