"""`puntobanco simulate`."""

import functools
from typing import Annotated

from ..._game.procedure import Procedure
from ..._studies.simulation.study import Simulation, simulate
from ..._studies.simulation.tables import simulation_blocks
from ..bet_options import BetOptions
from ..options import AsJson, Panel, option, procedure_options, whole_option, with_options
from ..output import Json, estimates, show_blocks, show_json
from ..running import RunOptions, run_and_show, run_json, show_result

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
    show_blocks(simulation_blocks(result, command=True))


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
