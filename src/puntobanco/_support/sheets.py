"""Small tables as CSV or Markdown, in which users' text stays text."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from .atomic import PathLike, writing
from .words import printable

Row: TypeAlias = Sequence[object]


@contextmanager
def csv_writer(path: PathLike, *, overwrite: bool) -> Iterator[Callable[[Row], object]]:
    """A function that writes a row. The byte order mark keeps Excel from misreading UTF-8."""
    with writing(path, overwrite=overwrite) as file:
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "backslashreplace"))
        yield lambda row: writer.writerow(map(_never_a_formula, row))


def _never_a_formula(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str) or re.fullmatch(r"-?[\d.]+", cell):
        return cell
    formula = re.match(r"[\t\r]|\s*[-+=@]|\d+/\d+$", cell)  # and 1/3 is no date
    return f"'{printable(cell)}" if formula else printable(cell)


def markdown_text(text: object) -> str:
    line = printable(" ".join(str(text).split()))
    return re.sub(r"([\\`*\[\]<>|&~#$!]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", line)


def markdown_table(headers: Row, rows: Iterable[Row], left: int) -> str:
    """Text in the first `left` columns, and figures in the others."""
    lines = [" | ".join(map(markdown_text, row)) for row in (headers, *rows)]
    lines.insert(1, " | ".join(["---"] * left + ["---:"] * (len(headers) - left)))
    return "".join(f"| {line} |\n" for line in lines)
