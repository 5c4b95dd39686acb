"""A tabulated bet as JSON, for checkpoints and for workers elsewhere."""

from fractions import Fraction

from ...._game.awards import PayTable, Terms
from ...._game.bets import MAX_LINES
from ...._game.multipliers import CARDS_NAMED, Multipliers
from ...._support.checks import one_of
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
        **({} if bet.pay_table is None else {"pay_table": _pack_pay_table(bet.pay_table)}),
    }


def pack_multipliers(multipliers: Multipliers) -> Json:
    """Arguments for `Multipliers`, with text for keys, as JSON needs."""
    tables = {"cards": multipliers.cards, "values": multipliers.values}
    return {name: {str(k): weight for k, weight in table.items()} for name, table in tables.items()}


def _pack_pay_table(table: PayTable) -> Json:
    return {
        "terms": [[str(pays), times, str(plus)] for pays, times, plus in table.terms],
        "commission": str(table.commission),
        "fee": str(table.fee),
        "multipliers": table.multipliers and pack_multipliers(table.multipliers),
        "has_offer": table.has_offer,
    }


def _unpack_pay_table(stored: Json) -> PayTable:
    terms = tuple(
        Terms(Fraction(pays), times and one_of("times", times, CARDS_NAMED), Fraction(plus))
        for pays, times, plus in stored["terms"]
    )
    multipliers = Multipliers(**stored["multipliers"]) if stored["multipliers"] else None
    commission, fee = Fraction(stored["commission"]), Fraction(stored["fee"])
    return PayTable(terms, commission, fee, multipliers, bool(stored["has_offer"]))


def unpack_bet(stored: Json) -> TabulatedBet:
    shape, pays = Shape(stored["depth"], stored["kinds"]), tuple(map(Fraction, stored["pays"]))
    entries = unpack_array(stored["lines"], "u1")
    classes = unpack_array(stored["classes"], "<u2") if shape == SIX_CARDS else None
    if classes is None:
        fits = shape in SHAPES and entries.shape == dimensions(shape)
    else:
        fits = classes.shape in ((10,) * 6, (13,) * 6) and entries.shape[1:] == (SUIT_SEQUENCES,)
        fits = fits and classes.max() < len(entries)
    pay_table = _unpack_pay_table(stored["pay_table"]) if "pay_table" in stored else None
    if pay_table is not None:
        fits = fits and pays == tuple(map(pay_table.net, pay_table.lines))
    if not fits or not entries.max() < len(pays) <= MAX_LINES + 2:
        raise ValueError("a bet's table does not fit its lines")
    table = LineTable(shape, entries, len(pays), classes)
    return TabulatedBet(str(stored["name"]), pays, table, pay_table)
