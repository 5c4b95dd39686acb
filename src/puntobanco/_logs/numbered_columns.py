"""Finding the columns that are written in one of the `notations`."""

import functools
import re
from collections.abc import Collection, Mapping
from typing import TypeAlias

from .._game.cards import DECK, RANKS
from .._game.rules import Winner
from . import cells, notations
from .column_sample import Sample
from .notations import Codes, Spelling
from .sources.results import results_or_rubbish, share_of_results

Possible: TypeAlias = Mapping[int, list[str]]  # by column, the roles that its name allows
Claims: TypeAlias = dict[str, tuple[int, Spelling]]  # by role

_CARD_ROLE = re.compile(r"\w*cards|(player|banker|card)\d")
_FEWEST = {"cards": 4, "player_cards": 2, "banker_cards": 2}  # cards in a cell


class UnknownNumberingError(ValueError):
    """Cards are numbered through the deck, in these columns, and nothing says how."""

    def __init__(self, message: str, places: Collection[int] = ()) -> None:
        super().__init__(message)
        self.places = places


def claim_cards(data: Sample, possible: Possible, deck: Mapping[int, str] | None) -> Claims:
    """Cards that are numbered through the deck. Without the numbering, they are refused."""
    named = {
        place: role
        for place, roles in possible.items()
        for role in filter(_CARD_ROLE.fullmatch, roles)
    }
    found: dict[str, tuple[int, list[list[int]]]] = {}
    for place in sorted(possible, key=lambda place: place not in named):
        if found and place not in named:
            break
        role = named.get(place, "cards")
        numbers = list(map(notations.numbers_in, data.filled(place)))
        fitting = [each for each in numbers if _FEWEST.get(role, 1) <= len(each) <= 8]
        if len(fitting) >= 0.8 * len(numbers) > 0:
            found.setdefault(role, (place, fitting))
    if deck is None:
        _refuse_numbered(data, named, dict(found.values()))
        return {}
    if not found:
        raise ValueError("--card-numbers does nothing: no column has cards as numbers")
    claims = {role: (place, notations.by_number(deck)) for role, (place, _) in found.items()}
    if "cards" in found and len(found["cards"][1][0]) == 8:
        for side in (Winner.PLAYER, Winner.BANKER):
            claims[f"{side.name.lower()}_total"] = found["cards"][0], notations.total_after(side)
    return claims


def _refuse_numbered(
    data: Sample, named: Mapping[int, str], found: Mapping[int, list[list[int]]]
) -> None:
    numbers = [number for column in found.values() for cell in column for number in cell[:6]]
    high = [number for number in numbers if len(RANKS) < number <= DECK]
    if len(set(high)) > 3 and len(high) > 0.3 * len(numbers):
        spelled = (p for p, role in named.items() if data.filled(p) and data.share(p, role) > 0.8)
        if not any(
            named[place] not in ("player3", "banker3", "card5", "card6") for place in spelled
        ):
            raise UnknownNumberingError(notations.unknown_numbering(min(numbers), max(high)), found)


def claim_runs(data: Sample, possible: Possible) -> Claims:
    """Hands such as "904". Under a bare "Player", numbers may be stakes or tallies instead."""
    places, sample, named = {}, [], True
    for place, roles in possible.items():
        for role in {"player_cards", "banker_cards"} & set(roles):
            filled = data.filled(place)
            runs = list(filter(notations.is_run, filled))
            if len(runs) >= 0.7 * len(filled) > 0:
                places[role], named = place, named and roles == [role]
                sample += runs
            elif filled and data.share(place, role) >= 0.5:
                return {}
    varied = len(set(sample)) > min(len(sample) / 2, 50) and len(set(map(len, sample))) > 1
    varied &= len({cell[0] for cell in sample}) > min(len(sample) / 4, 7)
    varied &= len({cell[-1] for cell in sample}) > min(len(sample) / 4, 7)
    if len(places) < 2 or not (named or (varied and not _ascending(data, places))):
        return {}
    return {role: (place, notations.run_apart(sample)) for role, place in places.items()}


def _ascending(data: Sample, places: Mapping[str, int]) -> bool:
    columns = [list(map(cells.whole, data.filled(place))) for place in places.values()]
    return all(column == sorted(column) and column[0] >= 0 for column in columns)


def claim_winner(data: Sample, possible: Possible, codes: Codes) -> Claims:
    """Winners in code. Without the codes, the spelling is one that changes nothing."""
    named = [place for place, roles in possible.items() if {"winner", "results"} & set(roles)]
    unnamed = [place for place, roles in possible.items() if not roles]
    if not codes:
        if any(data.filled(p) and data.share(p, "results") >= 0.8 for p in named + unnamed):
            return {}
        every = [role for roles in possible.values() for role in roles]
        is_paid = "stake" in every and every.count("payout") == 1  # the wager's only result
        coded = [
            place
            for place in named
            if notations.are_codes(data.filled(place))
            and not (is_paid and "payout" in possible[place])
        ]
        return {"winner": (coded[0], str)} if coded else {}

    spelling = functools.partial(notations.decoded, codes=codes)
    for places in (named, unnamed):
        fitting = {}
        for place in places:
            filled = [results_or_rubbish(spelling(cell[:1000])) for cell in data.filled(place)]
            words = [word for cell in filled for word in cell]
            if share_of_results(words) >= (0.5 if places is named else 0.8):
                fitting[place] = "results" if len(words) > 2 * len(filled) else "winner"
        if len(fitting) == 1 or (fitting and places is named):
            place, role = next(iter(fitting.items()))
            return {role: (place, spelling)}
    raise ValueError(
        "no one column holds the codes of --winner-codes; check them, or name the column with "
        "--column winner=NAME"
    )
