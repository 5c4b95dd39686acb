"""What a PAR sheet says, for one shoe or several side by side. Every format is made from this."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from ...._game.bets import Bet, quoted_line, quoted_pay
from ...._game.cards import DECK, RANKS, Card
from ...._game.composition import Composition, merged
from ...._game.money import decimal_places, written
from ...._game.pay_lines import LOSS
from ...._game.wording import banker_chart, lines_in_words, rules_in_words, terms_in_words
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
SHORT_LAW = 8  # on a screen, the values of M that are listed before the highest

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
_FEE_METHOD = (
    "With a fee, a net pay is what a unit of stake wins less the fee, so a push loses the fee. "
    "Contributions, the expected return and the standard deviation are per unit of stake. The "
    "return to player, the house edge and the bands are shares of stake plus fee: Return is "
    "(net pay + 1 + fee) times probability, divided by (1 + fee). Hits and pushes are judged "
    "before the fee."
)
_MULTIPLIER_METHOD = (
    "With multipliers, each line's combinations are counted by which of the cards that it names "
    "are copies of one another. The chance of each M follows exactly from that pattern and from "
    "the weights of the draw, which are taken as given. The standard deviation, the top award and "
    "the bands come from every value of M, not from its mean. In a pay table, a multiplied line "
    "shows its mean pay, and the law of M, after the bands, lists each pay."
)
_OFFER_METHOD = (
    "For a bet that is not always offered, every figure is per wager made. A probability is the "
    "line's combinations over those in which the bet is offered, and the bands count wagers."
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
    bets = [sheet.bet for sheet in next(iter(shoes.values())).bets.values()]
    methods = {
        _FEE_METHOD: any(bet.fee for bet in bets),
        _MULTIPLIER_METHOD: any(bet.multipliers for bet in bets),
        _OFFER_METHOD: any(bet.offered for bet in bets),
    }
    method = [*_METHOD, *(text for text, applies in methods.items() if applies)]
    made_by = Paragraph(f"Made by {program_version()}. Format version {FORMAT_VERSION}.")
    parts: dict[str, Sequence[Block]] = {
        "Summary": [made_by, *shoe_blocks(shoes), *_overview(shoes, names)],
        "Rules": [*map(Paragraph, rules_in_words()), chart, *map(Paragraph, _PROCEDURE)],
        "Bets": [
            block
            for name in names
            for block in (
                *bet_blocks(bet_by_shoe(shoes, name)),
                _bands(shoes, name),
                *multiplier_tables(bet_by_shoe(shoes, name)),
            )
        ],
        "Method": [*map(Paragraph, method), made_by],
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
    yield from summary_notes([row[0] for row in sheets])
    for name in names:
        yield from player_edge_warnings(bet_by_shoe(shoes, name))


def summary_notes(sheets: Sequence[BetOdds]) -> Iterator[Paragraph]:
    """What a table with a row for each bet must say of fees and offers."""
    if names := ", ".join(sheet.bet.name for sheet in sheets if sheet.bet.fee):
        yield Paragraph(f"Returns and edges are shares of stake plus fee for: {names}.")
    if names := ", ".join(sheet.bet.name for sheet in sheets if sheet.bet.offered):
        yield Paragraph(f"Only the rounds in which the bet is offered are counted for: {names}.")


def full_name(sheet: BetOdds) -> str:
    bet = sheet.bet
    return bet.name if bet.title == bet.name else f"{bet.title} ({bet.name})"


def bet_by_shoe(shoes: OddsByShoe, name: str) -> BetByShoe:
    return {label: odds.bets[name] for label, odds in shoes.items()}


def player_edge_warnings(sheets: BetByShoe) -> Iterator[Paragraph]:
    for label, sheet in sheets.items():
        if sheet.ev > 0:
            share = percent(-sheet.house_edge)
            edge = f"{share} ({label})" if label else share
            yield Paragraph(f"The bet {sheet.bet.name} FAVOURS THE PLAYER, by {edge}.", "alarm")


def bet_blocks(sheets: BetByShoe, *, brief: bool = False) -> Iterator[Block]:
    """One bet's pay tables and figures. `brief` leaves out the Return column, for width."""
    first = next(iter(sheets.values()))
    yield Heading(full_name(first))
    yield from player_edge_warnings(sheets)
    yield from map(Paragraph, terms_in_words(first.bet))
    if first.bet.fee:
        yield Paragraph(
            "Net pays are per unit of stake, after the fee. The return to player and the house "
            "edge are shares of stake plus fee."
        )
    if first.bet.offered:
        yield Paragraph("Probabilities and figures are per wager made.")
    if rate := first.bet.commission:
        yield Paragraph(f"Pays are after a commission of {written(100 * rate)}% on winnings.")
        if not _quotes_pays(first.bet):
            yield from _before_commission(first.bet)
    for label, sheet in sheets.items():
        yield _pay_table(label, sheet, brief=brief)
    yield side_by_side("Figures", {label: _figures(sheet) for label, sheet in sheets.items()})


