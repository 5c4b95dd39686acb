"""Small tables as CSV or Markdown, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

Row: TypeAlias = Sequence[object]


def as_csv(rows: Iterable[Row]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str) or re.fullmatch(r"-?[\d.]+", cell):
        return cell
    return f"'{cell}" if re.match(r"[\t\r]|\s*[-+=@]|\d+/\d+$", cell) else cell  # 1/3 is no date


def markdown_text(text: object) -> str:
    return re.sub(
        r"([\\`*\[\]<>|&~#$!]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(str(text).split())
    )


def markdown_table(headers: Row, rows: Iterable[Row]) -> str:
    """Text in the first column, and figures in the others."""
    lines = [" | ".join(map(markdown_text, row)) for row in (headers, *rows)]
    lines.insert(1, " | ".join(["---"] + ["---:"] * (len(headers) - 1)))
    return "".join(f"| {line} |\n" for line in lines)
