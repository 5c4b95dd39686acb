"""Witnesses: shoes of a run in which a function made each of its stakes, the rare ones too.

A checkpoint cannot hold a function, and the digest of its stakes on the trial shoes misses a change
to a rare stake, such as a bet after 13 Bankers that becomes one after 14. The shoes in which the
run did make that stake show the change. A shoe is kept, and not its whole session, since a session
can be of any length, and a function's stakes depend only on the shoe.
"""

from collections import defaultdict

import numpy as np

from ..._engine.arrays import Counts, Indices
from ..._engine.dealing.blocks import deal_block
from ..._engine.dealing.source import ShoeSource
from ..._game.choosers import ByFunction
from .choosing import TabulatedChooser
from .functions import digest, units_for

# A row for each witness. The last two columns are unsigned numbers, held in signed 64 bits.
COLUMNS = ("bet", "units", "shoe", "digest")

_SHOES = 4  # kept for each stake on each bet: the first shoes in which it was made
_STAKES = 8  # kept for each bet: this many of its smallest stakes, and as many of its largest


class WitnessShoes:
    """Collects the witnesses of one chooser, block by block."""

    def __init__(self, chooser: TabulatedChooser, source: ShoeSource) -> None:
        self._chooser, self._source = chooser, source
        self._shoes: list[dict[int, list[int]]] = [{} for _ in chooser.bets]  # by bet and stake

    def add(self, shoes: Indices, offsets: Counts, units: Counts) -> None:
        """A block's shoes, the row at which each begins, and its units by [round, bet]."""
        for by_stake, column in zip(self._shoes, units.T, strict=True):
            made = np.flatnonzero(np.bincount(column)).tolist()
            kept = _extremes(sorted({*by_stake, *made}))
            for stake in by_stake.keys() - kept:
                del by_stake[stake]
            for stake in kept.intersection(made):
                found = by_stake.setdefault(stake, [])
                if len(found) < _SHOES:
                    holding = offsets.searchsorted(np.flatnonzero(column == stake), "right") - 1
                    found += shoes[np.unique(holding)[: _SHOES - len(found)]].tolist()

    def rows(self) -> Counts:
        found = [
            (bet, stake, shoe)
            for bet, by_stake in enumerate(self._shoes)
            for stake in sorted(by_stake)
            for shoe in by_stake[stake]
        ]
        digests = {shoe: self._digest(shoe) for shoe in dict.fromkeys(row[2] for row in found)}
        rows = np.array([(*row, digests[row[2]]) for row in found], np.uint64)
        return rows.reshape(-1, len(COLUMNS)).view(np.int64)

    def first_changed(self, rows: Counts) -> int | None:
        """The first of these witnesses' shoes on which the chooser now stakes differently."""
        saved = {shoe: stored for _, _, shoe, stored in rows.view(np.uint64).tolist()}
        return next((shoe for shoe in saved if self._digest(shoe) != saved[shoe]), None)

    def _digest(self, shoe: int) -> int:
        """A digest of the stakes on one shoe, which is dealt alone, as a replay deals it."""
        rule, bets = self._chooser.rule, self._chooser.bets
        assert isinstance(rule, ByFunction)
        rounds = deal_block(range(shoe, shoe + 1), self._source)
        return int.from_bytes(digest(units_for(rule, bets, rounds)), "little")


def _extremes(stakes: list[int]) -> set[int]:
    return {*stakes[:_STAKES], *stakes[-_STAKES:]}


def joined(first: Counts, second: Counts) -> Counts:
    """The witnesses of a range, from those of its two parts in order."""
    by_bet: dict[int, dict[int, list[list[int]]]] = defaultdict(lambda: defaultdict(list))
    for row in [*first.tolist(), *second.tolist()]:
        by_bet[row[0]][row[1]].append(row)
    rows = [
        row
        for _, by_stake in sorted(by_bet.items())
        for stake in sorted(_extremes(sorted(by_stake)))
        for row in by_stake[stake][:_SHOES]
    ]
    return np.array(rows, np.int64).reshape(-1, len(COLUMNS))
