"""`puntobanco audit`."""

import functools
import itertools
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated, Any

import typer

from ..._game.money import written
from ..._studies.audit.patrons import Patron
from ..._studies.audit.report import Audit
from ..._studies.audit.statistics import LEVEL
from ..._studies.audit.study import audit
from ..._support.sheets import csv_writer
from ..bet_options import PayOptions
from ..log_options import LogOptions
from ..options import AsJson, Overwrite, Panel, amount_option, option, whole_option, with_options
from ..output import FAULTS_FOUND, Json, say, show_json, show_table

PANEL = Panel.LOGS
SHOWN = 200  # faults in the terminal
PATRONS_SHOWN = 10  # and any more who raise an alarm, up to SHOWN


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

    if as_json:
        comparisons = [{**asdict(each), "alarm": each.alarm} for each in result.comparisons]
        faults = [vars(fault) for fault in result.faults]
        patrons = {name: _patron_json(patron) for name, patron in result.patrons.items()}
        parts = {"faults": faults, "comparisons": comparisons, "patrons": patrons}
        show_json({**vars(result), **parts, "passed": result.passed})
    else:
        _show(result)
    if result.faults:
        raise typer.Exit(FAULTS_FOUND)
    if not result.checked:
        raise ValueError(
            f"{file}: nothing could be checked, since no record has cards, totals or a payout"
        )


def _patron_json(patron: Patron) -> Json:
    money = {"staked": written(patron.staked), "net": written(patron.net)}
    return {**vars(patron), **money, "alarm": patron.alarm}


def _show_patrons(patrons: dict[str, Patron]) -> None:
    alarms = sum(patron.alarm for patron in patrons.values())
    shown = min(max(alarms, PATRONS_SHOWN), SHOWN)
    show_table(
        "Patrons, the most suspicious first (an alarm is a doubt, not a fault)",
        ["Patron", "Wagers", "Staked", "Net", "Expected", "Corrected p", ""],
        [
            (
                name,
                f"{each.wagers:,}",
                written(each.staked),
                written(each.net),
                f"{each.expected:.2f}",
                f"{each.p_value:.2g}" if each.p_value > 1e-300 else "<1e-300",
                f"ALARM: {each.test} ({each.bet})" if each.alarm else "",
            )
            for name, each in itertools.islice(patrons.items(), shown)
        ],
    )
    if len(patrons) > shown:
        say(f"And {len(patrons) - shown:,} more; --json lists them all.")
    say(f"A room of honest patrons raises any alarm at most {LEVEL:.0%} of the time.")


def _show(result: Audit) -> None:
    say(*result.reading)
    if result.not_checked:
        say("", "Not checked", style="bold")
        say(*result.not_checked)
    if result.comparisons:
        show_table(
            "Beside exact theory (an alarm is a doubt, not a fault)",
            ["Figure", "Observed", "Expected", "Standard error", "Corrected p", ""],
            [
                (
                    each.name,
                    *map(_figure, (each.observed, each.expected, each.standard_error)),
                    f"{each.p_value:.2g}",
                    "ALARM" if each.alarm else "",
                )
                for each in result.comparisons
            ],
        )
        say(f"A fair log raises any alarm at most {LEVEL:.0%} of the time.")
    if result.patrons:
        _show_patrons(result.patrons)

    total = sum(result.fault_counts.values())
    if total:
        show_table("Faults", ["Row", "Kind", "Reason"], map(astuple, result.faults[:SHOWN]), left=3)
    if total > SHOWN:
        say(f"And {total - SHOWN:,} more; --output FILE lists them all.")
    if result.diagnosis:
        say("", result.diagnosis, style="bold red")
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in result.fault_counts.items())
    verdict = f"faults: {kinds}" if total else "no faults" if result.checked else "not a pass"
    wagers = f"; {result.wagers:,} wagers" if result.wagers else ""
    counts = f"{result.rounds:,} rounds, {result.checked:,} checked{wagers}"
    say("", f"{counts}; {verdict}.", style="bold")


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
