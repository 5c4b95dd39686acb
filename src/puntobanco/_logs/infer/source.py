"""Opening a log: what its mapping's [source] table leaves out is inferred."""

import errno
import itertools
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from ..._support.text import likely_encoding
from ..cells import unspaced
from ..notations import WinnerCodes
from ..sources import binary, frames, nested
from ..sources.delimited import HOW_TO_STATE, Lines, delimited, line_reader, patterned, read_text
from ..sources.results import result_strings
from ..sources.settings import RESULTS, SAMPLE, Source
from ..sources.sheet import Sheet
from .headers import candidates
from .source_header import find_header
from .source_records import open_trees
from .source_text import find_separator, results_format
from .stated import role_of

_JSON = re.compile(r'{|\[\s*+(?![^\[\]{\n]*\] ?\[)(?:[{["\]]|$)')  # but not lists side by side
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old Excel file, or one with a password; save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF": "a PDF; save the table as CSV",
}


def open_sheet(
    given: object,
    stated: Source,
    *,
    wanted: Collection[str] = (),
    ignore: Collection[str | int] = (),
    codes: WinnerCodes | None = None,
    is_table: bool = False,
    card_fields: tuple[str | None, str | None] = (None, None),
) -> Sheet:
    """The rows of a path, a frame, an Arrow table or an iterable of dicts.

    Args:
        wanted: The columns that the mapping names, which help to find the header.
        is_table: Whether the mapping shows that a text file has columns, and not results alone.
        card_fields: The rank's and the suit's, in a card that is an object.
    """
    paths = [name for name in ignore if isinstance(name, str)]
    wanted = [*wanted, *paths, *dict(stated.keep or ())]
    if not isinstance(given, str | os.PathLike):  # a file's mapping serves for its frame too
        stated = Source(records=stated.records, keep=stated.keep)
    opener = _Opener(stated, wanted, nested.Flattener(paths, *card_fields), codes or {})
    if isinstance(given, str | os.PathLike):
        sheet = opener.file(Path(given), is_table=is_table or bool(ignore))
    else:
        sheet = opener.data(given)
    if not sheet.header and sheet.source.shape not in ("objects", "columns"):
        _name_columns(sheet, stated, wanted)
    sheet.source = replace(sheet.source, first_row=stated.first_row, keep=stated.keep)
    for key in stated.to_table():
        if getattr(sheet.source, key) is None:
            other = ", or change source.format" if sheet.source.format and stated.format else ""
            raise ValueError(f"source.{key} does not apply to {sheet.kind}; leave it out{other}")
    if stated.keep:
        sheet.keep_only(stated.keep, max(sheet.header_rows.stop, (stated.first_row or 1) - 1))
    if stated.keep or not sheet.sample:
        sheet.sample = list(itertools.islice(sheet.rows(), SAMPLE))
    sheet.leave_unread(ignore)
    return sheet


def _name_columns(sheet: Sheet, stated: Source, wanted: Collection[str]) -> None:
    """For a source whose header, if it has one, is among its rows."""
    rows = sheet.sample = list(itertools.islice(sheet.rows(), SAMPLE))
    if stated.header is None:
        sheet.header, sheet.header_rows = find_header(rows, wanted)
    elif not stated.header:
        sheet.header_rows = range(0)
    elif stated.header[-1] > len(rows) or not any(rows[stated.header[-1] - 1]):
        raise ValueError(f"source.header: there is nothing in row {stated.header[-1]:,}")
    else:
        sheet.header_rows = range(stated.header[0] - 1, stated.header[-1])
    stacked = itertools.zip_longest(*(rows[at] for at in sheet.header_rows), fillvalue="")
    written = [" ".join(filter(None, names)) for names in stacked]
    sheet.header = list(stated.names or sheet.header or written)
    names = tuple(sheet.header) if stated.names or sheet.header != written else None
    header = tuple(at + 1 for at in sheet.header_rows)
    sheet.source = replace(sheet.source, header=header, names=names)


