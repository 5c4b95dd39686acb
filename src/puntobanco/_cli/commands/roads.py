"""`puntobanco roads`."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from ..._display.roads import all_roads
from ..._engine.dealing.blocks import blocks
from ..._game.procedure import Procedure
from ..._game.roads import roads
from ..._support.display import json_of
from ..log_options import LogOptions
from ..near_misses import unless_a_file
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
from ..output import console, say, show_json, show_lines
from ..running import PictureOptions

PANEL = Panel.TABLE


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
        opened = reader.read_rounds(log, overwrite=picture.overwrite)
        shoes = itertools.islice(opened.shoes(), min(index, 2**31), None)
        records = next(shoes, None)
        if records is None:
            raise ValueError(f"{log} has no shoe {index}; the first is 0")
        drawn = roads(record.winner for record in records)
        if index == 0 and next(shoes, None):  # to count them all, a long log would be read whole
            say(
                f"{log} has several shoes, and only the first is drawn; --index 1 draws the second",
                style="yellow",
                stderr=True,
            )
    if seed is not None:
        drawn = roads(next(blocks(shoes=1, seed=seed, start=index, procedure=procedure)).winner)
    if results:
        with unless_a_file(results, "results such as BBPTP", "--log"):
            drawn = roads(" ".join(results))
    with picture.drawn_after(drawn):
        if as_json:
            show_json(json_of(drawn))
        else:
            show_lines(all_roads(drawn, console().width))
