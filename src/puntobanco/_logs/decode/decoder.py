"""Rows of text to batches of records."""

import itertools
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..._engine.arrays import Counts, Mask
from ..._engine.pricing.tables import lines
from ..._export.origin import MARK
from ..._game.cards import ABSENT, UNKNOWN
from ..._support.checks import shown
from ..._support.lazy import cached_property
from .. import cells
from ..mapping import LogMapping
from ..other_rows import (
    PassedOver,
    explains_no_round,
    is_figure,
    is_sum,
    resembles_round,
    sides_in,
    stated_count,
    tally,
)
from ..records import Finding, Records, Small
from ..sources.delimited import DIVIDED
from ..sources.sheet import SAMPLE, Row, Sheet
from .accounts import AccountColumns, patron
from .cards import CardColumns
from .layout import Layout
from .rows import Batch, continued, spread
from .shoes import ShoeCounter
from .wagers import WagerColumns

_CELLS_A_BATCH = 2**15  # small enough for the rows to stay in the cache
_FOOTER = 50  # rows
_WITH_PATRONS = 8  # times as many: their stakes vary, and each is settled once a batch

_whole_number = cells.remembered(cells.whole_number)

# The rows that `spread` gives.
_A_ROW_A_ROUND = Sheet("", lambda: iter(()), header=("shoe", "winner"), header_rows=range(0))
_SHOE_AND_WINNER = LogMapping(columns={"shoe": 1, "winner": 2})


