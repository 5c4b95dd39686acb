"""Studies of betting systems, and back-tests, as tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, SupportsFloat

from ...._display.runs import run_heading
from ...._engine.running.estimate import in_percent
from ...._game.choosers import ByCount, ByFunction, Chooser
from ...._game.session import Session
from ...._support.display import blocks_of
from ...._support.documents import GAP, Block, Paragraph, TextTable, side_by_side, table
from ...._support.words import listed
from ..result import SessionStudy, SystemResult
from .ranking import best_and_worst
from .records import MEANS, Backtests, backtest_figures

_QUANTILE_TITLES = {"final_bankroll": "Final bankroll", "length": "Rounds", "drawdown": "Drawdown"}
_ENDING_TITLES = {
    "ruin": "Ruin",
    "goal": "Goal",
    "stop-loss": "Stop loss",
    "table-max": "Stopped by maximum",
    "idle": "Gave up waiting",
}
_NO_EXACT_EDGE = (
    "The exact house edge is left out: it needs an ideal shuffle, and this one is by hand. "
    "The loss per unit staked measures the edge."
)
_MAX_IN_DETAIL = 4  # systems that get a column each, and quantiles; more get a row each
_MAX_ROWS = 100  # systems that a table lists in full
_EXTREME_ROWS = 20  # how many of the best and the worst are listed in place of a longer table
_LONGEST_LINE = 100  # characters


@blocks_of.register
def _study_blocks(study: SessionStudy, *, command: bool = False) -> Iterator[Block]:
    names = _names_to_show({name: each.mean_profit for name, each in study.systems.items()})
    yield from run_heading(study, f"{study.sessions:,} sessions")
    yield from _describe_session(study.session, {n: study._strategies[n].chooser for n in names})
    notes = [*_notes_on_the_edge(study), *_notes_on_fees_and_offers(study)]
    if len(names) <= _MAX_IN_DETAIL:
        yield from _in_detail(study, notes)
        return
    yield _a_row_each(study, names)
    yield GAP
    yield from map(Paragraph, [*_notes_on_the_rows(study, names, command), *notes])


def _names_to_show(profits: Mapping[str, SupportsFloat]) -> list[str]:
    return list(profits) if len(profits) <= _MAX_ROWS else best_and_worst(profits, _EXTREME_ROWS)


def _title(shown: int, total: int, figure: str) -> str:
    if shown == total:
        return ""
    return f"Of {total:,} systems, the {shown // 2} highest and the {shown // 2} lowest in {figure}"


def _in_detail(study: SessionStudy, notes: Sequence[str]) -> Iterator[Block]:
    endings = _endings_to_show(study)
    columns = {
        name: _column(result, endings, _profit_over_first(study, name))
        for name, result in study.systems.items()
    }
    yield side_by_side("", columns)
    if notes:
        yield GAP
        yield from map(Paragraph, notes)
    for name, result in study.systems.items():
        yield _quantiles(f"Quantiles for {name}", result)


def _a_row_each(study: SessionStudy, names: Sequence[str]) -> TextTable:
    """Only the main figures, so that the usual table fits a terminal of 80 columns."""
    results = [study.systems[name] for name in names]
    happened = {key for each in results for key, chance in each.endings.items() if chance.value}
    endings = [key for key in _ENDING_TITLES if key in happened and key != "goal"]
    keys = [
        "Goal" if study.session.goal else "Ending ahead",
        *(_ENDING_TITLES[key] for key in endings or ["ruin"]),
        "Mean profit",
        "Loss per unit staked",
    ]
    headers, rows = ["System", *keys[:-1], "Loss per unit"], []
    # Choosers differ by little, which only the difference on the same shoes can show.
    choosers_differ = len({str(study._strategies[name].chooser) for name in names}) > 1
    if choosers_differ:
        headers += _profit_over_first(study, names[0])
    for name, result in zip(names, results, strict=True):
        figures = _column(result, set(_ENDING_TITLES), {})
        difference = _profit_over_first(study, name).values() if choosers_differ else ()
        rows.append([name, *(figures[key] for key in keys), *difference])
    return table(_title(len(names), len(study.systems), "mean profit"), headers, rows)


def _notes_on_the_rows(study: SessionStudy, names: Sequence[str], command: bool) -> Iterator[str]:
    edge, *other_edges = {study.systems[name].house_edge for name in names}
    same_edge = "" if edge is None or other_edges else f" The house edge is {edge:.4%}."
    yield f"Loss per unit is the share of all stakes that was lost.{same_edge}"
    if len(names) < len(study.systems):
        yield "The best of so many systems owes some of its lead to luck: try it on another seed."
    every = "add --json" if command else "use .to_rows()"
    yield f"For more figures, compare up to {_MAX_IN_DETAIL} systems, or {every}."


def _notes_on_the_edge(study: SessionStudy) -> list[str]:
    procedure, rules = study.procedure, [each.chooser.rule for each in study._strategies.values()]
    if procedure.shuffle:
        return [_NO_EXACT_EDGE]
    if procedure.continuous:
        notes = ["Every round comes from the same cards, and so has the same house edge."]
        if any(isinstance(rule, ByCount) for rule in rules):
            notes.append("The count never moves, so a ramp stakes the same units on every round.")
        return notes
    chooses = any(isinstance(rule, ByCount | ByFunction) for rule in rules)
    notes = []
    if chooses or procedure.remove:
        without = ", without the removed cards" if procedure.remove else ""
        notes.append(f"The house edge is off the top of a fresh shoe{without}.")
    if chooses:
        notes.append("On the rounds that were chosen, the edge is the loss per unit staked.")
    return notes


def _notes_on_fees_and_offers(study: SessionStudy) -> Iterator[str]:
    bets = [bet for each in study._strategies.values() for bet in each.chooser.bets]
    if any(bet.fee for bet in bets):
        yield (
            "Mean staked leaves out the fees. The loss per unit staked and the house edge are "
            "shares of stake plus fee."
        )
    if any(bet.not_offered is not None for bet in bets):
        yield "Rounds bet, stakes and edges count only the wagers that were offered."


@blocks_of.register
def _system_blocks(result: SystemResult, *, command: bool = False) -> Iterator[Block]:
    endings = {"ruin", *(key for key, chance in result.endings.items() if chance.value)}
    yield side_by_side("", {"": _column(result, endings, {})})
    if result.house_edge is None:
        yield Paragraph(_NO_EXACT_EDGE)
    yield _quantiles("Quantiles", result)


def _describe_session(
    session: Session, choosers: Mapping[str, Chooser[Any]]
) -> Iterator[Paragraph]:
    names_by_way: dict[str, list[str]] = {}
    for name, chooser in choosers.items():
        names_by_way.setdefault(str(chooser), []).append(name)
    first, *others = names_by_way
    if not others and len(line := f"On {first}: {session}.") <= _LONGEST_LINE:
        yield Paragraph(line)
        return
    yield Paragraph(f"{str(session).capitalize()}.")
    if not others:
        yield Paragraph(f"On {first}.")
        return
    for way, names in names_by_way.items():
        yield Paragraph(f"{listed(names)} {'is' if len(names) == 1 else 'are'} on {way}.")


def _endings_to_show(study: SessionStudy) -> set[str]:
    """The endings that the session's limits allow, and any other endings that happened."""
    session = study.session
    possible = {
        "ruin": True,
        "goal": session.goal,
        "stop-loss": session.stop_loss,
        "table-max": session.table_max and session.overrun == "stop",
    }
    return {
        key
        for result in study.systems.values()
        for key, chance in result.endings.items()
        if possible.get(key) or chance.value
    }


