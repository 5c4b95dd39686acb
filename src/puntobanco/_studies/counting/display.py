"""A counting study as tables, as JSON and as a picture."""

import functools
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING

from ..._display.runs import estimates_json, run_heading, run_json
from ..._engine.running.estimate import UNDEFINED, Estimate, in_percent
from ..._game.composition import starting_shoe
from ..._game.money import written
from ..._game.procedure import most_rounds
from ..._game.tags import COUNT_KINDS
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from ..._support.display import blocks_of, json_of, rows_of
from ..._support.documents import Block, Paragraph, side_by_side, table
from ..._support.packing import Json
from ..._support.words import counted
from .figures import CountResult, check_risk
from .study import CountStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

RISK_OF_RUIN = "5%"
_MAIN_TITLES = ("Rounds bet", "Average edge", "Units a shoe")
_RAREST_DRAWN = 3e-4  # of the rounds: the edge at a rarer count is only noise


@blocks_of.register
def _result_blocks(result: CountResult, *, command: bool = False) -> Iterator[Block]:
    yield side_by_side("", {"": _all_figures(result, RISK_OF_RUIN)})


@blocks_of.register
def _study_blocks(
    study: CountStudy, *, command: bool = False, risk_of_ruin: str = RISK_OF_RUIN
) -> Iterator[Block]:
    yield from run_heading(
        study,
        f"{study.bet}, {counted(study.result.rounds, 'round')} from {counted(study.shoes, 'shoe')}",
    )
    rows: list[list[object]] = []
    if any(study.effects_by_kind):
        held = COUNT_KINDS[study.kind].sums(starting_shoe(study.procedure).counts)
        effects = zip(study.effects_by_kind, held, strict=True)
        rows.append(
            ["Effect of removal, ppm", *(round(10**6 * e) if n else "gone" for e, n in effects)]
        )
    if study.tags and any(study.tags):
        rows.append(["Tags", *study.tags])
    if rows:
        yield table("", ["", *COUNT_KINDS[study.kind].labels], rows)
    yield from map(Paragraph, _notes_on_fee_and_offer(study))
    if study.procedure.continuous:
        yield from _continuous_blocks(study, risk_of_ruin)
        return
    yield from map(Paragraph, _verdict(study))
    if not study.ceiling and not study.result.bets:
        yield Paragraph(_other_counts_caveat(study, command))
        return

    yield _side_by_side(study, risk_of_ruin)
    if study.efficiency and study.efficiency.value is not None:
        yield Paragraph(
            f"On the {counted(study.solved_shoes, 'shoe')} solved, "
            f"the count takes {in_percent(study.efficiency)} of the ceiling."
        )
    elif not study.ceiling:
        yield Paragraph(_other_counts_caveat(study, command))

    if study.tags and study.trigger is not None and study.result.bets:
        place = study.triggers.index(study.trigger)
        nearby = {t: study.at(trigger=t) for t in study.triggers[max(place - 2, 0) : place + 3]}
        yield table(
            "By trigger",
            ["Trigger", *_MAIN_TITLES],
            [[written(t), *_main_figures(r)] for t, r in nearby.items()],
        )
    yield from _by_cut(study)


def _notes_on_fee_and_offer(study: CountStudy) -> Iterator[str]:
    bet = study._what_ifs.setup.bet
    if bet.fee:
        yield f"Figures are per unit of stake, with the fee of {written(100 * bet.fee)}% as a loss."
    if bet.not_offered is not None:
        yield (
            "Rounds bet, edges and effects count only the wagers that were offered. The count and "
            "perfect play decide before the round, so a player who first looks at the round's "
            "cards can win more than either."
        )


def _side_by_side(study: CountStudy, risk_of_ruin: str) -> Block:
    ways = {"The count": study.result} if study.tags else {}
    ways |= {"Perfect play": study.ceiling} if study.ceiling else {}
    return side_by_side("", {way: _all_figures(each, risk_of_ruin) for way, each in ways.items()})


