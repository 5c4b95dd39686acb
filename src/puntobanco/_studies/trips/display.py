"""A trip as tables, as JSON and as a picture."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ..._engine.pricing.sums.law import Law
from ..._game.money import grouped, written
from ..._support.bars import bars
from ..._support.canvas import BLUE, GREY, RED, new_figure, picture_of
from ..._support.display import blocks_of, flat, json_of, rows_of
from ..._support.documents import GAP, Block, Paragraph, table
from ..._support.packing import Json
from ..._support.words import counted
from .study import QUANTILES, Trip

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BARS, _RAREST = 120, 1e-12
_AXIS_CHARACTERS = 56  # how many fit along a horizontal axis


@blocks_of.register
def _blocks(trip: Trip, *, command: bool = False) -> Iterator[Block]:
    shoe = counted(trip.decks, "deck") if trip.decks else "an infinite deck"
    yield Paragraph(f"{_title(trip)}: {shoe}", "strong")
    yield Paragraph("Rounds are taken as independent, each off the top of a fresh shoe.")
    yield from map(Paragraph, trip._notes)
    if trip.error:
        yield Paragraph(
            f"These stakes needed a coarser lattice: amounts are right to ±{_money(trip.error)}."
        )
    rows = [
        ("Mean result", _money(trip.mean)),
        ("Standard deviation", _money(trip.sd)),
        ("Mean loss, with a win as 0", _money(trip.mean_loss)),
        ("Chance of ending ahead", _chance(trip.probability_ahead)),
        *_range_rows(trip.probability_ahead_range),
    ]
    if trip.result is not None:
        chance = _chance(trip.probability_at_least or 0)
        rows.append((f"Chance of {grouped(trip.result)} or better", chance))
        rows += _range_rows(trip.probability_at_least_range)
    yield table("", ["The player", ""], rows)
    quantiles = [(f"{100 * share:g}%", _money(end)) for share, end in trip.quantiles.items()]
    yield table("", ["Share of trips", "End at or under"], quantiles)

    rows = [("Mean win", _money(-trip.mean))]
    for name, rate, base in [
        ("Loss rebate", trip.loss_rebate, trip.mean_loss),
        ("Rolling commission", trip.rolling, float(trip.mean_rolled)),
    ]:
        if rate:
            rows.append((f"{name}, {written(100 * rate)}% of {_money(base)}", _money(-rate * base)))
    if len(rows) > 1:
        rows.append(("Mean win after the deal", _money(trip.house_win)))
    rows.append(("Break-even loss rebate", _rate(trip.break_even_rebate)))
    rows.append(("Break-even rolling commission", _rate(trip.break_even_rolling)))
    yield table("", ["The house", ""], rows)
    if trip.loss_rebate:
        yield GAP
        yield from map(Paragraph, _stopping(trip))


def _stopping(trip: Trip) -> list[str]:
    best = trip.stopping
    if best is None:
        return ["Play costs the player next to nothing, or pays, so there is no best time to stop."]
    if not best.value:
        return ["The rebate is too small for any stopping rule to beat the house."]
    advice = [
        f"A player free to leave at any time does best to quit at {_money(best.stop_loss)} down "
        f"or {_money(best.stop_win)} up.",
        f"That wins {_money(best.value)} a trip from the house, in {best.mean_rounds:,.1f} rounds "
        "on average.",
    ]
    if best.step:
        advice.append(f"For this, amounts were taken in steps of {_money(best.step)}.")
    return advice


def _title(trip: Trip) -> str:
    wagers = ", ".join(f"{grouped(stake)} on {name}" for name, stake in trip.wagers.items())
    return f"{counted(trip.rounds, 'round')} of {wagers}"


def _money(amount: Fraction | float) -> str:
    return f"{float(amount):,.2f}" if abs(float(amount)) >= 10 else f"{float(amount):.4f}"


def _one_in(chance: float | None) -> float | None:
    return 1 / chance if chance and chance > 1e-300 else None


def _chance(chance: float) -> str:
    one_in = _one_in(chance)
    if one_in is None:
        return "none, or under 1e-300"
    odds = (
        f"{one_in:,.2f}" if one_in < 100 else f"{one_in:,.0f}" if one_in < 1e12 else f"{one_in:.3e}"
    )
    return f"{_share(chance)} (1 in {odds})"


def _share(chance: float) -> str:
    return f"{chance:{'.4%' if chance >= 1e-3 else '.4e'}}"


def _range_rows(ends: tuple[float, float] | None) -> list[tuple[str, str]]:
    return [("That chance lies between", " and ".join(map(_share, ends)))] if ends else []


def _rate(rate: float | None) -> str:
    return "none" if rate is None else f"{rate:.4%}"


@json_of.register
def _json(trip: Trip) -> Json:
    best = trip.stopping
    figures = ("sd", "probability_ahead", "mean_loss", "break_even_rebate", "break_even_rolling")
    return {
        "wagers": {name: written(stake) for name, stake in trip.wagers.items()},
        "rounds": trip.rounds,
        "decks": trip.decks,
        "mean": float(trip.mean),
        "mean_exact": str(trip.mean),
        **{name: getattr(trip, name) for name in figures},
        "quantiles": [{"share": s, "value": float(end)} for s, end in trip.quantiles.items()],
        "result": None if trip.result is None else written(trip.result),
        "probability_at_least": trip.probability_at_least,
        "one_in": _one_in(trip.probability_at_least),
        "loss_rebate": float(trip.loss_rebate),
        "rolling": float(trip.rolling),
        "mean_rolled": float(trip.mean_rolled),
        "house_win": trip.house_win,
        "stopping": best
        and {name: None if value is None else float(value) for name, value in vars(best).items()},
        "error": trip.error,
        "probability_ahead_range": trip.probability_ahead_range,
        "probability_at_least_range": trip.probability_at_least_range,
    }


@rows_of.register
def _rows(trip: Trip) -> Iterator[Json]:
    figures = _json(trip)
    # A key whose value is a list or a table in some trips is in no trip's row.
    nested = ("stopping", "probability_ahead_range", "probability_at_least_range")
    yield flat({key: value for key, value in figures.items() if key not in nested})


@picture_of.register(Trip)
def _picture(trip: Trip) -> "Figure":
    """The distribution of the player's result, and beside it how rare each win is."""
    law = Law(trip._one_round, trip.rounds)
    last = max(law.ceiling(QUANTILES[-1]), trip.result or Fraction()) if law.has_long_tail else None
    law = law if last is None else law.up_to(last)
    least, step, chances = law.body
    end = (
        len(chances) - 1 if last is None else int((last - least) / step)
    )  # the law is right so far
    low, high = (min(int((x - least) / step), end) for x in law.quantiles([1e-5, 1 - 1e-5]))
    figure = new_figure(11, 4)
    figure.suptitle(_title(trip), parse_math=False, wrap=True)
    body, tail = figure.subplots(1, 2)

    heights, edges = bars(
        np.arange(low, high + 1, dtype=np.float64), np.maximum(chances[low : high + 1], 0), _BARS
    )
    body.stairs(100 * heights, float(least) + float(step) * edges, fill=True, color=BLUE)
    body.set(xlabel="Player's result", ylabel="Trips, %")

    above = np.cumsum(chances[::-1])[::-1]
    rarest = min(int(np.count_nonzero(above > _RAREST)) - 1, end)
    shown = np.unique(np.linspace(low, rarest, 2000).astype(int))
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
        axes.locator_params("x", nbins=min(max(_AXIS_CHARACTERS // (widest + 5), 2), 6))
    figure.legend(*tail.get_legend_handles_labels(), loc="outside lower right", ncols=3)
    return figure
