"""`puntobanco shoe`."""

from ..._display.game import shoe_blocks, shoe_json
from ..._engine.dealing.shoes import deal
from ..._engine.dealing.source import ShoeSource
from ..._game.cards import parse_cards
from ..._game.procedure import Procedure, burned
from ..._game.stream import seed_or_new
from ..._support.checks import about
from ..options import AsJson, Index, Panel, Seed, procedure_options, with_options
from ..output import show_blocks, show_json

PANEL = Panel.TABLE


@with_options(procedure=procedure_options)
def command(
    *, seed: Seed = None, index: Index = 0, as_json: AsJson = False, procedure: Procedure
) -> None:
    """List the rounds of one shoe, by seed and index."""
    seed = seed_or_new(seed)
    with about("cannot list the cards"):
        shoes = ShoeSource(procedure, seed).shoes(range(index, index + 1))
    cards = parse_cards(shoes[0].tolist())
    burn = cards[: burned(procedure, cards)]
    rounds = deal(shoes, procedure=procedure)
    if as_json:
        show_json(shoe_json(seed, index, procedure, burn, rounds))
    else:
        show_blocks(shoe_blocks(seed, index, procedure, burn, rounds))
