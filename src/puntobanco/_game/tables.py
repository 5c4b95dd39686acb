"""The game's own things as tables, for the command and for notebooks."""

from collections.abc import Iterator

from .._support.documents import Block, Paragraph, TextTable, table
from .._support.notebook import MAX_COLUMNS, Colour, Mark, MarkGrid
from .bets import Bet, quoted_pay
from .cards import DECK, RANKS, SUIT_SYMBOLS, spell
from .composition import Composition
from .explain import explain
from .money import written
from .roads import ROWS, TITLES, Cell, Roads, extent
from .round import Round

MARK_COLOURS: dict[str, Colour] = {"B": "red", "r": "red", "P": "blue", "b": "blue", "T": "green"}


def round_blocks(played: Round) -> Iterator[Block]:
    hands = [
        ("Player", spell(played.player_cards), played.player_total),
        ("Banker", spell(played.banker_cards), played.banker_total),
    ]
    yield table("", ["Hand", "Cards", "Total"], hands, left=2)
    yield from map(Paragraph, explain(played))


def pay_blocks(bet: Bet) -> Iterator[Block]:
    rows = [(str(line), quoted_pay(bet, line.pays)) for line in bet.lines]
    rows.append(("otherwise", written(bet.pays[-1])))
    yield table(f"{bet.title} ({bet.name})", ["The first line that holds", "Pays"], rows)
    if bet.commission:
        yield Paragraph(f"A win is charged a commission of {written(100 * bet.commission)}%.")


def composition_table(shoe: Composition) -> TextTable:
    counts, title = shoe.counts, f"{shoe.size:,} cards"
    if len(counts) < DECK:
        return table(title, list(RANKS[: len(counts)]), [counts], left=0)
    rows = ([suit, *counts[at::4]] for at, suit in enumerate(SUIT_SYMBOLS))
    return table(title, ["", *RANKS], rows)


def roads_blocks(drawn: Roads) -> Iterator[Block | MarkGrid]:
    for name, cells in drawn.grids.items():
        yield _grid(TITLES[name], cells)
    yield Paragraph("A small number counts the ties after a result; r is red and b is blue.")


def _grid(title: str, cells: tuple[Cell, ...]) -> MarkGrid:
    """Like a scoreboard, it scrolls to keep the latest results."""
    width = extent(cells)
    columns = range(width)[-MAX_COLUMNS:]
    marks = {
        (cell.column, cell.row): Mark(cell.mark, MARK_COLOURS[cell.mark], str(cell.ties or ""))
        for cell in cells
    }
    if len(columns) < width:
        title += f": the last {len(columns)} columns of {width:,}"
    return MarkGrid(
        title, [[marks.get((column, row)) for column in columns] for row in range(ROWS)]
    )
