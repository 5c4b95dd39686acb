"""Bet files."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...._game.bets import Bet
from ...._game.catalogue import find_bet
from ...._game.multipliers import Multipliers
from ...._game.pay_lines import Line
from ...._support.atomic import PathLike
from ...._support.checks import about, checked_table, one_of, shown
from ...._support.definitions import load
from .tabulate import tabulate_any

_BET_KEYS = ("title", "lines", "like", "pays", "commission", "fee", "multipliers", "offered")
_LINE_KEYS = ("when", "pays", "title", "times", "plus")
_WEIGHTS = {
    "cards": "cards = { 8 = 1 } always lights 8 cards",
    "values": "values = { 2 = 90, 3 = 10 } makes 90% of lit cards 2x, and 10% 3x",
}


def load_bets(path: PathLike) -> dict[str, Bet]:
    """The bets of a TOML file, by name, each checked.

    Args:
        path: A file with a `[bets.NAME]` table for each bet. Nothing in it is executed.
    """
    return read_bets(path, required=True)


def read_bets(path: PathLike, *, required: bool) -> dict[str, Bet]:
    games = load(path, "multiplier", _multipliers, required=False)
    return load(path, "bet", functools.partial(_bet, games=games), required=required)


def _multipliers(name: str, definition: object) -> Multipliers:
    with about(f"multipliers {name!r}"):
        if name in _WEIGHTS and not (isinstance(definition, dict) and name in definition):
            raise ValueError("the table needs a name, as in [multipliers.NAME]")
        tables = checked_table(definition, _WEIGHTS, required=_WEIGHTS)
        for key, weights in tables.items():
            if not isinstance(weights, dict) or not weights:
                raise ValueError(f"{key} must be a table of weights; {_WEIGHTS[key]}")
            if any(isinstance(weight, dict) for weight in weights.values()):  # from 2.5 = 1
                raise ValueError(f"{key} must give whole numbers their weights; {_WEIGHTS[key]}")
        return Multipliers(**tables)


def _named_multipliers(name: object, games: Mapping[str, Multipliers]) -> Multipliers:
    if not games or not isinstance(name, str):
        raise ValueError(
            f"multipliers = {shown(name)} must name a table [multipliers.NAME] of this file"
        )
    return games[one_of("multipliers", name, games)]


def _bet(name: str, definition: object, games: Mapping[str, Multipliers]) -> Bet:
    with about(f"bet {name!r}"):
        if isinstance(definition, dict) and (misplaced := definition.keys() & {"times", "plus"}):
            raise ValueError(f"{min(misplaced)} belongs in one of the bet's lines, beside its pays")
        keys = checked_table(definition, _BET_KEYS)
        offered = keys.get("offered", [])
        if not all(isinstance(o, dict) for o in (offered if type(offered) is list else [offered])):
            raise ValueError(
                "offered must be a table such as { banker_start = 5 }, or a list of them"
            )
        extras: dict[str, Any] = {key: keys[key] for key in ("fee", "offered") if key in keys}
        if "multipliers" in keys:
            extras["multipliers"] = _named_multipliers(keys["multipliers"], games)
        if ("lines" in keys) == ("like" in keys):
            raise ValueError('give either lines, or like = "a bet of the catalogue"')
        if "like" in keys:
            if "multipliers" in keys:
                raise ValueError(
                    "no bet of the catalogue takes multipliers; in place of like, give lines "
                    "with times (`puntobanco bets NAME --toml` prints a bet's lines)"
                )
            with about("like names a bet of the catalogue"):
                model = find_bet(keys["like"])
            bet = replace(model, name=name, title=keys.get("title", ""), **extras)
        elif isinstance(keys["lines"], list):
            lines = [_line(number, line) for number, line in enumerate(keys["lines"], 1)]
            bet = Bet(name, lines, title=keys.get("title", ""), **extras)
        else:
            raise ValueError("lines must be a list, such as [{ when = { size = 4 }, pays = 1.5 }]")
        if "commission" in keys:  # first, so that new pays are checked against it
            bet = bet.with_commission(keys["commission"])
        if "pays" in keys:
            bet = bet.with_pays(*keys["pays"] if isinstance(keys["pays"], list) else [keys["pays"]])
    tabulate_any(bet)  # finds the lines that can never be reached
    return bet


def _line(number: int, definition: object) -> Line:
    with about(f"line {number}"):
        keys = checked_table(definition, _LINE_KEYS, required=("when", "pays"))
        if not isinstance(keys["when"], dict):
            raise ValueError('when must be a table, such as { winner = "tie" }')
        return Line(keys.pop("when"), **keys)
