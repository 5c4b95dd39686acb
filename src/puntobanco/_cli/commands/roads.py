"""`puntobanco roads`."""

import itertools
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from ..._engine.dealing.shoes import deal, shuffle
from ..._game.procedure import Procedure
from ..._game.roads import DERIVED, ROWS, TITLES, Cell, Roads, roads
from ..log_options import LogOptions
from ..options import (
    AsJson,
    Index,
    Panel,
    option,
    procedure_options,
    refuse_unused,
    whole_option,
    with_options,
)
from ..output import Json, console, say, show_json
from ..running import PictureOptions

PANEL = Panel.TABLE
_STYLES = {"B": "red", "r": "red", "P": "blue", "b": "blue", "T": "green"}
_MARKS = {"r": "red", "b": "blue", None: "none"}


@with_options(reader=LogOptions, procedure=procedure_options, picture=PictureOptions)
def command(
    *,
    results: Annotated[
        list[str] | None, typer.Argument(metavar="RESULTS", help="Such as BBPTP, or 庄庄闲和闲.")
    ] = None,
    seed: Annotated[int | None, whole_option("Or deal a shoe of this seed.")] = None,
    log: Annotated[Path | None, option("FILE", "Or take a shoe from this log.")] = None,
    index: Index = 0,
    as_json: AsJson = False,
    reader: LogOptions,
    procedure: Procedure,
    picture: PictureOptions,
) -> None:
    """Draw the bead plate, the big road and the three derived roads."""
    if [results or None, seed, log].count(None) != 2:
        raise ValueError("give one of results (such as BBPTP), --seed and --log")
    if seed is None:
        refuse_unused("without --seed", procedure, index=index and log is None)
    if log is None:
        refuse_unused("without --log", reader)
    else:
        shoes = itertools.islice(reader.read(log).shoes(), min(index, 2**31), None)
        records = next(shoes, None)
        if records is None:
            raise ValueError(f"{log} has no shoe {index}; the first is 0")
        drawn = roads(record.winner for record in records)
    if seed is not None:
        shoe = shuffle(1, decks=procedure.decks, seed=seed, start=index)
        drawn = roads(deal(shoe, procedure=procedure).winner)
    if results:
        drawn = roads(" ".join(results))
    with picture.drawn_after(drawn):
        if as_json:
            show_json(_json(drawn))
        else:
            show_all(drawn)


def _json(drawn: Roads) -> Json:
    return {
        "results": drawn.results,
        **{name: getattr(drawn, name) for name in DERIVED},
        "ask": {side.name.lower(): marks for side, marks in drawn.ask.items()},
        "grids": {name: list(map(asdict, cells)) for name, cells in drawn.grids.items()},
    }


def show_all(drawn: Roads) -> None:
    for name, cells in drawn.grids.items():
        say(TITLES[name], style="bold")
        show_grid(cells)
    say("A digit counts the ties after a result; r is red and b is blue.")
    for side, marks in drawn.ask.items():
        named = (
            f"{TITLES[name]} {_MARKS[mark]}" for name, mark in zip(DERIVED, marks, strict=True)
        )
        say(f"If {side.name.title()} wins next: {', '.join(named)}.")


def show_grid(cells: tuple[Cell, ...]) -> None:
    """Two characters a cell. What is wider than the terminal goes on underneath."""
    out, at = console(), {(cell.column, cell.row): cell for cell in cells}
    width = max((cell.column for cell in cells), default=0) + 1
    fits = max(out.width // 2, 1)
    for first in range(0, width, fits):
        for row in range(ROWS):
            line = Text()
            for column in range(first, min(first + fits, width)):
                cell = at.get((column, row))
                line.append(cell.mark if cell else ".", _STYLES[cell.mark] if cell else "dim")
                ties = cell.ties if cell else 0
                line.append("+" if ties > 9 else str(ties or " "), _STYLES["T"] if ties else "")
            line.rstrip()
            out.print(line)
        say("")
