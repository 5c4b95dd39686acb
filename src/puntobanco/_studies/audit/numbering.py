"""Round numbers that are used twice or skipped."""

from collections.abc import Iterator

import numpy as np

from ..._logs.records import Finding
from .batch import Batch, Outcome
from .rounds import at_rows, hands


class RoundNumbers:
    def __init__(self) -> None:
        self._skips = 0
        self._rows: list[int] = []  # of the first few skips
        self._has_patrons = False

    def add(self, batch: Batch) -> Iterator[Finding]:
        records = batch.records
        self._has_patrons |= bool(records.patrons and records.wagers)
        self._skips += int(np.count_nonzero(batch.placed.skips))
        self._rows += (records.first_row + np.flatnonzero(batch.placed.skips))[:5].tolist()
        del self._rows[5:]
        for at in np.flatnonzero(batch.placed.redealt).tolist():
            detail = f"round {records.number[at]} is now {hands(records, at)}"
            yield Finding(at, "count", "one round number is given two different deals", detail)

    def finish(self) -> Outcome:
        if not self._skips:
            return Outcome()
        gap = f"Missing rounds: the round numbers skip ({at_rows(self._skips, self._rows)})."
        if self._has_patrons:
            gap += " A patron who counts cards shows only if no round is left out."
        return Outcome([gap])
