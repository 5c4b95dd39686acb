"""Finding a table's header, which may be below titles, on two rows, or one name short."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from ..._game.cards import ABSENT
from ..._game.rules import Winner
from .. import cells
from ..cells import unspaced
from ..other_rows import side_counted
from ..sources.sheet import Row
from .headers import candidates

_HEADER_ROWS = 50  # how far down a header may be
_HANDS = (Winner.PLAYER, Winner.BANKER)


def find_header(rows: Sequence[Row], names: Iterable[str]) -> tuple[Row, range]:
    """A name for each column, and the rows that give them. Both are empty without a header."""
    at = _best_row(rows, set(map(unspaced, names)))
    if at is None:
        return [], range(0)
    header, below = rows[at], rows[at + 1 : at + 50]
    if at and _sides_over(rows[at - 1]) and len(set(header)) < len(header):
        return _joined(rows[at - 1], header), range(at - 1, at + 1)
    if below and _sides_over(header):
        if _names_both_alike(header, below[0]):
            return _joined(header, below[0]), range(at, at + 2)
        header = _joined(header, _card_numbers(header, below))
    if _has_row_names(header, below):
        header = ["", *header]
    return list(header), range(at, at + 1)


def _best_row(rows: Sequence[Row], wanted: set[str]) -> int | None:
    """The row with the most names that were asked for, or else that are recognised."""

    def score(row: Row) -> tuple[int, int]:
        named = {tuple(candidates(cell)) for cell in row if cells.winner(cell) < 0} - {()}
        sides = {cells.winner(cell) for cell in row if candidates(cell)} - {cells.BAD}
        found = len(named) + len(sides) if named or len(sides) == 2 else 0
        if not found and not all_results([cell for cell in row if side_counted(cell) >= 0]):
            found = int(set(map(side_counted, row)) >= set(Winner))  # as over a table of counts
        is_data = any(cells.is_hand(cell) and not cells.is_blank(cell) for cell in row)
        return len(wanted & set(map(unspaced, row))), 0 if is_data else found

    def all_results(row: Row) -> bool:
        return all(cells.winner(cell) >= 0 for cell in row)

    filled = [at for at, row in enumerate(rows) if any(row)][: _HEADER_ROWS + 1]
    if not wanted and sum(all_results(rows[at]) for at in filled) > max(len(filled) / 2, 1):
        filled = [at for at in filled if not all_results(rows[at])]  # "P, B" is then no header
    best = max(filled, key=lambda at: score(rows[at]), default=None)
    return best if best is not None and any(score(rows[best])) else None


def _side(name: str) -> int:
    """Of a name such as "Player" or "Banker's hand"."""
    hands = [f"{side.name.lower()}_cards" for side in _HANDS]
    return next((hands.index(role) for role in candidates(name) if role in hands), cells.BAD)


def _sides_over(row: Row) -> bool:
    return set(_HANDS) <= set(map(_side, row))


def _spans(above: Row, width: int) -> list[int]:
    """The side over each column. A merged cell has its text in its first column only."""
    spans = [cells.BAD]
    for cell in [*above, *[""] * (width - len(above))]:
        spans.append(_side(cell) if cell.strip() else spans[-1])
    return spans[1:]


def _names_both_alike(above: Row, row: Row) -> bool:
    spans = _spans(above, len(row))
    player, banker = (
        [name for name, span in zip(row, spans, strict=False) if span == side and name.strip()]
        for side in _HANDS
    )
    shared = [a for a, b in zip(player, banker, strict=False) if a == b]
    numbered = shared[:2] == ["1", "2"] and max(map(cells.winner, row), default=0) < 0
    return len(shared) > 1 and (numbered or all(cells.card(name) == cells.BAD for name in shared))


def _card_numbers(header: Row, below: Sequence[Row]) -> Row:
    """Names for the columns of a side that stands alone over three of single cards."""
    spans = _spans(header, max(map(len, below)))
    numbers = [""] * len(spans)
    for side in _HANDS:
        places = [place for place, span in enumerate(spans) if span == side][:3]
        if len(places) < 3 or any(header[p].strip() for p in places[1:] if p < len(header)):
            return []
        seconds = [cells.card(row[places[1]]) for row in below if len(row) > places[1]]
        if sum(card not in (cells.BAD, ABSENT) for card in seconds) <= len(below) / 2:
            return []
        for number, place in enumerate(places, 1):
            numbers[place] = str(number)
    return numbers


def _joined(above: Row, header: Row) -> Row:
    joined = []
    for top, name, span in itertools.zip_longest(above, header, _spans(above, len(header))):
        both = f"{Winner(span).name.title()} {name}" if span >= 0 and name else ""
        belongs = candidates(both) and "winner" not in candidates(name or "")
        joined.append(both if belongs else name or top or "")
    return joined


def _has_row_names(header: Row, below: Sequence[Row]) -> bool:
    """As R writes a table: each row begins with a name of its own, which has no heading."""
    rows = [row for row in below if any(row)]
    longer = [row for row in rows if len(row) == len(header) + 1]
    last = max(place for place, name in enumerate(header) if name)
    if len(longer) <= 0.8 * len(rows) or not any(row[last + 1].strip() for row in longer):
        return False
    winners = Counter(
        shift
        for place, name in enumerate(header)
        if "winner" in candidates(name)
        for row, shift in itertools.product(longer, (0, 1))
        if cells.winner(row[place + shift]) >= 0
    )
    return winners[1] >= winners[0] and len({row[0] for row in longer}) == len(longer)
