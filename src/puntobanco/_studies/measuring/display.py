"""A measurement as a table, JSON, rows and a picture. Only the command `merge` prints one."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._display.runs import estimates_json, run_heading, run_json
from ..._engine.dealing.blocks import block_size
from ..._support.canvas import BLUE, literal, new_figure, picture_of
from ..._support.display import blocks_of, json_of, rows_of
from ..._support.documents import Block, Paragraph, table
from ..._support.packing import Json
from ..._support.words import counted
from .answers import Name
from .result import FEWEST_BLOCKS, Measurement

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MAX_PANELS = 12
_LISTED = 50  # the most keys that a notebook shows, and the most cells of one key


@blocks_of.register
def _blocks(result: Measurement, *, command: bool = False) -> Iterator[Block]:
    names = list(result.totals)[: None if command else _LISTED]
    rows = (_rows(result, name, command) for name in names)
    yield from run_heading(
        result, f"{counted(result.rounds, 'round')} from {counted(result.shoes, 'shoe')}"
    )
    yield table("", ["Measured", "Total", "Per round"], itertools.chain.from_iterable(rows))
    if more := len(result.totals) - len(names):
        yield Paragraph(f"And {more:,} more keys; .totals lists them all.")


def _rows(result: Measurement, name: Name, command: bool) -> list[list[object]]:
    total = np.asarray(result.totals[name])
    if total.size > _LISTED and not command:
        return [[name, f"array of shape {total.shape}", ""]]
    rates = np.asarray(result.per_round(name))
    return [
        [f"{name}{list(cell) or ''}", f"{total[cell]:,}", rates[cell]]
        for cell in np.ndindex(total.shape)
    ]


@json_of.register
def _json(result: Measurement) -> Json:
    totals = {name: np.asarray(total).tolist() for name, total in result.totals.items()}
    return {**run_json(result), "shoes": result.shoes, "rounds": result.rounds, "totals": totals}


@rows_of.register
def _flat_rows(result: Measurement) -> Iterator[Json]:
    """One for each key, or for each cell of an array, whose place is `index`, `index_2`, ..."""
    axes = max((np.ndim(total) for total in result.totals.values()), default=0)
    places = ["index" if axis == 1 else f"index_{axis}" for axis in range(1, axes + 1)]
    for name, total in result.totals.items():
        per_round: Any = np.asarray(result.per_round(name))
        per_shoe: Any = np.asarray(result.per_shoe(name))
        for cell, amount in zip(np.ndindex(np.shape(total)), np.ravel(total).tolist(), strict=True):
            yield {
                "name": name,
                **dict(itertools.zip_longest(places, cell)),
                "total": amount,
                **estimates_json(per_round=per_round[cell], per_shoe=per_shoe[cell]),
            }


@picture_of.register(Measurement)
def _draw(result: Measurement) -> "Figure":
    """One panel for all the single numbers, and one for each array."""
    singles = [name for name, total in result.totals.items() if not np.ndim(total)]
    arrays = [name for name, total in result.totals.items() if np.ndim(total)]
    if not result.totals or len(arrays) > _MAX_PANELS or len(singles) > 4 * _LISTED:
        raise ValueError(
            f"a picture shows 1 to {4 * _LISTED} numbers and up to {_MAX_PANELS} arrays, but "
            f"{len(singles):,} and {len(arrays):,} were measured; draw to_rows() yourself"
        )
    heights = [1 + 0.25 * len(singles)] if singles else []
    heights += [3] * len(arrays)
    figure = new_figure(8, 0.5 + sum(heights))
    errors_note = "Error bars are two standard errors."
    if result.shoes < FEWEST_BLOCKS * block_size(result.procedure):
        errors_note = "That is too few for standard errors."
    figure.suptitle(f"{counted(result.rounds, 'round')}. {errors_note}")
    panels = list(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    if singles:
        axes = panels.pop(0)
        values, errors = _values_and_errors([result.per_round(name) for name in singles])
        axes.barh(range(len(singles)), values, xerr=errors, color=BLUE, height=0.6)
        axes.set_yticks(range(len(singles)), [literal(str(name)) for name in singles])
        axes.set(xlabel="Per round", ylim=(len(singles) - 0.5, -0.5))
    for axes, name in zip(panels, arrays, strict=True):
        _draw_array(figure, axes, np.asarray(result.per_round(name)))
        axes.set_title(literal(str(name)), fontsize=10)
    return figure


def _values_and_errors(estimates: Any) -> tuple[Any, Any]:
    cells = np.asarray(estimates, object)
    errors = [2 * (cell.standard_error or 0) for cell in cells.flat]
    return cells.astype(np.float64), np.reshape(errors, cells.shape)


def _draw_array(figure: "Figure", axes: "Axes", estimates: Any) -> None:
    values, errors = _values_and_errors(estimates)
    axes.locator_params(axis="x", integer=True)
    if values.ndim == 1:
        edges = np.arange(len(values) + 1) - 0.5
        axes.stairs(values, edges, fill=True, color=BLUE)
        axes.vlines(range(len(values)), values - errors, values + errors, color="black")
        axes.set(xlabel="Index", ylabel="Per round")
        return
    image = axes.imshow(values.reshape(-1, values.shape[-1]), cmap="Blues", aspect="auto")
    figure.colorbar(
        image, label="Per round" + (f", ± at most {errors.max():.2g}" if errors.any() else "")
    )
    rows = "First index" if values.ndim == 2 else "The other indices, in order"
    axes.set(xlabel="Last index", ylabel=rows)
    axes.locator_params(axis="y", integer=True)
