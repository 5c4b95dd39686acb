"""Balances that do not follow from the wagers."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..._engine.arrays import Mask
from ..._logs.records import Finding, Records
from ..._support.checks import shown
from ..._support.words import listed
from .ledger import Account, Ledger, Reading, Step
from .payouts import Settled

_TRIED, _UNDECIDED = 1_000, 20_000  # rows: for every reading, and for those that then tie
_TIMINGS = {
    "after": "after its wagers are settled",
    "before": "before its wagers",
    "staked": "with its stakes taken, before they are settled",
}
_MAY_BE = {  # by the role of the column
    "balance": list(_TIMINGS),
    "balance_before": ["before", "staked"],
    "balance_after": ["after"],
    "both": ["both"],
}


def _best(ledgers: Sequence[Ledger]) -> list[Ledger]:
    misfits = [each.differed / each.compared if each.agreed else 1 for each in ledgers]
    return [each for each, misfit in zip(ledgers, misfits, strict=True) if misfit == min(misfits)]


class Balances:
    """Finds how a log keeps its balances from its first records, and holds the rest to that."""

    def __init__(
        self,
        roles: Sequence[str],
        ends: tuple[int | None, int | None],
        noise: Fraction,
        *,
        direction: int,
        has_transfers: bool,
    ) -> None:
        """`ends` are the starting and final balances, where the file states them."""
        self._roles, self._ends, self._direction = roles, ends, direction
        self._noise, self._has_transfers = noise, has_transfers
        self._ledgers: list[Ledger] = []  # the readings that fit equally well so far
        self._fitted = False
        self._ends_used = True

    @property
    def _ledger(self) -> Ledger | None:
        return self._ledgers[0] if self._ledgers else None

    @property
    def checking(self) -> bool:
        return self._ledger is not None and self._ledger.compared > 0

    def faults(self, records: Records, settled: Settled, checked: Mask) -> Iterator[Finding]:
        """Marks in `checked` the records whose wagers a balance answers for."""
        assert records.accounts is not None
        steps = self._steps(records, settled)
        if not self._fitted:
            self._fitted, self._ends_used = True, len({step[2] for step in steps}) == 1
            self._ledgers = self._fit(steps[:_TRIED])
        for ledger in self._ledgers:
            ledger.findings.clear()
            (ledger.skim if len(self._ledgers) == 1 else ledger.follow)(steps)
        self._ledgers = _best(self._ledgers)[: 1 if records.first_row > _UNDECIDED else None]
        if self._ledger is not None:
            if self._ledger.compared:
                for case, _ in settled.nets:
                    checked[case.places] = True
            yield from (
                f._replace(place=f.place - records.first_row) for f in self._ledger.findings
            )
            self._ledger.findings.clear()
        places = list(itertools.accumulate(records.accounts.kept, initial=0))
        for place, cell in records.accounts.garbled.items():
            at = places[place]
            yield Finding(at, "balance", "a balance or transfer is not an amount", shown(cell, 30))

    def last_faults(self, in_footer: int | None) -> list[Finding]:
        """Placed by row. `in_footer` is a final balance that is stated below the records."""
        if self._ledger is None:
            return []
        if in_footer is not None and self._ledger.reading.direction > 0:
            self._ends = self._ends[0], in_footer
        self._ledger.anchor(self._end(self._ledger.reading, 1))
        self._ends_used &= len(self._ledger.accounts) == 1
        return self._ledger.findings

    def _end(self, reading: Reading, which: int) -> int | None:
        """The stated balance at the top (0) or the bottom (1) of the file."""
        return self._ends[:: reading.direction][which] if self._ends_used else None

    def _steps(self, records: Records, settled: Settled) -> list[Step]:
        accounts = records.accounts
        assert accounts is not None
        columns, whole = list(accounts.balances.values()), len(records) == len(accounts.kept)
        opening = accounts.balances.get("balance_before", columns[0])
        closing = accounts.balances.get("balance_after", columns[0])
        rows = range(records.first_row, records.first_row + len(records))
        nets, stakes = settled.by_record()
        known: list[Sequence[int | None]] = [rows, settled.rounds.tolist(), nets, stakes]
        if not whole:  # rows with no round take the place of the record before
            places = [max(count - 1, 0) for count in itertools.accumulate(accounts.kept)]
            known = [[column[at] for at in places] for column in known]
        row, round_, nets_, stakes_ = known
        steps: list[Step] = list(
            zip(
                row,
                round_,
                accounts.patrons,
                nets_,
                stakes_,
                accounts.transfers,
                opening,
                closing,
                strict=True,
            )
        )
        for at in accounts.other_wagers:
            steps[at] = (*steps[at][:3], None, *steps[at][4:])
        if whole:
            return steps
        # Such a row that states a balance or a transfer may have moved any amount.
        return [
            step if kept else (*step[:3], None, 0, None, None, None)
            for step, kept in zip(steps, accounts.kept, strict=True)
            if kept or step[5:] != (None, None, None)
        ]

    def _start(self, reading: Reading, patron: str) -> Ledger:
        ledger = Ledger(reading, self._noise, has_transfers=self._has_transfers)
        if (top := self._end(reading, 0)) is not None:
            ledger.accounts[patron] = Account(top, top, top, anchored=True)
        return ledger

    def _fit(self, steps: Sequence[Step]) -> list[Ledger]:
        """Under the readings that most balances bear out; none if even those are far out."""
        named = self._roles[0] if len(self._roles) == 1 else "both"
        timings = _MAY_BE[named]
        picks = [None, -1, 0] if len({step[1] for step in steps}) < len(steps) else [None]
        trials = []
        for direction, timing, pick in itertools.product(
            (self._direction, -self._direction), timings, picks
        ):
            trials.append(self._start(Reading(timing, direction, pick), steps[0][2]))
            trials[-1].follow(steps)
            trials[-1].anchor(None)

        best = _best(trials)
        if best[0].counts["unlike"] > max(best[0].compared / 4, 2):
            return []
        return [self._start(trial.reading, steps[0][2]) for trial in best]

    def reading(self) -> list[str]:
        if self._ledger is None:
            return []
        timing, direction, pick = self._ledger.reading
        when = _TIMINGS.get(timing, "before and after its wagers")
        whose = "row" if pick is None else "round"
        order = ", and the newest is first" if direction < 0 else ""
        return [f"A {whose}'s balance is {when}{order}."]

    def gaps(self) -> Iterator[str]:
        ledger = self._ledger
        if ledger is None:
            yield (
                "Balances: most do not follow from the wagers in any usual order. They are wrong, "
                "or are several people's (use --column patron=NAME)."
            )
            return
        if not ledger.compared:
            yield "Balances: no two could be compared."
        if count := ledger.counts["top-ups"]:
            rows = listed(list(map(str, ledger.top_ups)))
            if count > 5:
                rows += " and on"
            yield (
                f"Balances: changes that no wager explains are taken as top-ups or transfers "
                f"({count:,}, at {'rows' if count > 1 else 'row'} {rows})."
            )
        if count := ledger.counts["unknown"]:
            yield f"Balances: steps over a row whose money is wrong or not known ({count:,})."
        if not self._ends_used and self._ends != (None, None):
            yield "Balances: the file's starting or final one, since there are several patrons."
