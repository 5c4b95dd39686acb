"""`puntobanco merge`."""

from pathlib import Path
from typing import Annotated

import typer

from .._merge import merge
from .._studies.counting.study import CountStudy
from .._studies.simulation.study import Simulation
from . import count, simulate, system_report
from .options import AsJson, Overwrite, option


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Checkpoints of one run.")],
    output: Annotated[Path | None, option("FILE", "Also save the whole, as a checkpoint.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Combine the checkpoints of shards into the result of a single run."""
    result = merge(files, output=output, overwrite=overwrite)
    if isinstance(result, Simulation):
        simulate.show(result, as_json=as_json)
    elif isinstance(result, CountStudy):
        count.show(result, as_json=as_json)
    else:
        system_report.show(result, as_json=as_json)
