"""A document of headings, paragraphs and tables, apart from any format; and it as Markdown."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from .sheets import markdown_table, markdown_text

SPREADSHEET_DIGITS = 15


@dataclass(frozen=True)
class Figure:
    """A number, as text and as a spreadsheet holds and shows it."""

    text: str
    value: float | None = None  # None if a spreadsheet must keep the text
    number_format: str = "@"

    def __str__(self) -> str:
        return self.text


def count(value: int) -> Figure:
    if value >= 10**SPREADSHEET_DIGITS:
        return Figure(f"{value:,}")
    return Figure(f"{value:,}", value, "#,##0")


def decimal(value: Fraction | float, places: int) -> Figure:
    """In powers of ten, if `places` would show fewer than three digits of it."""
    number = float(value)
    if 0 < abs(number) < 10.0 ** (2 - places):
        return Figure(f"{number:.4E}", number, "0.0000E+00")
    return Figure(f"{number:,.{places}f}", number, f"#,##{0:.{places}f}")


def percent(value: Fraction | float, places: int = 4) -> Figure:
    return Figure(f"{float(value):.{places}%}", float(value), f"{0:.{places}%}")


Cells: TypeAlias = Sequence[str | Figure]
Tone: TypeAlias = Literal["plain", "strong", "caution", "fault", "alarm"]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


GAP = Paragraph("")  # a blank line, in a terminal


@dataclass(frozen=True)
class TextTable:
    """Its first `left` columns are text. With `total`, its last row sums the others."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Cells]
    left: int = 1
    total: bool = False


@functools.singledispatch
def cell_text(value: object) -> str:
    """How a table shows a value. A type may register a shorter form than its `str`."""
    return str(value)


def table(
    title: str, headers: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1
) -> TextTable:
    """A table of anything, as it prints."""
    cells = [
        [cell if isinstance(cell, Figure) else cell_text(cell) for cell in row] for row in rows
    ]
    return TextTable(title, headers, cells, left)


def side_by_side(title: str, columns: Mapping[str, Mapping[str, object]]) -> TextTable:
    """Columns by their headers, each with the same figures by name."""
    names = next(iter(columns.values()))
    rows = ([name, *(column[name] for column in columns.values())] for name in names)
    return table(title, ["", *columns], rows)


Block: TypeAlias = Heading | Paragraph | TextTable


@dataclass(frozen=True)
class Document:
    title: str
    parts: Mapping[str, Sequence[Block]]


def markdown(document: Document) -> str:
    chunks = [f"# {markdown_text(document.title)}\n"]
    for name, blocks in document.parts.items():
        chunks += [f"## {markdown_text(name)}\n", *map(_markdown, blocks)]
    return "\n".join(chunks)


def _markdown(block: Block) -> str:
    if isinstance(block, TextTable):
        rows = markdown_table(block.headers, block.rows, block.left)
        return f"**{markdown_text(block.title)}**\n\n{rows}"
    text = markdown_text(block.text)
    if isinstance(block, Heading):
        return f"### {text}\n"
    return f"{text}\n" if block.tone == "plain" else f"**{text}**\n"
