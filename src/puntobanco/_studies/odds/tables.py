"""Odds as tables, beside those of a PAR sheet, for the command and for notebooks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from ..._support.documents import GAP, Block, Paragraph, TextTable, decimal, percent, table
from .par_document import alarms, full_name, labelled, sheets_of, shoe_blocks
from .peek import CaseOdds
from .study import Odds

LISTED = 100  # the most cases that are all shown
RICHEST = 20  # how many are shown otherwise
FIGURES = ("How often", "Expected return", "Worth a round")


def odds_blocks(result: Odds) -> Iterator[Block]:
    """A row a bet, since each has a display of its own."""
    if result.cases:
        yield from peek_blocks(result)
        return
    shoes = labelled([result])
    yield from shoe_blocks(shoes)
    if result.bets:
        headers = ["Bet", "Return to player", "House edge", "Hit frequency", "Standard deviation"]
        rows = (
            [
                full_name(sheet),
                *map(percent, (sheet.return_to_player, sheet.house_edge, sheet.hit_rate)),
                decimal(sheet.sd, 4),
            ]
            for sheet in result.bets.values()
        )
        yield table("The bets, per wager", headers, rows)
    for name in result.bets:
        yield from alarms(sheets_of(shoes, name))


def totals_table(shares: Mapping[tuple[int, int], Fraction | float]) -> TextTable:
    return table(
        "Final totals, in % of rounds: Player down, Banker across",
        ["", *map(str, range(10))],
        [[p, *(f"{100 * float(shares[p, b]):.3f}" for b in range(10))] for p in range(10)],
    )


def peek_blocks(result: Odds, *, command: bool = False) -> Iterator[Block]:
    cases = result.cases
    shoe = f"{result.composition.size} cards" if result.composition else "An infinite deck"
    yield Paragraph(shoe + f", the next being {result.known}" * bool(result.known), "strong")
    yield Paragraph(f"One unit goes on the best of {', '.join(result.bets)}, or on none.")

    title = "Each case, by point value"
    if len(cases) > LISTED:
        where = "--json" if command else ".cases"
        title = f"The {RICHEST} cases worth most, of {len(cases):,}; {where} lists them all"
        cases = tuple(sorted(cases, key=lambda case: -float(case.contribution))[:RICHEST])
    headers = [*(f"Card {position}" for position in cases[0].seen), "Best bet"]
    rows = [[*case.seen.values(), case.bet or "no bet", *_figures([case])] for case in cases]
    yield table(title, [*headers, *FIGURES], rows, left=len(headers))

    by_bet = defaultdict(list)
    for case in result.cases:
        by_bet[case.bet].append(case)
    rows = [
        [bet or "no bet", f"{len(by_bet[bet]):,}", *_figures(by_bet[bet])]
        for bet in (*result.bets, None)
        if bet in by_bet
    ]
    yield table("All cases, by best bet", ["Best bet", "Cases", *FIGURES], rows)
    yield GAP
    yield Paragraph(f"Advantage {float(result.advantage or 0):.4%} of a unit, per round dealt.")


def _figures(cases: Sequence[CaseOdds]) -> list[str]:
    chance = sum((case.probability for case in cases), Fraction())
    worth = sum(case.contribution for case in cases)
    return [f"{float(chance):.4%}", f"{float(worth / chance):+.6f}", f"{float(worth):.4%}"]
