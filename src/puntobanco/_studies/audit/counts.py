"""Counts of wins and rounds that a log states in a footer."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..._game.cards import UNKNOWN
from ..._game.rules import Winner
from ..._logs.records import Finding, Records


class WinCounts:
    """The least and the most that each count can be, so that no fault is reported twice."""

    def __init__(self) -> None:
        self._least = dict.fromkeys(["rounds", *(side.name.lower() for side in Winner)], 0)
        self._most = dict(self._least)

    def add(self, records: Records) -> None:
        stated, true, new = records.stated_winner, records.true_winner, ~records.repeat
        self._least["rounds"] += int(np.count_nonzero(new & (stated != UNKNOWN)))
        self._most["rounds"] += len(records)
        for side in Winner:
            surely = new & (stated == side) & (true == side)
            maybe = (stated == side) | (true == side) | (stated == UNKNOWN)
            self._least[side.name.lower()] += int(np.count_nonzero(surely))
            self._most[side.name.lower()] += int(np.count_nonzero(maybe))

    def faults(self, stated: Mapping[str, int], last_row: int, asides: int) -> Iterator[Finding]:
        """`asides` are rows, such as void rounds, that a count of rounds may include."""
        for name, number in stated.items():
            least, most = self._least[name], self._most[name]
            if not least <= number <= most + asides * (name == "rounds"):
                what = name if name == "rounds" else f"{name} wins"
                has = f"{least:,} to {most:,}" if most > least else f"{least:,}"
                detail = f"it states {number:,}, and has {has}"
                yield Finding(last_row, "count", f"the log miscounts its {what}", detail)
