"""What every kind of file becomes: rows of text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

MAX_FIELD = 131_072  # characters, as the csv module allows
MAX_COLUMNS = 2_000
MAX_LINE = 2**24  # characters
SAMPLE = 5_000  # the records from which a layout is worked out

Row: TypeAlias = Sequence[str]


@dataclass(frozen=True)
class Sheet:
    description: str
    rows: Callable[[], Iterator[Row]]  # from the top, each time it is called
    semicolons: bool = False  # as where a comma is the decimal mark
    ragged: bool = False  # whether rows may end at their last filled cell
    origin: str = ""
    figures: Sequence[tuple[str, str]] = ()  # stated outside the rows, each with its name
    noise: Mapping[str, Fraction] = field(default_factory=dict)  # by column, if a narrow float
    notes: list[str] = field(default_factory=list)  # what was left unread; reading may add to it

    def note(self, text: str) -> None:
        if text not in self.notes and len(self.notes) < 20:
            self.notes.append(text)


def check_width(row: Row) -> Row:
    if len(row) > MAX_COLUMNS:
        raise ValueError(f"a record has {len(row):,} fields; the limit is {MAX_COLUMNS:,}")
    return row
