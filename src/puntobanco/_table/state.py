"""A table at one moment, as plain data: what pickles, the saved form and views are made from."""

from fractions import Fraction
from typing import Any, NotRequired, TypeAlias, TypedDict

from .._game.bets import Bet
from .._game.settlement import with_fee

PICKLE_VERSION = 3
PLAIN_PICKLE_VERSION = 2  # for a table that `is_plain`

Wagers: TypeAlias = list[tuple[Bet, Fraction]]


class TableState(TypedDict):
    """Pickles hold this as it is, so a change to it needs a new version."""

    version: int
    procedure: dict[str, Any]
    settings: dict[str, Any]  # arguments of Table; `limits` goes by name
    shown: str | None  # as Shoe has it
    shoe_seed: NotRequired[int]  # only for a shoe with a seed of its own
    rounds: list[str]
    wagers: Wagers  # of the table's own bankroll
    seats: dict[str, tuple[Fraction, Wagers]]  # a bankroll, here too, includes its wagers' cost


def cost(wagers: Wagers) -> Fraction:
    """The stakes and their fees."""
    return sum((with_fee(bet, stake) for bet, stake in wagers), Fraction())


def bets_of(state: TableState) -> list[Bet]:
    """The bets that the table is limited to; or else those that have a wager on them."""
    wagers = (state["wagers"], *(wagers for _, wagers in state["seats"].values()))
    return state["settings"]["bets"] or list(dict.fromkeys(b for each in wagers for b, _ in each))


def is_plain(state: TableState) -> bool:
    """Whether release 1.1.0 would play this table rightly. If so, it is stored as that release
    stores it. Any other table gets a higher version, which that release refuses."""
    has_later_bets = any(bet.fee or bet.multipliers or bet.offered for bet in bets_of(state))
    return not has_later_bets and "shoe_seed" not in state


def players(state: TableState) -> dict[str | None, tuple[Fraction, Wagers]]:
    """Each seat's balance and wagers. The table's own are under None."""
    own = [(None, (state["settings"]["bankroll"], state["wagers"]))]
    return {
        name: (bankroll - cost(wagers), wagers)
        for name, (bankroll, wagers) in (*own, *state["seats"].items())
    }
