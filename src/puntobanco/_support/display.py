"""How a result is shown, without the result knowing: its `display.py` registers each view here.

The terminal and a notebook both draw `blocks_of`, and `--json` prints `json_of`. Pictures are
registered in the same way, with `picture_of` in canvas.py.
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
def html_of(result: object) -> str:
    """notebook.py registers how anything `Displayed` becomes HTML."""
    raise TypeError(f"there is no HTML for {shown(result)}")


class Displayed:
    """A base for a result that a notebook shows as its `blocks_of`."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return html_of(self)
