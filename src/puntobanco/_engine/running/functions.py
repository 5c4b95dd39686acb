"""Sending users' functions to workers in other processes."""

import pickle
from typing import Any

from ..._support.packing import Json
from .job import Parcel


def pack_parcel(settings: Json, functions: object) -> bytes:
    import cloudpickle  # type: ignore[import-untyped]  # only other processes need it

    try:
        return pickle.dumps((settings, cloudpickle.dumps(functions)))
    except Exception as error:
        raise TypeError(
            f"the function cannot be sent to a worker: {error}; "
            "make that inside the function, or use threads"
        ) from error


def unpack_parcel(parcel: Parcel) -> tuple[Json, Any]:
    assert isinstance(parcel, bytes)
    settings, functions = pickle.loads(parcel)
    try:
        return settings, pickle.loads(functions)
    except Exception as error:
        raise ValueError(
            f"a worker cannot load the function: {type(error).__name__}: {error}; "
            "each needs the same Python, the function's module and those that it uses"
        ) from error
