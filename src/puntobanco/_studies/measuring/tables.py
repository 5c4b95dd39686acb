"""A measurement as a table, for the command and for notebooks."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..._display.runs import run_heading
from ..._support.documents import Block, Paragraph, table
from ..._support.words import counted
from .answers import Name
from .result import Measurement

_LISTED = 50  # in a notebook: keys, or cells of one


def measurement_blocks(result: Measurement, *, command: bool = False) -> Iterator[Block]:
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
