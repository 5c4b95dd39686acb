"""Rows that give no round as they stand: titles, sums, burns, and rounds written amiss."""

import re
from collections.abc import Iterable, Sequence

from .._game.cards import ABSENT, DECK, UNKNOWN
from .._game.rules import Winner
from .._support.checks import shown
from . import cells
from .infer.stated import is_checkable
from .sources.sheet import Row

COUNTS = (
    "the file is a table of counts or shares, not a list of rounds; give the log that it was "
    "made from"
)
_QUOTED = 5  # rows that a report quotes

_COUNTING = re.compile(
    r"\b(total|count|number|no|of|share|rate|percent|pct|hands|rounds|games|wins)\b|(?<=tie)s\b"
)
_FIGURES = re.compile(r"([^\d]*?[^\W\d])[\s:=,;|(%)]+\d[\d\s.,;|%()/]*")
_COUNT = re.compile(r"([a-z_ ]+?)[\s:=,;|]+(\d{1,12})(?:[\s,;|(]+[\d.,]+ ?%\)?)?")
_SHARE = re.compile("share|rate|percent|pct|natural|pair|six|dragon|panda")
_DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d\d?:\d\d(:\d\d)?")


class PassedOver:
    """What one reading of a log found in the rows that are not records."""

    def __init__(self) -> None:
        self.count = 0  # rows with words but no round
        self.first: list[Row] = []  # of those, to be quoted
        self.totals: dict[str, int | None] = {}  # as such rows state them; None if stated twice
        self.captions: list[str] = []  # the sides that the latest row with no round named
        self.footer: list[Row] = []  # the first rows after the latest record
        self.has_markers = False  # of shoes

    def add(self, row: Row, totals: Iterable[tuple[str, int]]) -> None:
        self.count += 1
        if self.count <= _QUOTED:
            self.first.append(row)
        for name, total in totals:
            self.totals[name] = None if name in self.totals else total

    @property
    def known(self) -> list[Row]:
        return [*self.first, *(r for r in self.footer if text_of(r) and r not in self.first)]

    def mark_checked(self, rows: Sequence[Row]) -> None:
        """Takes off the list some rows whose figures were checked."""
        self.count -= len(rows)
        self.first = [row for row in self.known if row not in rows][: self.count]
        self.footer = [row for row in self.footer if row not in rows]


def text_of(row: Row) -> str:
    return ", ".join(cell.strip()[:300] for cell in row if cell.strip())[:300]


def quoted(rows: Sequence[Row], count: int) -> str:
    """The first of `count` rows."""
    more = f" and {count - _QUOTED:,} more" if count > _QUOTED else ""
    return "; ".join(shown(text_of(row), 50) for row in rows[:_QUOTED]) + more


def side_counted(label: str) -> int:
    """The Winner that a label such as "Ties" or "banker_count" is about; else negative."""
    return cells.winner(_COUNTING.sub("", cells.tidy(label[:60]).replace("_", " ")))


def tally(row: Row) -> int | None:
    """For a line of sums such as "Banker wins, 27, 45%", the side that it counts."""
    figures = _FIGURES.fullmatch(text_of(row)[:80])
    side = side_counted(figures[1]) if figures and len(figures[1]) > 1 else UNKNOWN
    return side if side >= 0 else None


def stated_count(row: Row) -> tuple[str, int] | None:
    """What a row such as "Banker wins, 27, 45%" counts, a side or "rounds", and the number."""
    if not (found := _COUNT.fullmatch(text_of(row)[:80].lower())):
        return None
    label, number = found[1].strip(), int(found[2])
    if re.fullmatch(r"(total )?(number of )?(hands|rounds|games)( played| dealt)?", label):
        return "rounds", number
    side = side_counted(label)
    is_wins = side == Winner.TIE or (side >= 0 and re.search("win(s|\\b)|won|count", label))
    return (Winner(side).name.lower(), number) if is_wins and not _SHARE.search(label) else None


def is_sum(row: Row) -> bool:
    """As `tally`, but with the label and its figures in any order, and perhaps a remark."""
    filled = [cell[:80] for cell in row if cell.strip()]
    words = [cell for cell in filled if not re.fullmatch(r"[\d.,]+ ?%?", cell.strip())]
    labels = [word for word in words if _COUNTING.search(word.lower()) and side_counted(word) >= 0]
    return tally(row) is not None or (
        len(labels) == 1 and len(words) < min(len(filled), 3) and not any(map(cells.is_hand, words))
    )


def is_figure(words: Sequence[str], *, numbered: bool) -> bool:
    """Whether a row's filled cells are a caption and one figure, such as "Naturals, 5".

    If the figure is where a round's number goes, any other word might be a shoe's name.
    """
    if len(words) != 2 or not re.fullmatch(r"[-+($€£¥]{0,3}\d[-\d.,:/%)]*", words[1][:80]):
        return False
    caption = words[0][:80]
    return is_checkable(caption) or (not numbered and bool(re.fullmatch(r"[^\W\d]{4}\D*", caption)))


def sides_in(words: Sequence[str]) -> list[str]:
    """The three sides, if the row has nothing else, as one above a row of their counts does."""
    sides = [side_counted(word) if len(word) > 1 else UNKNOWN for word in words[:4]]
    return [Winner(side).name.lower() for side in sides] if sorted(sides) == [*Winner] else []


def explains_no_round(text: str) -> bool:
    """Whether a cell says why its row holds no round: a burn, a void round or a line of sums."""
    words = r"burn|void|cancel|misdeal|cut.?card|(grand )?total|sum\b|summary|合[计計]"
    words += r"|(mean|average|avg)\b"
    counts = r"(number of )?(hands|rounds|games)( played| dealt)?:?$"
    return bool(re.match(f"{words}|{counts}", cells.tidy(text[:200])))


def resembles_round(row: Row) -> bool:
    """Whether a row has the makings of a round, however it is divided."""
    text = _DATE_OR_TIME.sub("", cells.tidy(text_of(row)))
    if re.search("burn|cut.?card", text) or any(map(explains_no_round, row)) or is_sum(row):
        return False
    words = re.findall(r"[^\W_]+[♣♦♥♠]?|[♣♦♥♠][^\W_]+", text)
    cards = [code for code in map(cells.card, words) if code not in (cells.BAD, ABSENT)]
    sides = {cells.winner(word) for word in words} - {cells.BAD, UNKNOWN}
    known = len(cards) + sum(cells.winner(w) >= 0 or w == "wins" for w in words)
    suited = sum(code < DECK for code in cards)
    if not sides and (_is_counting(words) or (cells.marks_shoe(text) and not 4 <= suited <= 6)):
        return False
    fields = (re.split("[,;\t|]", cell[:300]) for cell in row)
    divided = any(len(parts) > 2 and max(map(cells.winner, parts)) >= 0 for parts in fields)
    little_else = known >= 0.75 * len(words)
    return (
        suited >= 3
        or (len(cards) >= 4 and (bool(sides) or little_else))
        or (len(sides) == 1 and (divided or little_else))
    )


def _is_counting(words: Sequence[str]) -> bool:
    """As a row that numbers the columns is."""
    return any(list(words) == list(map(str, range(n, n + len(words)))) for n in (0, 1))
