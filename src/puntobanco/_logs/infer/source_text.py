"""Inferring how a text file is written: as results alone, or in cells and with what between."""

import csv
import itertools
import re
from collections.abc import Sequence

from .. import cells
from ..notations import WinnerCodes, are_codes, unknown_codes
from ..other_rows import COUNTS, tally
from ..sources.delimited import DELIMITERS, DIVIDED, GAPS, Lines, split
from ..sources.results import (
    is_footer,
    is_title,
    line_results,
    results_in,
    results_or_rubbish,
    share_of_results,
    shoe_texts,
)
from ..sources.sheet import MAX_FIELD, SAMPLE
from .headers import candidates


def results_format(lines: Lines, codes: WinnerCodes) -> str | None:
    """None unless the file has nothing but results, with titles above and sums below."""

    def first(*, coded: bool) -> list[str]:
        texts = itertools.islice(shoe_texts(lines, coded=coded), SAMPLE // 10)
        return [text[:2000] for text in texts]

    if not codes and are_codes(first(coded=True)):
        raise ValueError(unknown_codes())
    texts = first(coded=bool(codes))
    sums = {text: side for text in texts if (side := tally([text])) is not None}
    if len(set(sums.values())) == len(sums) > max(len(texts) - 3, 1) and not any(
        results_in(text) for text in texts if text not in sums
    ):
        raise ValueError(COUNTS)
    has_footer = len(sums) < len(texts) / 2 or len(set(sums.values())) == len(sums)
    texts = [text for text in texts if not (has_footer and is_footer(text))]
    titles = 0
    while titles < len(texts) and is_title(texts[titles], codes):
        if _is_header(texts[titles], codes):
            return None
        titles += 1
    texts = texts[titles:]
    head = [line_results(text, codes) for text in texts]
    words = list(itertools.chain.from_iterable(head))
    good = round(share_of_results(words) * len(words))
    if good < 0.9 * len(words) - (len(words) > 3) or not good or _are_windows(texts, head):
        return None
    if good > 1.5 * len(head):
        return "results-by-shoe"
    return "results-by-round" if has_footer else "results-with-totals"


def _are_windows(texts: Sequence[str], lines: Sequence[list[str]]) -> bool:
    """Whether each line is one result after some earlier ones, as data for a predictor is."""
    runs = [line for line in lines if len(line) > 1]
    fields = (sorted(map(len, map(results_or_rubbish, DIVIDED.split(text)))) for text in texts)
    apart = sum(sizes[-2:-1] == [1] and sum(sizes) == sizes[-1] + 1 > 2 for sizes in fields)
    slid = sum(b[:-1] == a[1 - len(b) :] for a, b in itertools.pairwise(runs))
    return len(runs) > 2 and max(apart, slid + 1) >= 0.8 * sum(map(bool, lines))


def _is_header(title: str, codes: WinnerCodes) -> bool:
    names = [] if results_in(title) else [name for name in DIVIDED.split(title) if name.strip()]
    names = names if len(names) > 1 or not codes else title.split()
    return len(names) > 1 and any("winner" in candidates(name) for name in names)


def find_separator(lines: Lines) -> str:
    head = [line[:MAX_FIELD] for line in itertools.islice((a for a in lines() if a.strip()), 60)]
    delimiter = max(DELIMITERS, key=lambda delimiter: _fit(head, delimiter))
    return _spacing([line[:2000] for line in head], delimiter) or delimiter


def _split(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(split(lines, separator))
    except csv.Error:
        return []


def _filled(row: list[str]) -> list[str]:
    """The first hundred, however many blank columns come between them."""
    return list(itertools.islice(filter(None, row), 100))


def _of_usual_width(rows: list[list[str]]) -> tuple[list[list[str]], int]:
    """The rows that have the commonest number of cells, more than one; and that number."""
    widths = [len(row) for row in rows if len(row) > 1]
    usual = max(widths, key=widths.count, default=0)
    return [row for row in rows if len(row) == usual > 0], usual


def _fit(head: list[str], delimiter: str) -> tuple[int, int, int]:
    """The most column names recognised in any row; then how evenly, and finely, rows divide."""
    even, usual = _of_usual_width(_split(head, delimiter))
    named = max((sum(map(bool, map(candidates, set(_filled(row))))) for row in even), default=0)
    return named if named > 2 else 0, len(even), usual


def _spacing(head: list[str], delimiter: str) -> str | None:
    """The kind of gap that brings out far more names and winners than the delimiter does."""

    def telling(rows: list[list[str]]) -> int:
        rows = [_filled(row) for row in rows if len(row) > 1 or not re.search(r"\d", "".join(row))]
        names = (cell for row in rows for cell in row if cell[:1].isalpha())
        winners = sum(any(cells.winner(cell) >= 0 for cell in row) for row in rows)
        return winners + any(map(candidates, names))

    def fit(name: str) -> tuple[int, int]:
        rows = _split(head, name)
        even, usual = _of_usual_width(rows)
        short = [row for row in rows[:1] if len(row) == usual - 1]  # as R writes a header
        return (telling(even + short), len(even)) if len(even) > len(rows) / 2 else (0, 0)

    if _fit(head, delimiter)[0]:
        return None
    best = max(GAPS, key=fit)
    return best if fit(best)[0] > 2 * telling(_split(head, delimiter)) else None
