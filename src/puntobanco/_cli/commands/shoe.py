"""`puntobanco shoe`."""

from ..._engine.dealing.shoes import deal, shuffle
from ..._game.cards import parse_cards, spell
from ..._game.procedure import FIRST_CARD, Procedure, burned, pack_procedure
from ..._game.round import round_json
from ..._game.stream import STREAM, seed_or_new
from ..options import AsJson, Index, Panel, Seed, procedure_options, with_options
from ..output import say, show_json, show_table

PANEL = Panel.TABLE


@with_options(procedure=procedure_options)
def command(
    *, seed: Seed = None, index: Index = 0, as_json: AsJson = False, procedure: Procedure
) -> None:
    """List the rounds of one shoe, by seed and index."""
    seed = seed_or_new(seed)
    shoes = shuffle(1, decks=procedure.decks, seed=seed, start=index)
    cards = parse_cards(shoes[0].tolist())
    burn = cards[: burned(procedure, cards)]
    rounds = deal(shoes, procedure=procedure)
    if as_json:
        show_json(
            {
                "seed": str(seed),
                "index": str(index),
                "stream": STREAM,
                "procedure": pack_procedure(procedure),
                "burned": [str(card) for card in burn],
                "rounds": [round_json(played) for played in rounds],
            }
        )
        return
    say(f"Shoe {index} of seed {seed}: {procedure}", style="bold")
    if procedure.burn == FIRST_CARD:
        say(f"The first card, {burn[0]}, burns {len(burn) - 1} more: {spell(burn[1:])}")
    elif burn:
        say(f"Burned face down: {spell(burn)}")
    show_table(
        "",
        ["Round", "Player", "Banker", "Totals", "Winner"],
        [
            (
                number,
                spell(played.player_cards),
                spell(played.banker_cards),
                f"{played.player_total}-{played.banker_total}",
                played.winner.name.title() + (", natural" if played.natural else ""),
            )
            for number, played in enumerate(rounds, 1)
        ],
        left=5,
    )
