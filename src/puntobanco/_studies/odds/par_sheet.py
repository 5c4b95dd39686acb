"""PAR sheets: the tables of an `Odds`, and writing them to a file."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from ..._game.money import written
from ..._support.atomic import PathLike, check_target, writing
from ..._support.checks import of_type, one_of
from ..._support.sheets import Row, csv_writer, markdown_table, markdown_text
from .study import BetOdds, Odds

FORMAT_VERSION = 1
BAND_ROUNDS = tuple(10**power for power in range(3, 8))
LINE_HEADERS = ("When", "Pays", "Sequences", "Probability", "One in", "Return")
BAND_HEADERS = ("After rounds", "95% of returns from", "to")


def heading(odds: Odds) -> str:
    given = f", the next being {odds.known}" if odds.known else ""
    if odds.composition is None:
        return f"An infinite deck{given}"
    return f"{odds.composition.size} cards{given}, {odds.sequences:,} six-card sequences"


def conditions(sheet: BetOdds) -> list[str]:
    return [*map(str, sheet.bet.lines), "otherwise"]


def warning(sheet: BetOdds) -> str:
    return f"THIS BET FAVOURS THE PLAYER, by {float(sheet.ev):.4%}" if sheet.ev > 0 else ""


def line_rows(sheet: BetOdds) -> Iterator[Row]:
    for when, line in zip(conditions(sheet), sheet.lines, strict=True):
        yield (
            when,
            written(line.pays),
            "-" if line.sequences is None else f"{line.sequences:,}",
            f"{float(line.probability):.6{'e' if 0 < line.probability < 1e-4 else 'f'}}",
            "never" if line.one_in is None else f"{line.one_in:,.2f}",
            f"{float(line.contribution):+.6f}",
        )


def figures(sheet: BetOdds) -> dict[str, float | None]:
    """The bet's figures, under the names that CSV and JSON give them."""
    names = ("ev", "return_to_player", "house_edge", "house_edge_without_pushes", "hit_rate", "sd")
    exact: dict[str, Fraction | float | None] = {name: getattr(sheet, name) for name in names}
    return {name: None if value is None else float(value) for name, value in exact.items()}


def summary(sheet: BetOdds) -> list[str]:
    shares = {k: "undefined" if v is None else f"{v:.4%}" for k, v in figures(sheet).items()}
    return [
        f"House edge {shares['house_edge']} "
        f"({shares['house_edge_without_pushes']} without pushes); "
        f"return to player {shares['return_to_player']}.",
        f"Expected return {float(sheet.ev):+.6f}; hit rate {shares['hit_rate']}; "
        f"standard deviation {sheet.sd:.4f}.",
    ]


def band_rows(sheet: BetOdds) -> Iterator[Row]:
    for rounds in BAND_ROUNDS:
        yield f"{rounds:,}", *(f"{end:.2%}" for end in sheet.band(rounds))


def _markdown(odds: Odds) -> bytes:
    parts = [f"# PAR sheet\n\n{heading(odds)}. Format version {FORMAT_VERSION}.\n"]
    for name, sheet in odds.bets.items():
        parts.append(f"## {markdown_text(sheet.bet.title)} ({markdown_text(name)})\n")
        if warning(sheet):
            parts.append(f"**{warning(sheet)}**\n")
        parts.append(markdown_table(LINE_HEADERS, line_rows(sheet)))
        parts.append("\n".join(summary(sheet)) + "\n")
        parts.append(markdown_table(BAND_HEADERS, band_rows(sheet)))
    return "\n".join(parts).encode()


def _csv_rows(odds: Odds) -> list[Row]:
    """A row a line, with the bet's figures repeated on each."""
    records = [
        {
            "bet": name,
            "title": sheet.bet.title,
            "when": when,
            "pays": written(line.pays),
            "sequences": line.sequences,
            "probability": float(line.probability),
            "one_in": line.one_in,
            "contribution": float(line.contribution),
            **figures(sheet),
            "favours_player": sheet.ev > 0,
            **{
                f"{end}_after_{rounds}": value
                for rounds in BAND_ROUNDS
                for end, value in zip(("low", "high"), sheet.band(rounds), strict=True)
            },
            "cards": odds.composition.size if odds.composition else "infinite",
            "format_version": FORMAT_VERSION,
            **({"known": odds.known} if odds.known else {}),
        }
        for name, sheet in odds.bets.items()
        for when, line in zip(conditions(sheet), sheet.lines, strict=True)
    ]
    return [*map(list, records[:1]), *(list(record.values()) for record in records)]


def check_sheet(path: PathLike, *, overwrite: bool) -> str:
    """Refuse a sheet that could not be written. Returns its file ending."""
    ending = one_of("file ending", Path(path).suffix, (".csv", ".md"))
    check_target(path, overwrite=overwrite)
    return ending


def write_par_sheet(odds: Odds, path: PathLike, *, overwrite: bool = False) -> None:
    """Write the PAR sheet of every bet as CSV (.csv) or Markdown (.md)."""
    of_type("odds", odds, Odds)
    if check_sheet(path, overwrite=overwrite) == ".md":
        with writing(path, overwrite=overwrite) as file:
            file.write(_markdown(odds))
    else:
        with csv_writer(path, overwrite=overwrite) as write:
            for row in _csv_rows(odds):
                write(row)
