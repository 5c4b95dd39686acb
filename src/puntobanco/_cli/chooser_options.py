"""The options that choose what a system bets on."""

from dataclasses import dataclass
from typing import Annotated

from .._game.bets import Bet
from .._game.catalogue import find_bet
from .._game.choosers import Chooser, Ramp, find_chooser
from .._support.checks import about, shown
from .._support.words import listed
from .bet_options import BetOptions
from .options import number, numbers, option, refuse_unused

_PANEL = "Choosing"


@dataclass(frozen=True)
class ChooserOptions:
    when: Annotated[
        list[str] | None,
        option("PATTERN=BET", "Bet after these results, such as BBBB=player.", panel=_PANEL),
    ] = None
    ramp: Annotated[
        str | None, option("COUNT=UNITS,...", "Units by true count, such as 4=1,6=3.", panel=_PANEL)
    ] = None
    tags: Annotated[
        str | None, option("A,2,...,9,T", "The ramp's tags, as for count.", panel=_PANEL)
    ] = None

    def read(self, choice: BetOptions) -> Chooser[Bet]:
        known, own = choice.read()
        if self.ramp is None:
            refuse_unused("without --ramp", tags=self.tags)
        if self.when:
            refuse_unused("with --when", bet=choice.bet, ramp=self.ramp)
            patterns = _pairs("--when", self.when, "BBBB=player")
            return find_chooser({p: _units(bets.split(",")) for p, bets in patterns.items()}, known)
        if self.ramp is not None:
            if len(named := choice.bet or own) > 1:
                raise ValueError(
                    f"a ramp takes one bet, not {listed(named, 6)}; keep one --bet. To make "
                    "another bet beside it, give simulate_sessions a function as bet=, in Python"
                )
            if self.tags is None:
                raise ValueError("--ramp needs --tags; `puntobanco count --bet NAME` suggests some")
            steps = _pairs("--ramp", self.ramp.split(","), "4=1,6=3")
            bet, tags = find_bet(choice.only()[0], known), numbers(self.tags, "--tags")
            with about("--ramp"):
                ramp = Ramp(bet, tags=tags, units={c: number(n) for c, n in steps.items()})
            return find_chooser(ramp)
        if not choice.bet and len(own) > 1:
            choice.only()  # refuses to guess among a file's bets
        names = choice.bet or own or ["banker"]
        several = len(names) > 1 or "=" in names[0]
        return find_chooser(_units(names) if several else names[0], known)


def _pairs(name: str, given: list[str], example: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given:
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals or not value:
            raise ValueError(f"{name} {shown(pair)} is not of the form {example}")
        if pairs.setdefault(key, value) != value:
            raise ValueError(f"{name} gives {shown(key)} twice")
    return pairs


def _units(wagers: list[str]) -> dict[str, int]:
    """Units by bet, from wagers such as banker=10. A bare name, such as tie, is one unit."""
    pairs = _pairs("the bet", [w if "=" in w else f"{w}=1" for w in wagers], "banker=10")
    return {name: number(units) for name, units in pairs.items()}
