"""The command's entry point, its help pages, and what every failure turns into."""

import errno
import importlib
import io
import os
import pkgutil
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Annotated, Any, TextIO

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from .._engine.kernels import chosen_kernel
from .._game.stream import STREAM
from .._support.caller import in_command
from .._support.words import printable
from .._version import __version__
from . import commands
from .near_misses import advice_on_option, advice_on_words
from .options import Panel
from .output import BAD_INPUT, CLOSED_PIPE, INTERRUPTED, cause, say


def _untyped(parameters: list[Any]) -> list[Any]:
    """Keep Python's types out of the help, where Typer would show `<bool>` and `<list[str]>`."""
    for parameter in parameters:
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            vars(parameter)["display_type_rich"] = lambda ctx: None
    return parameters


def _usage(argument: TyperArgument) -> str:
    name = argument.metavar if argument.required else f"[{argument.metavar}]"
    return f"{name}{'' if argument.nargs == 1 else '...'}"


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _untyped(super().get_params(ctx))


class Command(TyperCommand):
    allow_extra_args = True  # so that `parse_args` can refuse them with advice

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except Exception as error:  # Typer does not export the class for an unknown option
            unknown = getattr(error, "option_name", "")
            if advice := advice_on_option(self.name or "", unknown):
                ctx.fail(f"No such option: {unknown}; {advice}.")
            raise
        if extra and not ctx.resilient_parsing:
            advice = advice_on_words(extra, [name for each in self.params for name in each.opts])
            unexpected = f"Got unexpected extra argument(s) ({printable(' '.join(extra))})"
            ctx.fail(f"{unexpected}; {advice}" if advice else unexpected)
        return extra

    def get_params(self, ctx: Any) -> list[Any]:
        return _untyped(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_usage(p) for p in self.params if isinstance(p, TyperArgument))]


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
        with _broken_pipe_errors():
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
        with warnings.catch_warnings(), in_command():
            warnings.showwarning = _warn
            app(prog_name="puntobanco")
    except BrokenPipeError:
        raise
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (ValueError, OSError, MemoryError, ImportError) as error:
        say(f"error: {cause(error)}", style="red", stderr=True)
        sys.exit(BAD_INPUT)


@contextmanager
def _broken_pipe_errors() -> Iterator[None]:
    """Windows reports a write to a closed pipe as EINVAL, "Invalid argument".

    That error has other causes too, so it becomes a BrokenPipeError only where standard output or
    standard error raises it.
    """
    out: Any = sys.stdout and _Stream(sys.stdout)  # None where a process has no such stream
    err: Any = sys.stderr and _Stream(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        yield


class _Stream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> Any:
        return _raising_broken_pipe(self._stream.write, text)

    def flush(self) -> None:
        _raising_broken_pipe(self._stream.flush)


def _raising_broken_pipe(operation: Callable[..., object], *arguments: str) -> object:
    try:
        return operation(*arguments)
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, "the pipe is closed") from error
        raise
