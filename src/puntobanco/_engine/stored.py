"""Settings and tallies as JSON, for checkpoints and for workers elsewhere."""

import base64
import math
import zlib
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._game.bets import MAX_LINES
from .grids import SHAPES, Shape, dimensions
from .job import Json
from .tabulate import LineTable, TabulatedBet

_MAX_CELLS = 2**28


def pack_array(array: NDArray[Any], kind: str) -> Json:
    packed = zlib.compress(np.ascontiguousarray(array, kind).tobytes(), 1)
    return {"shape": list(array.shape), "zlib": base64.b64encode(packed).decode()}


def unpack_array(stored: Json, kind: str) -> NDArray[Any]:
    cells = math.prod(stored["shape"])
    if not 0 <= cells <= _MAX_CELLS:
        raise ValueError(f"an array has {cells} cells")
    room = cells * np.dtype(kind).itemsize + 1
    content = zlib.decompressobj().decompress(base64.b64decode(stored["zlib"]), room)
    return np.frombuffer(content, kind).reshape(stored["shape"])


def pack_bet(bet: TabulatedBet) -> Json:
    return {
        "name": bet.name,
        "pays": list(map(str, bet.pays)),
        **bet.table.shape._asdict(),
        "lines": pack_array(bet.table.entries, "u1"),
    }


def unpack_bet(stored: Json) -> TabulatedBet:
    shape, pays = Shape(stored["depth"], stored["kinds"]), tuple(map(Fraction, stored["pays"]))
    entries = unpack_array(stored["lines"], "u1")
    fits = shape in SHAPES and entries.shape == dimensions(shape)
    if not fits or not entries.max() < len(pays) <= MAX_LINES + 1:
        raise ValueError("a bet's table does not fit its lines")
    return TabulatedBet(str(stored["name"]), pays, LineTable(shape, entries, len(pays)))
