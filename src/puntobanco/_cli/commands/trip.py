"""`puntobanco trip`."""

from fractions import Fraction
from typing import Annotated, Any

from ..._game.bets import Bet
from ..._game.catalogue import find_bet
from ..._game.money import positive
from ..._studies.trips.study import trip
from ..._support.checks import about, shown
from ..bet_options import PayOptions
from ..options import (
    AsJson,
    Panel,
    amount,
    amount_option,
    number,
    option,
    whole_option,
    with_options,
)
from ..output import show_result
from ..running import PictureOptions

PANEL = Panel.STUDIES


@with_options(choice=PayOptions, picture=PictureOptions)
def command(
    *,
    wager: Annotated[list[str], option("BET=STAKE", "A wager on every round, such as banker=100.")],
    rounds: Annotated[int, whole_option("The rounds played.")],
    decks: Annotated[str, option("N|infinite", "Decks, 1 to 24.")] = "8",
    result: Annotated[
        str | None, amount_option("What the player won: how likely was doing that well?")
    ] = None,
    loss_rebate: Annotated[
        str | None, option("RATE", "The share of a final loss given back, such as 10%.")
    ] = None,
    rolling: Annotated[
        str | None, option("RATE", "Commission on rolling chips, such as 1.2%.")
    ] = None,
    as_json: AsJson = False,
    choice: PayOptions,
    picture: PictureOptions,
) -> None:
    """Find the exact chances of a run of wagers, and what a rebate or commission costs."""
    defined_bets = choice.read()[0]
    wagers: dict[Bet, Fraction] = {}
    for given in wager:
        name, equals, stake = given.partition("=")
        with about(f"--wager {shown(given)}"):
            if not equals:
                raise ValueError("give a bet and a stake, as in banker=100")
            bet = find_bet(name, defined_bets)
            wagers[bet] = wagers.get(bet, Fraction()) + positive("stake", amount(stake))
    shoe: Any = "infinite" if decks.lower() in ("infinite", "inf") else number(decks)
    found = trip(
        wagers, rounds=rounds, decks=shoe, result=result, loss_rebate=loss_rebate, rolling=rolling
    )
    with picture.drawn_after(found):
        show_result(found, as_json=as_json)
