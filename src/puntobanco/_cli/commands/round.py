"""`puntobanco round`."""

from typing import Annotated

import typer

from ..._game.round import play_round
from ..options import AsJson, Panel
from ..output import show_result

PANEL = Panel.TABLE


def command(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARD", help="In deal order, such as 2 3 A 3 7h 4♠.")
    ],
    as_json: AsJson = False,
) -> None:
    """Play one round, and explain why each hand drew or stood."""
    show_result(play_round(" ".join(cards)), as_json=as_json)
