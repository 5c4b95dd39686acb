"""Money, as logs write it."""

import re
from fractions import Fraction

from .._game.money import exact
from .cells import is_blank, tidy


def is_amount(cell: str) -> bool:
    return amount(cell, decimal_comma=False) is not None


def amount(cell: str, *, decimal_comma: bool) -> Fraction | None:
    """Money as spreadsheets write it: $1,250.50, (10), or 6,65."""
    text = re.sub(r"[\s$€£¥']", "", tidy(cell))
    text = re.sub(r"^\((.*)\)$", r"-\1", text)
    if text == "-" and not is_blank(cell):  # "$ -", an accountant's zero
        return Fraction()
    if decimal_comma and re.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+", text):
        text = text.replace(".", "")
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    if grouped and (grouped[2] or text.count(",") > 1 or not decimal_comma):
        text = text.replace(",", "")
    elif re.fullmatch(r"[-+]?(\d+|\d{1,3}(\.\d{3})+),\d+", text):
        text = text.replace(".", "").replace(",", ".")
    try:
        return exact("amount", text)
    except ValueError:
        return None
