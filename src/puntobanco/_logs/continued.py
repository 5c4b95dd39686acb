"""Rounds that are written once, with their further wagers on the rows below."""

from collections.abc import Iterable, Iterator, Sequence

from .layout import Layout
from .sources.sheet import Row

_OF_A_ROUND = ("player", "banker", "card", "winner")  # how those roles begin


class Continued:
    """Fills in such rows from the one above, as a reader of merged cells does."""

    def __init__(self, layout: Layout) -> None:
        columns = layout.columns
        self._said = [at for role, at in columns.items() if role.startswith(_OF_A_ROUND)]
        self._ids = [columns[role] for role in ("shoe", "table", "round") if role in columns]
        self._wager = [columns[role] for role in ("bet", "stake") if role in columns]
        self._width = max(columns.values()) + 1

    def is_usual(self, sample: Sequence[Row]) -> bool:
        """A few such rows in a log with no round numbers are more likely void rounds."""
        if len(self._wager) < 2:
            return False
        changed = sum(new is not old for new, old in zip(self.rows(sample), sample, strict=True))
        return changed > (0 if self._ids else len(sample) / 10)

    def rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        above: Row | None = None
        for row in rows:
            full = [*row, *[""] * (self._width - len(row))]
            if any(full[at].strip() for at in self._said):
                above = full
            elif (
                above
                and all(full[at].strip() for at in self._wager)
                and all(full[at].strip() in ("", above[at].strip()) for at in self._ids)
            ):
                for at in (*self._said, *self._ids):
                    full[at] = above[at]
                row = full
            else:
                above = None
            yield row
