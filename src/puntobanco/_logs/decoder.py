"""Rows of text to batches of records."""

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engine.arrays import Mask
from .._engine.pricing.lines import ABSENT, UNKNOWN
from .._support.checks import shown
from . import cells
from .card_columns import CardColumns
from .delimited import results_in
from .layout import Layout
from .records import Finding, Records
from .sheet import SAMPLE, Row, Sheet
from .shoe_marks import Shoes
from .wager_columns import WagerColumns

_CELLS_A_BATCH = 2**15  # small enough for the rows to stay in the cache


class _Batch:
    """Some rows, by role."""

    def __init__(self, rows: Sequence[Row], layout: Layout) -> None:
        self.rows, self._roles = rows, layout.columns
        self.widths = np.fromiter(map(len, rows), np.int64, len(rows))
        self._narrowest = int(self.widths.min(initial=2**31))

    def at(self, place: int) -> Sequence[str]:
        if place < self._narrowest:
            return list(map(operator.itemgetter(place), self.rows))
        return [row[place] if place < len(row) else "" for row in self.rows]

    def column(self, role: str) -> Sequence[str]:
        return self.at(self._roles[role]) if role in self._roles else [""] * len(self.rows)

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
            self.layout = Layout(["shoe", "winner"], 0, {"shoe": 0, "winner": 1}, {}, [])
            self._rows: Callable[[], Iterator[Row]] = lambda: _spread(sheet, layout)
        else:
            self._rows = lambda: itertools.islice(sheet.rows(), layout.skip, None)
        self._winners, self._totals, self._wholes = map(
            cells.Memo, (cells.winner, cells.total, cells.whole)
        )
        self._labels = cells.Memo(lambda cell: hash(_label(cell)) if _label(cell) else 0)
        sample = _Batch(list(itertools.islice(self._rows(), SAMPLE)), self.layout)
        self.wagers = WagerColumns(self.layout, sample.column, semicolons=sheet.semicolons)
        self.cards = CardColumns(self.layout, sample.column, zero)
        steps = np.diff(
            [number for number in sample.read("round", self._wholes).tolist() if number >= 0]
        )
        self._direction = -1 if (steps < 0).sum() > (steps > 0).sum() else 1  # newest first
        self._has_markers = False
        self.skipped = 0  # rows with words but no round, in the latest reading
        self.shoes_marked = "shoe" in self.layout.columns or self._sample_has_shoes()

    def _sample_has_shoes(self) -> bool:
        """Without an id, a log marks its shoes if its first rows have a marker or a restart."""
        records = next(self.batches(SAMPLE), None)
        return self._has_markers or (records is not None and bool(records.shoe[-1] > 0))

    def batches(self, size: int | None = None) -> Iterator[Records]:
        rows, shoes, first_row = self._rows(), Shoes(self._direction), 1
        size = size or max(_CELLS_A_BATCH // min(max(len(self.layout.header), 4), 32), 100)
        self.skipped = 0
        while some := list(itertools.islice(rows, size)):
            records = self._decode(_Batch(some, self.layout), shoes, first_row)
            if len(records):
                yield records
                first_row += len(records)

    def _decode(self, batch: _Batch, shoes: Shoes, first_row: int) -> Records:
        cards, winner = self.cards.read(batch.column), batch.read("winner", self._winners)
        totals = np.stack(
            [batch.read(f"{s}_total", self._totals) for s in ("player", "banker")], axis=1
        )
        number = batch.read("round", self._wholes)
        bad = {
            "cards": cards[:, 0] == cells.BAD,
            "winner": winner == cells.BAD,
            "total": (totals == cells.BAD).any(axis=1),
        }
        says = (
            (cards[:, 0] >= 0) & (cards[:, 0] != ABSENT) | (winner >= 0) | (totals >= 0).all(axis=1)
        )
        misshapen = self._misshapen(batch)

        keep, begins = np.ones(len(says), np.bool_), np.zeros(len(says), np.bool_)
        for place in np.flatnonzero(~says).tolist():
            tried = any(mask[place] for mask in bad.values())
            keep[place], begins[place] = self._classify(
                batch.rows[place], tried, bool(number[place] >= 0)
            )
        unreadable = keep & (~says | misshapen | np.logical_or.reduce(list(bad.values())))
        reasons = {
            place: self._reason(batch, place, bad, misshapen)
            for place in np.flatnonzero(unreadable).tolist()
        }

        wagers = self._wagers(batch, keep, reasons)
        unreadable[list(reasons)] = True
        cards[unreadable], totals[unreadable], winner[unreadable] = ABSENT, UNKNOWN, UNKNOWN
        labels = [
            batch.read(role, self._labels) * says
            for role in ("shoe", "table")
            if role in self.layout.columns
        ]
        shoe, repeat = shoes.follow(labels, number, cards, begins, keep)
        places = np.cumsum(keep) - 1
        return Records(
            first_row=first_row,
            shoe=shoe,
            cards=cards[keep],
            totals=totals[keep].astype(np.int8),
            winner=winner[keep].astype(np.int8),
            repeat=repeat & bool(wagers),
            wagers=[list(itertools.compress(column, keep.tolist())) for column in wagers],
            unreadable=[
                Finding(int(places[at]), "unreadable", *reason) for at, reason in reasons.items()
            ],
        )

    def _misshapen(self, batch: _Batch) -> Mask:
        """Rows that stop short of their winner, or run on past the header."""
        width = len(self.layout.header)
        needed = 0 if self.sheet.ragged else self.layout.columns.get("winner", -1) + 1
        misshapen = batch.widths < needed
        if width and not self.sheet.ragged:
            for place in np.flatnonzero(batch.widths > width).tolist():
                misshapen[place] = any(map(str.strip, batch.rows[place][width:]))
        return misshapen

    def _classify(self, row: Row, tried: bool, numbered: bool) -> tuple[bool, bool]:
        """For a row with no readable round: is it still a record, and does it begin a shoe?"""
        filled = [cell for cell in row if not cells.is_blank(cell)]
        if not filled or list(map(cells.tidy, filled)) == [
            cells.tidy(c) for c in self.layout.header if not cells.is_blank(c)
        ]:
            return False, False
        words = [cell for cell in filled if cell.strip("-=* ") and cells.whole(cell) < 0]
        if any(map(cells.marks_shoe, filled)) and (not tried or len(words) <= 1):
            self._has_markers = True
            return False, True
        garbled = tried and (len(filled) > 1 or len(self.layout.columns) == 1)
        if (numbered or garbled) and not any(map(cells.is_aside, words)):
            return True, False
        self.skipped += 1
        return False, False

    def _reason(
        self, batch: _Batch, place: int, bad: dict[str, Mask], misshapen: Mask
    ) -> tuple[str, str]:
        row, columns = batch.rows[place], self.layout.columns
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
        return "the record has no cards and no winner", shown(",".join(row))

    def _wagers(
        self, batch: _Batch, keep: Mask, reasons: dict[int, tuple[str, str]]
    ) -> list[list[Any]]:
        """Each set of wager columns. Adds to `reasons` the records that have an unreadable one."""
        count = len(batch.rows)
        sets = [list(map(batch.column, roles)) for roles in self.wagers.sets]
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
                                (wager, f"{shown(stakes[place], 30)}, {shown(results[place], 30)}"),
                            )
            columns.append(column)
        return columns


def _label(cell: str) -> str:
    return "" if cells.is_blank(cell) else cells.tidy(cell).removesuffix(".0")


def _spread(sheet: Sheet, layout: Layout) -> Iterator[Row]:
    """A row a shoe, as a row a round."""
    place = layout.columns["results"]
    for number, row in enumerate(itertools.islice(sheet.rows(), layout.skip, None)):
        text = row[place] if place < len(row) else ""
        yield from ((str(number), word) for word in results_in(text) or [text] if text.strip())
