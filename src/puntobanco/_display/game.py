"""Tables and JSON of the game's own objects: the rules, a round, a shoe and bets."""

from collections.abc import Iterable, Iterator, Sequence

from .._engine.dealing.rounds import Rounds
from .._game.bets import Bet, less_commission, quoted_line
from .._game.cards import DECK, RANKS, SUIT_SYMBOLS, Card, spell
from .._game.composition import Composition
from .._game.explain import explain, ranges
from .._game.money import written
from .._game.pay_lines import LOSS, line_label
from .._game.procedure import FIRST_CARD, Procedure, pack_procedure
from .._game.round import Round, round_json
from .._game.rules import BANKER_DRAWS_AGAINST, BANKER_DRAWS_ON, NATURAL, PLAYER_DRAWS_ON
from .._game.stream import STREAM
from .._game.wording import terms_in_words, terms_json
from .._support.display import blocks_of, json_of
from .._support.documents import GAP, Block, Paragraph, table
from .._support.packing import Json

_NATURALS = range(NATURAL, 10)


def rules_blocks() -> Iterator[Block]:
    sentences = [
        "An ace is 1, two to nine are their pips, tens and faces are 0. Totals are modulo 10.",
        f"A two-card {ranges(_NATURALS)} in either hand is a natural, and nobody draws.",
        f"Otherwise Player draws on {ranges(PLAYER_DRAWS_ON)}, and Banker follows the chart.",
        "The higher total wins. On a tie, Player and Banker bets are returned.",
    ]
    yield from map(Paragraph, sentences)
    rows = []
    for total, against in BANKER_DRAWS_AGAINST.items():
        draws = [total in BANKER_DRAWS_ON, *(third in against for third in range(10))]
        rows.append([total, *("D" if draw else "-" for draw in draws)])
    title = "Banker draws (D) or stands (-), by the value of Player's third card"
    yield table(title, ["Banker has", "Player stood", *map(str, range(10))], rows)


def rules_json() -> Json:
    return {
        "naturals": list(_NATURALS),
        "player_draws_on": list(PLAYER_DRAWS_ON),
        "banker_draws_on": list(BANKER_DRAWS_ON),
        "banker_draws_against": {t: sorted(v) for t, v in BANKER_DRAWS_AGAINST.items()},
    }


@blocks_of.register
def _round_blocks(played: Round, *, command: bool = False) -> Iterator[Block]:
    hands = [
        ("Player", spell(played.player_cards), played.player_total),
        ("Banker", spell(played.banker_cards), played.banker_total),
    ]
    if command:
        for hand, cards, total in hands:
            yield Paragraph(f"{hand}  {cards:<8}  = {total}", "strong")
    else:
        yield table("", ["Hand", "Cards", "Total"], hands, left=2)
    yield from map(Paragraph, explain(played))


@json_of.register
def _explained_round_json(played: Round) -> Json:
    return {**round_json(played), "explanation": explain(played)}


def shoe_blocks(
    seed: int, index: int, procedure: Procedure, burn: Sequence[Card], rounds: Rounds
) -> Iterator[Block]:
    yield Paragraph(f"Shoe {index} of seed {seed}: {procedure}", "strong")
    if procedure.burn == FIRST_CARD:
        yield Paragraph(f"The first card, {burn[0]}, burns {len(burn) - 1} more: {spell(burn[1:])}")
    elif burn:
        yield Paragraph(f"Burned face down: {spell(burn)}")
    rows = (
        (
            number,
            spell(played.player_cards),
            spell(played.banker_cards),
            f"{played.player_total}-{played.banker_total}",
            played.winner.name.title() + (", natural" if played.natural else ""),
        )
        for number, played in enumerate(rounds, 1)
    )
    yield table("", ["Round", "Player", "Banker", "Totals", "Winner"], rows, left=5)


def shoe_json(
    seed: int, index: int, procedure: Procedure, burn: Sequence[Card], rounds: Rounds
) -> Json:
    return {
        "seed": str(seed),
        "index": str(index),
        "stream": STREAM,
        "procedure": pack_procedure(procedure),
        "burned": [str(card) for card in burn],
        "rounds": [round_json(played) for played in rounds],
    }


@blocks_of.register
def _composition_blocks(shoe: Composition, *, command: bool = False) -> Iterator[Block]:
    counts, title = shoe.counts, f"{shoe.size:,} cards"
    if len(counts) < DECK:
        yield table(title, list(RANKS[: len(counts)]), [counts], left=0)
    else:
        rows = ([suit, *counts[at::4]] for at, suit in enumerate(SUIT_SYMBOLS))
        yield table(title, ["", *RANKS], rows)


@blocks_of.register
def _bet_blocks(bet: Bet, *, command: bool = False) -> Iterator[Block]:
    rows = [(str(line), quoted_line(bet, line)) for line in bet.lines]
    rows.append(("otherwise", written(LOSS)))
    yield table(f"{bet.title} ({bet.name})", ["The first line that holds", "Pays"], rows)
    if bet.commission:
        yield Paragraph(f"A win is charged a commission of {written(100 * bet.commission)}%.")
    yield from map(Paragraph, terms_in_words(bet))


def catalogue_blocks(bets: Iterable[Bet]) -> Iterator[Block]:
    rows = ((bet.name, bet.title, _winning_pays(bet)) for bet in bets)
    yield table("", ["Name", "Title", "Pays, to 1"], rows, left=3)
    yield GAP
    yield Paragraph(
        "`puntobanco bets NAME` describes one, and `puntobanco odds --bet NAME` prices it."
    )


def catalogue_json(bets: Iterable[Bet]) -> Json:
    return {"bets": {bet.name: _bet_json(bet) for bet in bets}}


def _winning_pays(bet: Bet) -> str:
    """The pays of the winning lines, before commission, as `--pays` takes them."""
    pays = (
        quoted_line(bet, line).removesuffix(less_commission(bet))
        for line in bet.lines
        if line.pays > 0
    )
    fee = f"; fee {written(100 * bet.fee)}%" if bet.fee else ""
    return ", ".join(pays) + less_commission(bet) + fee + ("; if offered" if bet.offered else "")


def _bet_json(bet: Bet) -> Json:
    return {
        "title": bet.title,
        "commission": None if bet.commission is None else written(bet.commission),
        "lines": [
            {"when": line_label(line), "pays": written(pays)}
            | ({"times": line.times, "quoted": quoted_line(bet, line)} if line.times else {})
            for line, pays in zip(bet.lines, bet.pays, strict=False)
        ],
        **terms_json(bet),
    }
