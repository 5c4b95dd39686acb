"""`puntobanco simulate`."""

import functools
from typing import Annotated

from .._game.procedure import Procedure
from .._studies.simulation import Simulation, simulate
from .options import AsJson, procedure_options, whole_option, with_options
from .output import Json, estimates, percent, say, show_json, show_table
from .running import RunOptions, run_and_show, run_json, show_heading

DEFAULT_SHOES = 10**6


@with_options(procedure=procedure_options, run=RunOptions)
def command(
    *,
    shoes: Annotated[int | None, whole_option("Play this many shoes; by default, 1e6.")] = None,
    rounds: Annotated[int | None, whole_option("Or play exactly this many rounds.")] = None,
    as_json: AsJson = False,
    procedure: Procedure,
    run: RunOptions,
) -> None:
    """Play many shoes, and report the results with their standard errors."""
    if shoes is None and rounds is None:
        shoes = DEFAULT_SHOES
    study = functools.partial(simulate, shoes=shoes, rounds=rounds, procedure=procedure)
    run_and_show(study, run, functools.partial(show, as_json=as_json))


def show(result: Simulation, *, as_json: bool) -> None:
    if as_json:
        show_json(_json(result))
        return
    show_heading(result, f"{result.rounds:,} rounds from {result.shoes:,} shoes")
    rows = [
        (side.name.title(), f"{won:,}", percent(result.win_rates[side]))
        for side, won in result.wins.items()
    ]
    rows += [
        ("Naturals", f"{result.naturals:,}", percent(result.natural_rate)),
        ("Cards a round", "", str(result.cards_per_round)),
        ("Rounds a shoe", "", str(result.rounds_per_shoe)),
    ]
    show_table("", ["Result", "Rounds", "Rate"], rows)
    _show_totals(result)


def _show_totals(result: Simulation) -> None:
    show_table(
        "Final totals, in % of rounds: Player down, Banker across",
        ["", *map(str, range(10))],
        [
            [player, *(f"{100 * count / result.rounds:.3f}" for count in row)]
            for player, row in enumerate(result.totals.tolist())
        ],
    )
    errors = [e.standard_error for e in result.total_rates.values() if e.standard_error]
    if errors:
        say(f"Standard errors run from {100 * min(errors):.2g} to {100 * max(errors):.2g}.")


def _json(result: Simulation) -> Json:
    cells = [[result.total_rates[player, banker] for banker in range(10)] for player in range(10)]
    return {
        "study": "simulate",
        "shoes": result.shoes,
        "rounds": result.rounds,
        **run_json(result),
        "wins": {side.name.lower(): won for side, won in result.wins.items()},
        "win_rates": estimates(**{s.name.lower(): rate for s, rate in result.win_rates.items()}),
        "naturals": result.naturals,
        **estimates(
            natural_rate=result.natural_rate,
            cards_per_round=result.cards_per_round,
            rounds_per_shoe=result.rounds_per_shoe,
        ),
        "totals": result.totals.tolist(),
        "total_rates": [[cell.value for cell in row] for row in cells],
        "total_rates_standard_error": [[cell.standard_error for cell in row] for row in cells],
    }
