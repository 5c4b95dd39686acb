"""Which shoe and round each record belongs to, when the rows of several tables are interleaved."""

from typing import Any, NamedTuple

import numpy as np

from ..._engine.arrays import Counts, Mask
from ..._game.cards import UNKNOWN
from ..._logs.records import Records, Small

MAX_TABLES = 2_000  # followed at once
_TURN = 10  # rounds: shoes that take turns in shorter stretches than this are in play together


class Placed(NamedTuple):
    """Each array is by record."""

    table: Counts  # a hash of the table's name, or without one, of the shoe's
    shoe: Counts  # the row at which the shoe began
    deal: Counts  # the six cards as one number; UNKNOWN without cards
    fresh: Mask  # the first record of its round
    redealt: Mask  # under the round number before it, with other cards or another result
    skips: Mask  # round numbers are missing just before it
    resumed: Mask  # under a shoe's name that was last seen long before, and taken as a new shoe
    numbered: bool  # whether two records so far have shared a number, so that it counts rounds


def _as_numbers(rows: Small) -> Counts:
    """Each row of up to eight bytes as one number. `cards_of` undoes it for a deal."""
    padded = np.zeros((len(rows), 8), np.int8)
    padded[:, : rows.shape[1]] = rows
    return padded.view(np.int64)[:, 0]


def cards_of(deals: Counts) -> Small:
    return deals.copy().view(np.int8).reshape(-1, 8)[:, :6]


def remember(latest: dict[int, Any], table: int, state: object) -> bool:
    """Returns whether there were too many tables, so that the longest idle was forgotten."""
    latest.pop(table, None)
    latest[table] = state
    if too_many := len(latest) > MAX_TABLES:
        del latest[next(iter(latest))]
    return too_many


def _changes(values: Counts) -> Mask:
    return np.concatenate([[True], values[1:] != values[:-1]])


def _before(values: Counts) -> Counts:
    return np.concatenate([values[:1], values[:-1]])


def _filled(values: Counts, stated: Mask) -> Counts:
    return values[np.maximum.accumulate(np.arange(len(values)) * stated)]


class Tables:
    """Compares each record with the one before it at its own table."""

    def __init__(self, direction: int) -> None:
        self._direction, self._numbered, self._number = direction, False, UNKNOWN
        self._latest: dict[int, list[int]] = {}  # each table's last record, as a column of `facts`

    def place(self, records: Records, rounds: Counts) -> Placed:
        count = len(records)
        tables = np.where(records.table != 0, records.table, records.shoe_label)
        rows = records.first_row + np.arange(count)
        deals = np.where(records.has_cards, _as_numbers(records.cards), UNKNOWN)
        results = _as_numbers(records.totals)
        numbers = np.maximum(records.number, UNKNOWN)
        marks = records.shoe, records.shoe_label, records.markers
        said = deals, results, records.stated_winner
        facts = np.array([tables, rows, rounds, *marks, *said, numbers, numbers, rows])
        present = set(tables[_changes(tables)].tolist())
        earlier = [self._latest[table] for table in present if table in self._latest]
        facts = np.hstack([np.array(earlier, np.int64).reshape(-1, len(facts)).T, facts])
        order = np.argsort(facts[0], kind="stable")
        facts, is_old = facts.take(order, axis=1), order < len(earlier)
        table, row, round_, stretch, label, marker, deal, result, winner, number, last, shoe = facts

        first, adjacent = _changes(table), row - _before(row) == 1
        last[:] = _filled(last, first | (last != UNKNOWN))  # the latest number that was written
        step = np.where(_before(last) == UNKNOWN, 0, last - _before(last)) * self._direction
        # With no table's name, a shoe's name may come back because the name is used again.
        in_turn = round_ - _before(round_) <= _TURN * (stretch - _before(stretch))
        resumed = ~first & ~adjacent & (table == label) & (step >= 0) & (step != 1) & ~in_turn
        begins = _changes(label) | (step < 0) | (_changes(marker) & (label == 0)) | resumed
        begins = first | np.where(adjacent, _changes(stretch), begins)
        shoe[:] = _filled(shoe, begins)

        follows = ~begins & (number != UNKNOWN) & (_before(number) != UNKNOWN)
        again = follows & (step == 0) & (winner != UNKNOWN) & (_before(winner) != UNKNOWN)
        dealt, bare = (deal >= 0) & (_before(deal) >= 0), (deal < 0) & (_before(deal) < 0)
        differs = np.where(dealt, _changes(deal), _changes(winner) | (bare & _changes(result)))
        repeat = again & ~differs & bool(records.wagers or records.patrons)
        self._numbered |= bool(repeat.any())
        ends = np.flatnonzero(np.append(first[1:], True))
        for state in facts[:, ends[np.argsort(row[ends])]].T.tolist():
            remember(self._latest, state[0], state)

        back = np.empty(count, np.intp)
        back[order[~is_old] - len(earlier)] = np.flatnonzero(~is_old)
        # One counter may run through all the tables' rounds.
        counts_on = np.diff(numbers, prepend=self._number) * self._direction == 1
        self._number = int(numbers[-1])
        skips = (follows & (step > 1))[back] & ~counts_on
        fresh = ~(repeat[back] | records.repeat)
        found = fresh, (again & differs)[back], skips, resumed[back]
        return Placed(tables, shoe[back], deals, *found, self._numbered)
