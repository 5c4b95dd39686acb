"""Odds as programs read them: JSON, and the rows of a CSV file."""

from collections.abc import Iterator
from fractions import Fraction

from ...._game.money import written
from ...._game.pay_lines import line_label
from ...._game.wording import lines_in_words, terms_in_words, terms_json
from ...._support.display import flat, json_of, rows_of
from ...._support.packing import Json
from ..study import BetOdds, LineOdds, Odds
from .par_document import (
    BAND_METHOD,
    BAND_ROUNDS,
    FORMAT_VERSION,
    line_return,
    program_version,
    top_award,
)
from .tables import OddsReport


@json_of.register
def _report_json(report: OddsReport) -> Json:
    shoes = [_shoe_json(odds, report.covariances[label]) for label, odds in report.shoes.items()]
    return shoes[0] if len(shoes) == 1 else {"shoes": shoes}


def _shoe_json(result: Odds, matrix: dict[tuple[str, str], Fraction]) -> Json:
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
    return data | _peek_json(result)


def _bet_json(sheet: BetOdds) -> Json:
    labels, terms = _line_labels(sheet), terms_json(sheet.bet)
    if terms:
        terms |= {"offer_rate": float(sheet.offer_rate), **_top_award(sheet)}
    return {
        "title": sheet.bet.title,
        **_figures(sheet),
        **terms,
        "ev_exact": str(sheet.ev),
        "favours_player": sheet.ev > 0,
        "bands": {str(rounds): sheet.band(rounds) for rounds in BAND_ROUNDS},
        "lines": [
            {
                "when": labels[line.line],
                **(_award(line) if sheet.bet.multipliers else {}),
                "pays": written(line.pays),
                "sequences": None if line.sequences is None else str(line.sequences),
                "probability": float(line.probability),
                "one_in": line.one_in,
                "contribution": float(line.contribution),
            }
            for line in sheet.lines
        ],
    }


def _award(line: LineOdds) -> Json:
    return {"line": line.line, "multiplier": line.multiplier}


def _top_award(sheet: BetOdds) -> Json:
    top, chance = top_award(sheet)
    return {
        "top_award": None if top is None else written(top),
        "top_award_probability": float(chance),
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


def _line_labels(sheet: BetOdds) -> list[str]:
    """Each line's `when`, as CSV and JSON give it."""
    return [*map(line_label, sheet.bet.lines), "otherwise"]


def _figures(sheet: BetOdds) -> dict[str, float | None]:
    """The bet's figures, under the names that CSV and JSON give them."""
    names = ("ev", "return_to_player", "house_edge", "house_edge_without_pushes", "hit_rate", "sd")
    exact: dict[str, Fraction | float | None] = {name: getattr(sheet, name) for name in names}
    return {name: None if value is None else float(value) for name, value in exact.items()}


def csv_records(label: str, odds: Odds, sheet: BetOdds) -> Iterator[dict[str, object]]:
    """One row for each line, with the bet's figures repeated. New columns go at the end.

    If any bet of the sheet has a fee, multipliers or an offer, every row has the columns for them.
    """
    figures, top = _figures(sheet), _top_award(sheet)
    has_terms = any(terms_in_words(each.bet) for each in odds.bets.values())
    terms = {
        "fee": written(sheet.bet.fee),
        "offer_rate": float(sheet.offer_rate),
        "terms": " ".join(terms_in_words(sheet.bet)),
    }
    bands = {
        f"{end}_after_{rounds}": value
        for rounds in BAND_ROUNDS
        for end, value in zip(("low", "high"), sheet.band(rounds), strict=True)
    }
    labels, words = _line_labels(sheet), lines_in_words(sheet.bet)
    for line in sheet.lines:
        yield {
            "bet": sheet.bet.name,
            "title": sheet.bet.title,
            "when": labels[line.line],
            "pays": written(line.pays),
            "sequences": line.sequences,
            "probability": float(line.probability),
            "one_in": line.one_in,
            "contribution": float(line.contribution),
            **figures,
            "favours_player": sheet.ev > 0,
            **bands,
            "cards": odds.composition.size if odds.composition else "infinite",
            "format_version": FORMAT_VERSION,
            "shoe": label,
            "known": odds.known,
            "in_words": words[line.line],
            "return": float(line_return(sheet.bet, line)),
            "total_sequences": odds.sequences,
            **top,
            "made_by": program_version(),
            "method": f"exact enumeration; bands by {BAND_METHOD}",
            **(_award(line) | terms if has_terms else {}),
        }


@rows_of.register
def _odds_rows(result: Odds) -> Iterator[Json]:
    """One for each bet; or with a peek, for each thing that it may show."""
    if result.cases:
        for case in _peek_json(result)["cases"]:
            yield {f"card_{place}": values for place, values in case["seen"].items()} | flat(case)
        return
    for name, sheet in result.bets.items():
        offer_rate = float(sheet.offer_rate)
        yield {"bet": name, "title": sheet.bet.title, **_figures(sheet), "offer_rate": offer_rate}


@rows_of.register
def _bet_rows(sheet: BetOdds) -> Iterator[Json]:
    """One for each of the sheet's lines."""
    labels = _line_labels(sheet)
    for line in sheet.lines:
        yield {
            "when": labels[line.line],
            **(_award(line) if sheet.bet.multipliers else {}),
            "pays": float(line.pays),
            "pays_exact": written(line.pays),
            "sequences": line.sequences,
            "probability": float(line.probability),
            "one_in": line.one_in,
            "contribution": float(line.contribution),
        }
