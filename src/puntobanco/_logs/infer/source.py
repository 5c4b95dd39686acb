"""Opening a log: what its mapping's [source] table leaves out is inferred."""

import errno
import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..._support.text import likely_encoding
from ..cells import unspaced
from ..mapping import LogMapping
from ..sources import binary, frames, nested
from ..sources.delimited import HOW_TO_STATE, Lines, delimited, line_reader, patterned, read_text
from ..sources.results import result_strings
from ..sources.settings import RESULTS, as_list
from ..sources.sheet import SAMPLE, Sheet
from .headers import candidates
from .raw import RawFinder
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


def open_sheet(given: object, mapping: LogMapping) -> Sheet:
    """The rows of a path, a frame, an Arrow table or an iterable of dicts."""
    stated = mapping._tables()["source"]
    if isinstance(given, str | os.PathLike):
        opener = _Opener(mapping, stated)
        sheet = opener.file(Path(given))
    else:  # a file's mapping serves for its frame too
        stated = {key: stated[key] for key in ("records", "keep") if key in stated}
        opener = _Opener(mapping, stated)
        sheet = opener.data(given)
    if not sheet.header and not sheet.gains_columns:
        _name_columns(sheet, stated, opener)
    for key in stated:
        if key in ("first_row", "keep"):  # which apply to any source
            sheet.source[key] = stated[key]
        elif key not in sheet.source:
            has_format = "format" in stated and "format" in sheet.source
            other = ", or change source.format" if has_format else ""
            raise ValueError(f"source.{key} does not apply to {sheet.kind}; leave it out{other}")
    if keep := stated.get("keep"):
        sheet.keep_only({column: as_list(values) for column, values in keep.items()})
    if keep or not sheet.sample:
        sheet.sample = list(itertools.islice(sheet.rows(), SAMPLE))
    sheet.leave_unread(mapping.ignore)
    return sheet


def _name_columns(sheet: Sheet, stated: Mapping[str, Any], opener: "_Opener") -> None:
    """For a source whose header, if it has one, is among its rows."""
    rows = sheet.sample = list(itertools.islice(sheet.rows(), SAMPLE))
    numbers = as_list(stated.get("header"))
    if "header" not in stated and rows and opener.raw.holds_shoes(rows):
        sheet.header_rows = opener.raw.header_rows(sheet)
    elif "header" not in stated:
        sheet.header, sheet.header_rows = find_header(rows, opener.wanted)
    elif numbers == [0]:
        sheet.header_rows = range(0)
    elif numbers[-1] > len(rows) or not any(rows[numbers[-1] - 1]):
        raise ValueError(f"source.header: there is nothing in row {numbers[-1]:,}")
    else:
        sheet.header_rows = range(numbers[0] - 1, numbers[-1])
    stacked = itertools.zip_longest(*sheet.heading, fillvalue="")
    written = [" ".join(filter(None, names)) for names in stacked]
    sheet.header = as_list(stated.get("names", sheet.header or written))
    sheet.source["header"] = [at + 1 for at in sheet.header_rows] or 0
    if "names" in stated or sheet.header != written:
        sheet.source["names"] = sheet.header


class _Opener:
    def __init__(self, mapping: LogMapping, stated: Mapping[str, Any]) -> None:
        self.stated, self.codes, style = stated, mapping._codes(), mapping.cards
        named = [*mapping.columns.values(), *mapping.stakes.values()]
        paths = [name for name in mapping.ignore if isinstance(name, str)]
        # The names that the mapping gives help to find the header.
        self.wanted = [*(n for n in named if not str(n).isdigit()), *paths, *stated.get("keep", ())]
        self.flattener = nested.Flattener(paths, style.get("rank"), style.get("suit"))
        self.raw = RawFinder(mapping)
        self.tables = as_list(stated.get("table", []))
        # Whether the mapping shows that a text file has columns, and not results alone.
        self.has_columns = bool(named or mapping.ignore or style.keys() - {"zero"})
        self.has_columns |= any(map(stated.get, ("separator", "header", "names", "keep")))

    def data(self, given: object) -> Sheet:
        if (frame := frames.as_frame(given)) is None:
            trees = frames.dicts(given, self.raw.notation.is_shoe)
            sheet = self.raw.sheet_of_trees("a list of raw shoes", trees, self.flattener)
            return sheet or self._rounds("an iterable of dicts", trees)
        is_nested = "records" in self.stated or frame.is_nested(self.flattener)
        sheet = self._trees(frame.kind, frame.trees) if is_nested else frame.sheet(self.flattener)
        sheet.noise = frames.float_noise(frame.names, frame.types)
        return sheet

    def file(self, path: Path) -> Sheet:
        """By what the file holds, whatever its name."""
        if path.is_dir():
            return binary.parquet_folder(path, self.flattener)
        if path.exists() and not path.is_file():
            raise OSError(errno.EINVAL, "a log must be an ordinary file, not a pipe", str(path))
        with path.open("rb") as file:
            head = file.read(2**16) + file.readline(2**16)  # not to end inside a character
        stated_encoding = self.stated.get("encoding")
        if head.startswith(b"PK\x03\x04"):
            return binary.workbook(path, self.tables, self._is_name)
        if head.startswith(b"PAR1"):
            return binary.parquet([path], self.flattener)
        if head.startswith(b"SQLite format 3\0"):
            return binary.sqlite(path, self.tables, stated_encoding)
        for mark, cause in _REFUSED.items():
            if head.startswith(mark):
                raise ValueError(f"the file is {cause}")
        encoding = stated_encoding or likely_encoding(head, "cp1252", "big5", "gb18030")
        lines, start = line_reader(path, encoding), read_text(path, encoding, 2**20)
        if not start.strip() and len(start) < 2**16:
            raise ValueError("the file is empty")
        form = self.stated.get("format") or self._format(start, lines)
        sheet = self._text(path, lines, encoding, form)
        sheet.source |= {"format": form, "encoding": encoding}
        if not stated_encoding and not encoding.startswith("utf"):
            sheet.doubts["source.encoding"] = (
                f"The encoding, {encoding}, is a guess; if names look wrong, {HOW_TO_STATE}."
            )
        return sheet

    def _is_name(self, cell: str) -> bool:
        wanted = map(unspaced, self.wanted)
        return bool(candidates(cell) or role_of(cell)) or unspaced(cell) in wanted

    def _format(self, start: str, lines: Lines) -> str:
        if "line" in self.stated:
            return "lines"
        head = list(itertools.islice(nested.json_texts(start.split("\n")), 3))
        if _JSON.match("\n".join(head)):
            by_line = any(line[0] in "{[" and nested.is_json(line) for line in head[:2])
            return "json-lines" if len(head) > 1 and by_line and head[0] not in "[{" else "json"
        if self.has_columns or self.raw.separator(lines):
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
            separator = self.stated.get("separator") or self.raw.separator(lines)
            return delimited(lines, encoding, separator or find_separator(lines))
        if "line" not in self.stated:
            raise ValueError('source.line is missing, and format = "lines" needs it')
        return patterned(lines, encoding, self.stated["line"])

    def _trees(self, kind: str, trees: nested.Trees) -> Sheet:
        return self.raw.sheet_of_trees(kind, trees, self.flattener) or self._rounds(kind, trees)

    def _rounds(self, kind: str, trees: nested.Trees) -> Sheet:
        return open_trees(kind, trees, self.stated, self.flattener, self.wanted)
