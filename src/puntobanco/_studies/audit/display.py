"""An audit as tables and as JSON."""

import itertools
from collections.abc import Iterator
from dataclasses import asdict, astuple, fields

from ..._game.money import grouped, written
from ..._support.display import blocks_of, json_of, rows_of
from ..._support.documents import GAP, Block, Paragraph, table
from ..._support.packing import Json
from ..._support.words import counted
from .patrons import Patron
from .report import Audit, Fault, reservations
from .statistics import LEVEL, Comparison

_MAX_IN_A_TERMINAL, _MAX_IN_A_NOTEBOOK = 200, 20  # faults, or patrons
_FEWEST_PATRONS = 10  # more are shown only if more raise an alarm


@blocks_of.register
def _audit_blocks(result: Audit, *, command: bool = False) -> Iterator[Block]:
    most = _MAX_IN_A_TERMINAL if command else _MAX_IN_A_NOTEBOOK
    yield from map(Paragraph, result.reading)
    if result.not_checked:
        yield GAP
        yield Paragraph("Not checked", "strong")
        yield from map(Paragraph, result.not_checked)
    if result.comparisons:
        yield table(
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
        for each in result.comparisons:
            if each.detail:
                yield Paragraph(f"Alarm, {each.name}: {each.detail}.", "caution")
        yield Paragraph(f"A fair log raises any alarm at most {LEVEL:.0%} of the time.")
    if result.patrons:
        yield from _patrons(result.patrons, most, "--json" if command else ".patrons")

    total = sum(result.fault_counts.values())
    if total:
        yield table("Faults", ["Row", "Kind", "Reason"], map(astuple, result.faults[:most]), left=3)
    if total > most:
        where = "--output FILE lists them all" if command else "see .faults"
        yield Paragraph(f"And {total - most:,} more; {where}.")
    if result.diagnosis:
        yield GAP
        yield Paragraph(result.diagnosis, "fault" if total else "caution")
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in result.fault_counts.items())
    if total or not result.checked:
        verdict = f"faults: {kinds}" if total else "not a pass"
    elif doubts := reservations(result):
        verdict = f"not a clean pass: 0 faults, {', '.join(doubts)}"
    else:
        verdict = "no faults"
    wagers = f"; {result.wagers:,} wagers" if result.wagers else ""
    counts = f"{counted(result.rounds, 'round')}, {result.checked:,} checked{wagers}"
    yield GAP
    yield Paragraph(f"{counts}; {verdict}.", "strong")


def _patrons(patrons: dict[str, Patron], most: int, where: str) -> Iterator[Block]:
    alarms = sum(patron.alarm for patron in patrons.values())
    shown = min(max(alarms, _FEWEST_PATRONS), most)
    yield table(
        "Patrons, the most suspicious first (an alarm is a doubt, not a fault)",
        ["Patron", "Wagers", "Staked", "Net", "Expected", "Corrected p", ""],
        [
            (
                name,
                f"{each.wagers:,}",
                grouped(each.staked),
                grouped(each.net),
                f"{each.expected:,.2f}",
                f"{each.p_value:.2g}" if each.p_value > 1e-300 else "<1e-300",
                f"ALARM: {each.test} ({each.bet})" if each.alarm else "",
            )
            for name, each in itertools.islice(patrons.items(), shown)
        ],
    )
    if len(patrons) > shown:
        yield Paragraph(f"And {len(patrons) - shown:,} more; {where} lists them all.")
    yield Paragraph(f"A room of honest patrons raises any alarm at most {LEVEL:.0%} of the time.")


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


@json_of.register
def _audit_json(result: Audit) -> Json:
    return {
        **{each.name: getattr(result, each.name) for each in fields(result)},
        "faults": [vars(fault) for fault in result.faults],
        "comparisons": [{**asdict(each), "alarm": each.alarm} for each in result.comparisons],
        "patrons": {name: _patron_json(patron) for name, patron in result.patrons.items()},
        "passed": result.passed,
    }


def _patron_json(patron: Patron) -> Json:
    money = {"staked": written(patron.staked), "net": written(patron.net)}
    return {**vars(patron), **money, "alarm": patron.alarm}


@rows_of.register
def _audit_rows(result: Audit) -> Iterator[Json]:
    """One for each fault, and then one for each comparison, with None for the other's keys."""
    keys = [each.name for kind in (Fault, Comparison) for each in fields(kind)]
    blank = dict.fromkeys(["finding", *keys, "alarm"])
    for fault in result.faults:
        yield blank | {"finding": "fault", **vars(fault)}
    for each in result.comparisons:
        yield blank | {"finding": "comparison", **asdict(each), "alarm": each.alarm}
