"""Money, as logs write it."""

import re
from collections.abc import Iterable
from fractions import Fraction

from .._game.money import exact
from .cells import is_blank, remembered, tidy

# A file's decimal mark is "." or ",", or "" if it has only whole amounts and both group thousands.
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_SHAPES = {
    ".": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(,\d\d\d?)*,\d{3})(\.\d*)?(e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?(e[-+]?\d+)?"),
}


def _bare(cell: str) -> str:
    text = re.sub(r"[\s$€£¥']", "", tidy(cell[:200]))
    if text.endswith("-") and text[:1].isdigit():  # as accounting systems write a loss
        return f"-{text[:-1]}"
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text


@remembered  # inference asks this of the same cells for several roles
def is_amount(cell: str) -> bool:
    return parse_amount(cell, ".") is not None


def parse_amount(cell: str, decimal: str) -> Fraction | None:
    """Money as spreadsheets write it: $1,250.50, (10), 10- or 6,65.

    The file's `decimal` mark matters only to the likes of 1,000 and 1.000.
    """
    text = _bare(cell)
    if text == "-" and not is_blank(cell):  # "$ -", an accountant's zero
        return Fraction()
    if found := _EITHER_WAY.fullmatch(text):
        text = text.replace(found[1], "." if found[1] == decimal else "")
    elif _SHAPES["."].fullmatch(text):
        text = text.replace(",", "")
    elif _SHAPES[","].fullmatch(text):
        text = text.replace(".", "").replace(",", ".")
    try:
        return exact("amount", text)
    except ValueError:
        return None


def doubtful_mark(cell: str) -> str:
    """The mark in an amount such as 1,000, which may be one or a thousand."""
    found = _EITHER_WAY.fullmatch(_bare(cell))
    return found[1] if found else ""


def proven_marks(written: Iterable[str]) -> set[str]:
    """The decimal marks of those amounts that can be read in only one way."""
    fits = (
        [mark for mark, shape in _SHAPES.items() if shape.fullmatch(text)]
        for text in map(_bare, written)
        if text.strip(".")
    )
    return {marks[0] for marks in fits if len(marks) == 1}
