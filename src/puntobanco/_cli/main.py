"""The command's entry point, and what every failure turns into."""

import importlib
import io
import os
import pkgutil
import signal
import sys
import warnings
from typing import Annotated

import typer

from .._engine.kernels import chosen_kernel
from .._game.stream import STREAM
from .._version import __version__
from . import commands
from .help import Command, Group
from .options import Panel
from .output import BAD_INPUT, CLOSED_PIPE, INTERRUPTED, cause, say
from .pipes import closed_pipes_named

app = typer.Typer(
    name="puntobanco",
    cls=Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _add_commands() -> None:
    names = [found.name for found in pkgutil.iter_modules(commands.__path__)]
    modules = {name: importlib.import_module(f"{commands.__name__}.{name}") for name in names}
    for name in sorted(names, key=lambda name: list(Panel).index(modules[name].PANEL)):
        module = modules[name]
        app.command(name, cls=Command, rich_help_panel=module.PANEL.value)(module.command)


_add_commands()


def _version(asked: bool) -> None:
    if asked:
        say(f"puntobanco {__version__} (kernel {chosen_kernel()}, stream {STREAM})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_version, is_eager=True, help="Show the version and kernel."
        ),
    ] = False,
) -> None:
    """A fast, exact and reproducible baccarat (punto banco) engine."""


def _warn(message: Warning | str, *_: object, **__: object) -> None:
    say(f"warning: {message}", style="yellow", stderr=True)


def main() -> None:
    """Run the command, and turn bad input into one line and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a narrow code page is no reason to fail
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch system's Ctrl-C
    try:
        with closed_pipes_named():
            _run()
    except (BrokenPipeError, SystemExit) as leaving:
        # Typer and Rich each turn a closed pipe into status 1, which here means "faults found".
        if BrokenPipeError not in (type(leaving), type(leaving.__context__)):
            raise
        for descriptor in (1, 2):  # or Python would complain, as it flushes them at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        sys.exit(CLOSED_PIPE)


def _run() -> None:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _warn
            app(prog_name="puntobanco")
    except BrokenPipeError:
        raise
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (ValueError, OSError, MemoryError, ImportError) as error:
        say(f"error: {cause(error)}", style="red", stderr=True)
        sys.exit(BAD_INPUT)
