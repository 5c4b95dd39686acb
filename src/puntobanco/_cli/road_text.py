"""The roads as lines of text, two characters a cell."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from .._game.roads import DERIVED, ROWS, TITLES, Cell, Roads, extent
from .._game.tables import MARK_COLOURS

_MARKS = {"r": "red", "b": "blue", None: "none"}


def grid(cells: Sequence[Cell], columns: range) -> list[Text]:
    at = {(cell.column, cell.row): cell for cell in cells}
    lines = [Text() for _ in range(ROWS)]
    for row, line in enumerate(lines):
        for column in columns:
            cell = at.get((column, row))
            line.append(cell.mark if cell else ".", MARK_COLOURS[cell.mark] if cell else "dim")
            ties = cell.ties if cell else 0
            line.append("+" if ties > 9 else str(ties or " "), MARK_COLOURS["T"] if ties else "")
        line.rstrip()
    return lines


def whole_road(cells: Sequence[Cell], width: int) -> Iterator[Text]:
    """What is wider than `width` goes on underneath."""
    columns, fits = range(extent(cells)), max(width // 2, 1)
    for first in columns[::fits]:
        yield from (*grid(cells, columns[first : first + fits]), Text())


def all_roads(drawn: Roads, width: int) -> Iterator[Text]:
    for name, cells in drawn.grids.items():
        yield from (Text(TITLES[name], "bold"), *whole_road(cells, width))
    yield from legend(drawn)


def legend(drawn: Roads) -> Iterator[Text]:
    yield Text("A digit counts the ties after a result; r is red and b is blue.")
    for side, marks in drawn.ask.items():
        named = (
            f"{TITLES[name]} {_MARKS[mark]}" for name, mark in zip(DERIVED, marks, strict=True)
        )
        yield Text(f"If {side.name.title()} wins next: {', '.join(named)}.")
