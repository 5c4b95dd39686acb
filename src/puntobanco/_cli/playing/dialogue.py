"""What the player types, and the replies."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from ..._game.bets import Bet
from ..._game.catalogue import find_bet
from ..._game.money import positive, written
from ..._game.roads import roads
from ..._support.checks import shown
from ..._table.state import Wagers
from ..options import amount
from ..output import cause
from .game import Game
from .screen import Screen

HELP = """\
Bet on which hand ends nearer to 9. Tens and faces count 0; 7 + 8 counts 5.
  b 10            10 on Banker; p is Player and t is Tie
  p 1,000 t 2.50  several bets at once; also 5k, $20, and `b all`
  (Enter)         the same wagers again
  deal            a round with no wager
  bets [NAME]     the side bets, or what one pays
  roads           the scoreboards in full, and what their marks mean
  add 500         more play money
  save FILE       save now and after every round; --resume FILE goes on
  quit"""
_SHORT = {"b": "banker", "p": "player", "t": "tie"}


def obey(line: str, game: Game, screen: Screen) -> bool:
    """Carry out one line of input, and return whether to go on."""
    try:
        match re.sub(r"^\s*([bpt])(?=[\d.$€£¥])", r"\1 ", line.lower()).split():
            case ["q" | "quit" | "exit"]:
                return False
            case ["?" | "h" | "help"]:
                screen.tell(*HELP.splitlines())
            case ["bets"]:
                screen.tell(", ".join(game.bets), "`bets NAME` says what one pays.")
            case ["bets", name]:
                screen.tell(*_pay_lines(_bet(name, game)))
            case ["r" | "roads"]:
                screen.all_roads(roads(game.table.results))
            case ["save", *_]:
                _save(line.strip()[len("save") :].strip().strip("'\""), game)
                screen.tell(f"Saved to {game.file}, and will be after every round.")
            case ["add", money]:
                game.table.add_funds(amount(money))
                _keep(game)
            case words:
                game.play(_wagers(words, game))
                screen.dealt(game)
                _keep(game)
    except ValueError as error:
        screen.tell(f"Not taken: {error}", style="yellow")
    except OSError as error:
        screen.tell(f"Not saved: {cause(error)}", style="yellow")
    return True


def _bet(name: str, game: Game) -> Bet:
    return find_bet(_SHORT.get(name, name), game.bets)


def _pay_lines(bet: Bet) -> Iterator[str]:
    yield f"{bet.title}: the first line that holds pays; otherwise the stake is lost."
    for line, pays in zip(bet.lines, bet.pays, strict=False):
        yield f"  {f'{written(pays)} to 1' if pays else 'a push':<12}{line}"


def _wagers(typed: list[str], game: Game) -> Wagers:
    if typed in (["d"], ["deal"]):
        return []
    if not typed and game.last_wagers:
        return game.last_wagers
    words = [word for word in typed if word in game.bets or word not in ("on", "and")]
    if not words or len(words) % 2:
        raise ValueError("give a bet and a stake, such as `b 10`; `help` says more")
    wagers: Wagers = []
    for name, stake in zip(words[::2], words[1::2], strict=True):
        name, stake = name.rstrip(",;"), stake.rstrip(",;")
        if name not in game.bets and (stake in game.bets or stake in _SHORT):
            name, stake = stake, name
        bet = _bet(name, game)
        left = game.table.balance - sum(placed for _, placed in wagers)
        wagers.append((bet, _stake(stake, left)))
    return wagers


def _stake(typed: str, left: Fraction) -> Fraction:
    if typed != "all":
        return positive("stake", amount(typed))
    if left <= 0:
        raise ValueError("no money is left; `add 500` gives more")
    return left


def _save(name: str, game: Game) -> None:
    file = Path(name) if name else game.file
    if file is None:
        raise ValueError("name a file, as in `save game.json`")
    if name.startswith("~/"):
        file = Path.home() / name[2:]
    if file != game.file and file.exists():
        raise ValueError(f"{shown(name)} exists; choose another name")
    game.save(file, overwrite=file == game.file)


def _keep(game: Game) -> None:
    if game.file:
        game.save(game.file, overwrite=True)
