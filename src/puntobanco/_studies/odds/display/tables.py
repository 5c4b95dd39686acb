"""Odds as tables, for the terminal and for notebooks."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from ...._support.display import blocks_of
from ...._support.documents import GAP, Block, Paragraph, TextTable, decimal, percent, table
from ..peek import CaseOdds
from ..study import BetOdds, Odds
from .par_document import (
    BAND_ROUNDS,
    bet_blocks,
    bet_by_shoe,
    by_shoe_label,
    full_name,
    multiplier_tables,
    player_edge_warnings,
    shoe_blocks,
    summary_notes,
)

MAX_LISTED_CASES = 100  # a peek with more cases than this shows only the best
BEST_CASES = 20
_CASE_HEADERS = ("How often", "Expected return", "Worth a round")


class OddsReport:
    """The same bets on one shoe or several, with the extra tables that were asked for."""

    def __init__(self, results: Sequence[Odds], *, totals: bool, covariance: bool) -> None:
        self.shoes = by_shoe_label(results)
        self.totals = totals
        self.covariances = {
            label: _covariances(result) if covariance else {}
            for label, result in self.shoes.items()
        }


def _covariances(result: Odds) -> dict[tuple[str, str], Fraction]:
    pairs = itertools.combinations_with_replacement(result.bets, 2)
    upper = {pair: result.covariance(*pair) for pair in pairs}
    return upper | {(b, a): value for (a, b), value in upper.items()}


@blocks_of.register
def _report_blocks(report: OddsReport, *, command: bool = False) -> Iterator[Block]:
    shoes, first = report.shoes, next(iter(report.shoes.values()))
    if first.cases:
        for result in shoes.values():
            yield from _peek_blocks(result, command=command)
        return
    yield from shoe_blocks(shoes)
    for name in first.bets:
        yield from bet_blocks(bet_by_shoe(shoes, name), brief=True)
        yield from multiplier_tables(bet_by_shoe(shoes, name), brief=True, short=True)
    has_offer = any(sheet.bet.offered for sheet in first.bets.values())
    played = "wagers made" if has_offer else "rounds played"
    for label, result in shoes.items():
        yield table(
            f"Return to player, {label}: where 95% of results lie, by {played}",
            ["Bet", *(f"{rounds:,}" for rounds in BAND_ROUNDS)],
            [[name, *_bands(sheet)] for name, sheet in result.bets.items()],
        )
        yield from summary_notes(list(result.bets.values()))
        if report.totals:
            yield totals_table(result.totals())
        if matrix := report.covariances[label]:
            rows = [[a, *(f"{float(matrix[a, b]):.4f}" for b in result.bets)] for a in result.bets]
            yield table("Covariance, with a unit on each", ["", *result.bets], rows)
            if any(sheet.bet.offered for sheet in result.bets.values()):
                yield Paragraph("Covariance is per round dealt, with 0 for a bet not offered.")


def _bands(sheet: BetOdds) -> list[str]:
    return [f"{100 * low:.1f}-{high:.1%}" for low, high in map(sheet.band, BAND_ROUNDS)]


@blocks_of.register
def _bet_odds_blocks(sheet: BetOdds, *, command: bool = False) -> Iterator[Block]:
    yield from bet_blocks({"": sheet})
    yield from multiplier_tables({"": sheet}, short=True)


@blocks_of.register
def _odds_blocks(result: Odds, *, command: bool = False) -> Iterator[Block]:
    """A summary, with one row for each bet. A bet's pay table is shown by its `BetOdds`."""
    if result.cases:
        yield from _peek_blocks(result, command=command)
        return
    shoes = by_shoe_label([result])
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
        yield from summary_notes(list(result.bets.values()))
    for name in result.bets:
        yield from player_edge_warnings(bet_by_shoe(shoes, name))


def totals_table(shares: Mapping[tuple[int, int], Fraction | float]) -> TextTable:
    return table(
        "Final totals, in % of rounds: Player down, Banker across",
        ["", *map(str, range(10))],
        [[p, *(f"{100 * float(shares[p, b]):.3f}" for b in range(10))] for p in range(10)],
    )


def _peek_blocks(result: Odds, *, command: bool) -> Iterator[Block]:
    cases = result.cases
    shoe = f"{result.composition.size} cards" if result.composition else "An infinite deck"
    yield Paragraph(f"{shoe}, the next being {result.known}" if result.known else shoe, "strong")
    yield Paragraph(f"One unit goes on the best of {', '.join(result.bets)}, or on none.")

    title = "Each case, by point value"
    if len(cases) > MAX_LISTED_CASES:
        where = "--json" if command else ".cases"
        title = f"The {BEST_CASES} cases worth most, of {len(cases):,}; {where} lists them all"
        cases = tuple(sorted(cases, key=lambda case: -float(case.contribution))[:BEST_CASES])
    headers = [*(f"Card {position}" for position in cases[0].seen), "Best bet"]
    rows = [[*case.seen.values(), case.bet or "no bet", *_figures([case])] for case in cases]
    yield table(title, [*headers, *_CASE_HEADERS], rows, left=len(headers))

    by_bet = defaultdict(list)
    for case in result.cases:
        by_bet[case.bet].append(case)
    rows = [
        [bet or "no bet", f"{len(by_bet[bet]):,}", *_figures(by_bet[bet])]
        for bet in (*result.bets, None)
        if bet in by_bet
    ]
    yield table("All cases, by best bet", ["Best bet", "Cases", *_CASE_HEADERS], rows)
    yield GAP
    yield Paragraph(f"Advantage {float(result.advantage or 0):.4%} of a unit, per round dealt.")


def _figures(cases: Sequence[CaseOdds]) -> list[str]:
    chance = sum((case.probability for case in cases), Fraction())
    worth = sum(case.contribution for case in cases)
    return [f"{float(chance):.4%}", f"{float(worth / chance):+.6f}", f"{float(worth):.4%}"]
