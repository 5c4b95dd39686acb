"""How a log writes its money."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, NamedTuple, Self

from ..._game.bets import Bet

PAYOUTS = {
    "net": "the net win, negative for a loss",
    "returned": "all that came back, stake included",
    "winnings": "the winnings alone, 0 for a loss",
    "running": "the net win so far",
}
FEES = {
    "on-top": "a stake leaves out the fee, and a net counts it as a loss",
    "in-stake": "a stake includes the fee",
    "apart": "both a stake and a net leave out the fee",
}
TIMINGS = {
    "after": "after its wagers are settled",
    "before": "before its wagers",
    "staked": "with its stakes taken, before they are settled",
}


def fee_left_out(payout: str, fees: str, fee: Fraction) -> Fraction:
    """The part of a fee that a logged result does not show. No fee is ever handed back or won."""
    return fee if payout in ("returned", "winnings") or fees == "apart" else Fraction()


@dataclass(frozen=True)
class Conventions:
    """As in a mapping's [money] table. None is for what is not stated, or does not apply."""

    payout: str | None = None  # one of PAYOUTS
    payout_covers: str | None = None  # one result beside several stakes: "all", or the "main" one
    balance: str | None = None  # one of TIMINGS
    balance_row: str | None = None  # of a patron's rows in a round: "each", "first" or "last"
    balance_order: str | None = None  # "oldest-first" or "newest-first"; of a running net too

    @classmethod
    def of(cls, money: Mapping[str, Any]) -> Self:
        return cls(*(money.get(each.name) for each in fields(cls)))


class Terms(NamedTuple):
    """How the house pays, where it differs from the catalogue."""

    bets: tuple[Bet, ...] = ()
    commission_step: Fraction | None = None


CATALOGUE_TERMS = Terms()


class MoneyColumns(NamedTuple):
    """What the columns, and the figures outside the records, say about the money."""

    has_transfers: bool  # whether there is a column of deposits
    direction: int  # -1 if the newest round is first
    ends: tuple[int | None, int | None]  # the starting and final balances in UNITs, if stated
