"""A trip: the law of its result, and how rare each win is."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._engine.pricing.sums.law import Law
from ..._game.money import grouped
from ..._support.bars import bars
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from .study import Trip

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BARS, _RAREST = 120, 1e-12
_AXIS = 56  # the characters that fit along one


@picture_of.register(Trip)
def draw_trip(trip: Trip) -> "Figure":
    from .tables import play  # importing the package loads no display

    law = Law(trip._one_round, trip.rounds)
    least, step, chances = law.body
    low, high = (int((end - least) / step) for end in law.quantiles([1e-5, 1 - 1e-5]))
    figure = new_figure(11, 4)
    figure.suptitle(play(trip), parse_math=False, wrap=True)
    body, tail = figure.subplots(1, 2)

    heights, edges = bars(
        np.arange(low, high + 1, dtype=np.float64), np.maximum(chances[low : high + 1], 0), _BARS
    )
    body.stairs(100 * heights, float(least) + float(step) * edges, fill=True, color=BLUE)
    body.set(xlabel="Player's result", ylabel="Trips, %")

    above = np.cumsum(chances[::-1])[::-1]
    shown = np.unique(np.linspace(low, np.count_nonzero(above > _RAREST) - 1, 2000).astype(int))
    amounts = float(least) + float(step) * shown
    tail.semilogy(amounts, above[shown], color=BLUE, drawstyle="steps-pre", label="exact")
    if trip.sd:
        normal = [math.erfc((x - trip.mean) / trip.sd / math.sqrt(2)) / 2 for x in amounts.tolist()]
        tail.semilogy(amounts, normal, color=GREY, linestyle=":", label="normal approximation")
    tail.set(xlabel="Player's result", ylabel="Chance of doing at least as well")
    tail.set_ylim(_RAREST, 2)
    for axes in (body, tail):
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.xaxis.set_major_formatter("{x:,.15g}")
        if trip.result is not None:
            label = f"result {grouped(trip.result)}: chance {trip.probability_at_least:.3g}"
            axes.axvline(float(trip.result), color=RED, linestyle="--", label=label)
        # Room for the longest label, and a gap.
        widest = max(len(f"{end:,.15g}") for end in axes.get_xticks())
        axes.locator_params("x", nbins=min(max(_AXIS // (widest + 5), 2), 6))
    tail.legend(loc="lower left")
    return figure
