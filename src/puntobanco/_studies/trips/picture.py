"""A trip: the law of its result, and how rare each win is."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._engine.pricing.law import Law
from ..._game.money import written
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from ..._support.words import counted
from .study import Trip

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BARS, _RAREST = 120, 1e-12


@picture_of.register(Trip)
def draw_trip(trip: Trip) -> "Figure":
    law = Law(trip._one_round, trip.rounds)
    least, step, chances = law.body
    low, high = (int((end - least) / step) for end in law.quantiles([1e-5, 1 - 1e-5]))
    figure = new_figure(11, 4)
    wagers = ", ".join(f"{written(stake)} on {name}" for name, stake in trip.wagers.items())
    figure.suptitle(f"{counted(trip.rounds, 'round')} of {wagers}", parse_math=False, wrap=True)
    body, tail = figure.subplots(1, 2)

    # In whole steps, or bars would differ in what they hold.
    each = math.ceil((high - low + 1) / _BARS)
    firsts = np.arange(low, high + 1, each)
    edges = float(least) + float(step) * (np.append(firsts, firsts[-1] + each) - 0.5)
    heights = np.add.reduceat(chances[: firsts[-1] + each], firsts)
    body.stairs(100 * np.maximum(heights, 0), edges, fill=True, color=BLUE)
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
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.locator_params("x", nbins=6)
        if trip.result is not None:
            label = f"result {written(trip.result)}: chance {trip.probability_at_least:.3g}"
            axes.axvline(float(trip.result), color=RED, linestyle="--", label=label)
    tail.legend(loc="lower left")
    return figure
