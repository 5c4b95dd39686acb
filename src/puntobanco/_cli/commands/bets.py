"""`puntobanco bets`."""

from typing import Annotated

import typer

from ..._game.bets import Bet, less_commission, line_label
from ..._game.catalogue import find_bet
from ..._game.money import written
from ..._game.tables import pay_blocks
from ..bet_options import PayOptions
from ..options import AsJson, Panel, with_options
from ..output import Json, say, show_blocks, show_json, show_table

PANEL = Panel.STUDIES


@with_options(choice=PayOptions)
def command(
    *,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Describe these bets in full.")
    ] = None,
    as_json: AsJson = False,
    choice: PayOptions,
) -> None:
    """List the catalogue of bets, or describe some."""
    known, own = choice.read()
    bets = [find_bet(name, known) for name in names or own or known]
    if as_json:
        show_json({"bets": {bet.name: _json(bet) for bet in bets}})
    elif names:
        for bet in bets:
            show_blocks(pay_blocks(bet))
    else:
        listed = [(b.name, b.title, _winning_pays(b)) for b in bets]
        show_table("", ["Name", "Title", "Pays, to 1"], listed, left=3)
        say("", "`puntobanco bets NAME` describes one, and `puntobanco odds --bet NAME` prices it.")


def _winning_pays(bet: Bet) -> str:
    """As `--pays` takes them: before commission."""
    pays = (written(line.pays) for line in bet.lines if line.pays > 0)
    return ", ".join(pays) + less_commission(bet)


def _json(bet: Bet) -> Json:
    return {
        "title": bet.title,
        "commission": None if bet.commission is None else written(bet.commission),
        "lines": [
            {"when": line_label(line), "pays": written(pays)}
            for line, pays in zip(bet.lines, bet.pays, strict=False)
        ],
    }
