"""Showing the game: on one screen in a terminal, and as a transcript anywhere else."""

import shlex
from collections.abc import Collection, Iterator, Sequence

from rich.text import Text

from ..._display.roads import MARK_COLOURS, all_roads, legend, road_lines, whole_road
from ..._game.cards import SUIT_SYMBOLS, SUITS, Card
from ..._game.explain import explain
from ..._game.money import grouped, written
from ..._game.roads import DERIVED, ROWS, TITLES, Roads, extent, roads
from ..._game.rules import Winner
from ..._game.settlement import SettledWager, Settlement
from ..._support.display import blocks_of
from ..._support.words import printable
from ..._table.display import draws, lit_in_words
from ..output import console, say, show_blocks, show_lines
from .game import Game

WIDEST = 120


class Screen:
    """A transcript: each thing is printed as it happens."""

    def __init__(self) -> None:
        self.out = console()

    def welcome(self, game: Game, instructions: str) -> None:
        table = game.table
        say(f"Play money only. Seed {table.seed}: {table.procedure}.", *instructions.splitlines())

    def tell(self, *lines: str, style: str = "") -> None:
        say(*lines, style=style)

    def all_roads(self, drawn: Roads) -> None:
        show_lines(all_roads(drawn, self.out.width))

    def dealt(self, game: Game) -> None:
        assert game.latest
        big_road = roads(game.results).grids["big_road"]
        say("")
        show_lines(whole_road(big_road, self.out.width))
        for sentence in lit_in_words(game.latest):
            say(sentence)
        show_blocks(blocks_of(game.latest.round, command=True))
        say(*_payments(game.latest), style="bold")
        self._announce_new_shoe(game)

    def _announce_new_shoe(self, game: Game) -> None:
        if game.finished_shoe and game.table.procedure.continuous:
            self.tell("That was the scoreboard's last round. The roads start again.")
        elif game.finished_shoe:
            self.tell("That was the shoe's last round. A new shoe is ready.")

    def prompt(self, game: Game) -> str:
        return input(f"\nBalance {written(game.table.balance)}> ")

    def farewell(self, game: Game) -> None:
        if game.file:
            say(f"To go on: puntobanco play --resume {shlex.quote(str(game.file))}")


