"""`plot`: the picture of a result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ._game.roads import Roads
from ._game.session import SessionResult
from ._studies.counting.study import CountStudy
from ._studies.measuring.result import Measurement
from ._studies.systems.result import SessionStudy
from ._studies.trips.study import Trip
from ._support.atomic import PathLike, writing
from ._support.canvas import check_picture, picture_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    result: Roads
    | CountStudy
    | SessionStudy
    | Trip
    | Measurement
    | SessionResult
    | Mapping[str, SessionResult],
    path: PathLike | None = None,
    *,
    overwrite: bool = False,
) -> "Figure":
    """Draw a result, on a Matplotlib figure that belongs to no window. It needs the `plot` extra.

    Args:
        result: Roads, a study of counting or of sessions, a trip, a measurement, one session, or
            sessions by name.
        path: Also save the picture here, as .png, .svg or .pdf.
        overwrite: Whether a file that exists may be replaced.
    """
    figure = picture_of(result)
    if path is not None:
        kind = check_picture(path, overwrite=overwrite)
        with writing(path, overwrite=overwrite) as file:
            figure.savefig(file, format=kind, dpi=120)
    return figure
