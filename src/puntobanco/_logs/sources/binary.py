"""Workbooks, Parquet files and SQLite files."""

import functools
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..._export.origin import read_origin
from ..._support.checks import shown, suggestion
from ..._support.extras import require
from ..._support.words import listed
from .delimited import HOW_TO_STATE
from .frames import arrow_texts, flat_table, float_noise, scalar_text
from .nested import Flattener
from .sheet import MAX_COLUMNS, Row, Sheet, Unparsed, check_size, check_width

MAX_UNPACKED = 2**29  # bytes
_RESAVE = "open the workbook in a spreadsheet program and save it again"
MAX_PARTS = 100_000  # files in a folder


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
        yield from map(check_size, some)


def _has_formulas(path: Path) -> bool:
    """A quick look, since finding their values takes two more readings."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as part:
                    blocks = iter(functools.partial(part.read, 2**20), b"")
                    for last, block in itertools.pairwise(itertools.chain([b""], blocks)):
                        if re.search(rb"[<:]f[ >]", last[-2:] + block):
                            return True
    return False


@contextmanager
def _worksheets(path: Path, *, values: bool = True) -> Iterator[dict[str, Any]]:
    """By title, with the saved values of their formulas, or else the formulas themselves."""
    with path.open("rb") as file:  # by name, openpyxl would insist on the ending .xlsx
        book = require("openpyxl").load_workbook(file, read_only=True, data_only=values)
        for worksheet in book.worksheets:
            worksheet.reset_dimensions()  # some programs write them wrongly
        yield {worksheet.title: worksheet for worksheet in book.worksheets}


def _cells(worksheet: Any) -> Iterator[Row]:
    for row in worksheet.iter_rows(values_only=True):
        yield ["" if value is None else str(value) for value in row[: MAX_COLUMNS + 1]]


def _unsaved(path: Path, titles: Sequence[str]) -> Iterator[tuple[str, int]]:
    """The address and the column's place of each formula that was never worked out."""
    with _worksheets(path) as values, _worksheets(path, values=False) as formulas:
        for title in titles:
            both = map(itertools.chain.from_iterable, (values[title], formulas[title]))
            for saved, written in zip(*both, strict=True):
                # A formula that gave empty text has the type "str".
                if written.data_type == "f" and saved.value is None and saved.data_type != "str":
                    yield f"{written.coordinate} of sheet {shown(title)}", written.column - 1


def _check_tables(stated: Sequence[str], present: Collection[str], kind: str) -> None:
    for name in stated:
        if name not in present:
            advice = suggestion(name, present)
            raise ValueError(f"source.table: there is no {kind} {shown(name)}; {advice}")


def workbook(path: Path, stated: Sequence[str], is_name: Callable[[str], bool]) -> Sheet:
    """Unless stated, the sheet with the most names of columns, and any others with the same."""
    with _damage("workbook"), zipfile.ZipFile(path) as archive:
        unpacked, names = sum(part.file_size for part in archive.infolist()), archive.namelist()
        with archive.open("_rels/.rels") if "_rels/.rels" in names else io.BytesIO() as part:
            is_strict = b"purl.oclc.org/ooxml" in part.read(2**16)
    if is_strict:
        raise ValueError(
            "the workbook is in the Strict Open XML format, which is not read; save it as an "
            "ordinary Excel Workbook (.xlsx) or as CSV"
        )
    if "[Content_Types].xml" not in names:
        raise ValueError("the file is a zip archive, not an xlsx workbook; unpack it first")
    if unpacked > MAX_UNPACKED:
        raise ValueError(
            f"the workbook unpacks to {unpacked:,} bytes; the limit is {MAX_UNPACKED:,}"
        )

    def named(row: Row) -> list[tuple[int, str]]:
        return [(place, cell) for place, cell in enumerate(row) if is_name(cell)]

    with _damage("workbook"), _worksheets(path) as sheets:
        headers = {
            title: max(map(named, itertools.islice(_cells(worksheet), 50)), key=len, default=[])
            for title, worksheet in sheets.items()
        }
    _check_tables(stated, headers, "sheet")
    best = max((headers[title] for title in stated or headers), key=len, default=[])
    chosen = list(stated or (title for title, header in headers.items() if header == best))

    def rows() -> Iterator[Row]:
        with _worksheets(path) as sheets:
            for title in chosen:
                if title != chosen[0]:
                    yield Unparsed(["new shoe"])
                yield from _cells(sheets[title])

    sheet = Sheet(
        f"a workbook, sheet {', '.join(map(shown, chosen[:5]))}",
        lambda: _guarded("workbook", rows),
        {"table": chosen},
        ragged=True,
    )
    with _damage("workbook"):
        blanks = list(itertools.islice(_unsaved(path, chosen), 1000)) if _has_formulas(path) else []
    read = [where for where, place in blanks if not best or place in dict(best)]
    if len(read) > 1:
        raise ValueError(f"formulas have no saved (cached) values, such as {read[0]}; {_RESAVE}")
    if blanks:
        sheet.note(
            f"Formulas with no saved (cached) value, such as {blanks[0][0]}, were read as empty; "
            f"{_RESAVE}."
        )
    if not stated and (others := [shown(title) for title in headers if title not in chosen]):
        sheet.doubts["source.table"] = " ".join(
            f"Sheet {title} has other columns, and was not read." for title in others[:20]
        )
    return sheet


