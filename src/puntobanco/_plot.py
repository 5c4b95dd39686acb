"""`plot`: the picture of a result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ._game.roads import Roads
from ._game.session import SessionResult
from ._studies.counting.picture import draw_count
from ._studies.counting.study import CountStudy
from ._studies.systems.picture import draw_backtest, draw_sessions
from ._studies.systems.study import SessionStudy
from ._support.atomic import PathLike, writing
from ._support.canvas import check_picture
from ._support.checks import shown
from ._table.picture import draw_roads

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    result: Roads | CountStudy | SessionStudy | SessionResult | Mapping[str, SessionResult],
    path: PathLike | None = None,
    *,
    overwrite: bool = False,
) -> "Figure":
    """Draw roads, a study, or sessions by name. With a `path`, save it as .png, .svg or .pdf."""
    if isinstance(result, Roads):
        figure = draw_roads(result)
    elif isinstance(result, CountStudy):
        figure = draw_count(result)
    elif isinstance(result, SessionStudy):
        figure = draw_sessions(result)
    elif isinstance(result, SessionResult | Mapping):
        figure = draw_backtest(result if isinstance(result, Mapping) else {"": result})
    else:
        raise TypeError(f"there is no picture of {shown(result)}")
    if path is not None:
        kind = check_picture(path, overwrite=overwrite)
        with writing(path, overwrite=overwrite) as file:
            figure.savefig(file, format=kind, dpi=120)
    return figure
