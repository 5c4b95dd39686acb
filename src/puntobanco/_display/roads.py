"""The roads as JSON, as text for a terminal, as grids for a notebook, and as a picture."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from .._game.roads import DERIVED, ROWS, TITLES, Cell, Roads, extent
from .._support.canvas import BLUE, GREEN, RED, new_figure, picture_of
from .._support.display import html_of, json_of
from .._support.documents import Block, Paragraph
from .._support.notebook import MAX_COLUMNS, Colour, Mark, MarkGrid, html
from .._support.packing import Json

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

StyledLine: TypeAlias = list[tuple[str, str]]  # pieces of text, each with a style such as "bold"

MARK_COLOURS: dict[str, Colour] = {"B": "red", "r": "red", "P": "blue", "b": "blue", "T": "green"}
_INKS = {"red": RED, "blue": BLUE, "green": GREEN}
_MAX_PICTURE_COLUMNS = 400
_CELL = 0.26  # inches


@json_of.register
def _roads_json(drawn: Roads) -> Json:
    return drawn.view()


def road_lines(cells: Sequence[Cell], columns: range) -> Iterator[StyledLine]:
    """Some columns of one road as text. A cell is two characters: its mark, and its ties."""
    at = {(cell.column, cell.row): cell for cell in cells}
    for row in range(ROWS):
        line: StyledLine = []
        for column in columns:
            cell = at.get((column, row))
            line.append((cell.mark, MARK_COLOURS[cell.mark]) if cell else (".", "dim"))
            if cell and cell.ties:
                line.append(("+" if cell.ties > 9 else str(cell.ties), MARK_COLOURS["T"]))
            elif column != columns[-1]:
                line.append((" ", ""))
        yield line


def whole_road(cells: Sequence[Cell], width: int) -> Iterator[StyledLine]:
    """One road as text. A road of more than `width` characters continues underneath."""
    columns, fits = range(extent(cells)), max(width // 2, 1)
    for first in columns[::fits]:
        yield from road_lines(cells, columns[first : first + fits])
        yield []


def all_roads(drawn: Roads, width: int) -> Iterator[StyledLine]:
    for name, cells in drawn.grids.items():
        yield [(TITLES[name], "bold")]
        yield from whole_road(cells, width)
    for sentence in legend(drawn):
        yield [(sentence, "")]


def legend(drawn: Roads) -> Iterator[str]:
    yield "A digit counts the ties after a result; r is red and b is blue."
    for side, marks in drawn.ask.items():
        named = (
            f"{TITLES[name]} {MARK_COLOURS[mark] if mark else 'none'}"
            for name, mark in zip(DERIVED, marks, strict=True)
        )
        yield f"If {side.name.title()} wins next: {', '.join(named)}."


@html_of.register
def _roads_html(drawn: Roads) -> str:
    return html(roads_blocks(drawn))


def roads_blocks(drawn: Roads) -> Iterator[Block | MarkGrid]:
    for name, cells in drawn.grids.items():
        yield _grid(TITLES[name], cells)
    yield Paragraph("A small number counts the ties after a result; r is red and b is blue.")


def _grid(title: str, cells: tuple[Cell, ...]) -> MarkGrid:
    """Like a scoreboard, a road that is too wide keeps its latest columns."""
    width = extent(cells)
    columns = range(width)[-MAX_COLUMNS:]
    marks = {
        (cell.column, cell.row): Mark(cell.mark, MARK_COLOURS[cell.mark], str(cell.ties or ""))
        for cell in cells
    }
    if len(columns) < width:
        title += f": the last {len(columns)} columns of {width:,}"
    return MarkGrid(
        title, [[marks.get((column, row)) for column in columns] for row in range(ROWS)]
    )


@picture_of.register(Roads)
def _roads_picture(roads: Roads) -> "Figure":
    columns = max([23, *(cell.column for grid in roads.grids.values() for cell in grid)]) + 1
    if columns > _MAX_PICTURE_COLUMNS:
        raise ValueError(
            f"these roads are {columns} columns wide; a picture takes up to {_MAX_PICTURE_COLUMNS}"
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
    """Draw a ring, a disc or a slash, whichever a scoreboard uses for this road."""
    x, y, colour = cell.column, cell.row, _INKS[MARK_COLOURS[cell.mark]]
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
