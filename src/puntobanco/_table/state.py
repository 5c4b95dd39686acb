"""A table at one moment, as plain data: what pickles, the saved form and views are made from."""

from fractions import Fraction
from typing import Any, TypeAlias, TypedDict

from .._game.bets import Bet

PICKLE_VERSION = 2

Wagers: TypeAlias = list[tuple[Bet, Fraction]]


class TableState(TypedDict):
    """Pickles hold this as it is, so a change to it needs a new version."""

    version: int
    procedure: dict[str, Any]
    settings: dict[str, Any]  # arguments of Table; `limits` goes by name
    shown: str | None  # as Shoe has it
    rounds: list[str]
    wagers: Wagers  # of the table's own bankroll
    seats: dict[str, tuple[Fraction, Wagers]]  # a bankroll, here too, includes its stakes


def players(state: TableState) -> dict[str | None, tuple[Fraction, Wagers]]:
    """Each seat's balance and wagers. The table's own are under None."""
    own = [(None, (state["settings"]["bankroll"], state["wagers"]))]
    return {
        name: (bankroll - sum(stake for _, stake in wagers), wagers)
        for name, (bankroll, wagers) in (*own, *state["seats"].items())
    }
