"""Balances that do not follow from the wagers."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..._engine.arrays import Mask
from ..._game.money import written
from ..._logs.records import UNIT, Finding, Records
from ..._logs.stated import listed
from ..._support.checks import shown
from .payouts import Settled

MOST_PATRONS = 200_000
_CENT, _TRIED = UNIT // 100, 1_000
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

# Row, round, patron, net (None if not known), stake, transfer, opening and closing balances.
Step: TypeAlias = tuple[int, int, str, int | None, int, int | None, int | None, int | None]


class Reading(NamedTuple):
    """One way that a log may keep its balances."""

    timing: str
    direction: int  # -1 if the newest is first
    pick: int | None  # of a patron's rows in a round, the one whose balance counts; None for all


@dataclass(slots=True)
class _Account:
    level: int | None = None  # the latest balance stated, with what has moved since
    stated: int = 0
    first: int | None = None
    row: int = 0  # of the latest wagers, which a difference is laid to
    stake: int = 0
    net: int = 0
    moved: bool = False  # whether there were wagers since the latest balance
    anchored: bool = False  # whether the balance at one end is the file's starting or final one
    slack: int = 0  # a cent, once a part of one has been won
    pending: int = 0  # a transfer, which may show in this balance or the next


class _Ledger:
    """Follows every patron's balance under one reading. Findings are placed by row."""

    def __init__(self, reading: Reading, noise: Fraction, *, has_transfers: bool) -> None:
        self.reading, self._noise, self._has_transfers = reading, noise, has_transfers
        self.accounts: dict[str, _Account] = {}
        self.counts: Counter[str] = Counter()
        self.agreed = 0
        self.top_ups: list[int] = []  # the first few rows
        self.findings: list[Finding] = []
        self._round: list[Step] = []  # still open

    def follow(self, steps: Iterable[Step]) -> None:
        timing, direction, pick = self.reading
        for step in steps if pick is None else self._by_round(steps, pick):
            row, _, patron, net, stake, transfer, opening, closing = step
            account = self.accounts.get(patron)
            if account is None:
                if len(self.accounts) == MOST_PATRONS:
                    self.counts["unknown"] += 1
                    continue
                account = self.accounts[patron] = _Account()
            if timing != "both":  # one column, given as both
                if timing == "after":
                    opening = None
                else:
                    closing = None
                    if timing == "staked" and opening is not None:
                        opening += stake
            near, far = (opening, closing) if direction > 0 else (closing, opening)
            if transfer and account.level is not None:
                account.level += direction * transfer
                account.pending += direction * transfer
            if near is not None:
                account.row = account.row or row
                self._compare(account, near)
            if net is None:
                account.level = None
                self.counts["unknown"] += 1
            else:
                if account.level is not None:
                    account.level += direction * net
                if net % _CENT:
                    account.slack = _CENT
                if account.moved:
                    stake, net = stake + account.stake, net + account.net
                account.row, account.stake, account.net, account.moved = row, stake, net, True
            if far is not None:
                self._compare(account, far)

    def anchor(self, balance: int | None) -> None:
        """A balance that the file states outside its records, for its only patron."""
        self.follow([(0, -1, "", 0, 0, None, None, None)] * bool(self._round))
        if balance is not None and len(self.accounts) == 1:
            (account,) = self.accounts.values()
            account.anchored = True
            self._compare(account, balance)

    def _by_round(self, steps: Iterable[Step], pick: int) -> Iterator[Step]:
        """A step for each patron in each round. A step of round -1 only closes the last."""
        for step in steps:
            if self._round and step[1] != self._round[0][1]:
                self._round.sort(key=lambda each: each[2])
                for patron, mine in itertools.groupby(self._round, lambda each: each[2]):
                    rows, rounds, _, nets, stakes, transfers, *balances = zip(*mine, strict=True)
                    opening, closing = (
                        ([b for b in column if b is not None] or [None])[end]
                        for column, end in zip(balances, self._ends(pick), strict=True)
                    )
                    net, transfer = (
                        None if None in nets else sum(nets),
                        sum(filter(None, transfers)),
                    )
                    yield rows[0], rounds[0], patron, net, sum(stakes), transfer, opening, closing
                self._round = []
            if step[1] >= 0:
                self._round.append(step)

    def _ends(self, pick: int) -> tuple[int, int]:
        return (-1 - pick if self.reading.timing == "both" else pick), pick

    def _compare(self, account: _Account, stated: int) -> None:
        level = account.level
        if level == stated:
            self.agreed += 1
        elif level is None:
            if account.first is None:
                account.first = stated
        else:
            slack = account.slack + 1000 + int(self._noise * max(abs(stated), abs(level)))
            if abs(stated - level) <= slack:
                self.agreed += 1
            elif account.pending and abs(stated + account.pending - level) <= slack:
                account.stated, account.pending, account.moved = stated, 0, False
                return
            else:
                self._judge(account, stated, (stated - level) * self.reading.direction)
        account.level = account.stated = stated
        account.pending, account.moved, account.anchored = 0, False, False

    def _judge(self, account: _Account, stated: int, excess: int) -> None:
        """A difference is a fault, unless it is more like money brought to the table."""
        before, after = (account.stated, stated)[:: self.reading.direction]
        stake, net = account.stake, account.net
        misplaced = (
            -stake - max(net, 0) <= excess < stake
            or excess in (stake, 2 * stake)
            or before == after
        )
        rebuy = excess > 0 and 0 <= before < stake and excess >= stake - before
        restart = account.first in (after, after - net)
        if (rebuy or not misplaced) and not account.anchored:
            self.counts["unlike"] += 1
            if not self._has_transfers and (excess > 0 or restart or not account.moved):
                self.counts["top-ups"] += 1
                self.top_ups += [account.row] * (len(self.top_ups) < 5)
                return
        self.counts["faults"] += 1
        pattern = "the balance does not follow from the wagers"
        if account.anchored and not account.moved:
            pattern = "the file's starting or final balance is not that of its records"
        elif net == 0 and excess == -stake:
            pattern = "a stake that should push is taken from the balance"
        amounts = (written(Fraction(each, UNIT)) for each in (before, after, after - excess))
        detail = "it goes from {} to {}, not {}".format(*amounts)
        self.findings.append(Finding(account.row, "balance", pattern, detail))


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
        self._ledger: _Ledger | None = None
        self._fitted = False
        self._ends_used = True

    @property
    def checking(self) -> bool:
        return self._ledger is not None

    def faults(self, records: Records, settled: Settled, checked: Mask) -> Iterator[Finding]:
        """Marks in `checked` the records whose wagers a balance answers for."""
        assert records.accounts is not None
        steps = self._steps(records, settled)
        if not self._fitted:
            self._fitted, self._ends_used = True, len({step[2] for step in steps}) == 1
            self._ledger = self._fit(steps[:_TRIED])
        if self._ledger is not None:
            self._ledger.follow(steps)
            if self._ledger.agreed or self._ledger.counts["faults"]:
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

    def last_faults(self) -> list[Finding]:
        """Placed by row."""
        if self._ledger is None:
            return []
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

    def _start(self, reading: Reading, patron: str) -> _Ledger:
        ledger = _Ledger(reading, self._noise, has_transfers=self._has_transfers)
        if (top := self._end(reading, 0)) is not None:
            ledger.accounts[patron] = _Account(top, top, top, anchored=True)
        return ledger

    def _fit(self, steps: Sequence[Step]) -> _Ledger | None:
        """Under the reading that most balances bear out; None if even that is mostly wrong."""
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

        def share(trial: _Ledger, wrong: int) -> float:
            return wrong / max(trial.agreed + trial.counts["faults"] + trial.counts["top-ups"], 1)

        def misfit(trial: _Ledger) -> float:
            wrong = trial.counts["faults"] + trial.counts["top-ups"]
            return share(trial, wrong) if trial.agreed else 1

        best = min(trials, key=misfit)
        if share(best, best.counts["unlike"]) > 0.25 and best.counts["unlike"] > 2:
            return None
        return self._start(best.reading, steps[0][2])

    def reading(self) -> list[str]:
        if self._ledger is None:
            return []
        timing, direction, pick = self._ledger.reading
        when = _TIMINGS.get(timing, "before and after its wagers")
        whose = "row" if pick is None else "round"
        return [f"A {whose}'s balance is {when}{', and the newest is first' * (direction < 0)}."]

    def gaps(self) -> Iterator[str]:
        ledger = self._ledger
        if ledger is None:
            yield (
                "Balances: most do not follow from the wagers in any usual order. They are wrong, "
                "or are several people's (use --column patron=NAME)."
            )
            return
        if count := ledger.counts["top-ups"]:
            rows = listed(list(map(str, ledger.top_ups))) + " and on" * (count > 5)
            yield (
                f"Balances: changes that no wager explains are taken as top-ups or transfers "
                f"({count:,}, at row{'s' * (count > 1)} {rows})."
            )
        if count := ledger.counts["unknown"]:
            yield f"Balances: steps over a row whose money is wrong or not known ({count:,})."
        if not self._ends_used and self._ends != (None, None):
            yield "Balances: the file's starting or final one, since there are several patrons."
