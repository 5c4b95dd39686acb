"""Text files: delimited tables, and plain strings of results."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from .._game.roads import parse_results
from . import cells
from .headers import candidates
from .sheet import MAX_FIELD, MAX_LINE, SAMPLE, Row, Sheet, check_width

Lines: TypeAlias = Callable[[], Iterator[str]]

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_DIVIDED = re.compile("[,;\t|]")
_END = "\x1e"  # a last line, which an unclosed quote would swallow
_SHOE_LABEL = re.compile(r"^\s*(?:(?:shoe|靴)\W*)?\d+\s*[:,;.)\s]", re.IGNORECASE)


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

    def blocks() -> Iterator[list[Row]]:
        ended = itertools.chain(lines(), [_END])
        reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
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

    description = f"text in {encoding}, divided by {_DELIMITERS[delimiter]}"
    return Sheet(
        description, lambda: itertools.chain.from_iterable(blocks()), semicolons=delimiter == ";"
    )


def _fit(head: list[str], delimiter: str) -> tuple[int, int, int]:
    """The most column names recognised in any row; then how evenly, and finely, rows divide."""
    try:
        rows = list(csv.reader(head, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return 0, 0, 0
    widths = [len(row) for row in rows if len(row) > 1]
    usual = max(widths, key=widths.count, default=0)
    named = max(
        (
            sum(bool(candidates(cell)) for cell in set(row[:100]))
            for row in rows
            if len(row) == usual
        ),
        default=0,
    )
    return named if named > 2 else 0, widths.count(usual), usual


def results_in(text: str) -> list[str] | None:
    """A run of results, such as "BPPTB" or "Banker, Tie", as one word each."""
    try:
        return [side.name for side in parse_results(text)]
    except ValueError:
        return None if cells.winner(text) < 0 or _DIVIDED.search(text) else [text]


def _results_or_rubbish(text: str) -> list[str]:
    """As `results_in`, but keeping what is not a result, to be reported in its place."""
    words = re.findall(r"[^\W_]+|[?*#]", text)
    return results_in(text) or [
        r for w in words for r in results_in(w) or (w if _mostly(w) else [w])
    ]


def _mostly(word: str) -> bool:
    return sum(cells.winner(letter) >= 0 for letter in word[:200]) >= 0.8 * len(word[:200])


def result_strings(lines: Lines, encoding: str) -> Sheet | None:
    """Nothing but results: a line a shoe, or a line a round. None if the file is not that."""

    def unlabelled() -> Iterator[str]:
        return (text for line in lines() if (text := _SHOE_LABEL.sub("", line, 1).strip()))

    head = [
        _results_or_rubbish(text[:2000]) for text in itertools.islice(unlabelled(), SAMPLE // 10)
    ]
    good = [sum(cells.winner(word) >= 0 for word in line) for line in head]
    titles = next((at for at, line in enumerate(head) if good[at] > len(line) * 0.8), len(head))
    if not any(good[titles:]) or sum(good[titles:]) < 0.9 * sum(map(len, head[titles:])):
        return None
    for title in itertools.islice(unlabelled(), titles):
        names = [name for name in _DIVIDED.split(title[:2000]) if name.strip()]
        if len(names) > 1 and any("winner" in candidates(name) for name in names):
            return None  # a table's header
    by_shoe = sum(good) > 1.5 * len(head[titles:])

    def rows() -> Iterator[Row]:
        yield ("shoe", "winner") if by_shoe else ("winner",)
        for number, text in enumerate(itertools.islice(unlabelled(), titles, None)):
            if by_shoe and not cells.marks_shoe(text):
                yield from ((str(number), word) for word in _results_or_rubbish(text))
            elif not by_shoe:
                yield from ((word,) for word in results_in(text) or [text])

    return Sheet(f"results in {encoding}, a line a {'shoe' if by_shoe else 'round'}", rows)
