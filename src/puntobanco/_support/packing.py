"""Arrays as JSON."""

import base64
import math
import zlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Json: TypeAlias = dict[str, Any]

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
