"""Text files that are tables."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from .. import cells
from ..infer.headers import candidates
from .sheet import MAX_FIELD, MAX_LINE, Row, Sheet, check_width

Lines: TypeAlias = Callable[[], Iterator[str]]

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
DIVIDED = re.compile("[,;\t|]")
# Gaps that divide a line where no delimiter does, the most marked first. Each may begin only at
# the start of a run of spaces, or time would be quadratic.
_SPACINGS = {
    "dashes or the like": re.compile(
        r"(?<! ) +(?:-+|[\u2013\u2014:/~]|[-=]>|\u2192|vs?\.?) +", re.IGNORECASE
    ),
    "wide spaces": re.compile(r"(?<![ \t])(?:[ \t]{2,}|\t)"),
    "spaces": re.compile(r"(?<![ \t,])[ \t]+(?![^\[\]()\n]{0,20}[\])])"),  # outside brackets
    "colons": re.compile(":"),
    "slashes": re.compile("/"),
    "hyphens": re.compile(r"(?<=\w)-(?=\w)"),
}
_GAP = "\x1f"  # stands for any of them
_END = "\x1e"  # a last line, which an unclosed quote would swallow


def line_reader(path: Path, encoding: str) -> Lines:
    """Here and in `delimited`, work goes by blocks, to keep Python out of the inner loop."""

    def blocks() -> Iterator[Iterator[str]]:
        with path.open(encoding=encoding, errors="replace", newline="") as file:
            while block := file.read(2**16):
                rest = file.readline(MAX_LINE)
                if len(rest) == MAX_LINE:
                    raise ValueError(f"a line is over the limit of {MAX_LINE:,} characters")
                yield io.StringIO(block + rest, newline="")

    return lambda: itertools.chain.from_iterable(blocks())


def delimited(lines: Lines, encoding: str) -> Sheet:
    head = [line[:MAX_FIELD] for line in itertools.islice((a for a in lines() if a.strip()), 60)]
    delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(head, delimiter))
    spacing = _spacing([line[:2000] for line in head], delimiter)

    def blocks() -> Iterator[list[Row]]:
        ended = itertools.chain(_regapped(lines(), spacing) if spacing else lines(), [_END])
        reader = csv.reader(ended, delimiter=_GAP if spacing else delimiter, skipinitialspace=True)
        try:
            # Tuples, which the garbage collector soon stops visiting.
            while rows := list[Row](map(tuple, itertools.islice(reader, 64))):
                check_width(max(rows, key=len))
                if rows[-1] == (_END,):
                    rows.pop()
                elif rows[-1] and rows[-1][-1].endswith(_END):
                    line = reader.line_num - rows[-1][-1].count("\n")
                    raise ValueError(
                        f"the file ends inside a quoted field that opens on line {line}: "
                        "it is cut short, or a quote is stray"
                    )
                yield rows
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num}: {error}") from None

    description = f"text in {encoding}, divided by {spacing or _DELIMITERS[delimiter]}"
    return Sheet(
        description, lambda: itertools.chain.from_iterable(blocks()), semicolons=delimiter == ";"
    )


def _split(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _usual_width(rows: list[list[str]]) -> int:
    widths = [len(row) for row in rows if len(row) > 1]
    return max(widths, key=widths.count, default=0)


def _fit(head: list[str], delimiter: str) -> tuple[int, int, int]:
    """The most column names recognised in any row; then how evenly, and finely, rows divide."""
    rows = _split(head, delimiter)
    usual = _usual_width(rows)
    named = max(
        (
            sum(bool(candidates(cell)) for cell in set(row[:100]))
            for row in rows
            if len(row) == usual
        ),
        default=0,
    )
    return named if named > 2 else 0, sum(len(row) == usual > 0 for row in rows), usual


def _spacing(head: list[str], delimiter: str) -> str | None:
    """The kind of gap that brings out far more names and winners than the delimiter does."""

    def telling(rows: list[list[str]]) -> int:
        rows = [row[:100] for row in rows if len(row) > 1 or not re.search(r"\d", "".join(row))]
        names = (cell for row in rows for cell in row if cell[:1].isalpha())
        winners = sum(any(cells.winner(cell) >= 0 for cell in row) for row in rows)
        return winners + any(map(candidates, names))

    def fit(name: str) -> tuple[int, int]:
        rows = _split(_regapped(head, name), _GAP)
        usual = _usual_width(rows)
        even = [row for row in rows if len(row) == usual]
        short = [row for row in rows[:1] if len(row) == usual - 1]  # as R writes a header
        return (telling(even + short), len(even)) if len(even) > len(rows) / 2 else (0, 0)

    if _fit(head, delimiter)[0]:
        return None
    best = max(_SPACINGS, key=fit)
    return best if fit(best)[0] > 2 * telling(_split(head, delimiter)) else None


def _regapped(lines: Iterable[str], spacing: str) -> Iterator[str]:
    return (_SPACINGS[spacing].sub(_GAP, line.strip()) + "\n" for line in lines)
