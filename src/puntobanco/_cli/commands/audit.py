"""`puntobanco audit`."""

import functools
from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from ..._game.catalogue import find_bets
from ..._game.money import positive
from ..._logs.money.conventions import PAYOUTS, Terms
from ..._studies.audit.report import reservations
from ..._studies.audit.study import audit
from ..._support.checks import one_of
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
            metavar="FILE",
            help="CSV, JSON, xlsx, SQLite, Parquet (or a folder of it), results or raw shoes.",
        ),
    ],
    decks: Annotated[
        int | None, whole_option("Decks in a shoe; by default, what the file states, or 8.")
    ] = None,
    continuous: Annotated[
        bool,
        typer.Option("--continuous", help="Each round comes from a full shoe, as online."),
    ] = False,
    payout: Annotated[
        str | None, option("net|returned|winnings|running", "What the log's amounts mean.")
    ] = None,
    commission_step: Annotated[
        str | None, amount_option("Commission is rounded up to a multiple of this.")
    ] = None,
    output: Annotated[Path | None, option("FILE", "Also write every fault, as CSV.")] = None,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Also exit with 1 for an alarm, or anything not checked."),
    ] = False,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    reader: LogOptions,
    choice: PayOptions,
) -> None:
    """Check a log against the rules. Exit status 1 means faults were found."""
    bets = tuple(find_bets(choice.read()[0]))
    step = None if commission_step is None else positive("commission_step", commission_step)
    if payout is not None:
        one_of("payout", payout, PAYOUTS)
    log = reader.read(file, overwrite=overwrite, payout=payout, terms=Terms(bets, step))
    check = functools.partial(
        audit, log, decks=decks, continuous=continuous, bets=bets, commission_step=step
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
            f"{file}: nothing could be checked, since no record has cards, totals or a payout; "
            "if some do, say where with --mapping"
        )
    if strict and reservations(result):
        raise typer.Exit(FAULTS_FOUND)
