"""Records that give one result for all their wagers."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..._engine.arrays import Mask
from ..._game.money import written
from ..._logs.decode.accounts import units
from ..._logs.decode.wagers import WagerColumns
from ..._logs.records import CENT, UNIT, Finding, Records
from ..._support.words import counted
from .payouts import CONVENTIONS, Settled


class Reading(NamedTuple):
    convention: str
    columns: int  # of wagers, that the result is for


class Sums:
    """Holds each such result to the wagers, in the way that most of them fit.

    Beside a main bet and stake, the result may be that wager's alone.
    """

    def __init__(self, wagers: WagerColumns, convention: str | None, noise: Fraction) -> None:
        self._columns = len(wagers.sets)
        scopes = [self._columns, 1] if wagers.sets[0][0] == "bet" else [self._columns]
        self._readings = [  # those still open
            Reading(name, scope)
            for scope in scopes
            for name in CONVENTIONS
            if convention in (None, name)
        ]
        self._noise, self._unknown = float(noise), 0

    @property
    def convention(self) -> str:
        return self._readings[0].convention

    def faults(self, records: Records, settled: Settled, checked: Mask) -> Iterator[Finding]:
        assert records.sums is not None
        stated = np.array([amount or 0 for amount in records.sums], object)
        known = np.array([amount is not None for amount in records.sums]) & ~settled.unknown
        has_wager = np.any([[wager is not None for wager in each] for each in records.wagers], 0)
        self._unknown += int(np.count_nonzero(has_wager & ~known))
        checked |= known & has_wager

        dues, wrong = {}, {}
        for reading in self._readings:
            due, slack = np.zeros((2, len(records)), object)
            for case, net in settled.nets:
                if case.column < reading.columns:
                    part = units(CONVENTIONS[reading.convention](net, case.wager.stake))
                    due[case.places] += part
                    rounding = CENT - 1 if part % CENT else 1
                    slack[case.places] += rounding + abs(part) * self._noise
            dues[reading], wrong[reading] = due, known & (abs(stated - due) > slack)
        fewest = min(mask.sum() for mask in wrong.values())
        self._readings = [reading for reading, mask in wrong.items() if mask.sum() == fewest]

        best = self._readings[0]
        for place in np.flatnonzero(wrong[best]).tolist():
            amounts = (written(Fraction(each[place], UNIT)) for each in (stated, dues[best]))
            detail = "the log has {}, not {}".format(*amounts)
            yield Finding(place, "payout", "the wagers together are settled wrongly", detail)

    def gaps(self) -> Iterator[str]:
        if self._readings[0].columns < self._columns:
            yield "Payouts: the result is that of the main wager alone, and the others have none."
        if self._unknown:
            count = counted(self._unknown, "record")
            yield f"Payouts: {count} whose result or wagers are not all known."
