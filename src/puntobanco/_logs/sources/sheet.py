"""What every kind of source becomes: rows of text."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from ..._support.checks import shown, suggestion
from ..._support.words import counted
from .. import cells
from ..cells import unspaced

SAMPLE = 5_000  # the rows from which a mapping is inferred
MAX_COLUMNS = 2_000
MAX_FIELD = 131_072  # characters, as the csv module allows

Row: TypeAlias = Sequence[str]

ITEM = re.compile(r"\.(?:[0-9]+|\*)(?=\.)")  # of a list, as in "bets.2.stake" or "bets.*.stake"


class Unparsed(list[str]):
    """A row whose cells are not in the columns, such as a damaged line. `keep` lets it through."""


@dataclass
class Sheet:
    kind: str  # such as "JSON in utf-8"
    rows: Callable[[], Iterator[Row]]  # from the top, each time it is called
    source: dict[str, Any] = field(default_factory=dict)  # the keys of [source] that apply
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
    has_every_key: bool = False  # whether the header is known to have gained all that it will

    @property
    def description(self) -> str:
        if not self.left_out:
            return self.kind
        return f"{self.kind}, less {counted(self.left_out, 'record')} that source.keep left out"

    @property
    def width(self) -> int:
        return max(map(len, [self.header, *self.sample]))

    @property
    def heading(self) -> list[Row]:
        """The rows that give the names, as they are written."""
        return [self.sample[at] for at in self.header_rows]

    @property
    def rows_above(self) -> int:
        """How many rows come before the first record."""
        return int(self.source.get("first_row", self.header_rows.stop + 1)) - 1

    @property
    def gains_columns(self) -> bool:
        """A key of JSON records joins the header when it is first seen."""
        return self.source.get("shape") in ("objects", "columns")

    def name(self, place: int) -> str:
        """A column, as a message gives it."""
        named = place < len(self.header) and self.header[place].strip()
        return shown(" ".join(named.split()), 40) if named else f"column {place + 1}"

    def find(self, column: str | int) -> int | None:
        """A column by its exact name, its name in any case and spacing, or its number from 1."""
        if column in self.header:
            return self.header.index(column)
        names = list(map(unspaced, self.header))
        if isinstance(column, str) and unspaced(column) in names:
            return names.index(unspaced(column))
        is_number = re.fullmatch(r"[0-9]{1,4}", str(column)) and 1 <= int(column) <= self.width
        return int(column) - 1 if is_number else None

    def place(self, key: str, column: str | int, *, any_item: bool = False) -> int:
        """As `find`, for a column that a mapping's `key` states, and that must be there.

        With `any_item`, "bets.*.stake", "bets.stake" or a missing "bets.9.stake" is the first item.
        """
        if (place := self.find(column)) is not None:
            return place
        path = ITEM.sub("", unspaced(str(column)))
        items = [at for at, name in enumerate(self.header) if ITEM.sub("", unspaced(name)) == path]
        may_come = not items or re.search(r"\.[0-9]", str(column))
        if self.gains_columns and may_come and not self.has_every_key:
            self.has_every_key = not any(column in self.header for _ in self.rows())
            return self.place(key, column, any_item=any_item)
        if any_item and items:
            return items[0]
        raise self._no_column(key, column)

    def note(self, text: str) -> None:
        if text not in self.notes and len(self.notes) < 20:
            self.notes.append(text)

    def keep_only(self, keep: Mapping[str, Sequence[str]]) -> None:
        """From now on, `rows` leaves out the records that lack the values wanted."""
        every_row, above = self.rows, max(self.header_rows.stop, self.rows_above)
        value = cells.remembered(lambda cell: cells.plain_number(cell.strip().casefold()))
        tests = [(self.place("source.keep", c), set(map(value, keep[c]))) for c in keep]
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
        for name in self.ignore:
            if isinstance(name, int) and 1 <= name <= self.width:
                self.ignored |= {name - 1}
            elif isinstance(name, str) and (self._under(name) or self._is_elsewhere(name)):
                self.ignored |= self._under(name)
            else:
                raise self._no_column("ignore", name)

    def _under(self, name: str, names: Iterable[str] | None = None) -> set[int]:
        paths = (f"{unspaced(each)}." for each in (self.header if names is None else names))
        start = f"{unspaced(name)}.".replace(".*.", ".")
        ways = enumerate((path, ITEM.sub("", path)) for path in paths)
        return {at for at, both in ways if any(path.startswith(start) for path in both)}

    def _is_elsewhere(self, name: str) -> bool:
        """Whether it is a key of JSON beside the records, or one that comes after the sample."""
        if self._under(name, dict(self.figures)):
            return True
        rows = self.rows() if self.gains_columns else ()
        return any(self._under(name) for _ in itertools.groupby(rows, lambda _: len(self.header)))

    def _no_column(self, key: str, name: str | int) -> ValueError:
        names = [cell[:40] for cell in self.header if cell]
        advice = suggestion(name, names) if names else "the columns have only numbers, from 1"
        return ValueError(f"{key}: there is no column {shown(name)}; {advice}")


def check_width(row: Row) -> Row:
    if len(row) > MAX_COLUMNS:
        raise ValueError(f"a record has {len(row):,} fields; the limit is {MAX_COLUMNS:,}")
    return row


def check_size(row: Row) -> Row:
    if max(map(len, row), default=0) > MAX_FIELD:
        raise ValueError(f"a field is over the limit of {MAX_FIELD:,} characters")
    return check_width(row)
