"""Logs that Python already holds: pandas and Polars frames, Arrow tables, and dicts."""

import itertools
import marshal
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..._support.checks import shown
from ..._support.extras import require
from .nested import Flattener, Trees, check_depth
from .sheet import Row, Sheet, check_size, check_width

_BATCH = 2**12  # rows
_NARROW_FLOATS = {  # two steps of each, as a share of the number
    **dict.fromkeys(["float", "float32"], Fraction(1, 2**22)),
    **dict.fromkeys(["halffloat", "float16"], Fraction(1, 2**9)),
}


def float_noise(names: Iterable[str], kinds: Iterable[Any]) -> dict[str, Fraction]:
    words = (str(kind).lower().removesuffix("[pyarrow]") for kind in kinds)
    return {n: _NARROW_FLOATS[w] for n, w in zip(names, words, strict=True) if w in _NARROW_FLOATS}


def scalar_text(value: Any) -> str:
    """Bytes may be an id and not text, so those beyond UTF-8 are written out, as in "\\xff"."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else value.name if isinstance(value, Enum) else str(value)


def as_tree(value: Any, depth: int = 0) -> Any:
    """Any of Python's values as JSON is read: dicts, lists and text."""
    if type(value) is str:
        return value
    check_depth(depth)
    if type(value) is int or type(value) is float:
        return str(value)
    if isinstance(value, Mapping):
        return {str(key): as_tree(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [as_tree(item, depth + 1) for item in value]
    return scalar_text(value)


def flat_table(table: Any) -> Any:
    """An Arrow table with a column for each field of its structs, such as "hands.player"."""
    while any(map(require("pyarrow").types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _arrow_values(column: Any) -> list[Any]:
    arrow, kind = require("pyarrow"), column.type
    if arrow.types.is_nested(kind) or "binary" in str(kind) or "extension" in str(kind):  # a UUID
        return list(map(as_tree, column.to_pylist()))
    values: list[str] = column.cast(arrow.string()).fill_null("").to_pylist()
    return values


def _texts(values: list[Any], flattener: Flattener) -> list[str]:
    return values if set(map(type, values)) == {str} else list(map(flattener.text, values))


def arrow_texts(column: Any, flattener: Flattener) -> list[str]:
    return _texts(_arrow_values(column), flattener)


def _pandas_values(column: Any) -> list[Any]:
    values = column.tolist() if column.dtype.kind == "O" else column.astype(str).tolist()
    return ["" if no else as_tree(v) for v, no in zip(values, column.isna().tolist(), strict=True)]


class Frame(NamedTuple):
    """Any library's table. `columns` gives those of the rows in a slice, as trees."""

    kind: str
    names: list[str]
    types: Sequence[Any]
    length: int
    columns: Callable[[slice], list[list[Any]]]

    def batches(self) -> Iterator[list[list[Any]]]:
        return (self.columns(slice(at, at + _BATCH)) for at in range(0, self.length, _BATCH))

    def is_nested(self, flattener: Flattener) -> bool:
        """Whether any of the first rows holds more than a cell can, such as a list of wagers."""
        return not all(map(flattener.is_cell, itertools.chain(*self.columns(slice(0, 200)))))

    def trees(self) -> Iterator[Any]:
        for columns in self.batches():
            yield from (dict(zip(self.names, r, strict=True)) for r in zip(*columns, strict=True))

    def sheet(self, flattener: Flattener) -> Sheet:
        def rows() -> Iterator[Row]:
            yield check_width(self.names)
            for columns in self.batches():
                texts = [_texts(column, flattener) for column in columns]
                check_size([max(column, key=len) for column in texts])
                yield from zip(*texts, strict=True)

        return Sheet(self.kind, rows, header=self.names)


def as_frame(given: Any) -> Frame | None:
    """None unless it is a frame or a table. pandas and Polars need no Arrow."""
    classes = {(c.__module__.partition(".")[0], c.__name__) for c in type(given).__mro__}
    if ("pandas", "DataFrame") in classes:
        if any(name is not None and name not in given for name in given.index.names):
            given = given.reset_index(allow_duplicates=True)
        names = [".".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in given.columns]
        return Frame(
            "a pandas frame",
            names,
            list(given.dtypes),
            len(given),
            lambda rows: [_pandas_values(column) for _, column in given.iloc[rows].items()],
        )
    if ("polars", "DataFrame") in classes:
        return Frame(
            "a Polars frame",
            given.columns,
            given.dtypes,
            len(given),
            lambda rows: [as_tree(column.to_list()) for column in given[rows].get_columns()],
        )
    if not classes & {("pyarrow", name) for name in ("Table", "RecordBatch", "RecordBatchReader")}:
        return None
    table = require("pyarrow").table(given)
    return Frame(
        "an Arrow table",
        table.column_names,
        table.schema.types,
        len(table),
        lambda rows: list(map(_arrow_values, table[rows].columns)),
    )


def _shoe_text(item: object) -> str:
    """A row of an array, a list of cards or a string, as a line of a file would have it."""
    if isinstance(item, np.ndarray):
        item = item.tolist()
    return ",".join(map(str, item)) if isinstance(item, list | tuple) else scalar_text(item)


def dicts(given: object, is_shoe: Callable[[str], bool]) -> Trees:
    """Dicts, or raw shoes if the first item `is_shoe`.

    An iterable other than a list may run only once, so it is kept in a temporary file.
    """
    if not isinstance(given, Iterable) or isinstance(given, Mapping | bytes):
        raise TypeError(
            f"a {type(given).__name__} is not a log; give a path, a pandas or Polars frame, an "
            "Arrow table, an iterable of dicts, or raw shoes with one in each row"
        )

    def trees() -> Iterator[Any]:
        is_raw = False
        for number, item in enumerate(given, 1):
            if isinstance(item, Mapping):
                yield as_tree(item)
            elif is_raw := is_raw or (number == 1 and is_shoe(_shoe_text(item))):
                yield {"cards": _shoe_text(item)}
            else:
                raise TypeError(
                    f"record {number:,} is {shown(item)}, which is not a dict, nor a list of all "
                    "of a shoe's cards"
                )

    return trees if isinstance(given, Sequence) else _Spool(trees()).trees


class _Spool:
    """Records in a temporary file, to be read any number of times."""

    def __init__(self, trees: Iterator[Any]) -> None:
        self._file = tempfile.SpooledTemporaryFile(2**22)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts = [0]
        while some := list(itertools.islice(trees, _BATCH // 8)):
            self._starts.append(self._starts[-1] + self._file.write(marshal.dumps(some)))

    def trees(self) -> Iterator[Any]:
        for start, stop in itertools.pairwise(self._starts):
            self._file.seek(start)
            yield from marshal.loads(self._file.read(stop - start))
