"""Bet files."""

from dataclasses import replace

from ...._game.bets import Bet, Line
from ...._game.catalogue import find_bet
from ...._support.atomic import PathLike
from ...._support.checks import about, checked_table
from ...._support.definitions import load
from .tabulate import tabulate


def load_bets(path: PathLike) -> dict[str, Bet]:
    """The bets of a TOML file, by name, each checked.

    Args:
        path: A file with a `[bets.NAME]` table for each bet. Nothing in it is executed.
    """
    return load(path, "bet", read_bet)


def read_bet(name: str, definition: object) -> Bet:
    with about(f"bet {name!r}"):
        keys = checked_table(definition, ("title", "lines", "like", "pays", "commission"))
        if ("lines" in keys) == ("like" in keys):
            raise ValueError('give either lines, or like = "a bet of the catalogue"')
        if "like" in keys:
            bet = replace(find_bet(keys["like"]), name=name, title=keys.get("title", ""))
        elif isinstance(keys["lines"], list):
            lines = [_line(number, line) for number, line in enumerate(keys["lines"], 1)]
            bet = Bet(name, lines, title=keys.get("title", ""))
        else:
            raise ValueError("lines must be a list, such as [{ when = { size = 4 }, pays = 1.5 }]")
        if "commission" in keys:  # first, so that new pays are checked against it
            bet = bet.with_commission(keys["commission"])
        if "pays" in keys:
            bet = bet.with_pays(*keys["pays"] if isinstance(keys["pays"], list) else [keys["pays"]])
    tabulate(bet)  # finds the lines that can never be reached
    return bet


def _line(number: int, definition: object) -> Line:
    with about(f"line {number}"):
        keys = checked_table(definition, ("when", "pays", "title"), required=("when", "pays"))
        if not isinstance(keys["when"], dict):
            raise ValueError('when must be a table, such as { winner = "tie" }')
        return Line(keys.pop("when"), **keys)
