"""Rows of text to batches of records."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engine import outcomes
from .._engine.arrays import Mask
from .._engine.pricing.tables import lines
from .._game.cards import ABSENT, UNKNOWN
from .._support.checks import shown
from . import cells
from .account_columns import AccountColumns, patron
from .asides import (
    QUOTED,
    is_aside,
    is_figure,
    is_sum,
    resembles_round,
    sides_in,
    stated_count,
    tally,
)
from .card_columns import CardColumns
from .continued import Continued
from .headers import candidates
from .inner_totals import TOTALS, claim_totals
from .layout import Layout
from .notations import UNKNOWN_CODES, borne_out, decoded
from .records import Finding, Records, Small
from .shoe_marks import Shoes
from .sources.delimited import DIVIDED
from .sources.results import results_or_rubbish
from .sources.sheet import SAMPLE, Row, Sheet
from .wager_columns import WagerColumns

_CELLS_A_BATCH = 2**15  # small enough for the rows to stay in the cache
_FOOTER = 50  # rows
_WITH_PATRONS = 8  # times as many: their stakes vary, and each is settled once a batch


class _Batch:
    """Some rows, by role."""

    def __init__(self, rows: Sequence[Row], layout: Layout) -> None:
        self.rows, self._roles, self._spellings = rows, layout.columns, layout.spellings
        self.widths = np.fromiter(map(len, rows), np.int64, len(rows))
        self._narrowest = int(self.widths.min(initial=2**31))

    def at(self, place: int) -> Sequence[str]:
        if place < self._narrowest:
            return list(map(operator.itemgetter(place), self.rows))
        return [row[place] if place < len(row) else "" for row in self.rows]

    def column(self, role: str) -> Sequence[str]:
        if role not in self._roles:
            return [""] * len(self.rows)
        written = self.at(self._roles[role])
        return list(map(self._spellings[role], written)) if role in self._spellings else written

    def read(self, role: str, memo: cells.Memo[int]) -> NDArray[np.int64]:
        if role not in self._roles:
            return np.full(len(self.rows), UNKNOWN)
        return np.fromiter(map(memo.__getitem__, self.column(role)), np.int64, len(self.rows))


class Decoder:
    """Reads one sheet by one layout, as often as asked."""

    def __init__(self, sheet: Sheet, layout: Layout, zero: str | None) -> None:
        self.sheet, self.layout = sheet, layout
        self._by_results = "results" in layout.columns and "winner" not in layout.columns
        if self._by_results:
            columns = {"shoe": 0, "winner": 1}
            self.layout = Layout(list(columns), 0, columns, {}, [], titles=layout.titles)
            self._rows: Callable[[], Iterator[Row]] = lambda: _spread(sheet, layout)
        else:
            self._rows = lambda: itertools.islice(sheet.rows(), layout.skip, None)
        continued, as_written = Continued(self.layout), self._rows
        first_rows = list(itertools.islice(as_written(), SAMPLE))
        self.is_continued = continued.is_usual(first_rows)
        if self.is_continued:
            self._rows = lambda: continued.rows(as_written())
            first_rows = list(continued.rows(first_rows))
        self._winners, self._totals, self._wholes = map(
            cells.Memo, (cells.winner, cells.total, cells.whole)
        )
        self._labels = cells.Memo(lambda cell: hash(_label(cell)) if _label(cell) else 0)
        for role, spelling in layout.spellings.items():
            layout.spellings[role] = cells.Memo(spelling).__getitem__
        self._headings = {_words(row) for row in (self.layout.header, *layout.heading)}
        self._titles = set(map(_words, layout.titles))
        sample = _Batch(first_rows, self.layout)
        self.wagers = WagerColumns(self.layout, sample.column, semicolons=sheet.semicolons)
        self.cards = CardColumns(self.layout, sample.column, zero)
        self._has_hands = bool(self.cards.roles) or "player_total" in self.layout.columns
        labels = sample.column("winner")[:200]
        self._says_wins = sum(map(_says_wins, labels)) > len(labels) / 4
        if layout.coded:
            self._explain_codes(sample)
        if self.cards.roles and self.layout.columns.keys().isdisjoint(TOTALS):
            claim_totals(self.layout, sample.at, self._made(sample))
        self.accounts = AccountColumns(self.layout, self.wagers)
        self.sampled_decks = set(sample.read("decks", self._wholes).tolist())
        self._row_a_wager = self.wagers.has_row_a_wager(sample.column, self.cards.roles)
        self._patrons = cells.Memo(patron)
        steps = np.diff(
            [number for number in sample.read("round", self._wholes).tolist() if number >= 0]
        )
        self.direction = -1 if (steps < 0).sum() > (steps > 0).sum() else 1  # newest first
        self.skips_rounds = (steps * self.direction > 1).sum() > (np.abs(steps) == 1).sum()
        self._has_markers = False
        self.footer: list[Row] = []  # the first rows after the latest record
        self._captions: list[str] = []  # the sides that the latest row with no round named
        self.skipped = 0  # rows with words but no round, in the latest reading
        self.first_skipped: list[Row] = []
        self.counts: dict[str, int | None] = {}  # as such rows state them; None if stated twice
        self.shoes_marked = "shoe" in self.layout.columns or self._sample_has_shoes()

    def _explain_codes(self, sample: _Batch) -> None:
        """Takes the winners' codes from the hands. A log that swaps them all then looks right."""
        layout, made = self.layout, self._made(sample)
        totals = np.where(made >= 0, made, self._stated(sample))
        winners = np.where((totals >= 0).all(axis=1), outcomes.winners(*(totals % 10).T), UNKNOWN)
        name = layout.name(layout.columns["winner"])
        if codes := borne_out(sample.column("winner"), winners.tolist()):
            spelling = functools.partial(decoded, codes=codes)
            layout.spellings["winner"] = cells.Memo(spelling).__getitem__
            layout.doubts.append(
                f"The codes in {name}: winners are checked as "
                f"{','.join(map('='.join, codes.items()))}, which most rounds bear out; "
                "give --winner-codes to check that too."
            )
        elif self._has_hands and "payout" in candidates(name.strip("'")):  # such as 1 for a win
            del layout.columns["winner"]
            layout.doubts.append(f"{name} was not read; if it holds winners, use --winner-codes.")
        else:
            raise ValueError(UNKNOWN_CODES)

    def _made(self, batch: _Batch) -> Small:
        """The totals of the cards, or UNKNOWN."""
        cards = self.cards.read(batch.column)
        dealt = (cards[:, :1] >= 0) & (cards[:, :1] != ABSENT)
        return np.where(dealt, lines.totals(np.where(dealt, cards, ABSENT)), UNKNOWN)

    def _stated(self, batch: _Batch) -> NDArray[np.int64]:
        return np.stack([batch.read(f"{s}_total", self._totals) for s in ("player", "banker")], 1)

    def _sample_has_shoes(self) -> bool:
        """Without an id, a log marks its shoes if its first rows have a marker or a restart."""
        records = next(self.batches(SAMPLE), None)
        return self._has_markers or (records is not None and bool(records.shoe[-1] > 0))

    def batches(self, size: int | None = None) -> Iterator[Records]:
        rows, first_row = self._rows(), 1
        shoes = Shoes(self.direction, row_a_wager=self._row_a_wager)
        most = _CELLS_A_BATCH * (_WITH_PATRONS if "patron" in self.layout.columns else 1)
        size = size or max(most // min(max(len(self.layout.header), 4), 32), 100)
        self.skipped, self.first_skipped, self.counts = 0, [], {}
        self.footer = []
        while some := list(itertools.islice(rows, size)):
            records = self._decode(self._batch(some), shoes, first_row)
            if len(records):
                yield records
                first_row += len(records)

    def _batch(self, rows: list[Row]) -> _Batch:
        """A row that goes from its four cards straight on to its winner gets its empty slots."""
        batch, columns = _Batch(rows, self.layout), self.layout.columns
        places = sorted(columns.get(role, -1) for role in self.cards.roles)
        thirds = sorted(columns.get(role, -1) for role in self.cards.roles[4:])
        if len(places) < 6 or thirds != places[4:] or columns.get("winner", -1) < places[-1]:
            return batch
        for place in np.flatnonzero(batch.widths == len(self.layout.header) - 2).tolist():
            row = [*rows[place][: thirds[0]], "", "", *rows[place][thirds[0] :]]
            if thirds[1] == thirds[0] + 1 and self._winners[self._winner_cell(row)] >= 0:
                rows[place] = row
        return _Batch(rows, self.layout)

    def _decode(self, batch: _Batch, shoes: Shoes, first_row: int) -> Records:
        cards, winner = self.cards.read(batch.column), batch.read("winner", self._winners)
        totals = self._stated(batch)
        number = batch.read("round", self._wholes)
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

        keep, begins = np.ones(len(says), np.bool_), np.zeros(len(says), np.bool_)
        for place in np.flatnonzero(~says).tolist():
            tried = any(mask[place] for mask in bad.values()) or bool(totals[place].max() >= 0)
            keep[place], begins[place] = self._classify(
                batch.rows[place], tried, bool(number[place] >= 0)
            )
        end = int(np.flatnonzero(keep).max(initial=-1)) + 1
        self.footer = [*([] if end else self.footer), *batch.rows[end:]][:_FOOTER]
        unreadable = keep & (~says | misshapen | np.logical_or.reduce(list(bad.values())))
        reasons = {
            place: self._reason(batch, place, bad, misshapen)
            for place in np.flatnonzero(unreadable).tolist()
        }

        wagers = self._wagers(batch, keep, reasons)
        unreadable[list(reasons)] = True
        cards[unreadable], totals[unreadable], winner[unreadable] = ABSENT, UNKNOWN, UNKNOWN
        labels = [
            batch.read(role, self._labels) * (says & (role in self.layout.columns))
            for role in ("shoe", "table")
        ]
        results = np.column_stack([totals, winner]).astype(np.int8)
        placed, repeat = shoes.follow(labels, number, cards, results, begins, keep)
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
            accounts=self.accounts.read(batch.at, next(iter(patrons), None), kept),
            sums=self.accounts.sums(batch.at, kept),
            decks=batch.read("decks", self._wholes)[keep] if "decks" in roles else None,
        )

    def _sums(self, batch: _Batch, has_hands: Mask, has_winner: Mask, numbered: Mask) -> list[int]:
        """The rows, such as "Banker wins, 27", whose label happens to be among the winners."""
        places = np.flatnonzero(has_winner & ~has_hands).tolist()
        if not self._has_hands:  # only the wording tells them from rounds
            labels = [] if self._says_wins else batch.column("winner")
            odd = set(filter(_says_wins, set(labels)))
            places = [place for place in places if labels[place] in odd] if odd else []
            return [place for place in places if stated_count(batch.rows[place])]
        if not (places := [place for place in places if tally(batch.rows[place]) is not None]):
            return []
        labels = batch.column("winner")
        usual = set(itertools.compress(labels, has_hands.tolist()))

        def is_bare(row: Row) -> bool:
            """Whether nothing but one figure follows the label."""
            return len(words := _words(row)) == 2 and cells.whole(words[1]) >= 0

        return [
            place
            for place in places
            if labels[place] not in usual or (is_bare(batch.rows[place]) and not numbered[place])
        ]

    def _misshapen(self, batch: _Batch) -> Mask:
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
        if not self._has_hands and cells.tidy(self._winner_cell(row)) == "x":
            return True, False  # among results alone, a slip and not a blank
        if not filled or filled in self._headings:
            return False, False
        captions, self._captions = self._captions, sides_in(filled) if self._has_hands else []
        if self._captions or (len(captions) == len(filled) and all(map(str.isdigit, filled))):
            return self._pass_over(row, zip(captions, map(cells.whole, filled), strict=False))
        if resembles_round(row):
            return True, False
        words = [cell for cell in filled if cell.strip("-=* ") and cells.whole(cell) < 0]
        if any(map(cells.marks_shoe, filled)) and (not tried or len(words) <= 1):
            self._has_markers = True
            return False, True
        garbled = tried and (len(filled) > 1 or len(self.layout.columns) == 1)
        excused = any(map(is_aside, words)) or is_sum(row) or filled in self._titles
        excused |= bool(self.cards.roles) and is_figure(filled, numbered=numbered)
        if (numbered or garbled) and not excused:
            return True, False
        return self._pass_over(row, filter(None, [stated_count(row)]))

    def _pass_over(self, row: Row, counts: Iterable[tuple[str, int]]) -> tuple[bool, bool]:
        self.skipped += 1
        if self.skipped <= QUOTED:
            self.first_skipped.append(row)
        for name, count in counts:
            self.counts[name] = None if name in self.counts else count
        return False, False

    def _reason(
        self, batch: _Batch, place: int, bad: dict[str, Mask], misshapen: Mask
    ) -> tuple[str, str]:
        row, columns = batch.rows[place], self.layout.columns
        if len(row) < len(self.layout.header) and any(map(_is_divided, row)):
            return "the record has another separator", shown(",".join(row))
        if misshapen[place]:
            return (
                "the record is cut short or runs on",
                f"{len(row)} fields in {shown(','.join(row))}",
            )
        roles = {
            "cards": self.cards.roles,
            "winner": ["winner"],
            "total": ["player_total", "banker_total"],
        }
        for part, mask in bad.items():
            if mask[place]:
                written = [
                    row[columns[r]] for r in roles[part] if columns.get(r, len(row)) < len(row)
                ]
                return f"cannot read the {part}", ", ".join(shown(cell, 40) for cell in written)
        if not self._has_hands and (cell := self._winner_cell(row)):
            return "cannot read the winner", shown(cell, 40)
        return "the record has no cards and no winner", shown(",".join(row))

    def _wagers(
        self, batch: _Batch, keep: Mask, reasons: dict[int, tuple[str, str]]
    ) -> list[list[Any]]:
        """Each set of wager columns. Adds to `reasons` the records that have an unreadable one."""
        count = len(batch.rows)
        sets: list[list[Sequence[Any]]] = [
            [batch.column(role) if role else [None] * count for role in roles]
            for roles in self.wagers.sets
        ]
        if "loss" in self.layout.columns and sets:
            sets[0][2] = list(map(self.wagers.less, sets[0][2], batch.column("loss")))
        sets += [
            [[bet] * count, ["1"] * count, batch.at(at)]
            for bet, at in self.layout.unit_nets.items()
        ]
        columns: list[list[Any]] = []
        for bets, stakes, results in sets:
            column = list(map(self.wagers.read, bets, stakes, results))
            if str in set(map(type, column)):
                for place, wager in enumerate(column):
                    if isinstance(wager, str):
                        column[place] = None
                        if keep[place]:
                            reasons.setdefault(
                                place,
                                (
                                    wager,
                                    ", ".join(shown(c[place] or "", 30) for c in (stakes, results)),
                                ),
                            )
            columns.append(column)
        return columns


def _says_wins(label: str) -> bool:
    return "wins" in label.lower()


def _is_divided(cell: str) -> bool:
    return len(DIVIDED.findall(cell[:300])) > 1 and cells.BAD in cells.hand(cell[:300])


def _words(row: Row) -> tuple[str, ...]:
    return tuple(word for word in map(cells.tidy, row) if word not in cells.NOTHING)


def _label(cell: str) -> str:
    return "" if cells.is_blank(cell) else cells.tidy(cell).removesuffix(".0")


def _spread(sheet: Sheet, layout: Layout) -> Iterator[Row]:
    """A row a shoe, as a row a round."""
    place, spelling = layout.columns["results"], layout.spellings.get("results", str)
    for number, row in enumerate(itertools.islice(sheet.rows(), layout.skip, None)):
        if words := results_or_rubbish(spelling("".join(row[place : place + 1]))):
            yield from ((str(number), word) for word in words if row not in layout.heading)
        else:
            yield "", "", *row  # beside the columns, so that it is reported
