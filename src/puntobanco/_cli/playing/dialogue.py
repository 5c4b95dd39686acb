"""What the player types, and the replies."""

from collections.abc import Iterator
from pathlib import Path

from ..._game.bets import Bet, less_commission, quoted_line
from ..._game.money import grouped, written
from ..._game.pay_lines import Line
from ..._game.roads import roads
from ..._game.wording import lines_in_words, terms_in_words
from ..._support.checks import shown
from ..._table.state import Wagers
from ..output import cause
from .game import Game
from .screen import Screen
from .typed import typed_amount, typed_bet, typed_wagers

HELP = """\
Bet on which hand ends nearer to 9. Tens and faces count 0; 7 + 8 counts 5.
  b 10            10 on Banker; p is Player and t is Tie
  p 1,000 t 2.50  several bets at once; also 5k, $20, and `b all`
  (Enter)         the same wagers again
  deal            a round with no wager
  bets [NAME]     the side bets, or what one pays
  roads           the scoreboards, and what their marks mean
  add 500         more play money
  save FILE       save now and after every round; --resume FILE goes on
  quit"""


def obey(line: str, game: Game, screen: Screen) -> bool:
    """Carry out one line of input, and return whether to go on."""
    try:
        match line.lower().split():
            case ["q" | "quit" | "exit"]:
                return False
            case ["?" | "h" | "help"]:
                screen.tell(*HELP.splitlines())
            case ["bets"]:
                screen.tell(", ".join(game.table.bets), "`bets NAME` says what one pays.")
            case ["bets", *name]:
                screen.tell(*_pay_lines(typed_bet(name, game.table.bets)))
            case ["r" | "roads"]:
                screen.all_roads(roads(game.results))
            case ["save", *_]:
                _save(line.strip()[len("save") :].strip().strip("'\""), game)
                screen.tell(f"Saved to {game.file}, and will be after every round.")
            case ["add"]:
                raise ValueError("say how much, as in `add 500`")
            case ["add", money]:
                game.table.add_funds(added := typed_amount(money))
                screen.tell(f"Added {grouped(added)}.")
                _autosave(game)
            case words:
                game.play(_wagers(words, game))
                screen.dealt(game)
                _autosave(game)
    except ValueError as error:
        screen.tell("Not taken: " + str(error).replace("stake=", ""), style="yellow")
    except OSError as error:
        screen.tell(f"Not saved: {cause(error)}", style="yellow")
    return True


def _pay_lines(bet: Bet) -> Iterator[str]:
    yield f"{bet.title}. If none of these holds, the stake is lost."
    pays = [_pay(bet, line) for line in bet.lines]
    width = max(10, *map(len, pays))
    for words, pay in zip(lines_in_words(bet), pays, strict=False):
        yield f"  {pay:<{width}}  {words}"
    yield from terms_in_words(bet)


def _pay(bet: Bet, line: Line) -> str:
    if line.times:
        return quoted_line(bet, line)
    if not line.pays:
        return "a push"
    return f"{written(line.pays)} to 1{less_commission(bet) if line.pays > 0 else ''}"


def _wagers(words: list[str], game: Game) -> Wagers:
    if words in (["d"], ["deal"]):
        return []
    if not words and game.last_wagers:
        return game.last_wagers
    return typed_wagers(words, game.table.bets, game.table.balance)


def _save(name: str, game: Game) -> None:
    file = Path(name) if name else game.file
    if file is None:
        raise ValueError("name a file, as in `save game.json`")
    if name.startswith("~/"):
        file = Path.home() / name[2:]
    if file != game.file and file.exists():
        raise ValueError(f"{shown(name)} exists; choose another name")
    game.save(file, overwrite=file == game.file)


def _autosave(game: Game) -> None:
    if game.file:
        game.save(game.file, overwrite=True)
