"""The options that choose bets and change their pays."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from .._engine.pricing.tables.bet_file import load_bets
from .._game.bets import Bet
from .._game.catalogue import catalogue, find_bet, find_bets
from .._support.checks import about, one_of, shown
from .._support.words import listed
from .options import option

ALL = "all"


@dataclass(frozen=True)
class PayOptions:
    bets: Annotated[Path | None, option("FILE", "A TOML file of your own bets.", panel="Bets")] = (
        None
    )
    commission: Annotated[
        str | None, option("RATE", "Change Banker's commission, such as 4%.", panel="Bets")
    ] = None
    pays: Annotated[
        list[str] | None,
        option("NAME=P,...", "Change pays, before commission, such as lucky6=12,23.", panel="Bets"),
    ] = None

    def read(self) -> tuple[dict[str, Bet], list[str]]:
        """The catalogue and the file's bets as the options change them, and the file's names."""
        if self.bets and str(self.bets).lower() in (*catalogue, ALL) and not self.bets.exists():
            raise ValueError(
                f"--bets takes a file of your own bets; did you mean --bet {self.bets}?"
            )
        own = load_bets(self.bets) if self.bets else {}
        known = {**catalogue, **own}
        # The commission goes first, so that new pays are checked against the final commission.
        if self.commission is not None:
            charged = [bet for bet in known.values() if bet.commission is not None]
            known |= {bet.name: bet.with_commission(self.commission) for bet in charged}
        changed: dict[str, Bet] = {}
        for change in self.pays or []:
            name, equals, pays = change.partition("=")
            if not equals:
                raise ValueError(f"--pays {shown(change)} needs a bet's name, as in tie=9")
            bet = find_bet(name, known)
            with about(f"--pays {bet.name}"):
                repriced = bet.with_pays(*pays.split(","))
            if changed.setdefault(bet.name, repriced) != repriced:
                raise ValueError(f"--pays is given twice for {bet.name}; keep one")
        known |= changed
        return known, list(own)


@dataclass(frozen=True)
class BetOptions(PayOptions):
    bet: Annotated[
        list[str] | None,
        option("NAME", "A bet, by name; `puntobanco bets` lists them.", panel="Bets"),
    ] = None

    def chosen(self, default: Sequence[str] = ()) -> list[Bet]:
        """The bets that --bet names, and the file's unless it names one of those; or `default`."""
        known, own = self.read()
        named = [
            find_bet(name, known).name for name in self.bet or [] if name != ALL or ALL in known
        ]
        if len(named) < len(self.bet or []):
            named += known
        names = named if set(named) & set(own) else [*named, *own]
        bets = find_bets([known[name] for name in names or default])
        if self.commission is not None and all(bet.commission is None for bet in bets):
            warnings.warn("--commission changes nothing: no chosen bet has one", stacklevel=1)
        unused = {find_bet(change.partition("=")[0], known).name for change in self.pays or []}
        for name in unused - {bet.name for bet in bets}:
            warnings.warn(
                f"--pays changes nothing for {name}: it is not a chosen bet", stacklevel=1
            )
        return bets

    def only(
        self, default: Sequence[str] = (), others: Iterable[str] = ()
    ) -> tuple[str, dict[str, Bet]]:
        """The name of the one bet meant, which may be one of `others`; and the bets known."""
        known, own = self.read()
        names = self.bet or own or default
        if len(names) > 1:
            raise ValueError(f"name one bet, with --bet NAME, and not {listed(list(names), 6)}")
        if not names:
            raise ValueError("name one bet, with --bet NAME; `puntobanco bets` lists them")
        return one_of("bet", names[0], [*known, *others]), known
