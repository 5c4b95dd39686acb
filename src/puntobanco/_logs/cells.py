"""What one cell of a log says."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import Generic, TypeVar

from .._game.cards import ABSENT, UNKNOWN, Card, split_cards
from .._game.roads import SPELLINGS

BAD = -2  # a cell that cannot be read
NOTHING = frozenset(
    [
        "",
        "x",
        "-",
        "--",
        "\N{EN DASH}",
        "\N{EM DASH}",
        "none",
        "null",
        "nan",
        "na",
        "n/a",
        "_",
        ".",
        "xx",
        "\\n",
        "<na>",
    ]
)

_FLOURISH = (
    "(?:winner|outcome|result|itsa|wins?|won|the|hand|with|natural"
    "|super|six|lucky|dragon|panda|pair|[赢贏胜勝])"
)
_WINNERS = {
    side: re.compile(f"{_FLOURISH}*(?:{words})(?:{_FLOURISH}|\\d\\d?(?!\\d))*")
    for side, words in SPELLINGS.items()
}
# In "[K] [5] [6]", where each card has brackets of its own, the 6 is no total.
_IN_BRACKETS = r"(?<!\[\w\])(?<!\[\w\] )(?<!\[\w\w\])(?<!\[\w\w\] )\[\d\]"
TOTAL_AFTER = re.compile(
    rf"(?<=\S) ?(\(\d\)|{_IN_BRACKETS}|= ?\d|(?<=[cdhs♣♦♥♠]): \d) ?$", re.IGNORECASE
)
_RANKS_RUN_TOGETHER = re.compile(r"(?!\d+$)[a2-9tjqk]{2,3}")  # such as "K5A", but not "25"
_UNSEEN = re.compile(r"\0|\x1b\[[0-9;]{0,20}m")  # padding, and a terminal's colours
_LONGEST_DEAL = 200  # characters, once runs of spaces are closed up
NOT_WON = -2  # a wager that lost or pushed
_SIGNS = {
    **dict.fromkeys(["not won", "false", "no"], NOT_WON),
    **dict.fromkeys(["win", "wins", "won", "w", "true", "yes", "赢", "贏"], 1),
    **dict.fromkeys(["push", "pushed", "p", "tie", "tied", "t", "draw", "d", "和"], 0),
    **dict.fromkeys(["lose", "loses", "loss", "lost", "l", "输", "輸"], -1),
}

Value = TypeVar("Value")


class Memo(dict[str, Value], Generic[Value]):
    """Logs repeat themselves, so each different cell is read once."""

    def __init__(self, read: Callable[[str], Value], most: int = 200_000) -> None:
        self._read, self._most = read, most

    def __missing__(self, cell: str) -> Value:
        if len(self) > self._most:
            self.clear()
        value = self._read(cell)
        if len(cell) < 100:
            self[cell] = value
        return value


def remembered(read: Callable[[str], Value]) -> Callable[[str], Value]:
    """`read`, with a small Memo."""
    return Memo(read, 4096).__getitem__


def tidy(cell: str) -> str:
    """Lower case, without accents, full-width forms, invisible marks or outer spaces and quotes."""
    if not cell.isprintable():
        cell = _UNSEEN.sub("", cell)
    if not cell.isascii():
        parts = unicodedata.normalize("NFKD", cell.replace("\N{MINUS SIGN}", "-"))
        cell = "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
    return cell.strip().strip("'\"").strip().lower()


def unspaced(name: str) -> str:
    """A column's name, as a mapping may give it."""
    return "".join(tidy(name).split())


def is_blank(cell: str) -> bool:
    return tidy(cell) in NOTHING


def plain_number(text: str) -> str:
    """A whole number without the 9.0, 9,0 or 9.00e+00 of a float. Other text is left alone."""
    if re.fullmatch(r"[-+]?[0-9]{1,18}([.,][0-9]{1,20})?(e[-+]?[0-9]{1,2})?", text):
        number = Fraction(text.replace(",", "."))
        return str(number) if number.denominator == 1 else text
    return text


