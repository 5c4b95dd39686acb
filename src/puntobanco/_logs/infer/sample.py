"""A log's first rows, by column, and which roles their cells could have."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Sequence

from ..._game.cards import ABSENT
from ..._support.lazy import cached_property
from .. import cells
from ..amounts import is_amount, parse_amount
from ..sources.results import holds_results
from ..sources.sheet import Row

_CHECKED = 300  # cells of a column that are tried
_FLAGS = {"0", "1", "true", "false", "yes", "no", "y", "n", "t", "f"}


def _is_deal(cell: str) -> bool:
    codes = list(map(cells.card, cells.slots(cell)))
    return cells.BAD not in codes and len(codes) - codes.count(ABSENT) >= 4 and len(codes) <= 6


# Whether a cell could be of each role, by a pattern for the role's name.
_FITS: dict[str, Callable[[str], bool]] = {
    r"\w+_cards": cells.is_hand,
    r"cards": _is_deal,
    r"(player|banker|card)\d": lambda cell: cells.card(cell) != cells.BAD,
    r"\w+_total": lambda cell: cells.total(cell) >= 0,
    r"winner": lambda cell: cells.winner(cell) >= 0,
    r"results": lambda cell: holds_results(cell[:1000]),
    r"round": lambda cell: cells.whole_number(cell) >= 0,
    r"bet\d*": lambda cell: not is_amount(cell),
    r"(stake|net)\d*": is_amount,
    r"payout\d*": lambda cell: is_amount(cell) or cells.sign(cell) is not None,
    r".*": lambda cell: True,
}


def _test_for(role: str) -> Callable[[str], bool]:
    return next(test for pattern, test in _FITS.items() if re.fullmatch(pattern, role))


def first_filled(column: Iterable[str]) -> list[str]:
    """The cells of a column that are tried."""
    texts = (cell[:2000] for cell in column if cell)
    return list(itertools.islice(itertools.filterfalse(cells.is_blank, texts), _CHECKED))


def share_fitting(column: Iterable[str], role: str) -> float:
    """Of the cells that are tried, the share that could have the role; 1 if there are none."""
    filled = [cell for cell in first_filled(column) if not cells.marks_shoe(cell)]
    return sum(map(_test_for(role), filled)) / len(filled) if filled else 1


class Sample:
    """The first records, by the place of each column."""

    def __init__(self, rows: Sequence[Row], unread: Collection[int] = ()) -> None:
        """The `unread` columns are as if empty."""
        self._rows = [row for row in rows if sum(map(bool, row)) > 1] or rows  # not markers
        self.width = max(map(len, rows), default=0)
        self._filled: dict[int, list[str]] = {place: [] for place in unread}
        self._shares: dict[tuple[int, Callable[[str], bool]], float] = {}

    @cached_property
    def places(self) -> list[int]:
        """The first columns that have something in them."""
        return list(itertools.islice(filter(self.filled, range(self.width)), 100))

    def filled(self, place: int) -> list[str]:
        if place not in self._filled:
            self._filled[place] = first_filled(row[place] for row in self._rows if place < len(row))
        return self._filled[place]

    def misfit(self, place: int, role: str) -> str:
        return next(itertools.filterfalse(_test_for(role), self.filled(place)))

    def share(self, place: int, role: str) -> float:
        key = place, _test_for(role)  # many roles have the same test
        if key not in self._shares:
            self._shares[key] = share_fitting(self.filled(place), role)
        return self._shares[key]

    def holds(self, place: int, role: str) -> bool:
        """Whether the column has cells, and nearly all could have the role."""
        return bool(self.filled(place)) and self.share(place, role) >= 0.8

    def is_flag(self, place: int) -> bool:
        """Whether the column says only yes or no."""
        return {cells.plain_number(cells.tidy(cell)) for cell in self.filled(place)} <= _FLAGS

    def moves_by(self, place: int, other: int) -> bool:
        """Whether the column rises and falls by about the other's amounts, as a balance does."""
        rows = [row for row in self._rows[:_CHECKED] if len(row) > max(place, other)]
        levels, sizes = ([parse_amount(row[at], ".") for row in rows] for at in (place, other))
        rises = [
            after > before
            for at, (before, after) in enumerate(itertools.pairwise(levels))
            if before is not None
            and after is not None
            and any(size and 0.9 <= abs(after - before) / size <= 1 for size in sizes[at : at + 2])
        ]
        fewer = min(rises.count(True), rises.count(False))
        return len(set(levels)) > 4 and len(rises) > 0.7 * len(rows) and fewer > len(rows) / 8

    def lags(self, place: int, other: int) -> bool:
        """Whether the column mostly ends with what the other said a row before."""
        pairs = list(zip(self.filled(place)[1:], self.filled(other), strict=False))
        return sum(now.endswith(before) for now, before in pairs) > 0.85 * len(pairs)
