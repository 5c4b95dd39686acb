"""A counting study as tables, for the command and for notebooks."""

from collections.abc import Iterator, Mapping

from ..._display.runs import run_heading
from ..._engine.running.estimate import in_percent
from ..._game.money import written
from ..._game.tags import COUNT_KINDS
from ..._support.documents import Block, Paragraph, TextTable, side_by_side, table
from ..._support.words import counted
from .figures import CountResult, check_risk
from .study import CountStudy

RISK_OF_RUIN = "5%"
_BRIEF = ("Rounds bet", "Average edge", "Units a shoe")


def count_blocks(
    study: CountStudy, risk_of_ruin: str = RISK_OF_RUIN, *, command: bool = False
) -> Iterator[Block]:
    yield from run_heading(
        study,
        f"{study.bet}, {counted(study.result.rounds, 'round')} from {counted(study.shoes, 'shoe')}",
    )
    rows: list[list[object]] = []
    if any(study.effects_by_kind):
        rows.append(["Effect of removal, ppm", *(round(10**6 * e) for e in study.effects_by_kind)])
    if study.tags and any(study.tags):
        rows.append(["Tags", *study.tags])
    if rows:
        yield table("", ["", *COUNT_KINDS[study.kind].labels], rows)
    yield from map(Paragraph, _verdict(study))
    if not study.ceiling and not study.result.bets:
        yield Paragraph(_untried(study, command))
        return

    ways = {"The count": study.result} if study.tags else {}
    ways |= {"Perfect play": study.ceiling} if study.ceiling else {}
    yield results_table(ways, risk_of_ruin)
    if study.efficiency and study.efficiency.value is not None:
        yield Paragraph(
            f"On the {counted(study.solved_shoes, 'shoe')} solved, "
            f"the count takes {in_percent(study.efficiency)} of the ceiling."
        )
    elif not study.ceiling:
        yield Paragraph(_untried(study, command))

    if study.tags and study.trigger is not None and study.result.bets:
        place = study.triggers.index(study.trigger)
        nearby = {t: study.at(trigger=t) for t in study.triggers[max(place - 2, 0) : place + 3]}
        yield table(
            "By trigger",
            ["Trigger", *_BRIEF],
            [[written(t), *_brief(r)] for t, r in nearby.items()],
        )
    yield from _by_cut(study)


def _by_cut(study: CountStudy) -> Iterator[Block]:
    both = study.tags and study.ceiling
    rows, idle = [], []
    for cut in study.cuts:
        result, ceiling = study.at(cut=cut), study.ceiling_at(cut=cut) if both else None
        if result.bets or (ceiling and ceiling.bets):
            rows.append([cut, *_brief(result), *([ceiling.units_per_shoe] if ceiling else [])])
        else:
            idle.append(str(cut))
    headers = ["Cut", *_BRIEF, *(["Ceiling"] if both else [])]
    yield table("By cards behind the cut card", headers, rows)
    if idle:
        yield Paragraph(f"No round was bet with a cut of {', '.join(idle)}.")


def _untried(study: CountStudy, command: bool) -> str:
    option = "--perfect" if command else "perfect=True"
    but = ", unless the bet reads the suits of third cards" if study.reads == "suits" else ""
    return (
        f"Only this count by {study.kind} was tried. The bet reads {study.reads}, and other ways "
        "of counting may win more, so a small win here does not show that it is safe. "
        f"{option} finds the most that can be won{but}."
    )


def _verdict(study: CountStudy) -> list[str]:
    lines = []
    if not any(study.effects_by_kind):
        tried = study.kind if study.tags else "value, rank, suit or colour"
        lines.append(f"Every effect of removal by {tried} is zero: no one card matters by itself.")
        if study.either_way:
            lines.append("So the count's sign is dropped, to bet on a surplus of either colour.")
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


def results_table(ways: Mapping[str, CountResult], risk_of_ruin: str = RISK_OF_RUIN) -> TextTable:
    return side_by_side("", {way: _figures(result, risk_of_ruin) for way, result in ways.items()})


def _brief(result: CountResult) -> list[object]:
    return [
        in_percent(result.bet_frequency),
        in_percent(result.average_edge),
        result.units_per_shoe,
    ]


def _figures(result: CountResult, risk_of_ruin: str) -> dict[str, object]:
    return {
        **dict(zip(_BRIEF, _brief(result), strict=True)),
        "Units per 100 rounds": result.units_per_100_rounds,
        "Standard deviation a round": result.sd,
        "N0, in rounds": result.n0,
        "SCORE": result.score,
        f"Bankroll for {100 * check_risk(risk_of_ruin):g}% ruin": result.bankroll(risk_of_ruin),
    }
