"""A document as an .xlsx workbook, with a worksheet for each part, laid out to print."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

from .documents import Block, Document, Figure, Heading, Paragraph, TextTable
from .extras import require
from .words import printable

_FIRST_WIDTH, _LEAST_WIDTH, _PAGE_WIDTH = 52, 14, 110  # in characters
_LINE_HEIGHT = 15  # in points


def workbook(document: Document) -> bytes:
    book = require("openpyxl").Workbook()
    book.remove(book.active)
    book.properties.title, book.properties.creator = document.title, None
    for name, blocks in document.parts.items():
        _Worksheet(book.create_sheet(name), blocks).fill(f"{document.title}: {name}", blocks)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _widths(blocks: Sequence[Block]) -> list[int]:
    """The first column wraps. The others fit their cells, and there are enough to fill a page."""
    widths = [_FIRST_WIDTH]
    for table in (block for block in blocks if isinstance(block, TextTable)):
        widths += [_LEAST_WIDTH] * (len(table.headers) - len(widths))
        for row in table.headers, *table.rows:
            for place, cell in enumerate(row[1:], 1):
                widths[place] = max(widths[place], len(str(cell)) + 3)
    return widths + [_LEAST_WIDTH] * ((_PAGE_WIDTH - sum(widths)) // _LEAST_WIDTH)


class _Worksheet:
    def __init__(self, sheet: Any, blocks: Sequence[Block]) -> None:
        self.sheet, self.widths, self.row = sheet, _widths(blocks), 0
        self.styles = require("openpyxl.styles")
        letter = require("openpyxl.utils").get_column_letter
        for column, width in enumerate(self.widths, 1):
            sheet.column_dimensions[letter(column)].width = width
        sheet.sheet_view.showGridLines = False
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
        sheet.page_setup.fitToHeight = 0
        sheet.page_margins.left = sheet.page_margins.right = sheet.page_margins.top = 0.5  # inches
        sheet.oddFooter.center.text = "&A, page &P of &N"

    def fill(self, title: str, blocks: Sequence[Block]) -> None:
        self._text(title, size=16, bold=True)
        for place, block in enumerate(blocks):
            if place and isinstance(block, Heading):
                self.sheet.row_breaks.append(
                    require("openpyxl.worksheet.pagebreak").Break(self.row)
                )
            self._gap()
            if isinstance(block, Heading):
                self._text(block.text, size=14, bold=True)
            elif isinstance(block, Paragraph):
                colour = "C00000" if block.tone == "alarm" else None
                self._text(block.text, bold=block.tone != "plain", color=colour)
            else:
                self._table(block)

    def _gap(self) -> None:
        self.row += 1
        self.sheet.row_dimensions[self.row].height = _LINE_HEIGHT / 2

    def _text(self, text: str, size: int = 11, **font: Any) -> None:
        """A row of text across the page."""
        self.row += 1
        self._cell(1, text, "left", size=size, **font)
        self.sheet.merge_cells(None, self.row, 1, self.row, len(self.widths))
        self._fit(text, sum(self.widths), size)

    def _fit(self, text: str, width: int, size: int = 11) -> None:
        """Make the row high enough for its wrapped text, which not every spreadsheet does."""
        lines = len(textwrap.wrap(printable(text), width * 11 // size)) or 1
        self.sheet.row_dimensions[self.row].height = lines * _LINE_HEIGHT * size / 11

    def _table(self, table: TextTable) -> None:
        self._text(table.title, bold=True)
        rule = self.styles.Border(bottom=self.styles.Side("thin", color="BFBFBF"))
        for place, cells in enumerate([table.headers, *table.rows]):
            self.row += 1
            self._fit(str(cells[0]), _FIRST_WIDTH)
            bold = place == 0 or (table.total and place == len(table.rows))
            for column, content in enumerate(cells, 1):
                cell = self._cell(
                    column, content, "left" if column <= table.left else "right", bold=bold
                )
                cell.border = rule
                if place == 0:
                    cell.fill = self.styles.PatternFill("solid", fgColor="DDE5F0")

    def _cell(self, column: int, content: str | Figure, side: str, **font: Any) -> Any:
        cell = self.sheet.cell(self.row, column)
        if isinstance(content, Figure) and content.value is not None:
            cell.value, cell.number_format = content.value, content.number_format
        elif text := printable(str(content)):
            cell.value = text
            cell.data_type, cell.quotePrefix = "s", True  # no formula, now or once it is edited
        cell.font = self.styles.Font(name="Calibri", **{"size": 11, **font})
        cell.alignment = self.styles.Alignment(side, "top", wrap_text=True)
        return cell
