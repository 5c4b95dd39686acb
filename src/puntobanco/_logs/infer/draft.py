"""A mapping while it is being inferred."""

import copy

from ..cells import Memo
from ..decode.decoder import Decoder
from ..decode.layout import ON, cover_items, in_lists, places_of
from ..decode.raw import decoder_of
from ..mapping import BY_BET, LogMapping
from ..sources.sheet import Row, Sheet


class Draft:
    """Begins as what was stated. Each step of the inference fills in keys that are left out."""

    sheet: Sheet

    def __init__(self, stated: LogMapping) -> None:
        self.stated, self.tables = stated, stated._tables()
        self.cards, self.money, self.rows = (self.tables[k] for k in ("cards", "money", "rows"))
        self.header: Row = ()
        self.columns: dict[str, int] = {}  # by role, such as "winner" or "stake on tie"
        self.stated_roles: frozenset[str] = frozenset()
        self.closed: set[int] = set()  # the columns that may not be given a role
        self.has_unknown_codes = False  # for the winners
        self._hands: Memo[bytes] | None = None
        self.doubts: list[tuple[str, str]] = []

    def begin(self, sheet: Sheet) -> None:
        self.tables["source"] = sheet.source  # the same table, to which first_row is added
        self.tables["ignore"] = list(sheet.ignore)
        self.doubts += sheet.doubts.items()
        self.sheet, self.header = sheet, sheet.header
        self.columns = places_of(sheet, self.stated)
        cover_items(sheet.header, self.columns, in_lists(sheet))
        self.stated_roles = frozenset(self.columns)
        for role, place in self.columns.items():
            if place in sheet.ignored:
                raise ValueError(f"ignore has {self.name(place)}, which is also stated as {role}")

    def doubt(self, key: str, text: str) -> None:
        self.doubts.append((key, text))

    def name(self, place: int) -> str:
        return self.sheet.name(place)

    def reference(self, place: int) -> str | int:
        """How a mapping gives the column: by its name, if that leads to it, or else by number."""
        name = "".join(self.header[place : place + 1])
        is_text = name.strip() and len(name) < 200 and name == name.encode(errors="ignore").decode()
        return name if is_text and self.header.index(name) == place else place + 1

    def mapping(self) -> LogMapping:
        tables = copy.deepcopy(self.tables)
        table_of = {role: table for table, role in BY_BET.items()}
        for role, place in self.columns.items():
            kind, _, bet = role.partition(ON)
            if role not in self.stated_roles:
                tables[table_of[kind] if bet else "columns"][bet or role] = self.reference(place)
        return LogMapping(**tables, doubts=tuple(self.doubts))

    def decoder(self, mapping: LogMapping | None = None) -> Decoder:
        """Reads by the mapping, or else by the draft as it stands. No hand is parsed twice."""
        decoder = decoder_of(self.sheet, mapping or self.mapping())
        decoder.cards.hands = self._hands = self._hands or decoder.cards.hands
        return decoder
