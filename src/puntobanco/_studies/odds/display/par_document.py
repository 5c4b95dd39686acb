"""What a PAR sheet says, for one shoe or several side by side. Every format is made from this."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from ...._game.bets import Bet, quoted_pay
from ...._game.cards import DECK, RANKS, Card
from ...._game.composition import Composition, merged
from ...._game.money import decimal_places, written
from ...._game.wording import banker_chart, lines_in_words, rules_in_words
from ...._support.documents import (
    Block,
    Cells,
    Document,
    Figure,
    Heading,
    Paragraph,
    TextTable,
    count,
    decimal,
    percent,
    side_by_side,
)
from ...._support.words import counted
from ...._version import __version__
from ..study import BetOdds, LineOdds, Odds

OddsByShoe: TypeAlias = Mapping[str, Odds]  # by a label such as "8 decks"; all have the same bets
BetByShoe: TypeAlias = Mapping[str, BetOdds]  # one bet's odds, by the shoe's label or by ""

FORMAT_VERSION = 1
BAND_ROUNDS = tuple(10**power for power in range(3, 8))
BAND_METHOD = "exact convolution, or the normal approximation where that is within 0.001%"
DECIMALS = 8  # of the probabilities and returns in a pay table

_PROCEDURE = (
    "The figures are for one round, dealt from the top of the shuffled shoe. Cards burned unseen "
    "do not change them. A cut card shifts the averages over a whole shoe slightly, and is not "
    "included.",
    "A bet is settled by the first line of its pay table that applies, and by no other. Pays are "
    '"to 1": a winning stake is returned as well. 0 is a push, and -1 is the loss of the stake.',
)
_METHOD = (
    "Every round is enumerated, in whole numbers and exact fractions. Nothing is simulated.",
    "A combination is an ordered sequence of the shoe's next six cards, whether or not the round "
    "uses all six. An infinite deck deals each card with a fixed chance, and has no such count.",
    "Contribution is pay times probability, and adds up to the expected return. Return is "
    "(pay + 1) times probability, and adds up to the return to player. Totals are of the exact "
    "figures, so the rounded ones may add up differently in the last place.",
    "The house edge per wager counts pushes as wagers; per resolved wager, it leaves them out. "
    "Hit frequency is the chance of a pay above 0. The standard deviation is of one round, per "
    "unit staked. The top award is the highest pay that the shoe can deal.",
    f"The 95% bands are for flat stakes on independent rounds, by {BAND_METHOD}.",
)


def by_shoe_label(results: Sequence[Odds]) -> OddsByShoe:
    """Label each result by its shoe, as in "8 decks". If two labels match, all are numbered."""
    names = [_label(odds) for odds in results]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return dict(zip(names, results, strict=True))


def _label(odds: Odds) -> str:
    if odds.composition is None:
        shoe = "Infinite deck"
    elif decks := _fresh_decks(odds.composition):
        shoe = counted(decks, "deck")
    else:
        shoe = f"{odds.composition.size} cards"
    return f"{shoe}, given {odds.known}" if odds.known else shoe


def _fresh_decks(shoe: Composition) -> int | None:
    """The number of decks, if the shoe holds whole decks and nothing else."""
    decks = shoe.size // DECK
    return decks if list(shoe.counts) == merged([decks] * DECK, len(shoe.counts)) else None


def program_version() -> str:
    return f"puntobanco {__version__}"


def par_document(shoes: OddsByShoe) -> Document:
    names = list(next(iter(shoes.values())).bets)
    chart = TextTable(
        "Banker's chart",
        ("Banker's total", "By the value of Player's third card"),
        banker_chart(),
        2,
    )
    made_by = Paragraph(f"Made by {program_version()}. Format version {FORMAT_VERSION}.")
    parts: dict[str, Sequence[Block]] = {
        "Summary": [made_by, *shoe_blocks(shoes), *_overview(shoes, names)],
        "Rules": [*map(Paragraph, rules_in_words()), chart, *map(Paragraph, _PROCEDURE)],
        "Bets": [
            block
            for name in names
            for block in (*bet_blocks(bet_by_shoe(shoes, name)), _bands(shoes, name))
        ],
        "Method": [*map(Paragraph, _METHOD), made_by],
    }
    return Document("PAR sheet", parts)


def shoe_blocks(shoes: OddsByShoe) -> Iterator[Block]:
    """The shoes that the figures are for."""
    columns = [
        {
            "Cards": count(odds.composition.size) if odds.composition else "infinite",
            "Six-card combinations": _combinations(odds.sequences),
            **{
                "Tie" if side.name == "TIE" else f"{side.name.title()} wins": percent(chance)
                for side, chance in odds.win_probabilities.items()
            },
        }
        for odds in shoes.values()
    ]
    yield side_by_side("The shoe", dict(zip(shoes, columns, strict=True)))
    for label, odds in shoes.items():
        if odds.composition and not _fresh_decks(odds.composition):
            yield Paragraph(f"{label}: the shoe holds {_contents(odds.composition)}.")
    for known in dict.fromkeys(odds.known for odds in shoes.values() if odds.known):
        yield Paragraph(
            f'"Given {known}" counts only rounds whose first cards are those, in the order dealt '
            "(? is any card, and a range is of point values). These are not the game's usual odds.",
            "alarm",
        )


def _contents(shoe: Composition) -> str:
    kinds: dict[int, Sequence[object]] = {
        10: [*RANKS[:9], "tens and faces"],
        13: RANKS,
        DECK: [Card(code) for code in range(DECK)],
    }
    held = zip(kinds[len(shoe.counts)], shoe.counts, strict=True)
    return ", ".join(f"{kind} ({number})" for kind, number in held if number)


def _overview(shoes: OddsByShoe, names: list[str]) -> Iterator[Block]:
    sheets = [[odds.bets[name] for odds in shoes.values()] for name in names]
    for title, figure in ("Return to player", "return_to_player"), ("House edge", "house_edge"):
        rows: list[Cells] = [
            [full_name(row[0]), *(percent(getattr(sheet, figure)) for sheet in row)]
            for row in sheets
        ]
        yield TextTable(f"{title}, per wager", ["Bet", *shoes], rows)
    for name in names:
        yield from player_edge_warnings(bet_by_shoe(shoes, name))


def full_name(sheet: BetOdds) -> str:
    bet = sheet.bet
    return bet.name if bet.title == bet.name else f"{bet.title} ({bet.name})"


def bet_by_shoe(shoes: OddsByShoe, name: str) -> BetByShoe:
    return {label: odds.bets[name] for label, odds in shoes.items()}


def player_edge_warnings(sheets: BetByShoe) -> Iterator[Paragraph]:
    for label, sheet in sheets.items():
        if sheet.ev > 0:
            edge = f"{percent(sheet.ev)} ({label})" if label else percent(sheet.ev)
            yield Paragraph(f"The bet {sheet.bet.name} FAVOURS THE PLAYER, by {edge}.", "alarm")


def bet_blocks(sheets: BetByShoe, *, brief: bool = False) -> Iterator[Block]:
    """One bet's pay tables and figures. `brief` leaves out the Return column, for width."""
    first = next(iter(sheets.values()))
    yield Heading(full_name(first))
    yield from player_edge_warnings(sheets)
    if rate := first.bet.commission:
        yield Paragraph(f"Pays are after a commission of {written(100 * rate)}% on winnings.")
        yield from _before_commission(first.bet)
    for label, sheet in sheets.items():
        yield _pay_table(label, sheet, brief=brief)
    yield side_by_side("Figures", {label: _figures(sheet) for label, sheet in sheets.items()})


