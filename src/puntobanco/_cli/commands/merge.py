"""`puntobanco merge`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..._display.runs import run_json
from ..._merge import merge
from ..._studies.measuring.result import Measurement
from ..._studies.measuring.tables import measurement_blocks
from ..options import AsJson, Overwrite, Panel, option
from ..output import show_blocks, show_json
from ..running import show_result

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
    if as_json:
        totals = {name: np.asarray(total).tolist() for name, total in result.totals.items()}
        sizes = {"shoes": result.shoes, "rounds": result.rounds}
        show_json({**run_json(result), **sizes, "totals": totals})
    else:
        show_blocks(measurement_blocks(result, command=True))
