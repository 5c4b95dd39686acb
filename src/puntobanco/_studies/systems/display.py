"""Studies of betting systems, and back-tests, as tables, as JSON and as pictures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..._display.runs import estimates_json, run_heading, run_json
from ..._engine.running.estimate import Estimate, in_percent
from ..._game.choosers import ByCount, ByFunction, Chooser, bet_names
from ..._game.money import written
from ..._game.session import Session, SessionResult, session_settings
from ..._support.bars import bars
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from ..._support.display import blocks_of, json_of
from ..._support.documents import GAP, Block, Paragraph, TextTable, side_by_side, table
from ..._support.packing import Json
from ..._support.words import counted
from .result import SessionStudy, SystemResult

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MEANS = ("mean_rounds", "mean_staked", "mean_profit", "mean_drawdown")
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
_SYSTEMS_A_TABLE = 3
_LONGEST_LINE = 100  # characters

PATHS, PATH_ROUNDS = 30, 10_000  # the most sessions that a picture shows, and rounds of each
_REPLAYED_ROUNDS = 80_000  # for each system: replaying is slow, so long sessions get fewer paths
_BARS = 60  # in the histogram of final bankrolls


@blocks_of.register
def _study_blocks(study: SessionStudy, *, command: bool = False) -> Iterator[Block]:
    yield from run_heading(study, f"{study.sessions:,} sessions")
    yield from _describe_session(
        study.session, {name: s.chooser for name, s in study._strategies.items()}
    )
    names, endings = list(study.systems), _endings_to_show(study)
    for group in (
        names[at : at + _SYSTEMS_A_TABLE] for at in range(0, len(names), _SYSTEMS_A_TABLE)
    ):
        columns = {
            n: _column(study.systems[n], endings, _profit_over_first(study, n)) for n in group
        }
        yield side_by_side("", columns)
    if notes := [*_notes_on_the_edge(study), *_notes_on_fees_and_offers(study)]:
        yield GAP
        yield from map(Paragraph, notes)
    for name, result in study.systems.items():
        yield _quantiles(f"Quantiles for {name}", result)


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
    ways = {name: str(chooser) for name, chooser in choosers.items()}
    first, *others = dict.fromkeys(ways.values())
    if not others and len(line := f"On {first}: {session}.") <= _LONGEST_LINE:
        yield Paragraph(line)
        return
    yield Paragraph(f"{str(session).capitalize()}.")
    if not others:
        yield Paragraph(f"On {first}.")
    else:
        yield from (Paragraph(f"{name} is on {way}.") for name, way in ways.items())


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
        **{key.replace("_", " ").capitalize(): getattr(result, key) for key in _MEANS},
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


def _result_json(result: SystemResult, difference: Estimate) -> Json:
    chances = {f"{key.replace('-', '_')}_probability": p for key, p in result.endings.items()}
    keys = ("ahead_probability", "bet_frequency", *_MEANS, "loss_per_unit_staked")
    figures = {key: getattr(result, key) for key in keys}
    return {
        **estimates_json(**chances, **figures, profit_difference=difference),
        "house_edge": result.house_edge,
        "quantiles": {
            key: [
                {"share": share, **asdict(found)} for share, found in getattr(result, key).items()
            ]
            for key in _QUANTILE_TITLES
        },
    }


@json_of.register
def _study_json(study: SessionStudy) -> Json:
    first = next(iter(study.systems))
    each = {
        name: _result_json(result, study.difference(name, first))
        | {"chooser": str(study._strategies[name].chooser)}
        for name, result in study.systems.items()
    }
    return {
        "study": "system",
        "sessions": study.sessions,
        **run_json(study),
        "session": session_settings(study.session),
        "bets": study.bets,
        "system": first,
        **each[first],
        "systems": each,
    }


class Backtests(NamedTuple):
    """Several systems' back-tests on one log. Results and choosers are by the system's name."""

    results: Mapping[str, SessionResult]
    session: Session
    choosers: Mapping[str, Chooser[Any]]


def _backtest_figures(result: SessionResult) -> Json:
    """In the order of the table's columns."""
    money = {key: written(getattr(result, key)) for key in ("staked", "profit", "drawdown")}
    return {
        "ending": result.ending,
        "rounds": result.rounds,
        "rounds_bet": result.rounds_bet,
        **money,
    }