def _continuous_blocks(study: CountStudy, risk_of_ruin: str) -> Iterator[Block]:
    yield Paragraph(_nothing_to_count(study))
    if study.tags and study.trigger is not None:
        has_offer = study._what_ifs.setup.bet.not_offered is not None
        every = "every round in which the bet is offered" if has_offer else "every round"
        rounds = every if study.result.bets else "no round"
        yield Paragraph(f"A trigger of {written(study.trigger)} bets on {rounds}.")
    if study.result.bets or (study.ceiling and study.ceiling.bets):
        yield _side_by_side(study, risk_of_ruin)


def _nothing_to_count(study: CountStudy) -> str:
    edge = float(study._what_ifs.setup.first_return)
    return (
        "The cards go back in after each round, so the count never moves and counting gains "
        f"nothing. In every round, the player's exact edge is {edge:+.4%}."
    )


def _by_cut(study: CountStudy) -> Iterator[Block]:
    show_ceiling = study.tags and study.ceiling
    rows, cuts_without_bets = [], []
    for cut in study.cuts:
        result, ceiling = study.at(cut=cut), study.ceiling_at(cut=cut) if show_ceiling else None
        if result.bets or (ceiling and ceiling.bets):
            rows.append(
                [cut, *_main_figures(result), *([ceiling.units_per_shoe] if ceiling else [])]
            )
        else:
            cuts_without_bets.append(str(cut))
    headers = ["Cut", *_MAIN_TITLES, *(["Ceiling"] if show_ceiling else [])]
    yield table("By cards behind the cut card", headers, rows)
    if cuts_without_bets:
        yield Paragraph(f"No round was bet with a cut of {', '.join(cuts_without_bets)}.")


def _other_counts_caveat(study: CountStudy, command: bool) -> str:
    option = "--perfect" if command else "perfect=True"
    but = ", unless the bet reads the suits of third cards" if study.reads == "suits" else ""
    if study.procedure.shuffle:
        return (
            f"Only this count by {study.kind} was tried. Other counts, or following the order that "
            "the shuffle leaves, may win more, so a small win here does not show that the bet "
            "is safe."
        )
    return (
        f"Only this count by {study.kind} was tried. The bet reads {study.reads}, and other ways "
        "of counting may win more, so a small win here does not show that it is safe. "
        f"{option} finds the most that can be won{but}."
    )


def _verdict(study: CountStudy) -> list[str]:
    """The sentences under the tags: how well the tags fit the bet, and when to bet."""
    lines = []
    if study.procedure.shuffle:
        lines.append(
            "Effects of removal and perfect play are left out: they need an ideal shuffle, and "
            "this one is by hand. Any suggested tags are those for an ideal shuffle."
        )
        if study.either_way:
            lines.append("The count's sign is dropped, to bet on a surplus of either colour.")
    elif not any(study.effects_by_kind):
        kinds = study.kind if study.tags else "value, rank, suit or colour"
        lines.append(f"Every effect of removal by {kinds} is zero: no one card matters by itself.")
        if study.either_way:
            lines.append("So the count's sign is dropped, to bet on a surplus of either colour.")
        elif study.ceiling:
            lines.append("Any gain lies in an uneven shoe, and perfect play shows all of it.")
    if study.tags and study.procedure.remove:
        first = float(study._what_ifs.setup.first_count)
        lines.append(f"The removed cards count as seen, so the count begins at {first:.4g}.")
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


def _main_figures(result: CountResult) -> list[object]:
    return [
        in_percent(result.bet_frequency),
        in_percent(result.average_edge),
        result.units_per_shoe,
    ]


def _all_figures(result: CountResult, risk_of_ruin: str) -> dict[str, object]:
    return {
        **dict(zip(_MAIN_TITLES, _main_figures(result), strict=True)),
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
        **estimates_json(**figures, bankroll=result.bankroll(risk_of_ruin)),
    }


@json_of.register
def _study_json(study: CountStudy, *, risk_of_ruin: str = RISK_OF_RUIN) -> Json:
    result_json = functools.partial(_result_json, risk_of_ruin=risk_of_ruin)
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
        **result_json(study.result),
        "ceiling": study.ceiling and result_json(study.ceiling),
        **estimates_json(efficiency=study.efficiency or UNDEFINED),
        "by_cut": [
            {
                "cut": cut,
                **result_json(study.at(cut=cut)),
                "ceiling": study.ceiling and result_json(study.ceiling_at(cut=cut)),
            }
            for cut in study.cuts
        ],
        "by_trigger": [
            {"trigger": float(t), **result_json(study.at(trigger=t))} for t in study.triggers
        ],
    }


