"""Writing a PAR sheet to a file, and the figures that programs read from one."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from ..._game.bets import line_label
from ..._game.money import written
from ..._game.wording import lines_in_words
from ..._support.atomic import PathLike, check_target, writing
from ..._support.checks import limited, of_type, one_of
from ..._support.documents import markdown
from ..._support.extras import require
from ..._support.sheets import csv_writer
from ..._support.workbooks import workbook
from .par_document import (
    BAND_METHOD,
    BAND_ROUNDS,
    FORMAT_VERSION,
    Shoes,
    labelled,
    par_document,
    returned,
    top_award,
    version,
)
from .study import BetOdds, Odds


def conditions(sheet: BetOdds) -> list[str]:
    """Each line's `when`, as CSV and JSON give it."""
    return [*map(line_label, sheet.bet.lines), "otherwise"]


def figures(sheet: BetOdds) -> dict[str, float | None]:
    """The bet's figures, under the names that CSV and JSON give them."""
    names = ("ev", "return_to_player", "house_edge", "house_edge_without_pushes", "hit_rate", "sd")
    exact: dict[str, Fraction | float | None] = {name: getattr(sheet, name) for name in names}
    return {name: None if value is None else float(value) for name, value in exact.items()}


def _records(label: str, odds: Odds, sheet: BetOdds) -> Iterator[dict[str, object]]:
    """A CSV row a line, with the bet's figures repeated on each. New columns go at the end."""
    top, chance = top_award(sheet)
    bands = {
        f"{end}_after_{rounds}": value
        for rounds in BAND_ROUNDS
        for end, value in zip(("low", "high"), sheet.band(rounds), strict=True)
    }
    lines = zip(conditions(sheet), lines_in_words(sheet.bet), sheet.lines, strict=True)
    for when, words, line in lines:
        yield {
            "bet": sheet.bet.name,
            "title": sheet.bet.title,
            "when": when,
            "pays": written(line.pays),
            "sequences": line.sequences,
            "probability": float(line.probability),
            "one_in": line.one_in,
            "contribution": float(line.contribution),
            **figures(sheet),
            "favours_player": sheet.ev > 0,
            **bands,
            "cards": odds.composition.size if odds.composition else "infinite",
            "format_version": FORMAT_VERSION,
            "shoe": label,
            "known": odds.known,
            "in_words": words,
            "return": float(returned(line)),
            "total_sequences": odds.sequences,
            "top_award": None if top is None else written(top),
            "top_award_probability": float(chance),
            "made_by": version(),
            "method": f"exact enumeration; bands by {BAND_METHOD}",
        }


def _write_csv(shoes: Shoes, path: PathLike, overwrite: bool) -> None:
    records = [
        record
        for label, odds in shoes.items()
        for sheet in odds.bets.values()
        for record in _records(label, odds, sheet)
    ]
    with csv_writer(path, overwrite=overwrite) as write:
        for number, record in enumerate(records):
            if number == 0:
                write(list(record))
            write(list(record.values()))


def _shoes(odds: Odds | Iterable[Odds]) -> Shoes:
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
    return labelled(results)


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
    shoes, ending = _shoes(odds), check_sheet(path, overwrite=overwrite)
    if ending == ".csv":
        _write_csv(shoes, path, overwrite)
        return
    document = par_document(shoes)
    with writing(path, overwrite=overwrite) as file:
        file.write(markdown(document).encode() if ending == ".md" else workbook(document))
