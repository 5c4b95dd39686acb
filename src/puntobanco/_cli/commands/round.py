"""`puntobanco round`."""

from typing import Annotated

import typer

from ..._game.cards import spell
from ..._game.explain import explain
from ..._game.round import Round, play_round, round_json
from ..options import AsJson, Panel
from ..output import say, show_json

PANEL = Panel.TABLE


def command(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARD", help="In deal order, such as 2 3 A 3 7h 4♠.")
    ],
    as_json: AsJson = False,
) -> None:
    """Play one round, and explain why each hand drew or stood."""
    played = play_round(" ".join(cards))
    if as_json:
        show_json({**round_json(played), "explanation": explain(played)})
    else:
        show(played)


def show(played: Round) -> None:
    say(
        f"Player  {spell(played.player_cards):<8}  = {played.player_total}",
        f"Banker  {spell(played.banker_cards):<8}  = {played.banker_total}",
        style="bold",
    )
    say(*explain(played))