class FullScreen(Screen):
    """Drawn anew before each prompt. The roads stay at the top, and give way to a long reply."""

    def __init__(self) -> None:
        super().__init__()
        self._reply: list[Text] = []
        self._hide_round = False

    def welcome(self, game: Game, instructions: str) -> None:
        if game.rounds:
            self.tell(f"Resumed from {game.file}.")
        else:
            self.tell(*instructions.splitlines())

    def tell(self, *lines: str, style: str = "") -> None:
        self._reply += [Text(printable(line), style) for line in lines]

    def all_roads(self, drawn: Roads) -> None:
        """The roads are always on the screen, so show their legend in the round's place."""
        self.tell(*legend(drawn))
        self._hide_round = True

    def dealt(self, game: Game) -> None:
        self._announce_new_shoe(game)  # the next screen shows the rest

    def prompt(self, game: Game) -> str:
        width = min(self.out.width - 1, WIDEST)
        latest = None if self._hide_round else game.latest
        for explained in (True, False):
            hands = _latest_round(
                latest, width, plain=self.out.options.ascii_only, explained=explained
            )
            lines = [*hands, *self._reply, _hint(game)]
            below = [part for line in lines for part in line.wrap(self.out, max(width, 1))]
            spare = self.out.height - len(below) - 2  # beside the heading and the prompt
            if spare >= 0:
                break
        bands = _road_bands(roads(game.results), width)[: max(spare // (ROWS + 1), 0)]
        above = [_heading(game, width), *(line for band in bands for line in band)]
        if len(above) + len(below) + 1 < self.out.height:
            above.append(Text())
        self._reply, self._hide_round = [], False
        self.out.clear()
        self.out.print(*above, *below, sep="\n", no_wrap=True, overflow="crop")
        return input(f"Balance {written(game.table.balance)}> ")

    def farewell(self, game: Game) -> None:
        say(f"The seed was {game.table.seed}: {game.table.procedure}.")
        super().farewell(game)


def best_screen() -> Screen:
    out = console()
    return FullScreen() if out.is_terminal and not out.is_dumb_terminal else Screen()


def _heading(game: Game, width: int) -> Text:
    shoe = game.table.shoe - 1 if game.finished_shoe else game.table.shoe
    left = f" Shoe {shoe}, round {len(game.results)}" if game.results else f" Shoe {shoe}"
    net, right = (
        f"Net {grouped(game.net, signed=True)}   ",
        f"Play money {grouped(game.table.balance)} ",
    )
    right = net + right if len(left + net + right) < width else right
    return Text(f"{left} {right:>{max(width - len(left) - 1, 0)}}", "bold reverse")


def _road_bands(drawn: Roads, width: int) -> list[list[Text]]:
    """The bead plate and the big road side by side; then the three derived roads."""
    third = (width + 2) // 3
    titles = {name: Text(title, "bold") for name, title in TITLES.items()}
    for place, name in enumerate(DERIVED):
        for side, marks in drawn.ask.items():
            if mark := marks[place]:
                titles[name].append(f"  {side.name[0]}:", "not bold")
                titles[name].append(mark, f"not bold {MARK_COLOURS[mark]}")
    top = {"bead_plate": third, "big_road": 2 * third}
    return [_band(drawn, widths, titles) for widths in (top, dict.fromkeys(DERIVED, third))]


def _band(drawn: Roads, widths: dict[str, int], titles: dict[str, Text]) -> list[Text]:
    """A road that is too wide shows its latest columns, as on a casino's board."""
    lines = [Text() for _ in range(ROWS + 1)]
    for name, room in widths.items():
        cells, fits = drawn.grids[name], max(room // 2 - 1, 1)
        first = max(extent(cells) - fits, 0)
        rows = road_lines(cells, range(first, first + fits))
        road = [titles[name], *(Text.assemble(*row) for row in rows)]
        for line, part in zip(lines, road, strict=True):
            part.truncate(room, overflow="crop", pad=True)
            line.append(part)
    return lines


def _latest_round(
    settlement: Settlement | None, width: int, *, plain: bool, explained: bool
) -> Iterator[Text]:
    if settlement is None:
        return
    played = settlement.round
    *reasons, verdict = explain(played)
    hits = {card for lit in settlement.lit.values() for card in lit if card in played.cards}
    for heading, lit in draws(settlement):
        yield _lit_cards(heading, lit, hits, plain)
    player = _hand(Winner.PLAYER, played.player_cards, played.player_total, hits, plain)
    banker = _hand(Winner.BANKER, played.banker_cards, played.banker_total, hits, plain)
    parts = [player, banker, Text(verdict, f"bold {MARK_COLOURS[played.winner.name[0]]}")]
    yield from [Text.assemble(*parts)] if sum(map(len, parts)) <= width else parts
    if explained:
        yield Text(" ".join(reasons), "dim")
    yield Text(printable(" ".join(_payments(settlement))), "bold")


def _face(card: Card, hits: Collection[Card], plain: bool) -> Text:
    """A card that was both lit and dealt is yellow, and starred for a screen without colours."""
    suit = card.suit if plain else SUIT_SYMBOLS[SUITS.index(card.suit)]
    ink = "red" if card.suit in "dh" else "black"
    mark, paper = ("*", "bright_yellow") if card in hits else (" ", "bright_white")
    return Text(f"{card.rank.replace('T', '10'):>2}{suit}{mark}", f"{ink} on {paper}")


def _lit_cards(heading: str, lit: dict[Card, int], hits: Collection[Card], plain: bool) -> Text:
    cards = [_face(card, hits, plain).append(f"x{times}", "bold") for card, times in lit.items()]
    return Text(" ").join([Text(f"{heading:<6}", "bold"), *(cards or [Text("no card")])])


def _hand(
    side: Winner, cards: Sequence[Card], total: int, hits: Collection[Card], plain: bool
) -> Text:
    hand = Text.assemble((side.name.title(), f"bold {MARK_COLOURS[side.name[0]]}"))
    for card in cards:
        hand.append(" ").append(_face(card, hits, plain))
    hand.append(f" = {total}", "bold")
    hand.truncate(28, pad=True)
    return hand


def _payments(settlement: Settlement) -> Iterator[str]:
    for wager in settlement.wagers:
        yield f"{grouped(wager.stake)} on {wager.bet.title} {_result(wager)}."


def _result(wager: SettledWager) -> str:
    """Such as "wins 29.50 at x3, less a fee of 2"."""
    if not wager.offered:
        return f"is handed back{' with its fee' if wager.bet.fee else ''}: it was not offered"
    won = wager.net + wager.fee
    words = f"wins {grouped(won)}" if won > 0 else f"loses {grouped(-won)}" if won else "pushes"
    if wager.multiplier > 1:
        words += f" at x{wager.multiplier:,}"
    if wager.commission:
        words += f", after {grouped(wager.commission)} commission"
    if wager.fee:
        words += f", {'and' if won < 0 else 'less'} a fee of {grouped(wager.fee)}"
    return words


def _hint(game: Game) -> Text:
    first = "b 10: ten on Banker"
    if len(game.last_wagers) > 1:
        first = f"Enter: the same {len(game.last_wagers)} wagers again"
    elif game.last_wagers:
        bet, stake = game.last_wagers[0]
        first = f"Enter: {grouped(stake)} on {bet.title} again"
    if not game.table.balance:
        first = "add 500: more play money"
    return Text(printable(f"{first}  |  deal  bets  save  help  quit"), "dim")
