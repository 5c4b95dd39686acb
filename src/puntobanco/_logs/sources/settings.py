"""A mapping's [source] table: how a file or a frame becomes rows of text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any, Self

from ..._support.checks import about, checked_table, one_of, shown, whole

MAX_COLUMNS = 2_000
SAMPLE = 5_000  # the rows from which a mapping is inferred

# Of text. Workbooks, Parquet and SQLite say what they are in their first bytes.
RESULTS = ("results-by-round", "results-by-shoe", "results-with-totals")
FORMATS = ("delimited", "lines", "json", "json-lines", *RESULTS)
GAPS = ("dashes", "wide spaces", "spaces", "colons", "slashes", "hyphens")
FIELD = re.compile(r"\{([^{}]*)\}")  # in `line`


@dataclass(frozen=True)
class Source:
    """None is "not stated", and in a sheet's own `source`, "does not apply"."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None  # one character, or one of GAPS
    line: str | None = None  # such as "Coup: {n}, Winner: {w}"
    table: tuple[str, ...] | None = None  # of an SQLite file; or a workbook's sheets
    records: tuple[str, ...] | None = None  # JSON paths, such as "shoes.rounds"
    shape: str | None = None  # of JSON: "objects", "rows" or "columns"
    header: tuple[int, ...] | None = None  # its rows, from 1; empty if there is none
    names: tuple[str, ...] | None = None  # of the columns, in place of the header's own
    first_row: int | None = None  # of the records, from 1
    keep: tuple[tuple[str, tuple[str, ...]], ...] | None = None  # columns, with their values

    @classmethod
    def from_table(cls, table: object) -> Self:
        """From TOML. An error names the key, such as `source.encoding`."""
        with about("source"):
            stated = checked_table(table, _CHECKS)
        for key, value in stated.items():
            with about(f"source.{key}"):
                stated[key] = _CHECKS[key](value)
        return cls(**stated)

    def to_table(self) -> dict[str, Any]:
        """What `from_table` takes: strings, whole numbers, lists of them, and a dict for `keep`."""
        table = {field.name: getattr(self, field.name) for field in fields(self)}
        if self.header == ():
            table["header"] = 0
        if self.keep is not None:
            table["keep"] = {column: _one_or_list(values) for column, values in self.keep}
        return {key: _one_or_list(value) for key, value in table.items() if value is not None}


def _one_or_list(value: object) -> object:
    return value if not isinstance(value, tuple) else value[0] if len(value) == 1 else list(value)


def _items(value: object) -> list[Any]:
    items = list(value) if isinstance(value, list | tuple) else [value]
    if not 0 < len(items) <= MAX_COLUMNS:
        raise ValueError(f"the list has {len(items):,} items; give 1 to {MAX_COLUMNS:,}")
    return items


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{shown(value)} is not text; put it in quotes")
    return value


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(_text, _items(value)))


def _encoding(value: object) -> str:
    try:
        "a".encode(name := _text(value))  # which fails too for a codec such as base64
    except (LookupError, UnicodeError):
        raise ValueError(
            f"{shown(value)} is not an encoding; use one such as utf-8, cp1252, gbk or big5"
        ) from None
    return name


def _separator(value: object) -> str:
    text = _text(value)
    if text not in GAPS and (len(text) != 1 or text in '"\r\n\0'):
        raise ValueError(f"{shown(text)} cannot divide cells; use a character or {', '.join(GAPS)}")
    return text


def _line(value: object) -> str:
    parts = FIELD.split(text := _text(value))
    names = [name.strip() for name in parts[1::2]]
    if not names or not all(names) or len(set(names)) < len(names):
        raise ValueError(f'{shown(text)} needs a different name in each {{}}, as in "{{n}}: {{w}}"')
    if not all(parts[2:-1:2]):
        raise ValueError(f"{shown(text)} has two names with nothing between them")
    return text


def _row(value: object, least: int = 1) -> int:
    try:
        return whole("row", value, least, SAMPLE)
    except TypeError as error:  # in a file, a wrong type is just a wrong value
        raise ValueError(str(error)) from None


def _header(value: object) -> tuple[int, ...]:
    rows = tuple(_row(row, 0) for row in _items(value))
    if rows != (0,) and (0 in rows or rows != tuple(range(rows[0], rows[0] + len(rows)))):
        raise ValueError(f"{shown(value)} is not a row's number, 0, or a run such as [2, 3]")
    return () if rows == (0,) else rows


def _keep(value: object) -> tuple[tuple[str, tuple[str, ...]], ...]:
    if not isinstance(value, Mapping):
        raise ValueError(f'{shown(value)} is not a table such as {{ phase = "finished" }}')
    kept: list[tuple[str, tuple[str, ...]]] = []
    for column, wanted in value.items():
        if isinstance(wanted, Mapping):  # TOML makes tables of a dotted key, such as game.phase
            kept += ((f"{column}.{inner}", values) for inner, values in _keep(wanted))
        else:
            texts = (
                str(v) if isinstance(v, int | float | Decimal) else _text(v) for v in _items(wanted)
            )
            kept.append((_text(column), tuple(texts)))
    return tuple(kept)


_CHECKS: dict[str, Any] = {
    "format": lambda value: one_of("format", value, FORMATS),
    "encoding": _encoding,
    "separator": _separator,
    "line": _line,
    "table": _texts,
    "records": _texts,
    "shape": lambda value: one_of("shape", value, ("objects", "rows", "columns")),
    "header": _header,
    "names": _texts,
    "first_row": _row,
    "keep": _keep,
}
