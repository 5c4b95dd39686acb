"""Betting systems: some bankroll paths, and where all the sessions ended."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._game.session import SessionResult
from ..._support.bars import bars
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from ..._support.words import counted
from .result import SessionStudy, SystemResult

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


PATHS, PATH_ROUNDS = 30, 10_000  # the most that a picture shows
_ENOUGH = 80_000  # rounds of one system: replaying is slow, so long sessions get fewer paths
_BARS = 60


@picture_of.register(SessionStudy)
def draw_sessions(study: SessionStudy) -> "Figure":
    paths = {name: _first_sessions(study, name) for name in study.systems}
    figure = new_figure(11, 0.4 + 3 * len(paths))
    figure.suptitle(f"{counted(study.sessions, 'session')}, on the same shoes for every system")
    rows = figure.subplots(len(paths), 2, squeeze=False)
    for (left, right), (name, played) in zip(rows, paths.items(), strict=True):
        title = f"{name}: the first {counted(len(played), 'session')}"
        if cut := sum(each.ending is None for each in played):
            title += (
                f"\nGrey: {cut} still playing at round {PATH_ROUNDS:,}, where the picture stops"
            )
        colours = [_colour(each) if each.ending else GREY for each in played]
        _draw_paths(left, title, played, colours)
        _draw_finals(right, study.systems[name], float(study.session.bankroll))
    return figure


def _first_sessions(study: SessionStudy, name: str) -> list[SessionResult]:
    played: list[SessionResult] = []
    for index in range(study.start, study.start + min(study.sessions, PATHS)):
        played.append(study.replay(name, index, rounds=PATH_ROUNDS))
        if sum(each.rounds for each in played) >= _ENOUGH:
            break
    return played


def _draw_finals(axes: "Axes", result: SystemResult, bankroll: float) -> None:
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
def draw_session(result: SessionResult) -> "Figure":
    return draw_backtest({"": result})


@picture_of.register(Mapping)
def draw_backtest(results: Mapping[str, SessionResult]) -> "Figure":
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
        axes.plot(
            [float(amount) for amount in session.path], color=colour, linewidth=0.8, alpha=0.6
        )
    axes.axhline(float(sessions[0].path[0]), color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="Round", ylabel="Bankroll")
    axes.set_title(title, fontsize=10)
