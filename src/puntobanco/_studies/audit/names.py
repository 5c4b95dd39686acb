"""Saying where in a log something was seen, by the log's own names for tables, shoes and rounds."""

import itertools
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..._logs.decode.decoder import _label
from ..._logs.decode.raw import RawDecoder
from ..._logs.decode.rows import Batch as Rows
from ..._logs.log import Log
from ..._support.words import printable

_ROWS_AT_ONCE = 4_096
_LONGEST_NAME = 60  # characters


class Place(NamedTuple):
    """Some consecutive rounds of one shoe."""

    table: int  # a hash of the table's name; 0 if the log gives none
    label: int  # the same for the shoe's name
    row: int  # where the shoe begins; 0 if the log does not mark its shoes
    first: int  # the first round's number; for a round with no number, minus its row
    last: int
    cards: tuple[int, int] | None  # in a raw shoe, the first and last card's places, from 1


class Names:
    """Puts places into words.

    An audit keeps only hashes of the names of tables and shoes. So the few names that an alarm
    needs are found by reading those two columns again, as far as the last of the names.
    """

    def __init__(self, log: Log, places: Iterable[Place]) -> None:
        places = list(places)
        shoes = Counter(shoe[:2] for shoe in {place[:3] for place in places})
        self._reused = {name for name, count in shoes.items() if count > 1}
        wanted = {hashed for place in places for hashed in (place.table, place.label)} - {0}
        self._names: dict[int, str] = {}
        decoder = log._decoder
        if isinstance(decoder, RawDecoder):
            self._names = decoder.names(wanted)
            return
        rows = decoder._rows(decoder.sheet.rows())
        while wanted and (some := list(itertools.islice(rows, _ROWS_AT_ONCE))):
            columns = Rows(some, decoder.layout)
            for cell in dict.fromkeys([*columns.column("table"), *columns.column("shoe")]):
                if (hashed := _label(cell)) in wanted:
                    wanted.remove(hashed)
                    self._names[hashed] = printable(cell.strip().removesuffix(".0")[:_LONGEST_NAME])

    def _named(self, noun: str, hashed: int) -> str:
        name = self._names.get(hashed, "?")
        return name if name.lower().startswith(noun) else f"{noun} {name}"

    def shoe(self, place: Place) -> str:
        """Such as "table 3, shoe 412"; empty if the log has neither tables nor shoes."""
        parts = [self._named("table", place.table)] if place.table else []
        if place.label:
            which = f" from row {place.row}" if place[:2] in self._reused else ""
            parts.append(self._named("shoe", place.label) + which)
        elif place.row:
            parts.append(f"the shoe from row {place.row}")
        return ", ".join(parts)

    def rounds(self, place: Place) -> str:
        """Such as "rounds 41-45", or "rows 3301-3305" where rounds have no numbers."""
        ends = [("round", end) if end >= 0 else ("row", -end) for end in (place.first, place.last)]
        (noun, first), (last_noun, last) = ends
        if noun != last_noun:
            return f"{noun} {first} to {last_noun} {last}"
        rounds = f"{noun} {first}" if first == last else f"{noun}s {first}-{last}"
        return f"{rounds}, cards {place.cards[0]}-{place.cards[1]}" if place.cards else rounds

    def subject(self, place: Place) -> str:
        """To go before a verb: "shoe 412, rounds 41-45,"."""
        shoe = self.shoe(place)
        return f"{shoe}, {self.rounds(place)}," if shoe else f"the deal in {self.rounds(place)}"

    def source(self, place: Place) -> str:
        """To go after "of": "shoe 411 (rounds 7-12)"."""
        shoe = self.shoe(place)
        return f"{shoe} ({self.rounds(place)})" if shoe else self.rounds(place)
