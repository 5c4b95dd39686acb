"""Finding the columns that are written in one of the `notations`."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from ..._engine import outcomes
from ..._game.cards import DECK, RANKS, UNKNOWN
from ..._game.rules import Winner
from ..._support.caller import option
from .. import cells, notations
from ..decode.layout import CARD_ROLES
from ..mapping import TOTALS
from ..notations import WinnerCodes
from ..sources.results import results_or_rubbish, share_of_results
from .draft import Draft
from .headers import FEWEST_CARDS, candidates
from .sample import Sample, share_fitting

Possible: TypeAlias = Mapping[int, list[str]]  # by column, the roles that its name allows

_THIRDS = {"player3", "banker3", "card5", "card6"}


def _card_roles(possible: Possible) -> dict[int, str]:
    return {at: role for at, roles in possible.items() for role in roles if role in CARD_ROLES}


def _with_numbers(data: Sample, possible: Possible) -> dict[str, tuple[int, list[list[int]]]]:
    """By a role of cards, the column that holds only numbers, and those numbers."""
    named = _card_roles(possible)
    found: dict[str, tuple[int, list[list[int]]]] = {}
    for place in sorted(possible, key=lambda place: place not in named):
        if found and place not in named:
            break
        role = named.get(place, "cards")
        numbers = list(map(notations.numbers_in, data.filled(place)))
        fitting = [each for each in numbers if FEWEST_CARDS.get(role, 1) <= len(each) <= 8]
        if len(fitting) >= 0.8 * len(numbers) > 0:
            found.setdefault(role, (place, fitting))
    return found


def numbered_cards(draft: Draft, data: Sample, possible: Possible) -> tuple[set[int], str]:
    """The columns whose cards are numbered through the deck, if nothing says how; and a message."""
    if notations.card_spelling(draft.cards) or draft.cards.get("joined", "no") != "no":
        return set(), ""
    named, found = _card_roles(possible), dict(_with_numbers(data, possible).values())
    numbers = [number for column in found.values() for cell in column for number in cell[:6]]
    high = [number for number in numbers if len(RANKS) < number <= DECK]
    spelled = (r for at, r in named.items() if data.filled(at) and data.share(at, r) > 0.8)
    if len(set(high)) <= 3 or len(high) <= 0.3 * len(numbers) or set(spelled) - _THIRDS:
        return set(), ""
    span = "1 to 52" if max(high) == DECK or min(numbers) > 0 else "0 to 51, or 1 to 52"
    return set(found), (
        f"the cards are numbers from {span}, and the file does not say which number is which "
        f"card; say so with {option('--card-numbers')}, {notations.NUMBERINGS}"
    )


def claim_cards(draft: Draft, data: Sample, possible: Possible) -> dict[str, int]:
    """The columns of cards that are in the notation which the mapping states."""
    if "numbers" in draft.cards:
        if not (found := _with_numbers(data, possible)):
            raise ValueError(
                f"cards.numbers ({option('--card-numbers')}) does nothing: no column has cards as "
                "numbers"
            )
        claims = {role: place for role, (place, _) in found.items()}
        may_have_totals = draft.stated_roles.isdisjoint(TOTALS) and "totals" not in draft.cards
        if may_have_totals and "cards" in found and len(found["cards"][1][0]) == 8:
            draft.cards["totals"] = "after-slots"
            claims |= dict.fromkeys(TOTALS, claims["cards"])
        return claims
    keys = [f"cards.{key}" for key in ("rank", "suit", "ranks", "suits") if key in draft.cards]
    spelling, claims = _stated_spelling(draft, data, possible), {}
    for place, role in _card_roles(possible).items() if keys else ():
        if share_fitting(map(spelling, data.filled(place)), role) >= 0.5:
            claims.setdefault(role, place)
    if keys and not claims.keys() - _THIRDS:
        raise ValueError(f"no column that is named for cards can be read by {', '.join(keys)}")
    return claims


def _stated_spelling(draft: Draft, data: Sample, possible: Possible) -> notations.Spelling:
    """With the order of rank and suit, for the whole log, in which more cards can be read."""
    apart = any(role.endswith("_suit") for roles in possible.values() for role in roles)
    ways = [
        notations.card_spelling(draft.cards | {"suit_first": first}, suits_apart=apart) or str
        for first in (False, True)
    ]
    if ways[0] is not str and draft.cards.keys().isdisjoint(["suit_first", "rank"]):
        written = [cell for place in _card_roles(possible) for cell in data.filled(place)]
        by_rank, by_suit = (" ".join(map(way, written)) for way in ways)
        if by_rank != by_suit and by_rank.count("?") == by_suit.count("?"):
            raise ValueError("cards.suit_first must be stated, since the cards fit either order")
        draft.cards["suit_first"] = by_suit.count("?") < by_rank.count("?")
    return ways[bool(draft.cards.get("suit_first"))]


def claim_runs(draft: Draft, data: Sample, possible: Possible) -> dict[str, int]:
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
    other_tens = any(re.search("(?<!1)0|t", cells.tidy(cell)) for cell in sample)
    joined = draft.cards.setdefault("joined", "characters" if other_tens else "with-10")
    return {} if joined == "no" else places


def _ascending(data: Sample, places: Mapping[str, int]) -> bool:
    columns = [list(map(cells.whole_number, data.filled(place))) for place in places.values()]
    return all(column == sorted(column) and column[0] >= 0 for column in columns)


def claim_winner(draft: Draft, data: Sample, possible: Possible) -> dict[str, int]:
    """Winners in code, whether or not the mapping explains the codes."""
    codes = draft.stated._codes()
    named = [place for place, roles in possible.items() if {"winner", "results"} & set(roles)]
    unnamed = [place for place, roles in possible.items() if not roles]
    if not codes:
        if any(data.holds(p, "results") for p in named + unnamed):
            return {}
        every = [role for roles in possible.values() for role in roles]
        is_paid = "stake" in every and every.count("payout") == 1  # the wager's only result
        coded = [
            place
            for place in named
            if notations.are_codes(data.filled(place))
            and not (is_paid and "payout" in possible[place])
        ]
        draft.has_unknown_codes = bool(coded) and draft.columns.get("winner", coded[0]) == coded[0]
        return {"winner": coded[0]} if coded else {}

    spelling = functools.partial(notations.decoded, codes=codes)
    stated = [draft.columns[role] for role in ("winner", "results") if role in draft.columns]
    named, unnamed = (stated, []) if stated else (named, unnamed)
    for places in (named, unnamed):
        fitting = {}
        for place in places:
            filled = [results_or_rubbish(spelling(cell[:1000])) for cell in data.filled(place)]
            words = [word for cell in filled for word in cell]
            if share_of_results(words) >= (0.5 if places is named else 0.8):
                fitting[place] = "results" if len(words) > 2 * len(filled) else "winner"
        if len(fitting) == 1 or (fitting and places is named):
            place, role = next(iter(fitting.items()))
            return {} if stated else {role: place}
    raise ValueError(
        f"no one column holds the codes of [winners] or {option('--winner-codes')}; check them, or "
        f"name the column with {option('--column winner=NAME')}"
    )


def explain_codes(draft: Draft) -> None:
    """Takes the winners' codes from the hands. A log that swaps them all then looks right."""
    decoder, name = draft.decoder(), draft.name(draft.columns["winner"])
    made, how = decoder.card_totals(decoder.sample), option("--winner-codes")
    totals = np.where(made >= 0, made, decoder.stated_totals(decoder.sample))
    winners = np.where((totals >= 0).all(axis=1), outcomes.winners(*(totals % 10).T), UNKNOWN)
    roles = candidates(name.strip("'"))  # under "Win", 1 may be a wager's result
    if codes := _codes_that_fit(decoder.sample.column("winner"), winners.tolist()):
        draft.tables["winners"] = {side: [key] for key, side in codes.items()}
        draft.doubt(
            "winners",
            f"The codes in {name}: winners are checked as "
            f"{','.join(map('='.join, codes.items()))}, which most rounds bear out; "
            f"give {how} to check that too.",
        )
    elif decoder.has_hands and "payout" in roles and "winner" not in draft.stated_roles:
        del draft.columns["winner"]
        draft.doubt("winners", f"{name} was not read; if it holds winners, use {how}.")
    else:
        raise ValueError(notations.unknown_codes())


def _codes_that_fit(written: Sequence[str], winners: Sequence[int]) -> WinnerCodes | None:
    """The codes, if each goes with a winner of its own in most rounds."""
    pairs = Counter(
        (notations.code(w), side) for w, side in zip(written, winners, strict=True) if side >= 0
    )
    used = Counter(key for key, _ in pairs.elements() if not cells.is_blank(key))
    keys = [key for key, _ in used.most_common(3)]

    def agreeing(sides: Sequence[Winner]) -> int:
        return sum(pairs[pair] for pair in zip(keys, sides, strict=True))

    best = max(itertools.permutations(Winner, len(keys)), key=agreeing)
    unexplained = {side for key, side in pairs if key in keys} - set(best)  # as by a win or a loss
    if not used or unexplained or agreeing(best) < 0.8 * used.total():
        return None
    return dict(sorted((key, side.name.lower()) for key, side in zip(keys, best, strict=True)))