class Decoder:
    """Reads one sheet by one mapping, as often as asked."""

    def __init__(self, sheet: Sheet, mapping: LogMapping) -> None:
        self.sheet, self.mapping = sheet, mapping
        self.layout = layout = Layout(sheet, mapping)
        self._by_shoe: Layout | None = None
        if "results" in layout.columns and "winner" not in layout.columns:
            self._by_shoe, self.layout = layout, Layout(_A_ROW_A_ROUND, _SHOE_AND_WINNER)
            self.layout.titles = layout.titles
        self._patrons = cells.Memo(patron)
        self._headings = {_words(row) for row in (self.layout.header, *layout.heading)}
        self._titles = set(map(_words, layout.titles))
        self.cards = CardColumns(self.layout.columns, mapping.cards)
        self.wagers = WagerColumns(self.layout, mapping.money)
        self.accounts = AccountColumns(self.layout, self.wagers)
        self.has_hands = bool(self.cards.roles) or "player_total" in self.layout.columns
        self.direction = -1 if mapping.rows.get("newest_first") else 1
        self.on_late_column: Callable[[str], object] = str  # is given each one that is not read
        self._late: list[int] = []
        self.passed = PassedOver()  # in the latest reading

    def _rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        if self._by_shoe:
            return spread(rows, self._by_shoe)
        rows = itertools.islice(rows, self.layout.skip, None)
        return continued(rows, self.layout.columns) if self.mapping.rows.get("continued") else rows

    @cached_property
    def sample(self) -> Batch:
        return Batch(list(itertools.islice(self._rows(self.sheet.sample), SAMPLE)), self.layout)

    def sampled_records(self) -> Records:
        return self._decode(self._batch(list(self.sample.rows)), self._new_shoes(), 1)

    @cached_property
    def sampled_decks(self) -> set[int]:
        return set(self.sample.read("decks", _whole_number).tolist())

    @property
    def origin(self) -> str:
        """What an export says of how it was made; otherwise empty."""
        texts = (self.sheet.origin, *self.sheet.header)
        return next((text for text in texts if text.startswith(MARK)), "")

    def card_totals(self, batch: Batch) -> Small:
        """The totals of the cards, or UNKNOWN."""
        cards = self.cards.read(batch)
        dealt = (cards[:, :1] >= 0) & (cards[:, :1] != ABSENT)
        return np.where(dealt, lines.totals(np.where(dealt, cards, ABSENT)), UNKNOWN)

    def stated_totals(self, batch: Batch) -> Counts:
        return np.stack([batch.read(f"{s}_total", cells.total) for s in ("player", "banker")], 1)

    def _new_shoes(self) -> ShoeCounter:
        return ShoeCounter(self.direction, row_a_wager=bool(self.mapping.rows.get("repeated")))

    def batches(self, size: int = 0) -> Iterator[Records]:
        rows, first_row, shoes = self._rows(self.sheet.rows()), 1, self._new_shoes()
        most = _CELLS_A_BATCH * (_WITH_PATRONS if "patron" in self.layout.columns else 1)
        size = size or max(most // min(max(len(self.layout.header), 4), 32), 100)
        self.passed = PassedOver()
        while some := list(itertools.islice(rows, size)):
            if len(self.sheet.header) > len(self.layout.header) and not self._by_shoe:
                self._add_late_columns()
            records = self._decode(self._batch(some), shoes, first_row)
            if len(records):
                yield records
                first_row += len(records)

    def _add_late_columns(self) -> None:
        """For the keys of JSON records that the sample did not have."""
        for name in self.sheet.header[len(self.layout.header) :]:
            if not self.layout.add_column(name):
                self._late.append(len(self.layout.header) - 1)
        followed = self.accounts.followed
        self.wagers = WagerColumns(self.layout, self.mapping.money)
        self.accounts = AccountColumns(self.layout, self.wagers)
        if self.accounts.followed != followed:
            raise ValueError(
                f"records have several patrons only after the first {SAMPLE:,}; name a column of "
                f"the later wagers, such as {shown(self.layout.header[-1])}"
            )

    def _batch(self, rows: list[Row]) -> Batch:
        """A row that goes from its four cards straight on to its winner gets its empty slots."""
        batch, columns = Batch(rows, self.layout), self.layout.columns
        places = sorted(columns.get(role, -1) for role in self.cards.roles)
        thirds = sorted(columns.get(role, -1) for role in self.cards.roles[4:])
        if len(places) < 6 or thirds != places[4:] or columns.get("winner", -1) < places[-1]:
            return batch
        for place in np.flatnonzero(batch.widths == len(self.layout.header) - 2).tolist():
            row = [*rows[place][: thirds[0]], "", "", *rows[place][thirds[0] :]]
            if thirds[1] == thirds[0] + 1 and cells.winner(self._winner_cell(row)) >= 0:
                rows[place] = row
        return Batch(rows, self.layout)

    def _decode(self, batch: Batch, shoes: ShoeCounter, first_row: int) -> Records:
        cards, winner = self.cards.read(batch), batch.read("winner", cells.winner)
        totals = self.stated_totals(batch)
        number = batch.read("round", _whole_number)
        bad = {
            "cards": cards[:, 0] == cells.BAD,
            "winner": winner == cells.BAD,
            "total": (totals == cells.BAD).any(axis=1),
        }
        says = (cards[:, 0] >= 0) & (cards[:, 0] != ABSENT) | (totals >= 0).all(axis=1)
        sums = self._sums(batch, says, winner >= 0, number >= 0)
        says |= winner >= 0
        says[sums] = False
        misshapen = self._misshapen(batch)
        for at in [at for at in self._late if any(itertools.compress(batch.at(at), says))]:
            self.on_late_column(self.layout.header[at])
            self._late.remove(at)

        keep, begins = np.ones(len(says), np.bool_), np.zeros(len(says), np.bool_)
        for place in np.flatnonzero(~says).tolist():
            tried = any(mask[place] for mask in bad.values()) or bool(totals[place].max() >= 0)
            keep[place], begins[place] = self._classify(
                batch.rows[place], tried, bool(number[place] >= 0)
            )
        end = int(np.flatnonzero(keep).max(initial=-1)) + 1
        self.passed.footer = [*([] if end else self.passed.footer), *batch.rows[end:]][:_FOOTER]
        unreadable = keep & (~says | misshapen | np.logical_or.reduce(list(bad.values())))
        reasons = {
            place: self._reason(batch, place, bad, misshapen)
            for place in np.flatnonzero(unreadable).tolist()
        }

        wagers, faults = self.wagers.read(batch)
        reasons |= {at: why for at, why in faults.items() if keep[at] and at not in reasons}
        unreadable[list(reasons)] = True
        cards[unreadable], totals[unreadable], winner[unreadable] = ABSENT, UNKNOWN, UNKNOWN
        written = {
            "shoe_label": batch.read("shoe", _label, absent=0) * says,
            "table": batch.read("table", _label, absent=0) * says,
            "number": np.maximum(number, UNKNOWN),
        }
        results = np.column_stack([totals, winner]).astype(np.int8)
        placed, repeat = shoes.follow(written, cards, results, begins, keep)
        roles, kept = self.layout.columns, keep.tolist()
        patrons = [
            list(map(self._patrons.__getitem__, batch.at(at))) for at in self.accounts.patron_places
        ]
        places = np.cumsum(keep) - 1
        return Records(
            first_row=first_row,
            **placed,
            cards=cards[keep],
            totals=totals[keep].astype(np.int8),
            winner=winner[keep].astype(np.int8),
            repeat=repeat & (bool(wagers) or "patron" in roles),
            wagers=wagers if keep.all() else [list(itertools.compress(c, kept)) for c in wagers],
            unreadable=[
                Finding(int(places[at]), "unreadable", *reason) for at, reason in reasons.items()
            ],
            patrons=[list(itertools.compress(names, kept)) for names in patrons],
            accounts=self.accounts.read(batch, next(iter(patrons), None), kept),
            sums=self.accounts.sums(batch, kept),
            decks=batch.read("decks", _whole_number)[keep] if "decks" in roles else None,
        )

    def _sums(self, batch: Batch, has_hands: Mask, has_winner: Mask, numbered: Mask) -> list[int]:
        """The rows, such as "Banker wins, 27", whose label happens to be among the winners."""
        places = np.flatnonzero(has_winner & ~has_hands).tolist()
        if not self.has_hands:  # only the wording tells them from rounds
            labels = batch.column("winner") if self.mapping.rows.get("wins_is_count") else []
            odd = set(filter(says_wins, set(labels)))
            places = [place for place in places if labels[place] in odd] if odd else []
            return [place for place in places if stated_count(batch.rows[place])]
        if not (places := [place for place in places if tally(batch.rows[place]) is not None]):
            return []
        labels = batch.column("winner")
        usual = set(itertools.compress(labels, has_hands.tolist()))

        def is_bare(row: Row) -> bool:
            """Whether nothing but one figure follows the label."""
            return len(words := _words(row)) == 2 and cells.whole_number(words[1]) >= 0

        return [
            place
            for place in places
            if labels[place] not in usual or (is_bare(batch.rows[place]) and not numbered[place])
        ]

    def _misshapen(self, batch: Batch) -> Mask:
        """Rows that stop short of their winner, or run on past the header."""
        width = len(self.layout.header)
        needed = 0 if self.sheet.ragged else self.layout.columns.get("winner", -1) + 1
        misshapen = batch.widths < needed
        if width and not self.sheet.ragged:
            for place in np.flatnonzero(batch.widths > width).tolist():
                misshapen[place] = any(map(str.strip, batch.rows[place][width:]))
        return misshapen

    def _winner_cell(self, row: Row) -> str:
        place = self.layout.columns.get("winner", len(row))
        return row[place] if place < len(row) else ""

    def _classify(self, row: Row, tried: bool, numbered: bool) -> tuple[bool, bool]:
        """For a row with no readable round: is it still a record, and does it begin a shoe?"""
        filled = _words(row)
        if not self.has_hands and cells.tidy(self._winner_cell(row)) == "x":
            return True, False  # among results alone, a slip and not a blank
        if not filled or filled in self._headings:
            return False, False
        captions, self.passed.captions = (
            self.passed.captions,
            sides_in(filled) if self.has_hands else [],
        )
        if self.passed.captions or (len(captions) == len(filled) and all(map(str.isdigit, filled))):
            self.passed.add(row, zip(captions, map(cells.whole_number, filled), strict=False))
            return False, False
        if resembles_round(row):
            return True, False
        words = [cell for cell in filled if cell.strip("-=* ") and cells.whole_number(cell) < 0]
        if any(map(cells.marks_shoe, filled)) and (not tried or len(words) <= 1):
            self.passed.has_markers = True
            return False, True
        garbled = tried and (len(filled) > 1 or len(self.layout.columns) == 1)
        excused = any(map(explains_no_round, words)) or is_sum(row) or filled in self._titles
        excused |= bool(self.cards.roles) and is_figure(filled, numbered=numbered)
        if (numbered or garbled) and not excused:
            return True, False
        self.passed.add(row, filter(None, [stated_count(row)]))
        return False, False

    def _reason(
        self, batch: Batch, place: int, bad: dict[str, Mask], misshapen: Mask
    ) -> tuple[str, str]:
        row, columns = batch.rows[place], self.layout.columns
        whole = shown(",".join(row))
        if len(row) < len(self.layout.header) and any(map(_is_divided, row)):
            return "the record has another separator", whole
        if misshapen[place]:
            return "the record is cut short or runs on", f"{len(row)} fields in {whole}"
        roles = {
            "cards": self.cards.roles,
            "winner": ["winner"],
            "total": ["player_total", "banker_total"],
        }
        for part, mask in bad.items():
            if mask[place]:
                places = [columns[r] for r in roles[part] if columns.get(r, len(row)) < len(row)]
                return f"cannot read the {part}", ", ".join(shown(row[at], 40) for at in places)
        if not self.has_hands and (cell := self._winner_cell(row)):
            return "cannot read the winner", shown(cell, 40)
        return "the record has no cards and no winner", whole


def says_wins(label: str) -> bool:
    return "wins" in label.lower()


def _is_divided(cell: str) -> bool:
    return len(DIVIDED.findall(cell[:300])) > 1 and not cells.is_hand(cell[:300])


def _words(row: Row) -> tuple[str, ...]:
    return tuple(word for word in map(cells.tidy, row) if word not in cells.NOTHING)


@cells.remembered
def _label(cell: str) -> int:
    """A hash of a shoe's or a table's name; 0 for a blank."""
    name = "" if cells.is_blank(cell) else cells.tidy(cell).removesuffix(".0")
    return hash(name) if name else 0
