"""JSON that carries its own checksum, so that damage shows."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from .packing import Json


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