def multiplier_tables(
    sheets: BetByShoe, *, brief: bool = False, short: bool = False
) -> Iterator[TextTable]:
    """The law of M on each line that has one. `short` puts the rarer values of M in one row."""
    for label, sheet in sheets.items():
        for number, line in enumerate(sheet.bet.lines):
            if line.times and (awards := [row for row in sheet.lines if row.line == number]):
                yield _multiplier_table(label, sheet, awards, brief=brief, short=short)


def _quotes_pays(bet: Bet) -> bool:
    """Whether the pay table gives each pay as quoted, beside a figure that is far from it."""
    return bool(bet.fee or bet.multipliers)


def _before_commission(bet: Bet) -> Iterator[Paragraph]:
    """The pay table shows pays after commission, such as 0.95, so say how each is quoted."""
    winning = {line.pays: net for line, net in zip(bet.lines, bet.pays, strict=False) if net > 0}
    for pays, net in winning.items():
        yield Paragraph(f"The pay shown as {written(net)} is {quoted_pay(bet, pays)}.")


def _pay_table(label: str, sheet: BetOdds, *, brief: bool) -> TextTable:
    bet, rows, counts = sheet.bet, list[Cells](), []
    for number, when in enumerate(lines_in_words(bet)):
        awards = [row for row in sheet.lines if row.line == number]
        line = bet.lines[number] if number < len(bet.lines) else None
        quoted = (
            f"{when}: pays {quoted_line(bet, line)}"
            if line and line.pays != LOSS and _quotes_pays(bet)
            else when
        )
        pays = _mean_pay(awards) if line and line.times else _pay(bet.pays[number])
        counts.append(awards[0].sequences if awards else sheet.lines[0].sequences and 0)
        rows.append((quoted, pays, _combinations(counts[-1]), *_shares(bet, awards)))
    combinations = _combinations(sum(each or 0 for each in counts) or None)
    chance, _, *sums = _shares(bet, sheet.lines)
    rows.append(("Total", "", combinations, chance, "", *sums))
    heading = "Mean net" if bet.multipliers else "Net pay" if bet.fee else "Pays"
    return _table_of_pays("Pay table", label, ("When", heading, "Combinations"), rows, brief)


def _multiplier_table(
    label: str, sheet: BetOdds, awards: Sequence[LineOdds], *, brief: bool, short: bool
) -> TextTable:
    groups = [[award] for award in awards]
    if short and len(awards) > SHORT_LAW + 2:
        groups[SHORT_LAW:-1] = [list(awards[SHORT_LAW:-1])]
    whole, rows = sum(award.probability for award in awards), list[Cells]()
    for group in groups:
        given_line = decimal(sum(award.probability for award in group) / whole, DECIMALS)
        first, last = group[0], group[-1]
        named: Cells = (
            (count(first.multiplier), _pay(first.pays, group=True))
            if first is last
            else (f"{first.multiplier:,} to {last.multiplier:,}", _mean_pay(group))
        )
        rows.append((*named, given_line, *_shares(sheet.bet, group)))
    rows.append(("Total", _mean_pay(awards), decimal(1, DECIMALS), *_shares(sheet.bet, awards)))
    title = f"The law of M on line {awards[0].line + 1}"
    if len(groups) < len(awards):
        title += f" (a written sheet lists all {len(awards):,} values)"
    return _table_of_pays(title, label, ("M", "Net pay", "Given the line"), rows, brief)