def _profit_over_first(study: SessionStudy, name: str) -> dict[str, object]:
    first, *others = study.systems
    if not others:
        return {}
    return {f"Profit over {first}": "" if name == first else study.difference(name, first)}


def _column(
    result: SystemResult, endings: set[str], comparison: dict[str, object]
) -> dict[str, object]:
    edge = result.house_edge
    return {
        **{
            label: in_percent(result.endings[k])
            for k, label in _ENDING_TITLES.items()
            if k in endings
        },
        "Ending ahead": in_percent(result.ahead_probability),
        "Rounds bet": in_percent(result.bet_frequency),
        **{key.replace("_", " ").capitalize(): getattr(result, key) for key in MEANS},
        **comparison,
        "Loss per unit staked": in_percent(result.loss_per_unit_staked),
        **({} if edge is None else {"Fresh-shoe house edge": f"{edge:.4%}"}),
    }


def _quantiles(title: str, result: SystemResult) -> TextTable:
    rows = (
        [f"{share:.0%}", *(getattr(result, key)[share] for key in _QUANTILE_TITLES)]
        for share in result.length
    )
    return table(title, ["", *_QUANTILE_TITLES.values()], rows)


@blocks_of.register
def _backtest_blocks(backtests: Backtests, *, command: bool = False) -> Iterator[Block]:
    results = backtests.results
    names = _names_to_show({name: each.profit for name, each in results.items()})
    yield from _describe_session(backtests.session, {n: backtests.choosers[n] for n in names})
    yield Paragraph("One session is one draw of luck: it says nothing about the next.")
    rows = []
    for name in names:
        ending, *figures = backtest_figures(results[name]).values()
        rows.append([name, ending or f"end of {backtests.source}", *figures])
    headers = ["System", "Ending", "Rounds", "Rounds bet", "Staked", "Profit", "Drawdown"]
    yield table(_title(len(names), len(results), "profit"), headers, rows, left=2)
    if len(names) < len(results):
        yield GAP
        yield Paragraph("For every system, add --json.")
