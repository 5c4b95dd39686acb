"""Printing: tables for people, JSON for programs, and errors."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .._engine.running.runner import Progress
from .._support import documents
from .._support.packing import Json as Json
from .._support.words import printable

FORMAT_VERSION = 1
FAULTS_FOUND, BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141  # exit statuses
_STYLES: dict[documents.Tone, str] = {
    "plain": "",
    "strong": "bold",
    "caution": "bold yellow",
    "fault": "bold red",
    "alarm": "bold reverse red",
}


def console(*, stderr: bool = False) -> Console:
    """A console that takes all text literally, and does not wrap what goes to a file."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = 400
    return made


def say(*lines: str, style: str = "", stderr: bool = False) -> None:
    for line in lines:
        console(stderr=stderr).print(Text(printable(line), style), soft_wrap=True)


def cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


def show_table(
    title: str, headers: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1
) -> None:
    """Print a table whose first `left` columns are text and whose others are figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, header in enumerate(headers):
        justify: Any = "left" if place < left else "right"
        table.add_column(printable(header), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    if left == 1:  # wrap the words, so as not to break a figure
        widest = (max(map(len, map(str, [c.header, *c.cells]))) for c in table.columns[1:])
        room = console().width - sum(width + 2 for width in widest)
        table.columns[0].max_width = room if room >= 10 else None
    say("")
    if title:
        say(title, style="bold")
    console().print(table)


def show_blocks(blocks: Iterable[documents.Block]) -> None:
    for block in blocks:
        if isinstance(block, documents.TextTable):
            show_table(block.title, block.headers, block.rows, block.left)
        elif isinstance(block, documents.Heading):
            say("", block.text, style="bold underline")
        else:
            say(block.text, style=_STYLES[block.tone])


def show_json(data: Json) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **data}, indent=2, allow_nan=False)
    print(text, flush=True)  # so that a closed pipe shows now, and not at exit


@contextmanager
def progress_bar(label: str) -> Iterator[Progress | None]:
    """A callback that draws a bar on standard error, if that is a terminal."""
    terminal = console(stderr=True)
    if not terminal.is_terminal:
        yield None
        return
    from rich import progress  # only a terminal needs it

    with progress.Progress(console=terminal, transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
