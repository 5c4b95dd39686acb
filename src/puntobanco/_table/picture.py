"""The five roads, each with the kind of mark that a scoreboard gives it."""

from typing import TYPE_CHECKING

from .._game.roads import ROWS, TITLES, Cell, Roads
from .._support.canvas import BLUE, GREEN, RED, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_COLUMNS = 400
_COLOURS = {"B": RED, "r": RED, "P": BLUE, "b": BLUE, "T": GREEN}
_CELL = 0.26  # inches


def draw_roads(roads: Roads) -> "Figure":
    columns = max([23, *(cell.column for grid in roads.grids.values() for cell in grid)]) + 1
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"these roads are {columns} columns wide; a picture takes up to {MAX_COLUMNS}"
        )
    figure = new_figure(columns * _CELL + 0.2, len(TITLES) * (ROWS * _CELL + 0.35))
    for axes, (name, cells) in zip(figure.subplots(len(TITLES)), roads.grids.items(), strict=True):
        axes.set(
            xlim=(-0.5, columns - 0.5),
            ylim=(ROWS - 0.5, -0.5),
            aspect="equal",
            xticks=[],
            yticks=[],
        )
        axes.set_title(TITLES[name], loc="left", fontsize=10)
        axes.vlines([c + 0.5 for c in range(columns)], -0.5, ROWS, color="#dddddd", linewidth=0.6)
        axes.hlines([r + 0.5 for r in range(ROWS)], -0.5, columns, color="#dddddd", linewidth=0.6)
        for cell in cells:
            _draw_cell(axes, name, cell)
    return figure


def _draw_cell(axes: "Axes", road: str, cell: Cell) -> None:
    x, y, colour = cell.column, cell.row, _COLOURS[cell.mark]
    if road == "cockroach":
        axes.plot([x - 0.3, x + 0.3], [y + 0.3, y - 0.3], color=colour, linewidth=2.2)
        return
    fill = "none" if road in ("big_road", "big_eye") else colour
    axes.plot(x, y, "o", markersize=13, markeredgewidth=1.8, color=colour, markerfacecolor=fill)
    if road == "bead_plate" or cell.ties:
        text, ink = (str(cell.ties), GREEN) if cell.ties else (cell.mark, "white")
        axes.text(
            x, y, text, color=ink, ha="center", va="center_baseline", fontsize=8, weight="bold"
        )
