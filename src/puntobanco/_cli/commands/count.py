"""`puntobanco count`."""

import functools
from dataclasses import fields
from typing import Annotated

import typer

from ..._display.runs import estimates_json, run_json
from ..._engine.running.estimate import Estimate
from ..._game.procedure import Procedure
from ..._studies.counting.figures import CountResult, check_risk
from ..._studies.counting.study import CountStudy, count
from ..._studies.counting.tables import RISK_OF_RUIN, count_blocks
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
from ..output import Json, show_blocks, show_json
from ..running import PictureOptions, RunOptions, run_and_show, show_result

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
    run_and_show(
        study, run, functools.partial(show, as_json=as_json, risk_of_ruin=risk_of_ruin), picture
    )


@show_result.register(CountStudy)
def show(study: CountStudy, *, as_json: bool, risk_of_ruin: str = RISK_OF_RUIN) -> None:
    if as_json:
        show_json(_json(study, risk_of_ruin))
        return
    show_blocks(count_blocks(study, risk_of_ruin, command=True))


def _result_json(result: CountResult, risk_of_ruin: str) -> Json:
    parts = {field.name: getattr(result, field.name) for field in fields(result)}
    figures = {name: part for name, part in parts.items() if isinstance(part, Estimate)}
    return {
        "rounds": result.rounds,
        "bets": result.bets,
        **estimates_json(**figures, bankroll=result.bankroll(risk_of_ruin)),
    }


def _json(study: CountStudy, risk_of_ruin: str) -> Json:
    flat = functools.partial(_result_json, risk_of_ruin=risk_of_ruin)
    return {
        "study": "count",
        "bet": study.bet,
        "shoes": study.shoes,
        "solved_shoes": study.solved_shoes,
        **run_json(study),
        "effects_of_removal": [float(effect) for effect in study.effects_of_removal],
        "reads": study.reads,
        "kind": study.kind,
        "effects_by_kind": [float(effect) for effect in study.effects_by_kind],
        "tags": study.tags,
        "either_way": study.either_way,
        "running_start": study.running_start,
        "betting_correlation": study.betting_correlation,
        "trigger": None if study.trigger is None else float(study.trigger),
        "trigger_picked": study.trigger_picked,
        "risk_of_ruin": check_risk(risk_of_ruin),
        **flat(study.result),
        "ceiling": study.ceiling and flat(study.ceiling),
        **estimates_json(efficiency=study.efficiency or Estimate(None, None)),
        "by_cut": [
            {
                "cut": cut,
                **flat(study.at(cut=cut)),
                "ceiling": study.ceiling and flat(study.ceiling_at(cut=cut)),
            }
            for cut in study.cuts
        ],
        "by_trigger": [{"trigger": float(t), **flat(study.at(trigger=t))} for t in study.triggers],
    }
