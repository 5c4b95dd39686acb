"""What every kind of file becomes: rows of text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from .settings import MAX_COLUMNS as MAX_COLUMNS
from .settings import SAMPLE as SAMPLE
from .settings import Source

MAX_FIELD = 131_072  # characters, as the csv module allows
MAX_LINE = 2**24  # characters

Row: TypeAlias = Sequence[str]


@dataclass
class Sheet:
    description: str
    rows: Callable[[], Iterator[Row]]  # from the top, each time it is called
    semicolons: bool = False  # as where a comma is the decimal mark
    ragged: bool = False  # whether rows may end at their last filled cell
    origin: str = ""
    figures: Sequence[tuple[str, str]] = ()  # stated outside the rows, each with its name
    noise: Mapping[str, Fraction] = field(default_factory=dict)  # by column, if a narrow float
    notes: list[str] = field(default_factory=list)  # what was left unread; reading may add to it
    source: Source = field(default_factory=Source)  # in full, but for `first_row`
    doubts: dict[str, str] = field(default_factory=dict)  # by key, such as "source.encoding"
    header: Row = ()  # a name for each column; empty if there is none
    header_rows: range = range(0)  # the places, among `rows`, of those that give the names
    sample: Sequence[Row] = ()  # the first SAMPLE of `rows`
    ignore: tuple[str, ...] = ()  # as stated, and any history that each round repeats
    ignored: frozenset[int] = frozenset()  # the places of those columns, and of all below them
    left_out: int = 0  # records that `keep` left out, in the latest reading

    def note(self, text: str) -> None:
        if text not in self.notes and len(self.notes) < 20:
            self.notes.append(text)


def check_width(row: Row) -> Row:
    if len(row) > MAX_COLUMNS:
        raise ValueError(f"a record has {len(row):,} fields; the limit is {MAX_COLUMNS:,}")
    return row