def parquet_folder(folder: Path, flattener: Flattener) -> Sheet:
    """Its parts as one log. Writers' own files, such as _SUCCESS, begin with _ or a dot."""

    def natural(path: Path) -> list[Any]:
        pieces = re.split(r"([0-9]+)", path.relative_to(folder).as_posix())
        return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]

    def is_part(path: Path) -> bool:
        with path.open("rb") as file:
            return path.suffix == ".parquet" or file.read(4) == b"PAR1"

    found = list(itertools.islice(folder.rglob("*"), MAX_PARTS + 1))
    if len(found) > MAX_PARTS:
        raise ValueError(f"the folder has over the limit of {MAX_PARTS:,} files")
    hidden = re.compile(r"(^|/)[_.]").search
    files = [p for p in found if p.is_file() and not hidden(p.relative_to(folder).as_posix())]
    parts = sorted(filter(is_part, files), key=natural)
    if not parts:
        raise ValueError("a log must be an ordinary file, or a folder of Parquet parts")
    sheet = parquet(parts, flattener, folder)
    if others := sorted(shown(path.name) for path in set(files) - set(parts)):
        sheet.note(f"Files that are not Parquet were not read: {listed(others)}.")
    return sheet


def parquet(parts: Sequence[Path], flattener: Flattener, folder: Path | None = None) -> Sheet:
    arrow, library = require("pyarrow"), require("pyarrow.parquet")

    def kind(part: Path) -> str:
        return f"Parquet part {shown(part.name)}" if folder else "Parquet file"

    def partition(part: Path, columns: Row) -> dict[str, str]:
        """A folder such as shoe=3 stands for a column."""
        names = part.relative_to(folder).parts[:-1] if folder else ()
        pairs = (name.split("=", 1) for name in names if "=" in name)
        return {key: unquote(value) for key, value in pairs if key not in columns}

    header: list[str] = []
    origins: set[str] = set()
    noise: dict[str, Fraction] = {}
    for part in parts:
        with _damage(kind(part)), library.ParquetFile(part) as file:
            metadata = file.schema_arrow.metadata or {}
            schema = flat_table(file.schema_arrow.empty_table()).schema
        origins.add(metadata.get(b"origin", b"").decode("latin-1"))  # ASCII
        names = [*schema.names, *partition(part, schema.names)]
        header = header or names
        if differing := sorted(map(shown, set(header) ^ set(names))):
            raise ValueError(
                f"{shown(parts[0].name)} and {shown(part.name)} are not parts of one log: only "
                f"one has {listed(differing)}"
            )
        noise |= float_noise(schema.names, schema.types)

    def rows_of(part: Path) -> Iterator[Row]:
        with library.ParquetFile(part, pre_buffer=False) as file:
            for batch in file.iter_batches(2**13):
                table = flat_table(arrow.table(batch))
                keys = partition(part, table.column_names)
                names = [*table.column_names, *keys]
                columns = [arrow_texts(column, flattener) for column in table.columns]
                columns += ([value] * len(table) for value in keys.values())
                if names != header:
                    columns = [columns[names.index(name)] for name in header]
                yield from zip(*columns, strict=True)

    def rows() -> Iterator[Row]:
        yield check_width(header)
        for part in parts:
            yield from _guarded(kind(part), functools.partial(rows_of, part))

    # Exports that differ have no one origin, but each still states its decks.
    decks = [("decks", str(o.procedure.decks)) for o in map(read_origin, origins) if o]
    first, last = shown(parts[0].name), shown(parts[-1].name)
    several = f"a folder of {len(parts):,} Parquet parts, from {first} to {last}"
    origin = origins.pop() if len(origins) == 1 else ""
    description = several if folder else "Parquet"
    return Sheet(description, rows, header=header, origin=origin, figures=decks, noise=noise)


def sqlite(path: Path, stated: Sequence[str], encoding: str | None) -> Sheet:
    """One table or view, in the order stored. The file is opened read-only."""
    import sqlite3  # few programs need it, and some builds of Python lack it

    def query(sql: str) -> Iterator[Row]:
        """The names of the columns, and then the rows."""
        address = f"{path.resolve().as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
                database.text_factory = lambda text: text.decode(encoding or "utf-8")
                cursor = database.execute(sql)
                yield [column[0] for column in cursor.description]
                yield from (check_size(list(map(scalar_text, row))) for row in cursor)
        except sqlite3.Error as error:
            raise ValueError(f"the SQLite file cannot be read: {shown(str(error), 120)}") from None
        except UnicodeDecodeError as error:
            raise ValueError(
                f"{shown(error.object)} is not text in {error.encoding}; {HOW_TO_STATE}"
            ) from None

    _, *entries = query("SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view')")
    kinds = {name: kind for name, kind in entries if not name.startswith("sqlite_")}
    _check_tables(stated, kinds, "table")
    tables = stated or [name for name, kind in kinds.items() if kind == "table"]
    if len(tables) != 1:
        raise ValueError(
            f"source.table must name one table of the SQLite file; {suggestion('', kinds)}"
            if kinds
            else "the SQLite file has no table"
        )
    name = tables[0].replace('"', '""')
    select = f'SELECT * FROM "{name}" NOT INDEXED'  # an index would give the rows in its own order
    source = {"table": tables, "encoding": encoding} if encoding else {"table": tables}
    return Sheet(
        f"SQLite, table {shown(tables[0])}", lambda: query(select), source, next(query(select))
    )
