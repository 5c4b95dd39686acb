"""Balances, and nets so far, that do not follow from the wagers."""

import itertools
from collections.abc import Iterator

from ..._logs.infer.stated import Stated, in_titles
from ..._logs.log import Log
from ..._logs.money.conventions import TIMINGS, Conventions, MoneyColumns
from ..._logs.money.ledger import Ledger, RunningLedger
from ..._logs.money.moves import moves_of, running_nets
from ..._logs.money.settling import Settler
from ..._logs.records import Accounts, Finding
from ..._logs.sources.sheet import Row
from ..._support.caller import option
from ..._support.checks import shown
from .batch import Batch, Outcome
from .rounds import at_rows


def _follow(ledger: Ledger, batch: Batch, accounts: Accounts) -> Iterator[Finding]:
    ledger.skim(moves_of(batch.records, accounts, batch.settled, batch.rounds))
    if ledger.compared:
        for case, _ in batch.settled.nets:
            batch.checked[case.places] = True
    yield from (f._replace(place=f.place - batch.records.first_row) for f in ledger.findings)
    ledger.findings.clear()


def _gaps(ledger: Ledger, subject: str, changes: str) -> Iterator[str]:
    if not ledger.compared:
        yield f"{subject}: no two could be compared."
    if count := ledger.counts["top-ups"]:
        yield f"{subject}: {changes} ({at_rows(count, ledger.top_ups)})."
    if count := ledger.counts["unknown"]:
        yield f"{subject}: steps over a row whose money is wrong or not known ({count:,})."


def _is_final_balance(row: Row) -> bool:
    figures = list(in_titles([row]))
    return len(figures) == 1 and bool(Stated(figures).take("balance_after"))


class Balances:
    def __init__(
        self, conventions: Conventions, columns: MoneyColumns, settler: Settler, log: Log
    ) -> None:
        self._ledger = Ledger(conventions, columns, settler) if conventions.balance else None
        self._ends, self._log, self._opened = columns.ends, log, False

    def add(self, batch: Batch) -> Iterator[Finding]:
        if not (accounts := batch.records.accounts):
            return
        if self._ledger:
            if not self._opened:
                patrons = set(itertools.compress(accounts.patrons, accounts.kept))
                self._ledger.open(patrons, both=len(accounts.balances) > 1)
            yield from _follow(self._ledger, batch, accounts)
        self._opened = True
        places = list(itertools.accumulate(accounts.kept, initial=0))
        for place, cell in accounts.garbled.items():
            pattern = "a balance or transfer is not an amount"
            yield Finding(places[place], "balance", pattern, shown(cell, 30))

    def finish(self) -> Outcome:
        if not self._opened:
            return Outcome()
        if not (ledger := self._ledger):
            return Outcome(
                [
                    "Balances: most do not follow from the wagers in any usual order. They are "
                    f"wrong, or are several people's (use {option('--column patron=NAME')}), or "
                    f"need {option('--mapping')}."
                ]
            )
        ends, final = self._ends, self._log._final_balance() if ledger.direction > 0 else None
        if final is not None:
            ends = ends[0], final
        if ledger.close(ends[:: ledger.direction][1]) and final is not None:
            passed = self._log._decoder.passed
            passed.mark_checked(list(filter(_is_final_balance, passed.footer)))
        changes = "changes that no wager explains are taken as top-ups or transfers"
        gaps = list(_gaps(ledger, "Balances", changes))
        if len(ledger.accounts) > 1 and ends != (None, None):
            gaps.append("Balances: the file's starting or final one, as there are several patrons.")
        when = TIMINGS.get(ledger.timing, "before and after its wagers")
        whose = "row" if ledger.pick is None else "round"
        order = ", and the newest is first" if ledger.direction < 0 else ""
        return Outcome(gaps, ledger.findings, [f"A {whose}'s balance is {when}{order}."])


class RunningNets:
    """For a log whose payout is the net so far."""

    def __init__(self, conventions: Conventions, columns: MoneyColumns, settler: Settler) -> None:
        self._ledger = RunningLedger(conventions, columns, settler)

    def add(self, batch: Batch) -> Iterator[Finding]:
        return _follow(self._ledger, batch, running_nets(batch.records))

    def finish(self) -> Outcome:
        ledger = self._ledger
        ledger.close()
        gaps = list(_gaps(ledger, "Running nets", "fresh starts, and sums brought forward"))
        if ledger.direction < 0 and any(account.level for account in ledger.accounts.values()):
            gaps.append("Running nets: the oldest is not its own wager's net alone.")
        return Outcome(gaps, ledger.findings)
