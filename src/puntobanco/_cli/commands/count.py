"""`puntobanco count`."""

import functools
from typing import Annotated

import typer

from ..._game.procedure import Procedure
from ..._studies.counting.display import RISK_OF_RUIN
from ..._studies.counting.figures import check_risk
from ..._studies.counting.study import count
from ..bet_options import BetOptions
from ..options import (
    AsJson,
    Panel,
    numbers,
    option,
    procedure_options,
    whole_option,
    with_options,
)
from ..output import show_result
from ..running import PictureOptions, RunOptions, run_and_show

PANEL = Panel.STUDIES


@with_options(
    choice=BetOptions, procedure=procedure_options, run=RunOptions, picture=PictureOptions
)
def command(
    *,
    tags: Annotated[
        str | None,
        option(
            "A,2,...,9,T",
            "Tags: 10 by value, 13 by rank, 4 by suit or 2 by colour; by default, suggested.",
        ),
    ] = None,
    kind: Annotated[
        str | None,
        option(
            "NAME", "Suggest tags by value, rank, suit or colour; by default, as suits the bet."
        ),
    ] = None,
    level: Annotated[int | None, whole_option("The largest suggested tag; by default, 2.")] = None,
    trigger: Annotated[str | None, option("X", "Bet from this count up; by default, best.")] = None,
    running_start: Annotated[
        int | None, whole_option("Use the running count, from N, and not the true count.")
    ] = None,
    perfect: Annotated[bool, typer.Option("--perfect", help="Solve every round exactly.")] = False,
    shoes: Annotated[int | None, whole_option("Shoes to play: 5e6, or 1e5 with --perfect.")] = None,
    risk_of_ruin: Annotated[str, option("P", "The risk to size the bankroll for.")] = RISK_OF_RUIN,
    as_json: AsJson = False,
    choice: BetOptions,
    procedure: Procedure,
    run: RunOptions,
    picture: PictureOptions,
) -> None:
    """Find how much a card counter could win from a bet, and at what depth."""
    name, known = choice.only()
    check_risk(risk_of_ruin)

    study = functools.partial(
        count,
        known[name],
        tags=None if tags is None else numbers(tags, "--tags"),
        kind=kind,
        level=level,
        trigger=trigger,
        running_start=running_start,
        perfect=perfect,
        shoes=shoes,
        procedure=procedure,
    )
    show = functools.partial(show_result, as_json=as_json, risk_of_ruin=risk_of_ruin)
    run_and_show(study, run, show, picture)
