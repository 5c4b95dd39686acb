"""`puntobanco audit`."""

import functools
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any

import typer

from ..._studies.audit.study import audit
from ..._support.sheets import csv_writer
from ..bet_options import PayOptions
from ..log_options import LogOptions
from ..options import AsJson, Overwrite, Panel, amount_option, option, whole_option, with_options
from ..output import FAULTS_FOUND, show_result

PANEL = Panel.LOGS


@with_options(reader=LogOptions, choice=PayOptions)
def command(
    *,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="CSV, JSON, xlsx, Parquet (or a folder of it) or results."
        ),
    ],
    decks: Annotated[
        int | None, whole_option("Decks in a shoe; by default, what the file states, or 8.")
    ] = None,
    payout: Annotated[
        str | None, option("net|returned|winnings", "What the log's amounts mean.")
    ] = None,
    commission_step: Annotated[
        str | None, amount_option("Commission is rounded up to a multiple of this.")
    ] = None,
    output: Annotated[Path | None, option("FILE", "Also write every fault, as CSV.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    reader: LogOptions,
    choice: PayOptions,
) -> None:
    """Check a log against the rules. Exit status 1 means faults were found."""
    convention: Any = payout
    bets = choice.read()[0]
    check = functools.partial(
        audit,
        reader.read(file),
        decks=decks,
        bets=bets,
        payout=convention,
        commission_step=commission_step,
    )
    if output is None:
        result = check()
    elif output.exists() and output.samefile(file):
        raise ValueError("--output names the log itself; choose another file")
    else:
        with csv_writer(output, overwrite=overwrite) as write:
            write(["row", "kind", "message"])
            result = check(on_fault=lambda fault: write(astuple(fault)))

    show_result(result, as_json=as_json)
    if result.faults:
        raise typer.Exit(FAULTS_FOUND)
    if not result.checked:
        raise ValueError(
            f"{file}: nothing could be checked, since no record has cards, totals or a payout"
        )
