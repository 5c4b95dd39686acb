"""Text files: their lines, and the cells of each line."""

import codecs
import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from ..._support.checks import shown
from .sheet import SAMPLE, Row, Sheet, Unparsed, check_size, check_width

Lines: TypeAlias = Callable[[], Iterator[str]]

MAX_LINE = 2**24  # characters
HOW_TO_STATE = 'state the encoding in a mapping, such as encoding = "gbk" under [source]'

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
FIELD = re.compile(r"\{([^{}]*)\}")  # in source.line
DIVIDED = re.compile("[,;\t|]")
# Gaps that divide a line where no delimiter does, the most marked first. Each may begin only at
# the start of a run of spaces, or time would be quadratic.
GAPS = {
    "dashes": re.compile(r"(?<! ) +(?:-+|[\u2013\u2014:/~]|[-=]>|\u2192|vs?\.?) +", re.IGNORECASE),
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
        try:
            with path.open(encoding=encoding, newline="") as file:
                block = file.read(2**16).removeprefix("\ufeff")
                while block:
                    rest = file.readline(MAX_LINE)
                    if len(rest) == MAX_LINE:
                        raise ValueError(f"a line is over the limit of {MAX_LINE:,} characters")
                    yield io.StringIO(block + rest, newline="")
                    block = file.read(2**16)
        except UnicodeError:
            raise _undecodable(path, encoding) from None

    return lambda: itertools.chain.from_iterable(blocks())


def read_text(path: Path, encoding: str, most: int = -1) -> str:
    """Unlike `line_reader`, with no limit to a line: a JSON document may be just one."""
    try:
        with path.open(encoding=encoding) as file:
            return file.read(most).removeprefix("\ufeff")
    except UnicodeError:
        raise _undecodable(path, encoding) from None


def _undecodable(path: Path, encoding: str) -> ValueError:
    """Reads the file again for the line, since Python's own error has only a place in a buffer."""
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    with suppress(UnicodeError), path.open("rb") as file:
        while piece := file.readline(2**16):
            # In UTF-16 and UTF-32, a piece may begin with the end of the last line feed.
            for some in (piece[:1], piece[1:3], piece[3:]):
                line += decoder.decode(some).count("\n")
    return ValueError(
        f"line {line:,} is not text in {encoding} (source.encoding): the file is binary, damaged "
        f"or in another encoding; {HOW_TO_STATE}"
    )


def split(lines: Iterable[str], separator: str) -> Any:
    """A reader of the csv module's."""
    if gap := GAPS.get(separator):
        lines = (line if line == _END else gap.sub(_GAP, line.strip()) + "\n" for line in lines)
    return csv.reader(lines, delimiter=_GAP if gap else separator, skipinitialspace=True)


def delimited(lines: Lines, encoding: str, separator: str) -> Sheet:
    def blocks() -> Iterator[list[Row]]:
        reader = split(itertools.chain(lines(), [_END]), separator)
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

    name = separator if separator in GAPS else DELIMITERS.get(separator, shown(separator))
    return Sheet(
        f"text in {encoding}, divided by {name}",
        lambda: itertools.chain.from_iterable(blocks()),
        {"separator": separator},
    )


def patterned(lines: Lines, encoding: str, line: str) -> Sheet:
    """Lines such as "Coup: {n}, Winner: {w}". Any run of spaces or tabs counts as one space."""
    parts = FIELD.split(" ".join(line.split()))
    header = [name.strip() for name in parts[1::2]]
    first, *between, last = (re.escape(text).replace(r"\ ", "(?: |$)") for text in parts[::2])
    # A cell ends where the text after it is first found, so that time is not exponential.
    pattern = re.compile(first + "".join(f"(?>(.*?){text})" for text in between) + f"(.*){last}")

    def rows() -> Iterator[Row]:
        yield header
        for text in filter(None, (" ".join(each.split()) for each in lines())):
            found = pattern.fullmatch(text)
            # Beside the columns, a line is reported: as unreadable, or as holding no round.
            yield check_size(found.groups() if found else Unparsed([*[""] * len(header), text]))

    tried = list(itertools.islice(rows(), 1, SAMPLE))
    if tried and all(isinstance(row, Unparsed) for row in tried):
        raise ValueError(f"source.line fits none of the first lines, such as {shown(tried[0][-1])}")
    return Sheet(f"lines of text in {encoding}", rows, {"line": line}, header)
