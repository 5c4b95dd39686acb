"""`plot`: the picture of a result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ._game.roads import Roads
from ._game.session import SessionResult
from ._studies.counting.study import CountStudy
from ._studies.systems.result import SessionStudy
from ._studies.trips.study import Trip
from ._support.atomic import PathLike, writing
from ._support.canvas import check_picture, picture_of
from ._table.picture import draw_roads

if TYPE_CHECKING:
    from matplotlib.figure import Figure

picture_of.register(Roads, draw_roads)


def plot(
    result: Roads | CountStudy | SessionStudy | Trip | SessionResult | Mapping[str, SessionResult],
    path: PathLike | None = None,
    *,
    overwrite: bool = False,
) -> "Figure":
    """Draw roads, a study, or sessions by name. With a `path`, save it as .png, .svg or .pdf."""
    figure = picture_of(result)
    if path is not None:
        kind = check_picture(path, overwrite=overwrite)
        with writing(path, overwrite=overwrite) as file:
            figure.savefig(file, format=kind, dpi=120)
    return figure
