"""`puntobanco merge`."""

from pathlib import Path
from typing import Annotated

import typer

from ..._merge import merge
from ..options import AsJson, Overwrite, Panel, option
from ..output import show_result

PANEL = Panel.STUDIES


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Checkpoints of one run.")],
    output: Annotated[Path | None, option("FILE", "Also save the whole, as a checkpoint.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Combine the checkpoints of shards into the result of a single run."""
    show_result(merge(files, output=output, overwrite=overwrite), as_json=as_json)
