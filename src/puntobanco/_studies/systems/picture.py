"""Betting systems: some bankroll paths, and where all the sessions ended."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._game.session import SessionResult
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from .result import SessionStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


PATHS, PATH_ROUNDS = 30, 2000  # the most that a picture shows


@picture_of.register(SessionStudy)
def draw_sessions(study: SessionStudy) -> "Figure":
    indices = range(study.start, study.start + min(study.sessions, PATHS))
    paths = {
        name: [study.replay(name, i, rounds=PATH_ROUNDS) for i in indices] for name in study.systems
    }
    figure = new_figure(11, 0.4 + 3 * len(paths))
    figure.suptitle(f"{study.sessions:,} sessions, on the same shoes for every system")
    rows = figure.subplots(len(paths), 2, squeeze=False)
    for (left, right), (name, played) in zip(rows, paths.items(), strict=True):
        _draw_paths(left, f"{name}: the first {len(played)} sessions", played)
        result = study.systems[name]
        finals, counts = result.distribution
        top = max(result.final_bankroll[0.99].value or 0, float(study.session.bankroll))
        right.hist(np.minimum(finals, top), 60, weights=100 * counts / counts.sum(), color=BLUE)
        right.axvline(float(study.session.bankroll), color=GREY, linestyle="--", linewidth=1)
        right.set(xlabel="Final bankroll (the best 1% are in the last bar)", ylabel="Sessions, %")
        right.set_title(f"Mean profit {result.mean_profit}", fontsize=10)
    return figure


@picture_of.register(SessionResult)
def draw_session(result: SessionResult) -> "Figure":
    return draw_backtest({"": result})


@picture_of.register(Mapping)
def draw_backtest(results: Mapping[str, SessionResult]) -> "Figure":
    figure = new_figure(9, 2.6 * len(results))
    rows = figure.subplots(len(results), squeeze=False)[:, 0]
    for axes, (name, result) in zip(rows, results.items(), strict=True):
        _draw_paths(axes, name, [result])
    return figure


def _draw_paths(axes: "Axes", title: str, sessions: Sequence[SessionResult]) -> None:
    for session in sessions:
        colour = RED if session.profit < 0 else BLUE
        axes.plot(
            [float(amount) for amount in session.path], color=colour, linewidth=0.8, alpha=0.6
        )
    axes.axhline(float(sessions[0].path[0]), color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="Round", ylabel="Bankroll")
    axes.set_title(title, fontsize=10)
