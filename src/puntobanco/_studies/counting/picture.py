"""A counting study: edge and frequency by count, and the win by cut."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..._engine.running.estimate import Estimate
from ..._game.money import written
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from ..._support.words import counted
from .study import CountStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_RAREST = 3e-4  # rarer counts are only noise


@picture_of.register(CountStudy)
def draw_count(study: CountStudy) -> "Figure":
    figure = new_figure(13 if study.tags else 6, 4)
    way = f"{study.kind} tags {','.join(map(str, study.tags))}" if study.tags else "perfect play"
    figure.suptitle(f"{study.bet}, {way}: {counted(study.shoes, 'shoe')}; bars are 95% intervals")
    *by_count, by_cut = figure.subplots(1, 3 if study.tags else 1, squeeze=False)[0]
    if study.tags:
        _draw_counts(study, *by_count)
        _series(
            by_cut,
            {cut: study.at(cut=cut).units_per_shoe for cut in study.cuts},
            1,
            BLUE,
            "the count",
        )
    if study.ceiling:
        ceilings = {cut: study.ceiling_at(cut=cut).units_per_shoe for cut in study.cuts}
        _series(by_cut, ceilings, 1, RED, "perfect play")
    by_cut.set(xlabel="Cards behind the cut card", ylabel="Units won a shoe")
    by_cut.legend()
    for axes in figure.axes:
        axes.axhline(0, color=GREY, linewidth=0.8)
    return figure


def _draw_counts(study: CountStudy, edge: "Axes", frequency: "Axes") -> None:
    counts = list(study.by_count().items())[:-1]  # the last has every higher count too
    common = {float(c): r for c, r in counts if (r.bet_frequency.value or 0) >= _RAREST}
    _series(edge, {count: result.average_edge for count, result in common.items()}, 100, BLUE)
    _series(frequency, {count: result.bet_frequency for count, result in common.items()}, 100, BLUE)
    label = "True count, rounded down" if study.running_start is None else "Running count"
    label += ", either way" * study.either_way
    edge.set(xlabel=label, ylabel="Player's edge, %")
    frequency.set(xlabel=label, ylabel="Rounds, %")
    if study.trigger is not None:
        for axes in (edge, frequency):
            axes.axvline(
                float(study.trigger), color=RED, ls="--", label=f"trigger {written(study.trigger)}"
            )
        edge.legend()


def _series(
    axes: "Axes",
    points: Mapping[float, Estimate] | Mapping[int, Estimate],
    scale: float,
    colour: str,
    label: str = "",
) -> None:
    values = [scale * (point.value or 0) for point in points.values()]
    errors = [1.96 * scale * (point.standard_error or 0) for point in points.values()]
    axes.errorbar(list(points), values, errors, color=colour, marker=".", linewidth=1, label=label)
