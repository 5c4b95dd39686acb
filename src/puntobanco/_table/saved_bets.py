"""Bets as JSON, whole. A function is stored as what it answers for every round, never as code."""

import math
from collections.abc import Iterable
from typing import Any

from .._engine.pricing.tables.stored import pack_bet, pack_multipliers, unpack_bet
from .._engine.pricing.tables.tabulate import Answers, TabulatedBet, tabulate_any
from .._game.bets import Bet, offers_of
from .._game.conditions import Conditions
from .._game.money import read_written, written
from .._game.multipliers import Multipliers
from .._game.pay_lines import Line
from .._support.checks import about
from .._support.packing import Json

MAX_TABLE_ENTRIES = 2**27  # in the tables of one text, which compress a thousandfold


def same_bet(restored: Bet, other: Bet) -> bool:
    """Whether they are equal, or `restored` is what saving and restoring makes of `other`."""
    return restored == other or (
        _restored_table(restored) is not None and _save(restored) == _save(other)
    )


def save_bets(bets: Iterable[Bet]) -> list[Json]:
    return _within_limit([_save(bet) for bet in bets])


def restore_bets(stored: list[Json]) -> list[Bet]:
    return [_restore(bet) for bet in _within_limit(stored)]


def _restored_table(bet: Bet) -> TabulatedBet | None:
    """The table behind a restored bet's functions."""
    return next((line.when.bet for line in bet.lines if isinstance(line.when, Answers)), None)


def _save(bet: Bet) -> Json:
    stored: Json = {
        "name": bet.name,
        "title": bet.title,
        "commission": None if bet.commission is None else written(bet.commission),
        "lines": [
            {
                "when": line.when.as_words() if isinstance(line.when, Conditions) else None,
                "reads": line.reads,
                "pays": written(line.pays),
                "title": line.title,
                **({"times": line.times, "plus": written(line.plus)} if line.times else {}),
            }
            for line in bet.lines
        ],
    }
    if bet.fee:
        stored["fee"] = written(bet.fee)
    if bet.multipliers:
        stored["multipliers"] = pack_multipliers(bet.multipliers)
    if bet.offered:
        stored["offered"] = [offer.as_words() for offer in offers_of(bet)]
    if any(line["when"] is None for line in stored["lines"]):
        with about("a function is saved as a table of what it pays, which cannot be made"):
            stored["table"] = pack_bet(_restored_table(bet) or tabulate_any(bet))
    return stored


def _restore(stored: Json) -> Bet:
    table = unpack_bet(stored["table"]) if "table" in stored else None

    def when(number: int, conditions: Any) -> Any:
        return Answers(table, number) if table and conditions is None else dict(conditions)

    lines = (
        Line(
            when(number, line["when"]),
            pays=read_written(line["pays"]),
            reads=line["reads"],
            title=line["title"],
            times=line.get("times"),
            plus=read_written(line.get("plus", "0")),
        )
        for number, line in enumerate(stored["lines"])
    )
    return Bet(
        stored["name"],
        lines,
        title=stored["title"],
        commission=None if stored["commission"] is None else read_written(stored["commission"]),
        fee=read_written(stored.get("fee", "0")),
        multipliers=Multipliers(**stored["multipliers"]) if "multipliers" in stored else None,
        offered=stored.get("offered"),
    )


def _within_limit(stored: list[Json]) -> list[Json]:
    shapes = (
        bet["table"][part]["shape"]
        for bet in stored
        for part in ("lines", "classes")
        if part in bet.get("table", ())
    )
    if sum(abs(math.prod(map(float, shape))) for shape in shapes) > MAX_TABLE_ENTRIES:
        raise ValueError(
            f"the tables of the bets' functions have over {MAX_TABLE_ENTRIES:,} entries"
        )
    return stored
