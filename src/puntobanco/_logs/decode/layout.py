"""A mapping's columns, as places in one sheet."""

import functools
import re
from collections.abc import Iterable, Mapping

from ..._support.checks import shown
from .. import cells, notations
from ..bet_names import canonical
from ..mapping import BY_BET, DEALT, SLOTS, TOTALS, WAGER_ROLE, LogMapping
from ..notations import Spelling
from ..sources.sheet import ITEM, Row, Sheet

ON = " on "  # as in the role "stake on tie"
# The forms that cards take. Of several in one log, the first counts.
CARD_GROUPS = (["player_cards", "banker_cards"], SLOTS, ["cards"], DEALT)
CARD_ROLES = frozenset(role for group in CARD_GROUPS for role in group)
_OF_AN_ACCOUNT = ("patron", "balance", "deposit", "withdrawal")  # how those roles begin
_SIGNS = {
    "signs": {"1": "won", "-1": "lost", "0": "pushed"},
    "flags": {"1": "won", "-1": "lost", "0": "not won"},
}


def places_of(sheet: Sheet, mapping: LogMapping) -> dict[str, int]:
    """By role, such as "winner", "stake2" or "stake on tie"."""
    places = {}
    for role, column in mapping.columns.items():
        of_an_item = role.startswith(_OF_AN_ACCOUNT) or bool(WAGER_ROLE.fullmatch(role))
        places[role] = sheet.place(f"columns.{role}", column, any_item=of_an_item)
        if role[-1].isdigit() and re.search(r"\.[0-9]", str(column)) and sheet.find(column) is None:
            del places[role]  # a further wager, in an item that this log's lists never reach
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
            key: [
                sheet.place(f"money.{key}", name, any_item=True)
                for name in mapping.money.get(key, ())
            ]
            for key in (*_SIGNS, "other_stakes")
        }
        self.spellings = {
            role: cells.Memo(spelling).__getitem__
            for role in self.columns
            if (spelling := self._spelling(role, mapping))
        }
        self._cover(in_lists(sheet))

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

    def item_of(self, role: str) -> list[str]:
        """The numbers of the list's item that a role is in: [".2"] for "bets.2.stake"."""
        place = self.columns.get(role, len(self.header))
        return ITEM.findall("".join(self.header[place : place + 1]))

    def add_column(self, name: str) -> bool:
        """A late "bets.2.stake" is read as "bets.1.stake" is. Gives whether the column is read."""
        self.header.append(name)
        if self._cover([len(self.header) - 1]):
            return True
        accounts = (at for role, at in self.columns.items() if role.startswith(_OF_AN_ACCOUNT))
        stem, numbers = _parts(name)
        return bool(numbers) and stem in (_parts(self.header[at])[0] for at in accounts)

    def _cover(self, places: Iterable[int]) -> bool:
        models = cover_items(self.header, self.columns, places)
        self.spellings |= {r: self.spellings[m] for r, m in models.items() if m in self.spellings}
        return bool(models)


def in_lists(sheet: Sheet) -> list[int]:
    names = enumerate(sheet.header)
    return [at for at, name in names if ITEM.search(name) and at not in sheet.ignored]


def cover_items(header: Row, columns: dict[str, int], places: Iterable[int]) -> dict[str, str]:
    """Gives each free place, such as "bets.5.stake", a role like that of "bets.1.stake".

    Returns each role that it adds to `columns`, with the role that was its model.
    """
    models: dict[str, re.Match[str]] = {}  # by stem
    sets: dict[tuple[str, ...], str] = {}  # a wager's number, by its model's and its item's
    for role, place in columns.items():
        if (wager := WAGER_ROLE.fullmatch(role)) and place < len(header):
            stem, numbers = _parts(header[place])
            sets[models.setdefault(stem, wager)[2], *numbers] = wager[2]
    added, last = {}, max((int(number or 1) for number in sets.values()), default=0)
    for place in sorted(set(places).difference(columns.values())):
        stem, numbers = _parts(header[place])
        if numbers and (model := models.get(stem)):
            number = sets.setdefault((model[2], *numbers), str(last + 1))
            last = max(last, int(number or 1))
            if columns.setdefault(model[1] + number, place) == place:
                added[model[1] + number] = model[0]
    return added


def _parts(name: str) -> tuple[str, list[str]]:
    """A name's stem, and the numbers of its item: "betsstake" and [".2"] for "bets.2.stake"."""
    number = ITEM if ITEM.search(name) else re.compile(r"[0-9]+")
    return re.sub(r"[\W_]+", "", number.sub("", name.lower())), number.findall(name)


def _by_code(words: Mapping[str, str]) -> Spelling:
    known = {notations.code(key): word for key, word in words.items()}
    return lambda cell: known.get(notations.code(cell), cell)
