"""A document's blocks as HTML for a notebook: all text escaped, no scripts, and never long."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple, TypeAlias

from .display import Displayed, blocks_of, html_of
from .documents import Block, Cells, Heading, Paragraph, TextTable
from .words import printable

Colour: TypeAlias = Literal["red", "blue", "green"]

MAX_ROWS, MAX_COLUMNS, LONGEST_TEXT = 110, 50, 600
BUDGET = 60_000  # characters, after which no row or block is begun

# Text keeps the page's colour, and the few others can be read on white and on black.
_RED, _BLUE, _GREEN, _AMBER, _RULE = "#e5484d", "#3b82f6", "#2f9e58", "#c77c02", "#8885"
_RULES = {
    "p": "margin:.4em 0;max-width:60em;overflow-wrap:anywhere",
    "h4": "margin:.8em 0 .3em",
    "div": "overflow-x:auto",
    "table": "border-collapse:collapse;margin:.3em 0 .7em;color:inherit;table-layout:auto",
    "th,td": "padding:.2em .7em;text-align:right;font-variant-numeric:tabular-nums",
    "td": "white-space:nowrap",
    "th": f"border-bottom:1px solid {_RULE}",
    ".text": "text-align:left;white-space:normal;max-width:40em",
    ".total td": f"border-top:1px solid {_RULE};font-weight:bold",
    ".strong,.caution,.fault,.alarm": "font-weight:bold",
    "p.strong": "margin-top:.9em",
    ".caution": f"color:{_AMBER}",
    ".fault,.alarm,.red": f"color:{_RED}",
    ".blue": f"color:{_BLUE}",
    ".green": f"color:{_GREEN}",
    ".grid td": f"padding:0;min-width:22px;height:22px;text-align:center;border:1px solid {_RULE}",
    ".grid sub": f"color:{_GREEN};line-height:0",
}
_STYLE = "".join(
    ",".join(f"div.puntobanco {each}" for each in selectors.split(",")) + f"{{{rule}}}"
    for selectors, rule in _RULES.items()
)


class Mark(NamedTuple):
    text: str
    colour: Colour
    note: str = ""  # small, beside it


@dataclass(frozen=True)
class MarkGrid:
    """Squared paper, with coloured marks in some squares."""

    title: str
    rows: Sequence[Sequence[Mark | None]]


@html_of.register
def _displayed(result: Displayed) -> str:
    return html(blocks_of(result))


def html(blocks: Iterable[Block | MarkGrid]) -> str:
    body = ""
    for block in blocks:
        if len(body) > BUDGET:
            body += "<p>The rest is left out.</p>"
            break
        body += _block(block, BUDGET - len(body))
    # MathJax would take the text between two dollar signs for a formula.
    classes = "puntobanco tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><style>{_STYLE}</style>{body}</div>'


def _text(value: object) -> str:
    text = printable(str(value)[: LONGEST_TEXT + 1])
    return escape(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…")


def _block(block: Block | MarkGrid, room: int) -> str:
    if isinstance(block, Heading):
        return f"<h4>{_text(block.text)}</h4>"
    if isinstance(block, Paragraph):
        return f'<p class="{block.tone}">{_text(block.text)}</p>' if block.text else ""
    title = _block(Paragraph(block.title, "strong"), room)
    return title + (_table(block, room) if isinstance(block, TextTable) else _grid(block))


def _table(table: TextTable, room: int) -> str:
    def cells(tag: str, row: Cells) -> str:
        shown = [*row[:MAX_COLUMNS], "…"] if len(row) > MAX_COLUMNS else row
        starts = [f'<{tag} class="text">'] * table.left + [f"<{tag}>"] * len(shown)
        return "".join(f"{a}{_text(cell)}</{tag}>" for a, cell in zip(starts, shown, strict=False))

    body, left_out = "", len(table.rows)
    for row in table.rows[:MAX_ROWS]:
        if len(body) > room:
            break
        left_out -= 1
        start = '<tr class="total">' if table.total and not left_out else "<tr>"
        body += f"{start}{cells('td', row)}</tr>"
    head = f"<thead><tr>{cells('th', table.headers)}</tr></thead>" if any(table.headers) else ""
    more = f"<p>And {left_out:,} more.</p>" if left_out else ""
    return f"<div><table>{head}<tbody>{body}</tbody></table></div>{more}"


def _grid(grid: MarkGrid) -> str:
    def square(mark: Mark | None) -> str:
        if mark is None:
            return "<td></td>"
        note = f"<sub>{_text(mark.note)}</sub>" if mark.note else ""
        return f'<td><b class="{mark.colour}">{_text(mark.text)}</b>{note}</td>'

    rows = (f"<tr>{''.join(map(square, row[:MAX_COLUMNS]))}</tr>" for row in grid.rows[:MAX_ROWS])
    return f'<div><table class="grid"><tbody>{"".join(rows)}</tbody></table></div>'
