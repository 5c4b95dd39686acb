"""Stored JSON: arrays packed into it, and a checksum that shows when it is damaged."""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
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


def _checksum(content: Json) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def sealed(content: Json) -> str:
    return json.dumps({**content, "sha256": _checksum(content)})


def break_seal(content: Json) -> None:
    """Check the checksum, and take it out."""
    if content.pop("sha256") != _checksum(content):
        raise ValueError("its checksum is wrong")


@contextmanager
def damage(verdict: str) -> Iterator[None]:
    """Whatever goes wrong in reading stored data is a ValueError that begins with `verdict`."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{verdict}: {error} is missing") from None
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
        zlib.error,
    ) as error:
        raise ValueError(f"{verdict}: {error}") from None
