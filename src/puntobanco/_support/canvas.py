"""What every picture shares."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from .atomic import PathLike, check_target
from .checks import one_of, shown
from .extras import require
from .words import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, RED, GREEN, GREY = "#1f62b5", "#cf2e2e", "#1d8a4a", "#8a8a8a"


@functools.singledispatch
def picture_of(result: object) -> "Figure":
    """Each study registers the picture of its own result."""
    raise TypeError(f"there is no picture of {shown(result)}")


def new_figure(width: float, height: float) -> "Figure":
    """A figure that belongs to no window, so that nothing global is touched."""
    figure: Figure = require("matplotlib.figure").Figure((width, height), layout="constrained")
    return figure


def literal(text: str) -> str:
    """A user's text for a label, which Matplotlib must not take for mathematics."""
    return printable(text).replace("$", r"\$")


def check_picture(path: PathLike, *, overwrite: bool) -> str:
    """Refuse, before any long run, a picture that could not be written. Returns its format."""
    ending = one_of("file ending", Path(path).suffix, (".png", ".svg", ".pdf"))
    check_target(path, overwrite=overwrite)
    require("matplotlib")
    return ending[1:]
