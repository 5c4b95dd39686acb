"""Printing: tables for people, JSON for programs, and errors."""

import itertools
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .._display.roads import StyledLine
from .._engine.running.runner import Progress
from .._support import documents
from .._support.display import blocks_of, json_of
from .._support.packing import Json
from .._support.words import printable

FORMAT_VERSION = 1
FAULTS_FOUND, BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141  # exit statuses
PIPED_WIDTH = 100
_COLUMN_GAP = 2
_STYLES: dict[documents.Tone, str] = {
    "plain": "",
    "strong": "bold",
    "caution": "bold yellow",
    "fault": "bold red",
    "alarm": "bold reverse red",
}


def console(*, stderr: bool = False) -> Console:
    """A console that takes all text literally, and has a fixed width in a pipe or a file."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = PIPED_WIDTH
    return made


def say(*lines: str, style: str = "", stderr: bool = False) -> None:
    for line in lines:
        console(stderr=stderr).print(Text(printable(line), style), soft_wrap=True)


def cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


def show_lines(lines: Iterable[StyledLine]) -> None:
    console().print(*(Text.assemble(*line) for line in lines), sep="\n", soft_wrap=True)


def _show_table(table: documents.TextTable) -> None:
    """Print a table within the console's width: words wrap, and a figure is never broken."""
    out = console()
    page = out.width
    rows = [[printable(str(cell)) for cell in row] for row in (table.headers, *table.rows)]
    columns = list(itertools.zip_longest(*rows, fillvalue=""))
    widest = [max(map(cell_len, column)) for column in columns]
    narrowest = widest.copy()
    for place, column in enumerate(columns[: table.left]):
        longest_word = max(map(cell_len, " ".join(column).split()), default=0)
        narrowest[place] = min(widest[place], max(longest_word, page // 5), page // 2)

    for number, places in enumerate(_column_groups(narrowest, page, labelled=table.left > 0)):
        widths = {place: widest[place] for place in places}
        for _ in range(_table_width(widths.values()) - page):  # narrow the widest column of words
            if can_wrap := [place for place in places if widths[place] > narrowest[place]]:
                widths[max(can_wrap, key=widths.__getitem__)] -= 1
        part = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place, width in widths.items():
            justify: Any = "left" if place < table.left else "right"
            part.add_column(columns[place][0], justify=justify, overflow="fold", max_width=width)
        for row in zip(*(columns[place][1:] for place in places), strict=True):
            part.add_row(*row)
        say("")
        if table.title and number == 0:
            say(table.title, style="bold")
        out.width = max(page, _table_width(widths.values()))  # one figure may be wider than a page
        out.print(part)


def _column_groups(widths: Sequence[int], page: int, *, labelled: bool) -> Iterator[list[int]]:
    """The places of the columns, in groups that fit the page, to be printed one under another.

    If the first column labels the rows, every group begins with it.

    >>> list(_column_groups([10, 30, 30, 30], 80, labelled=True))
    [[0, 1, 2], [0, 3]]
    """
    labels = [0] if labelled else []
    group = labels
    for place in range(len(labels), len(widths)):
        if group != labels and _table_width([widths[each] for each in (*group, place)]) > page:
            yield group
            group = labels
        group = [*group, place]
    yield group


def _table_width(widths: Collection[int]) -> int:
    return sum(widths) + _COLUMN_GAP * (len(widths) - 1)


def show_blocks(blocks: Iterable[documents.Block]) -> None:
    for block in blocks:
        if isinstance(block, documents.TextTable):
            _show_table(block)
        elif isinstance(block, documents.Heading):
            say("", block.text, style="bold underline")
        else:
            say(block.text, style=_STYLES[block.tone])


def show_json(data: Json) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **data}, indent=2, allow_nan=False)
    print(text, flush=True)  # so that a closed pipe shows now, and not at exit


def show_result(result: object, *, as_json: bool, **options: Any) -> None:
    """Print the result's JSON or its tables. `options` go to `json_of` or `blocks_of`."""
    if as_json:
        show_json(json_of(result, **options))
    else:
        show_blocks(blocks_of(result, command=True, **options))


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
