"""The first of some Rounds as a table, for notebooks."""

from collections.abc import Iterator

from .._engine.dealing.rounds import Rounds
from .._game.cards import UnknownError, spell
from .._game.rules import Winner
from .._support.display import blocks_of
from .._support.documents import Block, Paragraph, table
from .._support.words import counted

_HEAD = 10


@blocks_of.register
def _rounds_blocks(rounds: Rounds, *, command: bool = False) -> Iterator[Block]:
    head = rounds[:_HEAD]
    try:
        hands = [
            (f"{spell(played.player_cards)} = ", f"{spell(played.banker_cards)} = ")
            for played in head
        ]
    except UnknownError:  # a card was removed by rank alone, so only the totals can be shown
        hands = [("", "")] * len(head)
    rows = (
        [
            row,
            head.shoe[row],
            f"{player}{head.player_total[row]}",
            f"{banker}{head.banker_total[row]}",
            Winner(head.winner[row]).name.title(),
        ]
        for row, (player, banker) in enumerate(hands)
    )
    yield table("", ["", "Shoe", "Player", "Banker", "Winner"], rows, left=0)
    first = f"The first {len(head)} of " if len(head) < len(rounds) else ""
    yield Paragraph(f"{first}{counted(len(rounds), 'round')}.")