@dataclass(frozen=True)
class _Opener:
    stated: Source
    wanted: Collection[str]
    flattener: nested.Flattener
    codes: WinnerCodes

    def data(self, given: object) -> Sheet:
        if (frame := frames.as_frame(given)) is None:
            return self._trees("an iterable of dicts", frames.dicts(given))
        is_nested = self.stated.records is not None or frame.is_nested(self.flattener)
        sheet = self._trees(frame.kind, frame.trees) if is_nested else frame.sheet(self.flattener)
        sheet.noise = frames.float_noise(frame.names, frame.types)
        return sheet

    def file(self, path: Path, *, is_table: bool) -> Sheet:
        """By what the file holds, whatever its name."""
        if path.is_dir():
            return binary.parquet_folder(path, self.flattener)
        if path.exists() and not path.is_file():
            raise OSError(errno.EINVAL, "a log must be an ordinary file, not a pipe", str(path))
        with path.open("rb") as file:
            head = file.read(2**16) + file.readline(2**16)  # not to end inside a character
        if head.startswith(b"PK\x03\x04"):
            return binary.workbook(path, self.stated.table, self._is_name)
        if head.startswith(b"PAR1"):
            return binary.parquet([path], self.flattener)
        if head.startswith(b"SQLite format 3\0"):
            return binary.sqlite(path, self.stated.table, self.stated.encoding)
        for mark, cause in _REFUSED.items():
            if head.startswith(mark):
                raise ValueError(f"the file is {cause}")
        encoding = self.stated.encoding or likely_encoding(head, "cp1252", "big5", "gb18030")
        lines, start = line_reader(path, encoding), read_text(path, encoding, 2**20)
        if not start.strip() and len(start) < 2**16:
            raise ValueError("the file is empty")
        form = self.stated.format or self._format(start, lines, is_table=is_table)
        sheet = self._text(path, lines, encoding, form)
        sheet.source = replace(sheet.source, format=form, encoding=encoding)
        if not self.stated.encoding and not encoding.startswith("utf"):
            sheet.doubts["source.encoding"] = (
                f"The encoding, {encoding}, is a guess; if names look wrong, {HOW_TO_STATE}."
            )
        return sheet

    def _is_name(self, cell: str) -> bool:
        wanted = map(unspaced, self.wanted)
        return bool(candidates(cell) or role_of(cell)) or unspaced(cell) in wanted

    def _format(self, start: str, lines: Lines, *, is_table: bool) -> str:
        stated = self.stated
        if stated.line:
            return "lines"
        head = list(itertools.islice(nested.json_texts(start.split("\n")), 3))
        if _JSON.match("\n".join(head)):
            by_line = any(line[0] in "{[" and nested.is_json(line) for line in head[:2])
            return "json-lines" if len(head) > 1 and by_line and head[0] not in "[{" else "json"
        if is_table or stated.separator or stated.header or stated.names or stated.keep:
            return "delimited"
        return results_format(lines, self.codes) or "delimited"

    def _text(self, path: Path, lines: Lines, encoding: str, form: str) -> Sheet:
        if form == "json":
            document = nested.json_document(path, encoding)
            return self._trees(f"JSON in {encoding}", lambda: [document])
        if form == "json-lines":
            return self._trees(f"JSON Lines in {encoding}", lambda: nested.json_lines(lines))
        if form in RESULTS:
            return result_strings(lines, encoding, form, self.codes, self._is_name)
        if form == "delimited":
            return delimited(lines, encoding, self.stated.separator or find_separator(lines))
        if not self.stated.line:
            raise ValueError('source.line is missing, and format = "lines" needs it')
        return patterned(lines, encoding, self.stated.line)

    def _trees(self, kind: str, trees: nested.Trees) -> Sheet:
        return open_trees(kind, trees, self.stated, self.flattener, self.wanted)
