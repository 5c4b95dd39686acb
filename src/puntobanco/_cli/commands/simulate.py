"""`puntobanco simulate`."""

import functools
from typing import Annotated

from ..._game.procedure import Procedure
from ..._studies.simulation.study import simulate
from ..bet_options import BetOptions
from ..options import AsJson, Panel, option, procedure_options, whole_option, with_options
from ..output import show_result
from ..running import RunOptions, run_and_show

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
    run_and_show(study, run, functools.partial(show_result, as_json=as_json))
