"""Workbooks and Parquet files."""

import itertools
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._support.checks import shown
from .._support.extras import require
from .headers import candidates
from .nested import as_text
from .sheet import MAX_COLUMNS, MAX_FIELD, Row, Sheet, check_width

MAX_UNPACKED = 2**29  # bytes


@contextmanager
def _damage(kind: str) -> Iterator[None]:
    """The libraries raise all manner of errors at a damaged file, and warn of styles."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (ImportError, MemoryError):
        raise
    except Exception as error:
        raise ValueError(f"the {kind} is damaged or cut short: {shown(str(error), 120)}") from None


def _guarded(kind: str, read: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    rows = read()
    while True:
        with _damage(kind):
            some = list(itertools.islice(rows, 1000))
        if not some:
            return
        for row in some:
            if max(map(len, row), default=0) > MAX_FIELD:
                raise ValueError(f"a field is over the limit of {MAX_FIELD:,} characters")
            yield check_width(row)


def workbook(path: Path) -> Sheet:
    """The sheet whose columns look most like rounds, and after it any others with the same."""
    with _damage("workbook"), zipfile.ZipFile(path) as archive:
        unpacked, names = sum(part.file_size for part in archive.infolist()), archive.namelist()
    if "[Content_Types].xml" not in names:
        raise ValueError("the file is a zip archive, not an xlsx workbook; unpack it first")
    if unpacked > MAX_UNPACKED:
        raise ValueError(
            f"the workbook unpacks to {unpacked:,} bytes; the limit is {MAX_UNPACKED:,}"
        )
    openpyxl = require("openpyxl")

    @contextmanager
    def worksheets() -> Iterator[list[Any]]:
        with path.open("rb") as file:  # by name, openpyxl would insist on the ending .xlsx
            yield openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets

    def cells(worksheet: Any) -> Iterator[Row]:
        worksheet.reset_dimensions()  # some programs write them wrongly
        for row in worksheet.iter_rows(values_only=True):
            texts = list(map(as_text, row[: MAX_COLUMNS + 1]))
            yield texts

    def named(row: Row) -> list[tuple[int, str]]:
        return [(place, cell) for place, cell in enumerate(row) if candidates(cell)]

    with _damage("workbook"), worksheets() as sheets:
        headers = {
            s.title: max(map(named, itertools.islice(cells(s), 50)), key=len, default=[])
            for s in sheets
        }
        best = max(headers.values(), key=len)
    chosen = [title for title, header in headers.items() if header == best]

    def rows() -> Iterator[Row]:
        with worksheets() as sheets:
            for worksheet in (sheet for sheet in sheets if sheet.title in chosen):
                if worksheet.title != chosen[0]:
                    yield ["new shoe"]
                yield from cells(worksheet)

    sheet = Sheet(
        f"a workbook, sheet {', '.join(map(shown, chosen[:5]))}",
        lambda: _guarded("workbook", rows),
        ragged=True,
    )
    for title in headers.keys() - chosen:
        sheet.note(f"Sheet {shown(title)} has other columns, and was not read.")
    return sheet


def parquet(path: Path) -> Sheet:
    arrow, library = require("pyarrow"), require("pyarrow.parquet")
    with _damage("Parquet file"), library.ParquetFile(path) as file:
        origin = (file.schema_arrow.metadata or {}).get(b"origin", b"").decode(errors="replace")

    def texts(column: Any) -> list[str]:
        if arrow.types.is_nested(column.type):
            return [as_text(value) for value in column.to_pylist()]
        if "binary" in str(column.type):
            return [value.decode(errors="replace") if value else "" for value in column.to_pylist()]
        values: list[str] = column.cast(arrow.string()).fill_null("").to_pylist()
        return values

    def flat(table: Any) -> Any:
        while any(arrow.types.is_struct(kind) for kind in table.schema.types):
            table = table.flatten()
        return table

    def rows() -> Iterator[Row]:
        with library.ParquetFile(path, pre_buffer=False) as file:
            yield flat(file.schema_arrow.empty_table()).column_names
            for batch in file.iter_batches(2**13):
                yield from zip(*map(texts, flat(arrow.table(batch)).columns), strict=True)

    return Sheet("Parquet", lambda: _guarded("Parquet file", rows), origin=origin)
