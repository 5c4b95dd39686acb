"""`puntobanco play`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated

import typer

from ..._game.bets import Bet
from ..._game.catalogue import find_bet
from ..._game.money import positive, written
from ..._game.procedure import Procedure
from ..._game.roads import roads
from ..._game.settlement import Settlement
from ..._table.table import Table
from ..bet_options import PayOptions
from ..options import Index, Panel, Seed, option, procedure_options, with_options
from ..output import INTERRUPTED, say
from . import round as round_command
from .roads import show_all, show_grid

PANEL = Panel.TABLE
HELP = """\
  b 10           10 on Banker; p is Player and t is Tie
  p 25 panda8 5  several bets at once; `bets` lists them
  (Enter)        the same wagers again
  deal           a round with no wager
  roads          all five roads
  add 500        more play money
  quit"""
_SHORT = {"b": "banker", "p": "player", "t": "tie"}


@with_options(choice=PayOptions, procedure=procedure_options)
def command(
    *,
    bankroll: Annotated[str, option("AMOUNT", "The play money to start with.")] = "1000",
    table_min: Annotated[str | None, option("AMOUNT", "The least stake on a bet.")] = None,
    table_max: Annotated[str | None, option("AMOUNT", "The largest stake on a bet.")] = None,
    commission_step: Annotated[
        str | None, option("AMOUNT", "Round commission up to a multiple of this.")
    ] = None,
    seed: Seed = None,
    index: Index = 0,
    choice: PayOptions,
    procedure: Procedure,
) -> None:
    """Play in the terminal, with play money."""
    table = Table(
        bankroll=bankroll,
        seed=seed,
        start=index,
        procedure=procedure,
        minimum=table_min,
        maximum=table_max,
        commission_step=commission_step,
    )
    game = Game(table, choice.read()[0])
    status = 0
    try:
        say(f"Play money only. Seed {table.seed}: {procedure}.", *HELP.splitlines())
        while game.obey(input(f"\nBalance {written(table.balance)}> ")):
            pass
    except EOFError:
        say("")
    except KeyboardInterrupt:
        say("")
        status = INTERRUPTED
    table.clear()
    say(
        f"Rounds {game.rounds}, staked {written(game.staked)}, net {_signed(game.net)}, "
        f"final balance {written(table.balance)}.",
        style="bold",
    )
    raise typer.Exit(status)


class Game:
    """A table, and what the player has done at it."""

    def __init__(self, table: Table, bets: Mapping[str, Bet]) -> None:
        self.table, self.bets = table, bets
        self.rounds, self.staked, self.net = 0, Fraction(), Fraction()
        self.last_wagers: list[tuple[Bet, Fraction]] = []

    def obey(self, line: str) -> bool:
        """Carry out one line of input, and return whether to go on."""
        try:
            match re.sub(r"^\s*([bpt])(?=[\d.])", r"\1 ", line.lower()).split():
                case ["q" | "quit" | "exit"]:
                    return False
                case ["?" | "h" | "help"]:
                    say(*HELP.splitlines())
                case ["bets"]:
                    say(", ".join(self.bets))
                case ["r" | "roads"]:
                    show_all(roads(self.table.results))
                case ["add", amount]:
                    self.table.add_funds(amount)
                case ["d" | "deal"]:
                    self._play([])
                case [] if self.last_wagers:
                    self._play(self.last_wagers)
                case words:
                    self._play(self._wagers(words))
        except ValueError as error:
            self.table.clear()
            say(f"Not taken: {error}", style="yellow")
        return True

    def _wagers(self, words: list[str]) -> list[tuple[Bet, Fraction]]:
        if not words or len(words) % 2:
            raise ValueError("give a bet and a stake, such as `b 10`; `help` says more")
        return [
            (find_bet(_SHORT.get(name, name), self.bets), positive("stake", stake))
            for name, stake in zip(words[::2], words[1::2], strict=True)
        ]

    def _play(self, wagers: list[tuple[Bet, Fraction]]) -> None:
        for bet, stake in wagers:
            self.table.wager(bet, stake)
        earlier, settlement = self.table.results, self.table.deal()
        self.rounds += 1
        self.staked += sum(stake for _, stake in wagers)
        self.net += settlement.net
        self.last_wagers = wagers or self.last_wagers
        say("")
        show_grid(roads([*earlier, settlement.round.winner]).grids["big_road"])
        _show(settlement)


def _show(settlement: Settlement) -> None:
    round_command.show(settlement.round)
    for wager in settlement.wagers:
        result = "wins" if wager.net > 0 else "loses" if wager.net < 0 else "pushes"
        amount = f" {written(abs(wager.net))}" if wager.net else ""
        commission = f", after {written(wager.commission)} commission" if wager.commission else ""
        say(
            f"{written(wager.stake)} on {wager.bet.title} {result}{amount}{commission}.",
            style="bold",
        )
    if settlement.last_in_shoe:
        say("That was the shoe's last round. A new shoe is ready.")


def _signed(amount: Fraction) -> str:
    return f"+{written(amount)}" if amount > 0 else written(amount)