@remembered
def card(cell: str) -> int:
    """A card's code, ABSENT or BAD."""
    text = plain_number(tidy(cell))
    if text in NOTHING or text == "-1":
        return ABSENT
    try:
        (word,) = split_cards(text)
    except ValueError:
        word = text.replace(" ", "")  # such as "10 ♥"
    try:
        return int(Card(word))
    except ValueError:
        return BAD


def is_remark(line: str) -> bool:
    """A comment or a Markdown fence, as found round JSON that was pasted."""
    return line.lstrip().startswith(("#", "//", "```"))


def slots(cell: str) -> list[str]:
    """The cards of a cell, still as text. Between commas or the like, blanks keep their place."""
    if len(cell) > _LONGEST_DEAL and len(cell := " ".join(cell.split())) > _LONGEST_DEAL:
        return ["?"]
    for separator in ",;|/":
        if separator in cell:
            parts = cell.strip("[](){} ").split(separator)
            if BAD not in map(card, parts):
                return parts
    parts = cell.split()
    if len(parts) > 1 and BAD not in map(card, parts) and "-" not in parts[:2]:
        return parts
    words = [] if is_blank(cell) else split_cards(tidy(cell))
    paired = ["_".join(words[at : at + 2]) for at in range(0, len(words), 2)]  # as in "J-D Q-H"
    return paired if BAD in map(card, words) and BAD not in map(card, paired) else words


def hand(cell: str) -> tuple[int, ...]:
    """Three codes: all ABSENT for a blank cell, and all BAD for one that is not a hand."""
    codes = tuple(map(card, cell.split()))
    if not codes or BAD in codes or ABSENT in codes or "(" in cell or "[" in cell:
        codes = tuple(map(card, slots(TOTAL_AFTER.sub("", cell))))
        if codes == (BAD,) and _RANKS_RUN_TOGETHER.fullmatch(text := tidy(cell)):
            codes = tuple(map(card, text))
        while codes and codes[-1] == ABSENT:
            codes = codes[:-1]
        if BAD in codes or ABSENT in codes:
            return (BAD,) * 3
    return (*codes, ABSENT, ABSENT, ABSENT)[:3] if len(codes) in (0, 2, 3) else (BAD,) * 3


def is_hand(cell: str) -> bool:
    """Whether the cell is two or three cards, or a blank."""
    return BAD not in hand(cell)


def whole_number(cell: str) -> int:
    """A whole number, UNKNOWN or BAD."""
    if cell.isascii() and cell.isdigit() and len(cell) < 19:  # ids are all different, so be quick
        return int(cell)
    text = plain_number(tidy(cell))
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else UNKNOWN if text in NOTHING else BAD


@remembered
def total(cell: str) -> int:
    """Three cards can add up to 30, which is a wrong total and not an unreadable one."""
    number = whole_number(cell.strip().strip("[]()"))
    return number if number <= 30 else BAD


@remembered
def winner(cell: str) -> int:
    """A Winner, UNKNOWN or BAD."""
    text = tidy(cell)
    if text in NOTHING:
        return UNKNOWN
    letters = re.sub(r"[\W_]+", "", re.sub(r"[,+/] *\w+ pair\b", "", text))
    if len(letters) < 40:
        for side, pattern in _WINNERS.items():
            if pattern.fullmatch(letters) and not re.fullmatch(r"[pbt]\d+", letters):
                return side
    return BAD


def sign(cell: str) -> int | None:
    """Of a wager's result given in words; or NOT_WON."""
    return _SIGNS.get(tidy(cell))


def marks_shoe(text: str) -> bool:
    """Whether a record that holds no round announces a shoe, or its end."""
    return bool(re.search(r"shoe|shuffle|sabot|靴|洗牌|^\W*[-=*]{3}", text[:200].lower()))
