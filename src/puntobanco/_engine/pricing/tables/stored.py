"""A tabulated bet as JSON, for checkpoints and for workers elsewhere."""

from fractions import Fraction

from ...._game.bets import MAX_LINES
from ...._support.packing import Json, pack_array, unpack_array
from .factored import SUIT_SEQUENCES
from .grids import SHAPES, SIX_CARDS, Shape, dimensions
from .tabulate import LineTable, TabulatedBet


def pack_bet(bet: TabulatedBet) -> Json:
    classes = bet.table.classes
    return {
        "name": bet.name,
        "pays": list(map(str, bet.pays)),
        **bet.table.shape._asdict(),
        "lines": pack_array(bet.table.entries, "u1"),
        **({} if classes is None else {"classes": pack_array(classes, "<u2")}),
    }


def unpack_bet(stored: Json) -> TabulatedBet:
    shape, pays = Shape(stored["depth"], stored["kinds"]), tuple(map(Fraction, stored["pays"]))
    entries = unpack_array(stored["lines"], "u1")
    classes = unpack_array(stored["classes"], "<u2") if shape == SIX_CARDS else None
    if classes is None:
        fits = shape in SHAPES and entries.shape == dimensions(shape)
    else:
        fits = classes.shape in ((10,) * 6, (13,) * 6) and entries.shape[1:] == (SUIT_SEQUENCES,)
        fits = fits and classes.max() < len(entries)
    if not fits or not entries.max() < len(pays) <= MAX_LINES + 1:
        raise ValueError("a bet's table does not fit its lines")
    return TabulatedBet(str(stored["name"]), pays, LineTable(shape, entries, len(pays), classes))
