"""The options that choose bets and change their pays."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from .._files.bet_file import load_bets
from .._game.bets import Bet
from .._game.catalogue import catalogue, find_bet, find_bets
from .._game.checks import about, shown
from .options import option

ALL = "all"


@dataclass(frozen=True)
class BetOptions:
    bet: Annotated[
        list[str] | None,
        option("NAME", "A bet, by name; `puntobanco bets` lists them.", panel="Bets"),
    ] = None
    bets: Annotated[Path | None, option("FILE", "A TOML file of your own bets.", panel="Bets")] = (
        None
    )
    commission: Annotated[
        str | None, option("RATE", "Change Banker's commission, such as 4%.", panel="Bets")
    ] = None
    pays: Annotated[
        list[str] | None, option("NAME=P,...", "Change pays, such as lucky6=12,23.", panel="Bets")
    ] = None

    def read(self) -> tuple[dict[str, Bet], list[str]]:
        """The catalogue and the file's bets as the options change them, and the file's names."""
        own = load_bets(self.bets) if self.bets else {}
        known = {**catalogue, **own}
        for change in self.pays or []:
            name, equals, pays = change.partition("=")
            if not equals:
                raise ValueError(f"--pays {shown(change)} needs a bet's name, as in tie=9")
            bet = find_bet(name, known)
            with about(f"--pays {bet.name}"):
                known[bet.name] = bet.with_pays(*pays.split(","))
        if self.commission is not None:
            charged = [bet for bet in known.values() if bet.commission is not None]
            known |= {bet.name: bet.with_commission(self.commission) for bet in charged}
        return known, list(own)

    def chosen(self, default: Sequence[str] = ()) -> list[Bet]:
        """The bets named; with none, those of the file; with no file either, the default."""
        known, own = self.read()
        names = self.bet or own or default
        if ALL in names and ALL not in known:
            names = [*known, *(name for name in names if name != ALL)]
        bets = find_bets([find_bet(name, known) for name in names])
        if self.commission is not None and all(bet.commission is None for bet in bets):
            warnings.warn("--commission changes nothing: no chosen bet has one", stacklevel=1)
        return bets
