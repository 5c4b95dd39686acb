"""`write_par_sheet`: a PAR sheet as a workbook, Markdown or CSV file."""

from collections.abc import Iterable
from pathlib import Path

from ..._support.atomic import PathLike, check_target, writing
from ..._support.checks import limited, of_type, one_of
from ..._support.documents import markdown
from ..._support.extras import require
from ..._support.sheets import csv_writer
from ..._support.workbooks import workbook
from .display.par_document import OddsByShoe, by_shoe_label, par_document
from .display.records import csv_records
from .study import Odds


def _write_csv(shoes: OddsByShoe, path: PathLike, overwrite: bool) -> None:
    records = [
        record
        for label, odds in shoes.items()
        for sheet in odds.bets.values()
        for record in csv_records(label, odds, sheet)
    ]
    with csv_writer(path, overwrite=overwrite) as write:
        for number, record in enumerate(records):
            if number == 0:
                write(list(record))
            write(list(record.values()))


def _checked_shoes(odds: Odds | Iterable[Odds]) -> OddsByShoe:
    given = odds if isinstance(odds, Iterable) and not isinstance(odds, str) else [odds]
    results = [
        of_type("odds", each, Odds) for each in limited("odds", given, "give one for each shoe")
    ]
    if not results:
        raise ValueError("odds is empty; give the Odds of at least one shoe")
    if any(each.cases for each in results):
        raise ValueError(
            "a PAR sheet has no place for a peek, and would give the odds without it; leave out "
            "peek=, or price one case with known=. The peek's figures are in .cases and .advantage"
        )
    bets = [{name: sheet.bet for name, sheet in each.bets.items()} for each in results]
    if any(each != bets[0] for each in bets):
        raise ValueError("shoes side by side need the same bets, with the same pays")
    return by_shoe_label(results)


def check_sheet(path: PathLike, *, overwrite: bool) -> str:
    """Refuse a sheet that could not be written. Returns its file ending."""
    ending = one_of("file ending", Path(path).suffix, (".csv", ".md", ".xlsx"))
    if ending == ".xlsx":
        require("openpyxl")
    check_target(path, overwrite=overwrite)
    return ending


def write_par_sheet(
    odds: Odds | Iterable[Odds], path: PathLike, *, overwrite: bool = False
) -> None:
    """Write a PAR sheet: each bet's pay table, with its exact probabilities and returns.

    Args:
        odds: What `odds` found. Several of the same bets, such as for 6 and 8 decks, go side by
            side. Known cards are stated in the sheet; odds with a peek are refused.
        path: Ends in .xlsx (which needs the `xlsx` extra), .md or .csv.
        overwrite: Whether a file that exists may be replaced.
    """
    shoes, ending = _checked_shoes(odds), check_sheet(path, overwrite=overwrite)
    if ending == ".csv":
        _write_csv(shoes, path, overwrite)
        return
    document = par_document(shoes)
    with writing(path, overwrite=overwrite) as file:
        file.write(markdown(document).encode() if ending == ".md" else workbook(document))
