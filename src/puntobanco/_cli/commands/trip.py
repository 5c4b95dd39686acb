"""`puntobanco trip`."""

from fractions import Fraction
from typing import Annotated, Any

from ..._game.bets import Bet
from ..._game.catalogue import find_bet
from ..._game.money import positive, written
from ..._studies.trips.study import Trip, trip
from ..._studies.trips.tables import once_in, trip_blocks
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
from ..output import Json, show_blocks, show_json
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
    known = choice.read()[0]
    wagers: dict[Bet, Fraction] = {}
    for given in wager:
        name, equals, stake = given.partition("=")
        with about(f"--wager {shown(given)}"):
            if not equals:
                raise ValueError("give a bet and a stake, as in banker=100")
            bet = find_bet(name, known)
            wagers[bet] = wagers.get(bet, Fraction()) + positive("stake", amount(stake))
    shoe: Any = "infinite" if decks.lower() in ("infinite", "inf") else number(decks)
    found = trip(
        wagers, rounds=rounds, decks=shoe, result=result, loss_rebate=loss_rebate, rolling=rolling
    )
    with picture.drawn_after(found):
        if as_json:
            show_json(_json(found))
        else:
            show_blocks(trip_blocks(found))


def _json(found: Trip) -> Json:
    best = found.stopping
    figures = ("sd", "probability_ahead", "mean_loss", "break_even_rebate", "break_even_rolling")
    return {
        "wagers": {name: written(stake) for name, stake in found.wagers.items()},
        "rounds": found.rounds,
        "decks": found.decks,
        "mean": float(found.mean),
        "mean_exact": str(found.mean),
        **{name: getattr(found, name) for name in figures},
        "quantiles": [{"share": s, "value": float(end)} for s, end in found.quantiles.items()],
        "result": None if found.result is None else written(found.result),
        "probability_at_least": found.probability_at_least,
        "one_in": once_in(found.probability_at_least),
        "loss_rebate": float(found.loss_rebate),
        "rolling": float(found.rolling),
        "mean_rolled": float(found.mean_rolled),
        "house_win": found.house_win,
        "stopping": best
        and {name: None if value is None else float(value) for name, value in vars(best).items()},
        "error": found.error,
        "probability_ahead_range": found.probability_ahead_range,
        "probability_at_least_range": found.probability_at_least_range,
    }
