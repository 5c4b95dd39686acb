"""Studies of betting systems, and back-tests, as pictures."""

import itertools
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsFloat

import numpy as np

from ...._engine.arrays import Floats
from ...._game.money import written
from ...._game.session import SessionResult
from ...._support.bars import bars
from ...._support.canvas import BLUE, GREY, RED, literal, new_figure, picture_of
from ...._support.checks import of_type
from ...._support.documents import cell_text
from ...._support.words import counted
from ..result import SessionStudy, SystemResult
from .ranking import best_and_worst

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PATHS, PATH_ROUNDS = 30, 10_000  # the most sessions that a picture shows, and rounds of each
_REPLAYED_ROUNDS = 80_000  # replaying is slow, so long sessions get fewer paths
_BARS = 60  # in the histogram of final bankrolls
_CURVE_POINTS = 600

# Okabe and Ito's colours, which stay apart for colour-blind readers, less their pale yellow.
# With seven colours and four dashes, no two of the named lines have both in common.
_COLOURS = ("#000000", "#D55E00", "#0072B2", "#009E73", "#E69F00", "#CC79A7", "#56B4E9")
_DASHES = ("solid", "dashed", "dashdot", "dotted")
_MAX_NAMED = 12  # lines in a legend; any others are drawn in _PALE
_PALE = "#d0d0d0"


@picture_of.register(SessionStudy)
def _draw_study(study: SessionStudy) -> "Figure":
    if len(study.systems) > 1:
        return _draw_comparison(study)
    ((name, result),) = study.systems.items()
    figure, played = new_figure(11, 3.4), _first_sessions(study, name)
    figure.suptitle(f"{literal(name)}: {counted(study.sessions, 'session')}")
    left, right = figure.subplots(1, 2)
    title = f"The bankroll in the first {counted(len(played), 'session')}"
    title += " (red if it ends behind)"
    if unfinished := sum(each.ending is None for each in played):
        title += f"\nGrey: {unfinished} still playing at round {PATH_ROUNDS:,}"
        title += ", where the picture stops"
    _draw_paths(left, title, played, [_colour(each) if each.ending else GREY for each in played])
    _draw_final_bankrolls(right, result, float(study.session.bankroll))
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
    axes.set_title(f"Mean profit {cell_text(result.mean_profit)}", fontsize=10)


def _draw_comparison(study: SessionStudy) -> "Figure":
    """A curve for each system: its chance of ending with at least each amount."""
    results, bankroll = study.systems, float(study.session.bankroll)
    lowest = min(bankroll, *(each.distribution[0][0] for each in results.values()))
    highest = max(bankroll, *(float(each.final_bankroll[0.99]) for each in results.values()))
    margin = (highest - lowest) / 50 or 1  # so that a fall at either end can be seen
    amounts = np.linspace(lowest - margin, highest + margin, _CURVE_POINTS)

    def curve(name: str) -> tuple[Floats, Floats]:
        finals, counts = results[name].distribution
        sessions_below = np.append(0, np.cumsum(counts))[np.searchsorted(finals, amounts)]
        return amounts, 100 * (1 - sessions_below / counts.sum())

    figure = new_figure(9, 4.8)
    axes = figure.subplots()
    profits = {name: each.mean_profit for name, each in results.items()}
    _draw_named_lines(figure, curve, profits, "Mean profit", lambda name: cell_text(profits[name]))
    axes.axvline(bankroll, color=GREY, linewidth=1, zorder=1.8)
    axes.set(xlim=(amounts[0], amounts[-1]), ylim=(-1, 101))
    axes.set_xlabel(f"Final bankroll (the upright line is the start, {bankroll:,.12g})")
    axes.set_ylabel("Chance of ending with at least this much, %")
    title = f"{len(results):,} systems on the same shoes, {counted(study.sessions, 'session')} each"
    axes.set_title(title, fontsize=11)
    return figure


@picture_of.register(SessionResult)
def _draw_session(result: SessionResult) -> "Figure":
    return _draw_backtests({"": result})


@picture_of.register(Mapping)
def _draw_backtests(results: Mapping[str, SessionResult]) -> "Figure":
    if not results:
        raise ValueError("there are no sessions to draw")
    first, *others = (of_type("a session", each, SessionResult) for each in results.values())
    figure = new_figure(9, 4.2 if others else 2.6)
    axes = figure.subplots()
    if not others:
        _draw_paths(axes, literal(str(*results)), [first], [_colour(first)])
        return figure

    def path(name: str) -> tuple[Floats, Floats]:
        bankrolls = np.array(results[name].path, np.float64)
        return np.arange(len(bankrolls), dtype=np.float64), bankrolls

    profits = {name: each.profit for name, each in results.items()}
    _draw_named_lines(figure, path, profits, "Profit", lambda name: written(profits[name]))
    axes.axhline(float(first.path[0]), color=GREY, linewidth=1, zorder=1.8)
    _label_paths(axes)
    return figure


def _draw_named_lines(
    figure: "Figure",
    points: Callable[[str], tuple[Floats, Floats]],
    profits: Mapping[str, SupportsFloat],
    heading: str,
    profit_text: Callable[[str], str],
) -> None:
    """A line for each name in `profits`, and a legend that gives the profits under `heading`."""
    axes, named = figure.axes[0], list(profits)
    if len(named) > _MAX_NAMED:
        named = best_and_worst(profits, _MAX_NAMED)
        heading += f":\nthe {_MAX_NAMED // 2} highest and the {_MAX_NAMED // 2} lowest"
    lines, labels = [], []
    for name, colour, dashes in zip(named, itertools.cycle(_COLOURS), itertools.cycle(_DASHES)):
        lines += axes.plot(*points(name), color=colour, linestyle=dashes, linewidth=1.7)
        wrapped = textwrap.wrap(f"{name}:", 34, max_lines=2)
        labels.append("\n".join(map(literal, wrapped)) + f" {profit_text(name)}")
    if others := [name for name in profits if name not in named]:
        pairs = itertools.chain.from_iterable(map(points, others))
        lines += axes.plot(*pairs, color=_PALE, linewidth=0.6, zorder=1.6)[:1]
        labels.append(counted(len(others), "other"))
    axes.grid(color="#eeeeee")
    axes.ticklabel_format(useOffset=False, scilimits=(-6, 9))
    beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    axes.legend(lines, labels, title=heading, handlelength=3.2, fontsize=9, **beside)
    legend_inches = 1.4 + 0.2 * sum(1 + label.count("\n") for label in labels)
    figure.set_figheight(max(figure.get_figheight(), legend_inches))


def _colour(session: SessionResult) -> str:
    return RED if session.profit < 0 else BLUE


def _draw_paths(
    axes: "Axes", title: str, sessions: Sequence[SessionResult], colours: Sequence[str]
) -> None:
    for session, colour in zip(sessions, colours, strict=True):
        axes.plot(list(map(float, session.path)), color=colour, linewidth=0.8, alpha=0.6)
    axes.axhline(float(sessions[0].path[0]), color=GREY, linestyle="--", linewidth=1)
    axes.set_title(title, fontsize=10)
    _label_paths(axes)


def _label_paths(axes: "Axes") -> None:
    axes.set(xlabel="Round", ylabel="Bankroll")
    axes.locator_params(axis="x", integer=True)
