"""What every kind of source becomes: rows of text."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from ..._support.checks import shown, suggestion
from ..._support.words import counted
from .. import cells
from ..cells import unspaced
from .settings import MAX_COLUMNS as MAX_COLUMNS
from .settings import SAMPLE as SAMPLE
from .settings import Source

MAX_FIELD = 131_072  # characters, as the csv module allows

Row: TypeAlias = Sequence[str]


class Unparsed(list[str]):
    """A row whose cells are not in the columns, such as a damaged line. `keep` lets it through."""


@dataclass
class Sheet:
    kind: str  # such as "JSON in utf-8"
    rows: Callable[[], Iterator[Row]]  # from the top, each time it is called
    source: Source = field(default_factory=Source)  # in full, but for `first_row`
    header: Row = ()  # empty if there is none. Keys of JSON that come after the sample are added
    header_rows: range = range(1)  # the places, among `rows`, of those that give the names
    sample: Sequence[Row] = ()  # the first SAMPLE of `rows`
    ragged: bool = False  # whether rows may end at their last filled cell
    origin: str = ""
    figures: Sequence[tuple[str, str]] = ()  # stated outside the rows, each with its name
    noise: Mapping[str, Fraction] = field(default_factory=dict)  # by column, if a narrow float
    notes: list[str] = field(default_factory=list)  # what was left unread; reading may add to it
    doubts: dict[str, str] = field(default_factory=dict)  # by key, such as "source.encoding"
    ignore: tuple[str | int, ...] = ()  # as stated, and any history that each round repeats
    ignored: frozenset[int] = frozenset()  # the places of those columns, and of all below them
    left_out: int = 0  # records that `keep` left out, in the latest reading

    @property
    def description(self) -> str:
        if not self.left_out:
            return self.kind
        return f"{self.kind}, less {counted(self.left_out, 'record')} that source.keep left out"

    @property
    def semicolons(self) -> bool:
        """As where a comma is the decimal mark."""
        return self.source.separator == ";"

    def note(self, text: str) -> None:
        if text not in self.notes and len(self.notes) < 20:
            self.notes.append(text)

    def keep_only(self, keep: Sequence[tuple[str, Sequence[str]]], above: int) -> None:
        """From now on, `rows` has its first `above` rows and the records with the values wanted."""
        names, every_row = list(map(unspaced, self.header)), self.rows
        for name, _ in keep:
            if unspaced(name) not in names:
                raise self._no_column("source.keep", name)
        value = cells.remembered(lambda cell: cells.plain_number(cell.strip().casefold()))
        tests = [(names.index(unspaced(name)), set(map(value, each))) for name, each in keep]
        # A row that stops short of the columns is cut short, or marks a shoe.
        narrowest = 0 if self.ragged else max(place for place, _ in tests) + 1

        def rows() -> Iterator[Row]:
            rest, kept, self.left_out = every_row(), 0, 0
            yield from itertools.islice(rest, above)
            for row in rest:
                if isinstance(row, Unparsed) or len(row) < narrowest or not any(row):
                    yield row
                elif all(value("".join(row[at : at + 1])) in wanted for at, wanted in tests):
                    kept += 1
                    yield row
                else:
                    self.left_out += 1
            if self.left_out and not kept:
                raise ValueError(f"source.keep leaves out all {counted(self.left_out, 'record')}")

        self.rows = rows

    def leave_unread(self, ignore: Collection[str | int]) -> None:
        """Finds the columns of `ignore`. A name such as "a.b" stands for "a.b.c" too."""
        self.ignore = (*ignore, *self.ignore)
        width = max(map(len, [self.header, *self.sample]))
        for name in self.ignore:
            if isinstance(name, int) and 1 <= name <= width:
                self.ignored |= {name - 1}
            elif isinstance(name, str) and (self._under(name) or self._is_elsewhere(name)):
                self.ignored |= self._under(name)
            else:
                raise self._no_column("ignore", name)

    def _under(self, name: str, names: Iterable[str] | None = None) -> set[int]:
        paths = (f"{unspaced(each)}." for each in (self.header if names is None else names))
        return {at for at, path in enumerate(paths) if path.startswith(f"{unspaced(name)}.")}

    def _is_elsewhere(self, name: str) -> bool:
        """Whether it is a key of JSON beside the records, or one that comes after the sample."""
        if self._under(name, dict(self.figures)):
            return True
        rows = self.rows() if self.source.shape == "objects" else ()
        return any(self._under(name) for _ in itertools.groupby(rows, lambda _: len(self.header)))

    def _no_column(self, key: str, name: str | int) -> ValueError:
        names = [cell[:40] for cell in self.header if cell]
        advice = suggestion(name, names) if names else "the columns have no names"
        return ValueError(f"{key}: there is no column {shown(name)}; {advice}")


def check_width(row: Row) -> Row:
    if len(row) > MAX_COLUMNS:
        raise ValueError(f"a record has {len(row):,} fields; the limit is {MAX_COLUMNS:,}")
    return row


def check_size(row: Row) -> Row:
    if max(map(len, row), default=0) > MAX_FIELD:
        raise ValueError(f"a field is over the limit of {MAX_FIELD:,} characters")
    return check_width(row)
