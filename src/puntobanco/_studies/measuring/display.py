"""A measurement as a table and as JSON. Of the commands, only `merge` prints one."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..._display.runs import run_heading, run_json
from ..._support.display import blocks_of, json_of
from ..._support.documents import Block, Paragraph, table
from ..._support.packing import Json
from ..._support.words import counted
from .answers import Name
from .result import Measurement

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
