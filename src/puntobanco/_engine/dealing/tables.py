"""The first of some Rounds as a table, for notebooks."""

from collections.abc import Iterator

from ..._game.cards import spell
from ..._support.documents import Block, Paragraph, table
from ..._support.words import counted
from .rounds import Rounds

_HEAD = 10


def rounds_blocks(rounds: Rounds) -> Iterator[Block]:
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
    first = f"The first {len(head)} of " * (len(head) < len(rounds))
    yield Paragraph(f"{first}{counted(len(rounds), 'round')}.")
