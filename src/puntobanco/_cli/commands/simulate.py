"""`puntobanco simulate`."""

import functools
from typing import Annotated

from ..._game.procedure import Procedure
from ..._studies.simulation.study import Simulation, simulate
from ..bet_options import BetOptions
from ..options import AsJson, Panel, option, procedure_options, whole_option, with_options
from ..output import Json, estimates, percent, say, show_json, show_table, show_totals
from ..running import RunOptions, run_and_show, run_json, show_heading, show_result

PANEL = Panel.STUDIES
DEFAULT_SHOES = 10**6


@with_options(choice=BetOptions, procedure=procedure_options, run=RunOptions)
def command(
    *,
    shoes: Annotated[int | None, whole_option("Play this many shoes; by default, 1e6.")] = None,
    rounds: Annotated[int | None, whole_option("Or play exactly this many rounds.")] = None,
    precision: Annotated[
        str | None, option("X", "Or play until each bet's standard error is under X.")
    ] = None,
    as_json: AsJson = False,
    choice: BetOptions,
    procedure: Procedure,
    run: RunOptions,
) -> None:
    """Play many shoes, and report the results with their standard errors."""
    if shoes is None and rounds is None and precision is None:
        shoes = DEFAULT_SHOES
    study = functools.partial(
        simulate,
        shoes=shoes,
        rounds=rounds,
        precision=precision,
        bets=choice.chosen(),
        procedure=procedure,
    )
    run_and_show(study, run, functools.partial(show, as_json=as_json))


@show_result.register(Simulation)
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
    show_totals({cell: rate.value or 0 for cell, rate in result.total_rates.items()})
    errors = [e.standard_error for e in result.total_rates.values() if e.standard_error]
    if errors:
        say(f"Standard errors run from {100 * min(errors):.2g} to {100 * max(errors):.2g}.")
    if result.bets:
        _show_bets(result)


def _show_bets(result: Simulation) -> None:
    show_table(
        "Return per unit staked",
        ["Bet", "Simulated", "Exact", "z"],
        [
            (
                name,
                bet.ev,
                f"{float(bet.ev_exact):.6f}",
                "-" if bet.z_score is None else f"{bet.z_score:+.2f}",
            )
            for name, bet in result.bets.items()
        ],
    )
    if result.cut_card_effect:
        say(
            "Exact returns are off the top of the shoe, so z includes the cut-card effect.",
            "A --max-rounds that stops short of the cut card (60, at eight decks) removes it.",
        )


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
        "cut_card_effect": result.cut_card_effect,
        "bets": {
            name: {
                "ev": bet.ev.value,
                "standard_error": bet.ev.standard_error,
                "ev_exact": str(bet.ev_exact),
                "z_score": bet.z_score,
                "hits": bet.hits,
            }
            for name, bet in result.bets.items()
        },
        "totals": result.totals.tolist(),
        "total_rates": [[cell.value for cell in row] for row in cells],
        "total_rates_standard_error": [[cell.standard_error for cell in row] for row in cells],
    }
