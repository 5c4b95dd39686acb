"""`puntobanco export`."""

from pathlib import Path
from typing import Annotated

import typer

from ..._export.export import export
from ..._game.procedure import Procedure
from ..bet_options import BetOptions
from ..options import AsJson, Overwrite, Panel, Seed, procedure_options, whole_option, with_options
from ..output import progress_bar, show_result

PANEL = Panel.LOGS


@with_options(choice=BetOptions, procedure=procedure_options)
def command(
    *,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Ending in .csv, .jsonl or .parquet.")
    ],
    shoes: Annotated[int | None, whole_option("Write this many shoes.")] = None,
    rounds: Annotated[int | None, whole_option("Or exactly this many rounds.")] = None,
    unseen: Annotated[
        bool, typer.Option("--unseen", help="Add the cards of each rank not yet shown.")
    ] = False,
    seed: Seed = None,
    start: Annotated[int, whole_option("The first shoe.")] = 0,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    choice: BetOptions,
    procedure: Procedure,
) -> None:
    """Write rounds to a file, with what a unit on each chosen bet won."""
    with progress_bar("Writing") as progress:
        origin = export(
            file,
            shoes=shoes,
            rounds=rounds,
            bets=choice.chosen(),
            unseen=unseen,
            seed=seed,
            start=start,
            procedure=procedure,
            overwrite=overwrite,
            progress=progress,
        )
    show_result(origin, as_json=as_json, file=file)
