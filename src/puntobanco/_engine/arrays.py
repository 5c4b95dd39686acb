"""The checks that every array passes before it reaches the core."""

import math
import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._game.cards import DECK, NO_CARD
from .._support.checks import shown

Bytes: TypeAlias = NDArray[np.uint8]
"""An array of card bytes, or of small numbers. They are unsigned, so cast before subtracting."""

Counts: TypeAlias = NDArray[np.int64]
"""An array of counts or indices."""

Floats: TypeAlias = NDArray[np.float64]
"""An array of doubles."""

Mask: TypeAlias = NDArray[np.bool_]
"""An array of truth values."""

Indices: TypeAlias = NDArray[np.uint64]  # of shoes

_BLOCK = 2**18  # cells checked at a time, so that temporaries stay in the cache


def index_array(indices: range) -> Indices:
    return np.arange(len(indices), dtype=np.uint64) + np.uint64(indices.start)


def require_memory(what: str, size: int) -> None:
    """Refuse an output that cannot fit, before the system grants it and then kills the process."""
    try:
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, ValueError):  # Windows refuses the allocation itself
        memory = 2**47
    if size > memory:
        raise MemoryError(
            f"{what} would take {size / 1e9:,.1f} GB, more than this machine's memory; "
            "work in smaller pieces"
        )


def integer_rows(name: str, given: ArrayLike, width: int) -> NDArray[Any]:
    """`given` as a two-dimensional array of integers; `width` is for an empty list and messages."""
    _refuse_ranges(name, given, width)
    try:
        rows = np.asarray(given)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length; each needs {width}") from None
    if np.ma.is_masked(given):
        raise ValueError(f"{name} has masked cells; fill them first")
    if rows.shape == (0,):
        rows = rows.reshape(0, width)
    if rows.ndim != 2:
        raise ValueError(f"{name} has shape {rows.shape}; it needs two dimensions, (n, {width})")
    if rows.size == 0:
        return np.zeros(rows.shape, np.uint8)
    if rows.dtype.kind in "iu":
        return rows

    # NumPy turns a list with one float or one huge integer into floats or objects throughout.
    cells = rows if isinstance(given, np.ndarray) else np.asarray(given, dtype=object)
    for place, cell in np.ndenumerate(cells):
        value = cell.item() if isinstance(cell, np.generic) else cell
        if isinstance(value, bool) or not isinstance(value, int):
            raise TypeError(f"{cell_name(name, place)} is {shown(value)}, not an integer")
        if abs(value) >= 2**63:
            raise ValueError(f"{cell_name(name, place)} is {shown(value)}, far out of range")
    return cells.astype(np.int64)


def _refuse_ranges(name: str, given: object, width: int) -> None:
    """NumPy would list every number of `range(10**9)` before its shape could be checked."""
    rows = given if isinstance(given, list | tuple) else [given]
    for row in rows:
        if isinstance(row, range) and row[_BLOCK:]:
            raise ValueError(f"{shown(row)} is far too long for {name}, whose rows hold {width}")


def cell_name(name: str, place: tuple[int, ...]) -> str:
    return f"{name}[{', '.join(map(str, place))}]"


def card_bytes(name: str, rows: NDArray[Any], *, gaps: bool) -> Bytes:
    """`rows` as contiguous bytes, each a card or, where `gaps` are allowed, NO_CARD."""
    step = math.ceil(_BLOCK / rows.shape[1])
    for first in range(0, len(rows), step):
        block = rows[first : first + step]
        if block.dtype == np.uint8 and gaps and (block + np.uint8(1)).max() <= DECK:
            continue  # NO_CARD wrapped round to 0
        if (block.dtype.kind == "u" or block.min() >= 0) and block.max() < DECK:
            continue
        wrong = (block < 0) | (block >= DECK)
        if gaps:
            wrong &= block != NO_CARD
        if wrong.any():
            row, column = np.argwhere(wrong)[0].tolist()
            cell = cell_name(name, (first + row, column))
            raise ValueError(f"{cell} is {block[row, column]}, not a card byte; use 0 to 51")
    return np.ascontiguousarray(rows, dtype=np.uint8)