def _table_of_pays(
    title: str, label: str, first_headers: Sequence[str], rows: Sequence[Cells], brief: bool
) -> TextTable:
    headers = (*first_headers, "Probability", "One in", "Contribution", "Return")
    end = -1 if brief else None
    title = f"{title}, {label}" if label else title
    return TextTable(title, headers[:end], [row[:end] for row in rows], total=True)


def _shares(bet: Bet, awards: Sequence[LineOdds]) -> Cells:
    """The Probability, One in, Contribution and Return of some awards, taken together."""
    chance = sum((award.probability for award in awards), Fraction())
    return (
        decimal(chance, DECIMALS),
        _one_in(chance),
        decimal(sum(award.contribution for award in awards), DECIMALS),
        decimal(sum(line_return(bet, award) for award in awards), DECIMALS),
    )


def _mean_pay(awards: Sequence[LineOdds]) -> str | Figure:
    chance = sum((award.probability for award in awards), Fraction())
    return decimal(sum(award.contribution for award in awards) / chance, 6) if chance else "-"


def line_return(bet: Bet, line: LineOdds) -> Fraction:
    """The line's part of the return to player."""
    return line.contribution / (1 + bet.fee) + line.probability


def top_award(sheet: BetOdds) -> tuple[Fraction | None, Fraction]:
    """The highest winning pay that the shoe can deal, or None, and the chance of that pay."""
    wins = (line.pays for line in sheet.lines if line.pays + sheet.bet.fee > 0 < line.probability)
    top = max(wins, default=None)
    return top, sum((line.probability for line in sheet.lines if line.pays == top), Fraction())


def _figures(sheet: BetOdds) -> dict[str, str | Figure]:
    resolved, (top, chance) = sheet.house_edge_without_pushes, top_award(sheet)
    bet, each = sheet.bet, "wager" if sheet.bet.offered else "round"
    group = bet.multipliers is not None
    net = "none" if top is None else _pay(top, group=group)
    figures: dict[str, str | Figure | None] = {
        "Offered in this share of rounds": percent(sheet.offer_rate, 6) if bet.offered else None,
        "Return to player": percent(sheet.return_to_player),
        "Expected return per unit of stake": decimal(sheet.ev, DECIMALS) if bet.fee else None,
        "House edge per wager": percent(sheet.house_edge),
        "House edge per resolved wager": "undefined" if resolved is None else percent(resolved),
        "Hit frequency": percent(sheet.hit_rate),
        "Standard deviation": decimal(sheet.sd, 4),
        "Top award, to 1": "none" if top is None else _pay(top + bet.fee, group=group),
        "Top award, net of the fee": net if bet.fee else None,
        f"Top award comes one {each} in": _one_in(chance),
    }
    return {name: figure for name, figure in figures.items() if figure is not None}


def _one_in(chance: Fraction) -> str | Figure:
    return decimal(1 / chance, 2) if chance else "never"


def _bands(shoes: OddsByShoe, name: str) -> TextTable:
    headers = [f"{label}, {end}" for label in shoes for end in ("from", "to")]
    sheets = bet_by_shoe(shoes, name).values()
    rows: list[Cells] = [
        [count(rounds), *(percent(end, 2) for sheet in sheets for end in sheet.band(rounds))]
        for rounds in BAND_ROUNDS
    ]
    played = "Wagers made" if any(sheet.bet.offered for sheet in sheets) else "Rounds played"
    return TextTable("95% band of the return to player", [played, *headers], rows)


def _combinations(number: int | None) -> str | Figure:
    return "-" if number is None else count(number)


def _pay(pays: Fraction, *, group: bool = False) -> Figure:
    """With `group`, thousands are marked."""
    places = decimal_places(pays.denominator)
    if group and places is not None:
        return Figure(f"{Decimal(written(pays)):,f}", float(pays), f"#,##{0:.{places}f}")
    as_fraction = "0/" + "?" * len(str(pays.denominator))
    return Figure(written(pays), float(pays), as_fraction if places is None else f"{0:.{places}f}")
