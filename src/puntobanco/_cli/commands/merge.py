"""`puntobanco merge`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..._merge import merge
from ..._studies.measuring.result import Measurement
from ..options import AsJson, Overwrite, Panel, option
from ..output import show_json, show_table
from ..running import run_json, show_heading, show_result

PANEL = Panel.STUDIES


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Checkpoints of one run.")],
    output: Annotated[Path | None, option("FILE", "Also save the whole, as a checkpoint.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Combine the checkpoints of shards into the result of a single run."""
    show_result(merge(files, output=output, overwrite=overwrite), as_json=as_json)


@show_result.register
def _show_measurement(result: Measurement, *, as_json: bool) -> None:
    """`measure` takes a function, and so has no command of its own."""
    totals = {name: np.asarray(total) for name, total in result.totals.items()}
    if as_json:
        listed = {name: total.tolist() for name, total in totals.items()}
        sizes = {"shoes": result.shoes, "rounds": result.rounds}
        show_json({**run_json(result), **sizes, "totals": listed})
        return
    rows = []
    for name, total in totals.items():
        rates = np.asarray(result.per_round(name))
        rows += [
            [f"{name}{list(cell) or ''}", f"{total[cell]:,}", rates[cell]]
            for cell in np.ndindex(total.shape)
        ]
    show_heading(result, f"{result.rounds:,} rounds from {result.shoes:,} shoes")
    show_table("", ["Measured", "Total", "Per round"], rows)
