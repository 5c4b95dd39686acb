"""Opening a log: what its [source] table leaves out is inferred."""

import errno
import itertools
import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..._support.text import decode
from ..cells import is_remark
from ..notations import Codes
from ..sources.binary import parquet, parquet_folder, workbook
from ..sources.delimited import delimited, line_reader
from ..sources.nested import json_sheet
from ..sources.results import result_strings
from ..sources.settings import Source
from ..sources.sheet import SAMPLE, Sheet
from .source_header import find_header

_CODE_PAGES = ("cp1252", "gb18030", "cp950")
_TELLING = "庄闲莊閒閑和牌局靴结結果♠♥♦♣"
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
    ignore: Collection[str] = (),
    codes: Codes | None = None,
    is_table: bool = False,
) -> Sheet:
    """`wanted` has the columns that the mapping names, which help to find the header."""
    assert isinstance(given, str | os.PathLike)
    sheet = _open(Path(given), codes or {}, is_table=is_table)
    sheet.sample = list(itertools.islice(sheet.rows(), SAMPLE))
    sheet.header, sheet.header_rows = find_header(sheet.sample, wanted)
    sheet.source = replace(stated, header=tuple(row + 1 for row in sheet.header_rows))
    return sheet


def _open(path: Path, codes: Codes, *, is_table: bool) -> Sheet:
    """By what the file holds, whatever its name."""
    if path.is_dir():
        return parquet_folder(path)
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "a log must be an ordinary file, not a pipe", os.fspath(path))
    with path.open("rb") as file:
        head = file.read(2**16)
    if head.startswith(b"PK\x03\x04"):
        return workbook(path)
    if head.startswith(b"PAR1"):
        return parquet([path])
    for mark, cause in _REFUSED.items():
        if head.startswith(mark):
            raise ValueError(f"the file is {cause}")
    # The head, or the file itself, may end up to three bytes into a character.
    samples = (head[: -cut or None] for cut in range(4))
    if not (decoded := decode(samples, _CODE_PAGES, _TELLING)):
        raise ValueError("the file is binary: not text, JSON, xlsx or Parquet")
    text, encoding = decoded
    text, lines = text.lstrip("\ufeff \t\r\n"), line_reader(path, encoding)
    if not text and len(head) < 2**16:
        raise ValueError("the file is empty")
    text = "\n".join(itertools.filterfalse(is_remark, text.splitlines())).lstrip()
    if _JSON.match(text):
        return json_sheet(path, encoding, lines)
    results = None if is_table else result_strings(lines, encoding, codes)
    return results or delimited(lines, encoding)
