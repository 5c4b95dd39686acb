"""`puntobanco bets`."""

from typing import Annotated

import typer

from ..._display.game import catalogue_blocks, catalogue_json
from ..._game.catalogue import find_bet
from ..._support.display import blocks_of
from ..bet_options import PayOptions
from ..options import AsJson, Panel, with_options
from ..output import show_blocks, show_json

PANEL = Panel.STUDIES


@with_options(choice=PayOptions)
def command(
    *,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Describe these bets in full.")
    ] = None,
    as_json: AsJson = False,
    as_toml: Annotated[bool, typer.Option("--toml", help="Print the bets as a bet file.")] = False,
    choice: PayOptions,
) -> None:
    """List the catalogue of bets, or describe some."""
    known, own = choice.read()
    bets = [find_bet(name, known) for name in names or own or known]
    if as_json and as_toml:
        raise ValueError("give --json or --toml, and not both")
    if as_toml:
        print("\n".join(bet.to_toml() for bet in dict.fromkeys(bets)), end="", flush=True)
    elif as_json:
        show_json(catalogue_json(bets))
    elif names:
        for bet in bets:
            show_blocks(blocks_of(bet, command=True))
    else:
        show_blocks(catalogue_blocks(bets))
