"""A sheet's rows, made up to a whole round each, and taken by role."""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ..._engine.arrays import Counts
from ..._game.cards import UNKNOWN
from ..sources.results import results_or_rubbish
from ..sources.sheet import Row
from .layout import ON, Layout

_OF_A_ROUND = ("player", "banker", "card", "winner")  # how those roles begin


class Batch:
    """Some rows, by role."""

    def __init__(self, rows: Sequence[Row], layout: Layout) -> None:
        self.rows, self._roles, self._spellings = rows, layout.columns, layout.spellings
        self.widths = np.fromiter(map(len, rows), np.int64, len(rows))
        self._narrowest = int(self.widths.min(initial=2**31))

    def at(self, place: int) -> Sequence[str]:
        if place < self._narrowest:
            return list(map(operator.itemgetter(place), self.rows))
        return [row[place] if place < len(row) else "" for row in self.rows]

    def column(self, role: str) -> Sequence[str]:
        """A role's cells, in the usual words; blanks if it has no column."""
        if role.startswith(f"bet{ON}"):
            return [role.partition(ON)[2]] * len(self.rows)
        if role not in self._roles:
            return [""] * len(self.rows)
        written = self.at(self._roles[role])
        return list(map(self._spellings[role], written)) if role in self._spellings else written

    def read(self, role: str, value: Callable[[str], int], absent: int = UNKNOWN) -> Counts:
        """The value of each of a role's cells; `absent` if the role has no column."""
        if role not in self._roles:
            return np.full(len(self.rows), absent)
        return np.fromiter(map(value, self.column(role)), np.int64, len(self.rows))


def spread(rows: Iterable[Row], layout: Layout) -> Iterator[Row]:
    """A row a shoe, as a row a round."""
    place, spelling = layout.columns["results"], layout.spellings.get("results", str)
    for number, row in enumerate(itertools.islice(rows, layout.skip, None)):
        if words := results_or_rubbish(spelling("".join(row[place : place + 1]))):
            yield from ((str(number), word) for word in words if row not in layout.heading)
        else:
            yield "", "", *row  # beside the columns, so that it is reported


def continued(rows: Iterable[Row], columns: dict[str, int]) -> Iterator[Row]:
    """Fills in a row that has only a wager from the round above, as merged cells are read."""
    said = [at for role, at in columns.items() if role.startswith(_OF_A_ROUND)]
    ids = [columns[role] for role in ("shoe", "table", "round") if role in columns]
    wager = [columns[role] for role in ("bet", "stake") if role in columns]
    width = max(columns.values()) + 1
    above: Row | None = None
    for row in rows:
        full = [*row, *[""] * (width - len(row))]
        if any(full[at].strip() for at in said):
            above = full
        elif (
            above
            and wager
            and all(full[at].strip() for at in wager)
            and all(full[at].strip() in ("", above[at].strip()) for at in ids)
        ):
            for at in (*said, *ids):
                full[at] = above[at]
            row = full
        else:
            above = None
        yield row
