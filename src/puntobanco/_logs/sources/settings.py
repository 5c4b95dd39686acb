"""A mapping's [source] table: how a file or a frame becomes rows of text."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from ..._support.checks import about, checked_table, one_of, shown, whole
from .delimited import FIELD, GAPS
from .sheet import MAX_COLUMNS, SAMPLE

# Of text. Workbooks, Parquet and SQLite say what they are in their first bytes.
RESULTS = ("results-by-round", "results-by-shoe", "results-with-totals")
FORMATS = ("delimited", "lines", "json", "json-lines", *RESULTS)


def checked_source(table: object) -> dict[str, Any]:
    """The table as a mapping keeps it. An error names the key, such as `source.encoding`."""
    with about("source"):
        stated = checked_table(table, SOURCE_KEYS)
    for key, value in stated.items():
        with about(f"source.{key}"):
            stated[key] = SOURCE_KEYS[key](value)
    return {key: stated[key] for key in SOURCE_KEYS if key in stated}


def as_list(value: object) -> list[Any]:
    """A key's items, since a list of one is written without its brackets."""
    return list(value) if isinstance(value, list | tuple) else [value]


def _one_or_more(check: Callable[[Any], object], value: object) -> Any:
    items = as_list(value)
    if not 0 < len(items) <= MAX_COLUMNS:
        raise ValueError(f"the list has {len(items):,} items; give 1 to {MAX_COLUMNS:,}")
    return check(items[0]) if len(items) == 1 else list(map(check, items))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{shown(value)} is not text; put it in quotes")
    return value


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


def _header(value: object) -> Any:
    header = _one_or_more(partial(_row, least=0), value)
    if isinstance(header, list) and header != list(range(header[0] or 1, header[-1] + 1)):
        raise ValueError(f"{shown(value)} is not a row's number, 0, or a run such as [2, 3]")
    return header


def _kept_value(value: object) -> str:
    return str(value) if isinstance(value, int | float | Decimal) else _text(value)


def _keep(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f'{shown(value)} is not a table such as {{ phase = "finished" }}')
    kept: dict[str, Any] = {}
    for column, wanted in value.items():
        if isinstance(wanted, Mapping):  # TOML makes tables of a dotted key, such as game.phase
            kept |= {f"{column}.{inner}": values for inner, values in _keep(wanted).items()}
        else:
            kept[_text(column)] = _one_or_more(_kept_value, wanted)
    return kept


_texts = partial(_one_or_more, _text)
SOURCE_KEYS: dict[str, Callable[[Any], object]] = {
    "format": partial(one_of, "format", known=FORMATS),
    "encoding": _encoding,
    "separator": _separator,  # one character, or one of GAPS
    "line": _line,  # such as "Coup: {n}, Winner: {w}"
    "table": _texts,  # of an SQLite file; or a workbook's sheets
    "records": _texts,  # JSON paths, such as "shoes.rounds"
    "shape": partial(one_of, "shape", known=("objects", "rows", "columns")),  # of JSON
    "header": _header,  # its rows, from 1; or 0 if there is none
    "names": _texts,  # of the columns, in place of the header's own
    "first_row": _row,  # of the records, from 1
    "keep": _keep,  # by column, the values of the records that are read
}
