"""A mapping's columns, as places in one sheet."""

import functools
import re
from collections.abc import Mapping

from ..._support.checks import shown
from .. import cells, notations
from ..bet_names import canonical
from ..mapping import BY_BET, DEALT, SLOTS, TOTALS, WAGER_ROLE, LogMapping
from ..notations import Spelling
from ..sources.sheet import Sheet

ON = " on "  # as in the role "stake on tie"
# The forms that cards take. Of several in one log, the first counts.
CARD_GROUPS = (["player_cards", "banker_cards"], SLOTS, ["cards"], DEALT)
CARD_ROLES = frozenset(role for group in CARD_GROUPS for role in group)
_SIGNS = {
    "signs": {"1": "won", "-1": "lost", "0": "pushed"},
    "flags": {"1": "won", "-1": "lost", "0": "not won"},
}


def places_of(sheet: Sheet, mapping: LogMapping) -> dict[str, int]:
    """By role, such as "winner", "stake2" or "stake on tie"."""
    places = {r: sheet.place(f"columns.{r}", column) for r, column in mapping.columns.items()}
    for table, role in BY_BET.items():
        for bet, column in getattr(mapping, table).items():
            if f"{role}{ON}{canonical(bet)}" in places or not canonical(bet):
                raise ValueError(f"{table}: {shown(bet)} is given twice, or names no bet")
            places[f"{role}{ON}{canonical(bet)}"] = sheet.place(f"{table}.{bet}", column)
    return places


class Layout:
    """Where each role is, and how its cells are rewritten in the usual words."""

    def __init__(self, sheet: Sheet, mapping: LogMapping) -> None:
        self.header, self.ignored, self.name = list(sheet.header), sheet.ignored, sheet.name
        self.skip, self.heading = sheet.rows_above, sheet.heading
        above = enumerate(sheet.sample[: self.skip])
        self.titles = [row for at, row in above if any(row) and at not in sheet.header_rows]
        self.columns = places_of(sheet, mapping)
        self.unit_nets = {  # by bet: an export's columns of what one unit won
            role.partition(ON)[2]: self.columns.pop(role)
            for role in list(self.columns)
            if role.startswith("unit_net")
        }
        self.listed = {
            key: [sheet.place(f"money.{key}", name) for name in mapping.money.get(key, ())]
            for key in (*_SIGNS, "other_stakes")
        }
        self.spellings = {
            role: cells.Memo(spelling).__getitem__
            for role in self.columns
            if (spelling := self._spelling(role, mapping))
        }

    def _spelling(self, role: str, mapping: LogMapping) -> Spelling | None:
        style = mapping.cards
        if role in CARD_GROUPS[0] and style.get("joined", "no") != "no":
            return notations.run_apart(style["joined"])
        if role in CARD_ROLES:
            return notations.card_spelling(style, suits_apart=f"{role}_suit" in self.columns)
        if role.endswith("_suit") and "suits" in style:
            return _by_code(dict(zip(map(str, style["suits"]), "cdhs", strict=True)))
        if role in TOTALS and style.get("totals", "alone") != "alone":
            return functools.partial(notations.TOTAL_IN[style["totals"]], TOTALS.index(role))
        if role in ("winner", "results") and (codes := mapping._codes()):
            return functools.partial(notations.decoded, codes=codes)
        if role.startswith("bet") and mapping.bets:
            return _by_code({str(w): bet for bet, words in mapping.bets.items() for w in words})
        signed = (key for key in _SIGNS if self.columns[role] in self.listed[key])
        return next((_by_code(_SIGNS[key]) for key in signed), None)

    def add_column(self, name: str) -> bool:
        """A late "bets.2.stake" is read as "bets.1.stake" is. Gives whether the column is read."""
        self.header.append(name)
        numbers = re.findall(r"[0-9]+", name)
        for role, place in list(self.columns.items()):
            if numbers and _unnumbered(self.header[place]) == _unnumbered(name):
                if not (wager := WAGER_ROLE.fullmatch(role)):
                    return role.startswith(("patron", "balance"))
                new = wager[1] + numbers[-1]
                if new not in self.columns and WAGER_ROLE.fullmatch(new):
                    self.columns[new] = len(self.header) - 1
                    if role in self.spellings:
                        self.spellings[new] = self.spellings[role]
                    return True
        return False


def _unnumbered(name: str) -> str:
    return re.sub(r"[\W\d_]+", "", name.lower())


def _by_code(words: Mapping[str, str]) -> Spelling:
    known = {notations.code(key): word for key, word in words.items()}
    return lambda cell: known.get(notations.code(cell), cell)
