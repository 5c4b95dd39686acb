"""What the long-running subcommands share: their options, a progress bar and Ctrl-C."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from .._engine.running.provenance import Provenance
from .._engine.running.runner import CHECKPOINT_EVERY, ExecutorLike, Interrupted
from .._plot import plot
from .._support.canvas import check_picture
from .._support.extras import require
from .options import Overwrite, Plot, option, refuse_unused, seed_option, whole_option
from .output import INTERRUPTED, progress_bar, say

CONNECT_SECONDS = 5

Result = TypeVar("Result", bound=Provenance)


@dataclass(frozen=True)
class RunOptions:
    seed: Annotated[int | None, seed_option("Run")] = None
    start: Annotated[int, whole_option("The first shoe or session.", panel="Run")] = 0
    threads: Annotated[int | None, whole_option("Threads; by default, all cores.", panel="Run")] = (
        None
    )
    scheduler: Annotated[
        str | None, option("ADDRESS", "Run on this Dask scheduler's workers.", panel="Run")
    ] = None
    checkpoint: Annotated[
        Path | None, option("FILE", "Save progress here, and resume from it.", panel="Run")
    ] = None
    checkpoint_every: Annotated[str, option("SECONDS", "How often to save.", panel="Run")] = str(
        CHECKPOINT_EVERY
    )


@dataclass(frozen=True)
class PictureOptions:
    plot: Plot = None
    overwrite: Overwrite = False

    def __post_init__(self) -> None:
        if self.plot:
            check_picture(self.plot, overwrite=self.overwrite)

    @contextmanager
    def drawn_after(self, result: Any) -> Iterator[None]:
        """Draw the picture after the block has printed the result, even if printing failed."""
        try:
            yield
        finally:
            if self.plot:
                plot(result, self.plot, overwrite=self.overwrite)


@contextmanager
def _cluster(address: str | None) -> Iterator[ExecutorLike | None]:
    """A Dask client, whose failures become one line."""
    if address is None:
        yield None
        return
    distributed = require("distributed")
    with ExitStack() as stack:
        logging.disable()  # Dask and Tornado log tracebacks, some of them as the client closes
        stack.callback(logging.disable, logging.NOTSET)
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        stack.enter_context(client)
        try:
            yield client
        except distributed.KilledWorker as error:
            raise OSError(
                f"one task ended several Dask workers, the last at {error.last_worker.address}; "
                "check that each has puntobanco installed, and enough memory"
            ) from None
        except Exception as error:
            # A task's cancellation, a closed stream or a closed client: whichever comes first.
            if client.status != "running" or isinstance(error, distributed.comm.CommClosedError):
                raise ConnectionError(f"lost the Dask scheduler at {address}") from None
            if isinstance(error, ValueError | OSError | ImportError):
                raise
            cause = " ".join(str(error).split())
            raise OSError(f"the cluster failed: {type(error).__name__}: {cause}") from None


def run_and_show(
    study: Callable[..., Result],
    options: RunOptions,
    show: Callable[[Result], None],
    picture: PictureOptions | None = None,
) -> None:
    """Run `study` with the options and show its result, or as much as Ctrl-C left of it."""
    if options.checkpoint is None:
        refuse_unused(
            "without --checkpoint",
            checkpoint_every=options.checkpoint_every != RunOptions.checkpoint_every,
        )
    try:
        with _cluster(options.scheduler) as executor, progress_bar("Dealing") as progress:
            given = {name: value for name, value in vars(options).items() if name != "scheduler"}
            result = study(**given, executor=executor, progress=progress)
    except Interrupted as interruption:
        if interruption.partial is not None:
            show(interruption.partial)
        saved = (
            f" The same command resumes from {options.checkpoint}." if options.checkpoint else ""
        )
        say(f"Interrupted.{saved}", stderr=True)
        raise typer.Exit(INTERRUPTED) from None
    with (picture or PictureOptions()).drawn_after(result):
        show(result)
