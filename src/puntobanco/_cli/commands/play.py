"""`puntobanco play`."""

import importlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ..._game.bets import Bet
from ..._game.cards import DECK
from ..._game.composition import starting_counts
from ..._game.money import written
from ..._game.procedure import Procedure
from ..._support.checks import about
from ..._table.table import Table
from ..bet_options import PayOptions
from ..options import (
    Index,
    Overwrite,
    Panel,
    Seed,
    amount_option,
    option,
    procedure_options,
    refuse_unused,
    with_options,
)
from ..output import INTERRUPTED, say
from ..playing.dialogue import HELP, obey
from ..playing.game import Game
from ..playing.screen import best_screen

PANEL = Panel.TABLE


@dataclass(frozen=True)
class TableOptions:
    bankroll: Annotated[str, amount_option("The play money to start with.")] = "1000"
    table_min: Annotated[str | None, amount_option("The least stake on a bet.")] = None
    table_max: Annotated[str | None, amount_option("The largest stake on a bet.")] = None
    commission_step: Annotated[
        str | None, amount_option("Round commission up to a multiple of this.")
    ] = None
    seed: Seed = None
    index: Index = 0

    def table(self, procedure: Procedure, bets: Mapping[str, Bet]) -> Table:
        return Table(
            bankroll=self.bankroll,
            seed=self.seed,
            start=self.index,
            procedure=procedure,
            bets=bets,
            minimum=self.table_min,
            maximum=self.table_max,
            commission_step=self.commission_step,
        )


@with_options(settings=TableOptions, choice=PayOptions, procedure=procedure_options)
def command(
    *,
    save: Annotated[Path | None, option("FILE", "Save the game here after every round.")] = None,
    resume: Annotated[
        Path | None, option("FILE", "Go on with a saved game, and keep saving it.")
    ] = None,
    overwrite: Overwrite = False,
    settings: TableOptions,
    choice: PayOptions,
    procedure: Procedure,
) -> None:
    """Play in the terminal, with play money."""
    if resume:
        refuse_unused("with --resume, since the file has its own", settings, choice, procedure)
        game = Game.resume(resume)
    else:
        with about("cannot show the cards"):
            starting_counts(procedure, DECK)  # raises if a removed card has no suit
        game = Game(settings.table(procedure, choice.read()[0]))
    if save is None:
        refuse_unused("without --save", overwrite=overwrite)
    elif save != resume:
        if save.is_file() and not overwrite:
            raise ValueError(f"{save} exists; go on with --resume, or replace it with --overwrite")
        game.save(save, overwrite=overwrite)
    with suppress(ImportError):  # it gives `input` the arrow keys, but Windows has none
        importlib.import_module("readline")

    screen, status = best_screen(), 0
    try:
        screen.welcome(game, HELP)
        while obey(screen.prompt(game), game, screen):
            pass
    except EOFError:
        say("")
    except KeyboardInterrupt:
        say("")
        status = INTERRUPTED
    game.table.clear()
    sign = "+" if game.net > 0 else ""
    fees = f"fees {written(game.fees)}, " if game.fees else ""
    say(
        f"Rounds {game.rounds}, staked {written(game.staked)}, {fees}"
        f"net {sign}{written(game.net)}, "
        f"final balance {written(game.table.balance)}.",
        style="bold",
    )
    screen.farewell(game)
    raise typer.Exit(status)
