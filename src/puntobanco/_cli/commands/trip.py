"""`puntobanco trip`."""

from fractions import Fraction
from typing import Annotated, Any

from ..._game.bets import Bet
from ..._game.catalogue import find_bet
from ..._game.money import positive, written
from ..._studies.trips.study import Trip, trip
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
from ..output import Json, say, show_json, show_table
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
            _show(found)


def _money(amount: Fraction | float) -> str:
    return f"{float(amount):,.2f}" if abs(float(amount)) >= 10 else f"{float(amount):.4f}"


def _one_in(chance: float | None) -> float | None:
    return 1 / chance if chance and chance > 1e-300 else None


def _chance(chance: float) -> str:
    one_in = _one_in(chance)
    if one_in is None:
        return "none, or under 1e-300"
    odds = (
        f"{one_in:,.2f}" if one_in < 100 else f"{one_in:,.0f}" if one_in < 1e12 else f"{one_in:.3e}"
    )
    return f"{chance:{'.4%' if chance >= 1e-3 else '.4e'}} (1 in {odds})"


def _rate(rate: float | None) -> str:
    return "none" if rate is None else f"{rate:.4%}"


def _show(found: Trip) -> None:
    wagers = ", ".join(f"{written(stake)} on {name}" for name, stake in found.wagers.items())
    shoe = {None: "an infinite deck", 1: "1 deck"}.get(found.decks, f"{found.decks} decks")
    say(f"{found.rounds:,} rounds of {wagers}: {shoe}", style="bold")
    say("Rounds are taken as independent, each off the top of a fresh shoe.")
    if found.error:
        say(f"These stakes needed a coarser lattice: amounts are right to ±{_money(found.error)}.")
    rows = [
        ("Mean result", _money(found.mean)),
        ("Standard deviation", _money(found.sd)),
        ("Mean loss, with a win as 0", _money(found.mean_loss)),
        ("Chance of ending ahead", _chance(found.probability_ahead)),
    ]
    if found.result is not None:
        chance = _chance(found.probability_at_least or 0)
        rows.append((f"Chance of {written(found.result)} or better", chance))
    show_table("", ["The player", ""], rows)
    quantiles = [(f"{100 * share:g}%", _money(end)) for share, end in found.quantiles.items()]
    show_table("", ["Share of trips", "End at or under"], quantiles)

    rows = [("Mean win", _money(-found.mean))]
    for name, rate, base in [
        ("Loss rebate", found.loss_rebate, found.mean_loss),
        ("Rolling commission", found.rolling, float(found.mean_rolled)),
    ]:
        if rate:
            rows.append((f"{name}, {written(100 * rate)}% of {_money(base)}", _money(-rate * base)))
    if len(rows) > 1:
        rows.append(("Mean win after the deal", _money(found.house_win)))
    rows.append(("Break-even loss rebate", _rate(found.break_even_rebate)))
    rows.append(("Break-even rolling commission", _rate(found.break_even_rolling)))
    show_table("", ["The house", ""], rows)
    if found.loss_rebate:
        say("", *_stopping(found))


def _stopping(found: Trip) -> list[str]:
    best = found.stopping
    if best is None:
        return ["Play costs the player next to nothing, or pays, so there is no best time to stop."]
    if not best.value:
        return ["The rebate is too small for any stopping rule to beat the house."]
    return [
        f"A player free to leave at any time does best to quit at {_money(best.stop_loss)} down "
        f"or {_money(best.stop_win)} up.",
        f"That wins {_money(best.value)} a trip from the house, in {best.mean_rounds:,.1f} rounds "
        "on average.",
        *([f"For this, amounts were taken in steps of {_money(best.step)}."] if best.step else []),
    ]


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
        "one_in": _one_in(found.probability_at_least),
        "loss_rebate": float(found.loss_rebate),
        "rolling": float(found.rolling),
        "mean_rolled": float(found.mean_rolled),
        "house_win": found.house_win,
        "stopping": best
        and {name: None if value is None else float(value) for name, value in vars(best).items()},
        "error": found.error,
    }
