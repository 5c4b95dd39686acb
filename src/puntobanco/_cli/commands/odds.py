"""`puntobanco odds`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ..._game.catalogue import MAIN_BETS
from ..._game.composition import Composition
from ..._studies.odds import par_sheet
from ..._studies.odds.display.tables import OddsReport
from ..._studies.odds.study import odds
from ..._support.checks import about, shown
from ..bet_options import BetOptions
from ..options import AsJson, Overwrite, Panel, number, numbers, option, refuse_unused, with_options
from ..output import show_result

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
    report = OddsReport(results, totals=totals, covariance=covariance)
    try:
        show_result(report, as_json=as_json)
    finally:  # the file is written even if printing fails, as on a closed pipe
        if output:
            par_sheet.write_par_sheet(results, output, overwrite=overwrite)


def _deck_counts(decks: str | None) -> Sequence[str | None]:
    if decks is None or "," not in decks:
        return [decks]
    words = [word.strip() for word in decks.split(",")]
    if not all(words):
        raise ValueError(f"--decks takes counts with commas between, not {shown(decks)}")
    return words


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