@blocks_of.register
def _backtest_blocks(backtests: Backtests, *, command: bool = False) -> Iterator[Block]:
    yield from _describe_session(backtests.session, backtests.choosers)
    yield Paragraph("One session is one draw of luck: it says nothing about the next.")
    rows = []
    for name, result in backtests.results.items():
        ending, *figures = _backtest_figures(result).values()
        rows.append([name, ending or "end of log", *figures])
    headers = ["System", "Ending", "Rounds", "Bet", "Staked", "Profit", "Drawdown"]
    yield table("", headers, rows, left=2)


@json_of.register
def _backtest_json(backtests: Backtests) -> Json:
    return {
        "study": "backtest",
        "session": session_settings(backtests.session),
        "bets": bet_names(backtests.choosers.values()),
        "systems": {name: _backtest_figures(each) for name, each in backtests.results.items()},
    }


@picture_of.register(SessionStudy)
def _draw_study(study: SessionStudy) -> "Figure":
    paths = {name: _first_sessions(study, name) for name in study.systems}
    figure = new_figure(11, 0.4 + 3 * len(paths))
    figure.suptitle(f"{counted(study.sessions, 'session')}, on the same shoes for every system")
    rows = figure.subplots(len(paths), 2, squeeze=False)
    for (left, right), (name, played) in zip(rows, paths.items(), strict=True):
        title = f"{name}: the first {counted(len(played), 'session')}"
        if unfinished := sum(each.ending is None for each in played):
            title += f"\nGrey: {unfinished} still playing at round {PATH_ROUNDS:,}"
            title += ", where the picture stops"
        colours = [_colour(each) if each.ending else GREY for each in played]
        _draw_paths(left, title, played, colours)
        _draw_final_bankrolls(right, study.systems[name], float(study.session.bankroll))
    return figure


def _first_sessions(study: SessionStudy, name: str) -> list[SessionResult]:
    played: list[SessionResult] = []
    for index in range(study.start, study.start + min(study.sessions, PATHS)):
        played.append(study.replay(name, index, rounds=PATH_ROUNDS))
        if sum(each.rounds for each in played) >= _REPLAYED_ROUNDS:
            break
    return played


def _draw_final_bankrolls(axes: "Axes", result: SystemResult, bankroll: float) -> None:
    finals, counts = result.distribution
    top = result.final_bankroll[0.99].value or 0
    top = max(top, finals[finals <= bankroll].max(initial=top))
    amounts, places = np.unique(np.minimum(finals, top), return_inverse=True)
    shares = np.bincount(places, 100 * counts / counts.sum()).astype(np.float64)
    axes.stairs(*bars(amounts, shares, _BARS), fill=True, color=BLUE)
    axes.axvline(bankroll, color=GREY, linestyle="--", linewidth=1)
    note = " (the last bar has all higher ones too)" if finals[-1] > top else ""
    axes.set(xlabel=f"Final bankroll{note}", ylabel="Sessions, %")
    axes.set_title(f"Mean profit {result.mean_profit}", fontsize=10)


@picture_of.register(SessionResult)
def _draw_session(result: SessionResult) -> "Figure":
    return _draw_backtests({"": result})


@picture_of.register(Mapping)
def _draw_backtests(results: Mapping[str, SessionResult]) -> "Figure":
    figure = new_figure(9, 2.6 * len(results))
    rows = figure.subplots(len(results), squeeze=False)[:, 0]
    for axes, (name, result) in zip(rows, results.items(), strict=True):
        _draw_paths(axes, name, [result], [_colour(result)])
    return figure


def _colour(session: SessionResult) -> str:
    return RED if session.profit < 0 else BLUE


def _draw_paths(
    axes: "Axes", title: str, sessions: Sequence[SessionResult], colours: Sequence[str]
) -> None:
    for session, colour in zip(sessions, colours, strict=True):
        axes.plot(list(map(float, session.path)), color=colour, linewidth=0.8, alpha=0.6)
    axes.axhline(float(sessions[0].path[0]), color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="Round", ylabel="Bankroll")
    axes.set_title(title, fontsize=10)
