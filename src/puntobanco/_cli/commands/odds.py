"""`puntobanco odds`."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

from ..._game.catalogue import MAIN_BETS
from ..._game.composition import Composition
from ..._game.money import written
from ..._studies.odds import par_sheet
from ..._studies.odds.par_document import (
    BAND_ROUNDS,
    Shoes,
    bet_blocks,
    labelled,
    sheets_of,
    shoe_blocks,
)
from ..._studies.odds.study import BetOdds, Odds, odds
from ..._studies.odds.tables import peek_blocks, totals_table
from ..._support.checks import about, shown
from ..bet_options import BetOptions
from ..options import AsJson, Overwrite, Panel, number, numbers, option, refuse_unused, with_options
from ..output import Json, show_blocks, show_json, show_table

PANEL = Panel.STUDIES


@with_options(choice=BetOptions)
def command(
    *,
    decks: Annotated[
        str | None, option("N|infinite", "Decks, 1 to 24; by default, 8. 1,6,8 go side by side.")
    ] = None,
    counts: Annotated[
        str | None, option("N,...", "Or the cards left: 10 counts (A to T), 13 (A to K) or 52.")
    ] = None,
    remove: Annotated[list[str] | None, option("CARDS", "Cards gone, such as 'Kh 5 5'.")] = None,
    known: Annotated[
        str | None, option("CARDS", "The next cards out of the shoe, such as 'Kh ? 6-9'.")
    ] = None,
    peek: Annotated[
        str | None, option("N,...", "Price a look at these cards' values, 1 to 6, before betting.")
    ] = None,
    group: Annotated[
        str | None, option("VALUES", "The peek shows only whether each is in these, such as 6-9.")
    ] = None,
    totals: Annotated[bool, typer.Option("--totals", help="Add the table of totals.")] = False,
    covariance: Annotated[
        bool, typer.Option("--covariance", help="Add the covariance of the bets.")
    ] = False,
    output: Annotated[Path | None, option("FILE", "Also write it: .xlsx, .md or .csv.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    choice: BetOptions,
) -> None:
    """Print the exact PAR sheet of some bets (--bet all for every one), for any shoe."""
    if peek is None:
        refuse_unused("without --peek", group=group is not None)
    else:
        refuse_unused("with --peek", totals=totals, covariance=covariance, output=output)
    if output:
        par_sheet.check_sheet(output, overwrite=overwrite)
    bets = choice.chosen(MAIN_BETS)
    shoes = [_shoe(each, counts, " ".join(remove or [])) for each in _deck_counts(decks)]
    positions = None if peek is None else numbers(peek, "--peek")
    results = [odds(bets, **shoe, known=known, peek=positions, group=group) for shoe in shoes]
    matrices = [_covariances(result) if covariance else {} for result in results]
    try:
        if as_json:
            data = [_json(r, m) | _peek_json(r) for r, m in zip(results, matrices, strict=True)]
            show_json(data[0] if len(data) == 1 else {"shoes": data})
        elif positions:
            for result in results:
                show_blocks(peek_blocks(result, command=True))
        else:
            _show(labelled(results), matrices, totals=totals)
    finally:  # neither a closed pipe nor a full disk costs both
        if output:
            par_sheet.write_par_sheet(results, output, overwrite=overwrite)


def _deck_counts(decks: str | None) -> Sequence[str | None]:
    if decks is None or "," not in decks:
        return [decks]
    words = [word.strip() for word in decks.split(",")]
    if not all(words):
        raise ValueError(f"--decks takes counts with commas between, not {shown(decks)}")
    return words


def _show(shoes: Shoes, matrices: list[dict[tuple[str, str], Fraction]], *, totals: bool) -> None:
    show_blocks(shoe_blocks(shoes))
    for name in next(iter(shoes.values())).bets:
        show_blocks(bet_blocks(sheets_of(shoes, name), brief=True))
    for (label, result), matrix in zip(shoes.items(), matrices, strict=True):
        _show_more(label, result, matrix, totals=totals)


def _show_more(
    label: str, result: Odds, matrix: dict[tuple[str, str], Fraction], *, totals: bool
) -> None:
    show_table(
        f"Return to player, {label}: where 95% of results lie, by rounds played",
        ["Bet", *(f"{rounds:,}" for rounds in BAND_ROUNDS)],
        [
            [
                name,
                *("{:.1%}-{:.1%}".format(*sheet.band(n)).replace("%-", "-") for n in BAND_ROUNDS),
            ]
            for name, sheet in result.bets.items()
        ],
    )
    if totals:
        show_blocks([totals_table(result.totals())])
    if matrix:
        rows = [[a, *(f"{float(matrix[a, b]):.4f}" for b in result.bets)] for a in result.bets]
        show_table("Covariance, with a unit on each", ["", *result.bets], rows)


def _shoe(decks: str | None, counts: str | None, remove: str) -> dict[str, Any]:
    if decks is not None and counts is not None:
        raise ValueError("give --decks or --counts, not both")
    if decks is not None and decks.lower() in ("infinite", "inf"):
        if remove:
            raise ValueError("removing cards does not change an infinite deck; leave out --remove")
        return {"decks": "infinite"}
    shoe = (
        Composition.full(decks=number(decks or "8", "--decks"))
        if counts is None
        else Composition(numbers(counts, "--counts"))
    )
    with about("--remove"):
        shoe = shoe.without(remove)
    return {"composition": shoe}


def _covariances(result: Odds) -> dict[tuple[str, str], Fraction]:
    pairs = itertools.combinations_with_replacement(result.bets, 2)
    upper = {pair: result.covariance(*pair) for pair in pairs}
    return upper | {(b, a): value for (a, b), value in upper.items()}


def _json(result: Odds, matrix: dict[tuple[str, str], Fraction]) -> Json:
    totals = result.totals()
    data: Json = {
        "counts": result.composition and list(result.composition.counts),
        "known": result.known,
        "sequences": result.sequences and str(result.sequences),
        "wins": result.wins and {side.name.lower(): str(won) for side, won in result.wins.items()},
        "win_probabilities": {
            s.name.lower(): float(p) for s, p in result.win_probabilities.items()
        },
        "bets": {name: _bet_json(sheet) for name, sheet in result.bets.items()},
        "totals": [[float(totals[player, banker]) for banker in range(10)] for player in range(10)],
    }
    if matrix:
        data["covariance"] = {a: {b: float(matrix[a, b]) for b in result.bets} for a in result.bets}
    return data


def _bet_json(sheet: BetOdds) -> Json:
    return {
        "title": sheet.bet.title,
        **par_sheet.figures(sheet),
        "ev_exact": str(sheet.ev),
        "favours_player": sheet.ev > 0,
        "bands": {str(rounds): sheet.band(rounds) for rounds in BAND_ROUNDS},
        "lines": [
            {
                "when": when,
                "pays": written(line.pays),
                "sequences": None if line.sequences is None else str(line.sequences),
                "probability": float(line.probability),
                "one_in": line.one_in,
                "contribution": float(line.contribution),
            }
            for when, line in zip(par_sheet.conditions(sheet), sheet.lines, strict=True)
        ],
    }


def _peek_json(result: Odds) -> Json:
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