def _before_commission(bet: Bet) -> Iterator[Paragraph]:
    """The pay table shows pays after commission, such as 0.95, so say how each is quoted."""
    winning = {line.pays: net for line, net in zip(bet.lines, bet.pays, strict=False) if net > 0}
    for pays, net in winning.items():
        yield Paragraph(f"The pay shown as {written(net)} is {quoted_pay(bet, pays)}.")


def _pay_table(label: str, sheet: BetOdds, *, brief: bool) -> TextTable:
    headers = ("When", "Pays", "Combinations", "Probability", "One in", "Contribution", "Return")
    lines = sheet.lines
    rows: list[Cells] = [
        (
            when,
            _pay(line.pays),
            _combinations(line.sequences),
            decimal(line.probability, DECIMALS),
            "never" if line.one_in is None else decimal(line.one_in, 2),
            decimal(line.contribution, DECIMALS),
            decimal(line_return(line), DECIMALS),
        )
        for when, line in zip(lines_in_words(sheet.bet), lines, strict=True)
    ]
    total: Cells = (
        "Total",
        "",
        _combinations(sum(line.sequences or 0 for line in lines) or None),
        decimal(sum(line.probability for line in lines), DECIMALS),
        "",
        decimal(sum(line.contribution for line in lines), DECIMALS),
        decimal(sum(map(line_return, lines)), DECIMALS),
    )
    end = -1 if brief else None
    rows = [row[:end] for row in (*rows, total)]
    return TextTable(
        f"Pay table, {label}" if label else "Pay table", headers[:end], rows, total=True
    )


def line_return(line: LineOdds) -> Fraction:
    """The line's part of the return to player."""
    return line.contribution + line.probability


def top_award(sheet: BetOdds) -> tuple[Fraction | None, Fraction]:
    """The highest winning pay that the shoe can deal, or None, and the chance of that pay."""
    top = max((line.pays for line in sheet.lines if line.pays > 0 < line.probability), default=None)
    return top, sum((line.probability for line in sheet.lines if line.pays == top), Fraction())


def _figures(sheet: BetOdds) -> dict[str, str | Figure]:
    resolved, (top, chance) = sheet.house_edge_without_pushes, top_award(sheet)
    return {
        "Return to player": percent(sheet.return_to_player),
        "House edge per wager": percent(sheet.house_edge),
        "House edge per resolved wager": "undefined" if resolved is None else percent(resolved),
        "Hit frequency": percent(sheet.hit_rate),
        "Standard deviation": decimal(sheet.sd, 4),
        "Top award, to 1": "none" if top is None else _pay(top),
        "Top award comes one round in": decimal(1 / chance, 2) if chance else "never",
    }


def _bands(shoes: OddsByShoe, name: str) -> TextTable:
    headers = [f"{label}, {end}" for label in shoes for end in ("from", "to")]
    sheets = bet_by_shoe(shoes, name).values()
    rows: list[Cells] = [
        [count(rounds), *(percent(end, 2) for sheet in sheets for end in sheet.band(rounds))]
        for rounds in BAND_ROUNDS
    ]
    return TextTable("95% band of the return to player", ["Rounds played", *headers], rows)


def _combinations(number: int | None) -> str | Figure:
    return "-" if number is None else count(number)


def _pay(pays: Fraction) -> Figure:
    places = decimal_places(pays.denominator)
    as_fraction = "0/" + "?" * len(str(pays.denominator))
    return Figure(written(pays), float(pays), as_fraction if places is None else f"{0:.{places}f}")
