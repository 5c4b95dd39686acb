"""How a result is shown, without the result knowing: its `display.py` registers each view here.

The terminal and a notebook both draw `blocks_of`, `--json` prints `json_of`, and `to_rows` gives
`rows_of`. Pictures are registered in the same way, with `picture_of` in canvas.py.
"""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .checks import shown

if TYPE_CHECKING:
    from .documents import Block


@functools.singledispatch
def blocks_of(result: object, *, command: bool = False, **options: Any) -> "Iterable[Block]":
    """The result as paragraphs and tables. With `command`, they name options, not arguments."""
    raise TypeError(f"there is no table of {shown(result)}")


@functools.singledispatch
def json_of(result: object, **options: Any) -> dict[str, Any]:
    """The keys are released, so they are written out, and not derived from the tables."""
    raise TypeError(f"there is no JSON for {shown(result)}")


@functools.singledispatch
def rows_of(result: object) -> Iterable[dict[str, Any]]:
    """Flat dicts with the same keys. The keys are released, and are JSON's wherever it has them."""
    raise TypeError(f"there are no rows for {shown(result)}")


def flat(data: dict[str, Any]) -> dict[str, Any]:
    """The part of some JSON that fits in a row: all but its lists and tables."""
    return {key: value for key, value in data.items() if not isinstance(value, dict | list | tuple)}


@functools.singledispatch
def html_of(result: object) -> str:
    """notebook.py registers how anything `Displayed` becomes HTML."""
    raise TypeError(f"there is no HTML for {shown(result)}")


class Displayed:
    """A base for a result that a notebook shows as its `blocks_of`."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return html_of(self)


class WithRows:
    """A base for a result that can be a table."""

    __slots__ = ()

    def to_rows(self) -> list[dict[str, Any]]:
        """The result as flat dicts with the same keys, for `pandas.DataFrame` or `csv.DictWriter`.

        There is a row for each bet, system or the like. An estimate is two keys, such as `ev` and
        `ev_standard_error`.
        """
        return list(rows_of(self))