@rows_of.register
def _study_rows(study: CountStudy) -> Iterator[Json]:
    """One for each trigger; or for perfect play with no tags, one in all."""
    by_trigger = {float(trigger): study.at(trigger=trigger) for trigger in study.triggers}
    for trigger, result in by_trigger.items() or [(None, study.result)]:
        yield {"bet": study.bet, "trigger": trigger, **_result_json(result, RISK_OF_RUIN)}


@rows_of.register
def _result_rows(result: CountResult) -> Iterator[Json]:
    yield _result_json(result, RISK_OF_RUIN)


@picture_of.register(CountStudy)
def _draw_study(study: CountStudy) -> "Figure":
    if study.procedure.continuous:
        return _draw_continuous(study)
    figure = new_figure(13 if study.tags else 6, 4)
    way = f"{study.kind} tags {','.join(map(str, study.tags))}" if study.tags else "perfect play"
    figure.suptitle(f"{study.bet}, {way}: {counted(study.shoes, 'shoe')}; bars are 95% intervals")
    *by_count, by_cut = figure.subplots(1, 3 if study.tags else 1, squeeze=False)[0]
    if study.tags:
        _draw_counts(study, *by_count)
        wins = {cut: study.at(cut=cut).units_per_shoe for cut in study.cuts}
        _draw_estimates(by_cut, wins, 1, BLUE, "the count")
    if study.ceiling:
        ceilings = {cut: study.ceiling_at(cut=cut).units_per_shoe for cut in study.cuts}
        _draw_estimates(by_cut, ceilings, 1, RED, "perfect play")
    by_cut.set(xlabel="Cards behind the cut card", ylabel="Units won a shoe")
    by_cut.legend()
    for axes in figure.axes:
        axes.axhline(0, color=GREY, linewidth=0.8)
    return figure


def _draw_continuous(study: CountStudy) -> "Figure":
    """There is no count or cut to draw against, so the picture is the exact edge in each round."""
    figure, edge = new_figure(7, 4), 100 * float(study._what_ifs.setup.first_return)
    figure.suptitle(textwrap.fill(f"{study.bet}. {_nothing_to_count(study)}", 70))
    axes, rounds = figure.subplots(), range(1, most_rounds(study.procedure) + 1)
    axes.plot(rounds, [edge] * len(rounds), color=BLUE, marker=".", linewidth=1)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(xlabel="Round", ylabel="Bettor's edge, %")
    return figure


def _draw_counts(study: CountStudy, edge: "Axes", frequency: "Axes") -> None:
    counts = list(study.by_count().items())[:-1]  # the last entry includes all higher counts
    common = {float(c): r for c, r in counts if (r.bet_frequency.value or 0) >= _RAREST_DRAWN}
    _draw_estimates(
        edge, {count: result.average_edge for count, result in common.items()}, 100, BLUE
    )
    _draw_estimates(
        frequency, {count: result.bet_frequency for count, result in common.items()}, 100, BLUE
    )
    label = "True count, rounded down" if study.running_start is None else "Running count"
    if study.either_way:
        label += ", either way"
    edge.set(xlabel=label, ylabel="Bettor's edge, %")
    frequency.set(xlabel=label, ylabel="Rounds, %")
    if study.trigger is not None:
        for axes in (edge, frequency):
            axes.axvline(
                float(study.trigger), color=RED, ls="--", label=f"trigger {written(study.trigger)}"
            )
        edge.legend()


def _draw_estimates(
    axes: "Axes",
    points: Mapping[float, Estimate] | Mapping[int, Estimate],
    scale: float,
    colour: str,
    label: str = "",
) -> None:
    values = [scale * (point.value or 0) for point in points.values()]
    errors = [1.96 * scale * (point.standard_error or 0) for point in points.values()]
    axes.errorbar(list(points), values, errors, color=colour, marker=".", linewidth=1, label=label)
