"""What a user's function returns for one block, checked."""

import numbers
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._engine.dealing.rounds import Rounds
from ..._support.checks import shown
from .sums import MAX_CELLS

Name: TypeAlias = str | int
Statistic: TypeAlias = Callable[[Rounds], Any]
Answer: TypeAlias = dict[Name, NDArray[Any]]

UNNAMED = "value"  # the name of a bare number or array
_NUMBERS = (int, float, np.integer, np.floating, np.bool_)


def call_checked(function: Statistic, rounds: Rounds, shoes: range) -> Answer:
    try:
        returned = function(rounds)
    except Exception as error:
        raise ValueError(
            f"the function raised {type(error).__name__} {on_shoes(shoes)}: {error}"
        ) from error
    if not isinstance(returned, Mapping):
        returned = {UNNAMED: returned}
    answer = {_name(key): _numbers(key, value, shoes) for key, value in returned.items()}
    if not answer:
        raise ValueError(
            f"the function returned no keys {on_shoes(shoes)}; return each in every block"
        )
    if (cells := sum(value.size for value in answer.values())) > MAX_CELLS:
        raise ValueError(
            f"the function returned {cells:,} numbers {on_shoes(shoes)}, and the most is "
            f"{MAX_CELLS:,}; return sums over the block, not a number for each round"
        )
    return answer


def on_shoes(shoes: range) -> str:
    return f"on shoes {shoes.start} to {shoes.stop - 1}"


def cell_name(name: Name, shape: tuple[int, ...], cell: int) -> str:
    """One number of an answer, for a message: `'ties'`, or `'margins'[9]`."""
    return f"{shown(name)}{[int(n) for n in np.unravel_index(cell, shape)] if shape else ''}"


def as_floats(value: NDArray[Any]) -> NDArray[np.float64]:
    """For comparing. An integer too large for a float becomes the largest float."""
    if value.dtype == object or value.itemsize > 8:
        value = np.clip(value.ravel(), -sys.float_info.max, sys.float_info.max).reshape(value.shape)
    return value.astype(np.float64)


def check_addable(before: Mapping[Name, Any], after: Mapping[Name, Any], where: str) -> None:
    """Refuse values that cannot be added, for their keys or their `shape`."""
    if before.keys() != after.keys():
        changed = sorted(before.keys() ^ after.keys(), key=str)
        raise ValueError(
            f"the function changed its keys {where}: only some blocks have {shown(changed)}; "
            "return every key in every block, with 0 if need be"
        )
    for name, value in after.items():
        if value.shape != before[name].shape:
            raise ValueError(
                f"the function changed the shape of {shown(name)} from {before[name].shape} to "
                f"{value.shape} {where}; return sums of one shape, as np.bincount does with a "
                "large enough minlength"
            )


def _name(key: object) -> Name:
    if isinstance(key, str):
        return str.__str__(key)
    if isinstance(key, numbers.Integral):
        return int(key)
    raise TypeError(f"the function returned the key {shown(key)}; use text or whole numbers")


def _numbers(key: object, value: Any, shoes: range) -> NDArray[Any]:
    """A copy, since the function may fill the same array again."""

    def fault(what: str) -> str:
        return f"the function returned {what} for {shown(key)} {on_shoes(shoes)}"

    if isinstance(value, np.ndarray) and type(value) is not np.ndarray and np.ma.is_masked(value):
        raise ValueError(f"{fault('masked values')}; fill them with 0")
    # In a list, NumPy would round large integers to floats.
    array = np.array(value, object if isinstance(value, list | tuple) else None)
    floats: Any = array if array.dtype.kind == "f" else None
    if array.dtype.kind not in "biuf":
        if array.dtype != object or not all(isinstance(cell, _NUMBERS) for cell in array.flat):
            raise TypeError(f"{fault(shown(value))}; return integers, floats or arrays of them")
        cells = [
            cell if isinstance(cell, float | np.floating) else int(cell) for cell in array.flat
        ]
        array = np.array(cells, object).reshape(array.shape)
        floats = [cell for cell in cells if not isinstance(cell, int)]
    if floats is not None and not np.isfinite(floats).all():
        what = "NaN" if np.isnan(floats).any() else "infinity"
        raise ValueError(f"{fault(what)}; return finite sums, and divide them later with ratio()")
    return array
