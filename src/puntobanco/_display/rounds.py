"""The first of some Rounds as a table, for notebooks."""

from collections.abc import Iterator

from .._engine.dealing.rounds import Rounds
from .._game.cards import spell
from .._support.display import blocks_of
from .._support.documents import Block, Paragraph, table
from .._support.words import counted

_HEAD = 10


@blocks_of.register
def _rounds_blocks(rounds: Rounds, *, command: bool = False) -> Iterator[Block]:
    head = rounds[:_HEAD]
    rows = (
        [
            row,
            shoe,
            f"{spell(played.player_cards)} = {played.player_total}",
            f"{spell(played.banker_cards)} = {played.banker_total}",
            played.winner.name.title(),
        ]
        for row, (shoe, played) in enumerate(zip(head.shoe, head, strict=True))
    )
    yield table("", ["", "Shoe", "Player", "Banker", "Winner"], rows, left=0)
    first = f"The first {len(head)} of " if len(head) < len(rounds) else ""
    yield Paragraph(f"{first}{counted(len(rounds), 'round')}.")
