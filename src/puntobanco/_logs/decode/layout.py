"""A mapping's columns, as places in one sheet."""

import functools
import re
from collections.abc import Mapping

from ..._support.checks import shown, suggestion
from .. import cells, notations
from ..bet_names import canonical
from ..mapping import BY_BET, DEALT, SLOTS, TOTALS, WAGER_ROLE, LogMapping
from ..notations import Spelling
from ..sources.sheet import Row, Sheet

ON = " on "  # as in the role "stake on tie"
# The forms that cards take. Of several in one log, the first counts.
CARD_GROUPS = (["player_cards", "banker_cards"], SLOTS, ["cards"], DEALT)
CARD_ROLES = frozenset(role for group in CARD_GROUPS for role in group)
_SIGNS = {
    "signs": {"1": "won", "-1": "lost", "0": "pushed"},
    "flags": {"1": "won", "-1": "lost", "0": "not won"},
}


def column_name(header: Row, place: int) -> str:
    named = place < len(header) and header[place].strip()
    return shown(" ".join(header[place].split()), 40) if named else f"column {place + 1}"


def find_column(header: Row, column: str | int, width: int) -> int | None:
    """By its exact name, its name in any case and spacing, or its number from 1."""
    if column in header:
        return header.index(column)
    if isinstance(column, str) and cells.unspaced(column) in (
        names := [*map(cells.unspaced, header)]
    ):
        return names.index(cells.unspaced(column))
    is_number = re.fullmatch(r"[0-9]{1,4}", str(column)) and 1 <= int(column) <= width
    return int(column) - 1 if is_number else None


def place_of(sheet: Sheet, key: str, column: str | int) -> int:
    width = max(map(len, [sheet.header, *sheet.sample])) if str(column).isdigit() else 0
    place = find_column(sheet.header, column, width)
    if place is None and isinstance(column, str) and sheet.source.format != "delimited":
        for _ in sheet.rows():  # a key of JSON records joins the header when it is first seen
            if column in sheet.header:
                return sheet.header.index(column)
    if place is None:
        names = [name[:40] for name in sheet.header[:60] if name]
        choices = suggestion(column, names) if names else "give a column's number, from 1"
        raise ValueError(f"{key}: there is no column {shown(column)}; {choices}")
    return place


def places_of(sheet: Sheet, mapping: LogMapping) -> dict[str, int]:
    """By role, such as "winner", "stake2" or "stake on tie"."""
    places = {r: place_of(sheet, f"columns.{r}", column) for r, column in mapping.columns.items()}
    for table, role in BY_BET.items():
        for bet, column in getattr(mapping, table).items():
            if f"{role}{ON}{canonical(bet)}" in places or not canonical(bet):
                raise ValueError(f"{table}: {shown(bet)} is given twice, or names no bet")
            places[f"{role}{ON}{canonical(bet)}"] = place_of(sheet, f"{table}.{bet}", column)
    return places


class Layout:
    """Where each role is, and how its cells are rewritten in the usual words."""

    def __init__(self, sheet: Sheet, mapping: LogMapping) -> None:
        self.header, self.ignored = list(sheet.header), sheet.ignored
        self.skip = mapping.source.get("first_row", sheet.header_rows.stop + 1) - 1
        self.heading = [sheet.sample[at] for at in sheet.header_rows]
        above = enumerate(sheet.sample[: self.skip])
        self.titles = [row for at, row in above if any(row) and at not in sheet.header_rows]
        self.doubts = [text for _, text in mapping.doubts]
        self.columns = places_of(sheet, mapping)
        self.unit_nets = {  # by bet: an export's columns of what one unit won
            role.partition(ON)[2]: self.columns.pop(role)
            for role in list(self.columns)
            if role.startswith("unit_net")
        }
        self.listed = {
            key: [place_of(sheet, f"money.{key}", name) for name in mapping.money.get(key, ())]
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
            apart = f"{role}_suit" in self.columns
            return notations.card_spelling(
                {k: style[k] for k in style if k != "suits" or not apart}
            )
        if role.endswith("_suit") and "suits" in style:
            return _by_code(dict(zip(map(str, style["suits"]), "cdhs", strict=True)))
        if role in TOTALS and style.get("totals", "alone") != "alone":
            return functools.partial(notations.TOTAL_IN[style["totals"]], TOTALS.index(role))
        if role in ("winner", "results") and (codes := mapping._codes()):
            return functools.partial(notations.decoded, codes=codes)
        signed = (key for key in _SIGNS if self.columns[role] in self.listed[key])
        return next((_by_code(_SIGNS[key]) for key in signed), None)

    def name(self, place: int) -> str:
        return column_name(self.header, place)

    def add_column(self, name: str) -> bool:
        """A late "bets.2.stake" is read as "bets.1.stake" is. Gives whether the column is read."""
        self.header.append(name)
        numbers = re.findall(r"[0-9]+", name)
        for role, place in list(self.columns.items()):
            if numbers and _unnumbered(self.header[place]) == _unnumbered(name):
                if not (wager := WAGER_ROLE.fullmatch(role)):
                    return role.startswith(("patron", "balance"))
                if (new := wager[1] + numbers[-1]) not in self.columns and WAGER_ROLE.fullmatch(
                    new
                ):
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
