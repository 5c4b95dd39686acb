"""`puntobanco count`."""

import functools
from dataclasses import fields
from typing import Annotated

import typer

from ..._engine.running.estimate import Estimate
from ..._game.money import written
from ..._game.procedure import Procedure
from ..._game.tags import COUNT_KINDS
from ..._studies.counting.figures import CountResult, check_risk
from ..._studies.counting.study import CountStudy, count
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
from ..output import Json, estimates, percent, say, show_json, show_table
from ..running import PictureOptions, RunOptions, run_and_show, run_json, show_heading, show_result

PANEL = Panel.STUDIES
RISK_OF_RUIN = "5%"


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
    show_heading(study, f"{study.bet}, {study.result.rounds:,} rounds from {study.shoes:,} shoes")
    rows: list[list[object]] = []
    if any(study.effects_by_kind):
        rows.append(["Effect of removal, ppm", *(round(10**6 * e) for e in study.effects_by_kind)])
    if study.tags and any(study.tags):
        rows.append(["Tags", *study.tags])
    if rows:
        show_table("", ["", *COUNT_KINDS[study.kind].labels], rows)
    say(*_verdict(study))
    if not study.ceiling and not study.result.bets:
        say(_untried(study))
        return

    ways = {"The count": study.result} if study.tags else {}
    ways |= {"Perfect play": study.ceiling} if study.ceiling else {}
    columns = [_figures(result, risk_of_ruin) for result in ways.values()]
    show_table("", ["", *ways], [[name, *(c[name] for c in columns)] for name in columns[0]])
    if study.efficiency and study.efficiency.value is not None:
        say(
            f"On the {study.solved_shoes:,} shoes solved, "
            f"the count takes {percent(study.efficiency)} of the ceiling."
        )
    elif not study.ceiling:
        say(_untried(study))

    if study.tags and study.trigger is not None and study.result.bets:
        place = study.triggers.index(study.trigger)
        nearby = {t: study.at(trigger=t) for t in study.triggers[max(place - 2, 0) : place + 3]}
        show_table(
            "By trigger",
            ["Trigger", *_BRIEF],
            [[written(t), *_brief(r)] for t, r in nearby.items()],
        )
    both = study.tags and study.ceiling
    show_table(
        "By cards behind the cut card",
        ["Cut", *_BRIEF, *(["Ceiling"] if both else [])],
        [
            [
                cut,
                *_brief(study.at(cut=cut)),
                *([study.ceiling_at(cut=cut).units_per_shoe] if both else []),
            ]
            for cut in study.cuts
        ],
    )


def _untried(study: CountStudy) -> str:
    return (
        f"Only this count by {study.kind} was tried. The bet reads {study.reads}, and other ways "
        "of counting may win more, so a small win here does not show that it is safe. "
        "--perfect finds the most that can be won, for the bets that it covers."
    )


def _verdict(study: CountStudy) -> list[str]:
    lines = []
    if not any(study.effects_by_kind):
        tried = study.kind if study.tags else "value, rank, suit or colour"
        lines.append(f"Every effect of removal by {tried} is zero, so no such tags follow the bet.")
        if study.either_way:
            lines.append("The count's sign is dropped, to bet on a surplus of either colour.")
        elif study.ceiling:
            lines.append("Any gain lies in an uneven shoe, and perfect play shows all of it.")
    if study.betting_correlation is not None:
        lines.append(f"Betting correlation {study.betting_correlation:.3f}.")
    if study.tags and any(study.tags) and study.trigger is None:
        lines.append("No trigger wins.")
    elif study.trigger is not None:
        kind = (
            "true count"
            if study.running_start is None
            else f"running count (from {study.running_start})"
        )
        picked = (
            ", the best trigger; the result allows for picking it" if study.trigger_picked else ""
        )
        lines.append(f"Bet at a {kind} of {written(study.trigger)} or more{picked}.")
    return lines


_BRIEF = ("Rounds bet", "Average edge", "Units a shoe")


def _brief(result: CountResult) -> list[object]:
    return [percent(result.bet_frequency), percent(result.average_edge), result.units_per_shoe]


def _figures(result: CountResult, risk_of_ruin: str) -> dict[str, object]:
    return {
        **dict(zip(_BRIEF, _brief(result), strict=True)),
        "Units per 100 rounds": result.units_per_100_rounds,
        "Standard deviation a round": result.sd,
        "N0, in rounds": result.n0,
        "SCORE": result.score,
        f"Bankroll for {100 * check_risk(risk_of_ruin):g}% ruin": result.bankroll(risk_of_ruin),
    }


def _result_json(result: CountResult, risk_of_ruin: str) -> Json:
    parts = {field.name: getattr(result, field.name) for field in fields(result)}
    figures = {name: part for name, part in parts.items() if isinstance(part, Estimate)}
    return {
        "rounds": result.rounds,
        "bets": result.bets,
        **estimates(**figures, bankroll=result.bankroll(risk_of_ruin)),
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
        **estimates(efficiency=study.efficiency or Estimate(None, None)),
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
