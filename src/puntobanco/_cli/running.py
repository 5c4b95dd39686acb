"""What the long-running subcommands share: their options, a progress bar and Ctrl-C."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Protocol, TypeVar

import typer

from .._engine.runner import Interrupted
from .._game.procedure import Procedure
from .options import whole_option
from .output import INTERRUPTED, Json, procedure_json, progress_bar, say

Result = TypeVar("Result")


@dataclass(frozen=True)
class RunOptions:
    seed: Annotated[
        int | None,
        whole_option("The seed. Without one, a new one is drawn and shown.", panel="Run"),
    ] = None
    start: Annotated[int, whole_option("The first shoe or session.", panel="Run")] = 0
    threads: Annotated[int | None, whole_option("Threads; by default, all cores.", panel="Run")] = (
        None
    )


def run_and_show(
    study: Callable[..., Result], options: RunOptions, show: Callable[[Result], None]
) -> None:
    """Run `study` with the options and show its result, or as much as Ctrl-C left of it."""
    try:
        with progress_bar("Dealing") as progress:
            result = study(
                seed=options.seed, start=options.start, threads=options.threads, progress=progress
            )
    except Interrupted as interruption:
        if interruption.partial is not None:
            show(interruption.partial)
        say("Interrupted.", stderr=True)
        raise typer.Exit(INTERRUPTED) from None
    show(result)


class Run(Protocol):
    """What every study's result says about how it was made."""

    @property
    def seed(self) -> int: ...
    @property
    def start(self) -> int: ...
    @property
    def procedure(self) -> Procedure: ...
    @property
    def stream(self) -> int: ...
    @property
    def kernel(self) -> str: ...
    @property
    def partial(self) -> bool: ...


def run_json(result: Run) -> Json:
    return {
        "seed": str(result.seed),
        "start": str(result.start),
        "stream": result.stream,
        "kernel": result.kernel,
        "procedure": procedure_json(result.procedure),
        "partial": result.partial,
    }


def show_heading(result: Run, size: str) -> None:
    if result.partial:
        say("PARTIAL RESULT: the run was interrupted.", style="bold yellow")
    say(f"{size}: {result.procedure}", style="bold")
    start = f", from index {result.start}" if result.start else ""
    say(f"Seed {result.seed}{start}; kernel {result.kernel}. ± is one standard error.")
