"""One wager's result as a log writes it, beside the net that is due."""

from collections.abc import Callable
from fractions import Fraction

from ..._game.bets import Bet
from ..._game.money import decimal_places, written
from ..cells import NOT_WON
from ..records import Wager

# What a log may mean by a wager's payout, as a function of (net win, stake). The other convention,
# "running", is the net so far, which a Ledger follows.
AMOUNT_DUE: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "net": lambda net, stake: net,
    "returned": lambda net, stake: net + stake,
    "winnings": lambda net, stake: max(net, Fraction()),
}
_FLOAT_NOISE = Fraction(1, 10**9)
_VERBS = {1: "wins", 0: "pushes", -1: "loses", NOT_WON: "does not win"}


def is_near(logged: Fraction, due: Fraction, stake: Fraction, noise: Fraction) -> bool:
    """An amount may be rounded to the places that it is written with, but not past the cent.

    Storing it may also have lost the share `noise`.
    """
    if logged == due:
        return True
    last = Fraction(1, 10 ** max(decimal_places(logged.denominator) or 0, 2))
    lost = max(_FLOAT_NOISE * stake, noise * (stake + abs(due)))
    return abs(logged - due) < max(last if due % last else lost, lost)


def agrees(wager: Wager, net: Fraction, payout: str, noise: Fraction) -> bool:
    if wager.paid is None:
        return wager.sign in (None, (net > 0) - (net < 0), NOT_WON if net <= 0 else None)
    return is_near(wager.paid, AMOUNT_DUE[payout](net, wager.stake), wager.stake, noise)


def net_paid(wager: Wager, payout: str, otherwise: Fraction) -> Fraction:
    if wager.paid is None:
        return otherwise
    lost_all = payout == "winnings" and wager.paid == 0
    return wager.paid - wager.stake if payout == "returned" or lost_all else wager.paid


def describe(bet: Bet, wager: Wager, net: Fraction, payout: str, won: Fraction) -> tuple[str, str]:
    """The pattern and the detail of a result that is not `net`. `won` is the net before any fee."""
    if wager.paid is None:
        detail = f"the log says that it {_VERBS[wager.sign or 0]}"
    else:
        amounts = wager.stake, wager.paid, AMOUNT_DUE[payout](net, wager.stake)
        detail = "on {} the log has {}, not {}".format(*map(written, amounts))
    verb = _VERBS[(won > 0) - (won < 0)]
    return f"a wager on {bet.name} that {verb} is settled wrongly", detail
