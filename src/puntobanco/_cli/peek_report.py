"""What `odds --peek` prints."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from .._studies.odds.peek import CaseOdds
from .._studies.odds.study import Odds
from .output import Json, say, show_table

LISTED = 100  # the most cases that are all shown
RICHEST = 20  # how many are shown otherwise
FIGURES = ("How often", "Expected return", "Worth a round")


def show_peek(result: Odds) -> None:
    cases = result.cases
    shoe = f"{result.composition.size} cards" if result.composition else "An infinite deck"
    say(shoe + f", the next being {result.known}" * bool(result.known), style="bold")
    say(f"One unit goes on the best of {', '.join(result.bets)}, or on none.")

    title = "Each case, by point value"
    if len(cases) > LISTED:
        title = f"The {RICHEST} cases worth most, of {len(cases):,}; --json lists them all"
        cases = tuple(sorted(cases, key=lambda case: -float(case.contribution))[:RICHEST])
    headers = [*(f"Card {position}" for position in cases[0].seen), "Best bet"]
    rows = [[*case.seen.values(), case.bet or "no bet", *_figures([case])] for case in cases]
    show_table(title, [*headers, *FIGURES], rows, left=len(headers))

    by_bet = defaultdict(list)
    for case in result.cases:
        by_bet[case.bet].append(case)
    rows = [
        [bet or "no bet", f"{len(by_bet[bet]):,}", *_figures(by_bet[bet])]
        for bet in (*result.bets, None)
        if bet in by_bet
    ]
    show_table("All cases, by best bet", ["Best bet", "Cases", *FIGURES], rows)
    say("", f"Advantage {float(result.advantage or 0):.4%} of a unit, per round dealt.")


def _figures(cases: Sequence[CaseOdds]) -> list[str]:
    chance = sum((case.probability for case in cases), Fraction())
    worth = sum(case.contribution for case in cases)
    return [f"{float(chance):.4%}", f"{float(worth / chance):+.6f}", f"{float(worth):.4%}"]


def peek_json(result: Odds) -> Json:
    if result.advantage is None:
        return {}
    return {
        "advantage": float(result.advantage),
        "advantage_exact": str(result.advantage),
        "cases": [
            {
                "seen": case.seen,
                "probability": float(case.probability),
                "bet": case.bet,
                "ev": float(case.ev),
                "contribution": float(case.contribution),
            }
            for case in result.cases
        ],
    }
