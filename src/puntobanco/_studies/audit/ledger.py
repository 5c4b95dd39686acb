"""Following each patron's balance from row to row."""

import itertools
import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ..._game.money import written
from ..._logs.records import CENT, UNIT, Finding

MAX_PATRONS = 200_000
_EDGE = 3  # steps enough to join a batch to the next
_MILLIONTH = UNIT // 10**6

# Row, round, patron, net (None if not known), stake, transfer, opening and closing balances.
Step: TypeAlias = tuple[int, int, str, int | None, int, int | None, int | None, int | None]


class Reading(NamedTuple):
    """One way that a log may keep its balances."""

    timing: str
    direction: int  # -1 if the newest is first
    pick: int | None  # of a patron's rows in a round, the one whose balance counts; None for all


@dataclass(slots=True)
class Account:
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


class Ledger:
    """Follows every patron's balance under one reading. Findings are placed by row."""

    def __init__(self, reading: Reading, noise: Fraction, *, has_transfers: bool) -> None:
        self.reading, self._noise, self._has_transfers = reading, noise, has_transfers
        self.accounts: dict[str, Account] = {}
        self.counts: Counter[str] = Counter()
        self.agreed = 0
        self.top_ups: list[int] = []  # the first few rows
        self.findings: list[Finding] = []
        self._round: list[Step] = []  # still open

    @property
    def differed(self) -> int:
        return self.counts["faults"] + self.counts["top-ups"]

    @property
    def compared(self) -> int:
        return self.agreed + self.differed

    def follow(self, steps: Iterable[Step]) -> None:
        timing, direction, pick = self.reading
        for step in steps if pick is None else self._by_round(steps, pick):
            row, _, patron, net, stake, transfer, opening, closing = step
            account = self.accounts.get(patron)
            if account is None:
                if len(self.accounts) == MAX_PATRONS:
                    self.counts["unknown"] += 1
                    continue
                account = self.accounts[patron] = Account()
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
                if net % CENT:
                    account.slack = CENT
                if account.moved:
                    stake, net = stake + account.stake, net + account.net
                account.row, account.stake, account.net, account.moved = row, stake, net, True
            if far is not None:
                self._compare(account, far)

    def skim(self, steps: Sequence[Step]) -> None:
        """As `follow`, but for speed it passes over the middle of steps that are plainly right."""
        if len(steps) <= 2 * _EDGE or not self._are_plain(steps[:: self.reading.direction]):
            self.follow(steps)
            return
        self.follow(steps[:_EDGE])
        if account := self.accounts.get(steps[0][2]):
            account.level = None
        self.follow(steps[-_EDGE:])

    def _are_plain(self, steps: Sequence[Step]) -> bool:
        """Whether one patron's balances, oldest first, move by exactly the nets, in whole cents."""

        def column(place: int) -> list[Any]:
            return list(map(operator.itemgetter(place), steps))

        timing, _, pick = self.reading
        if pick is not None or timing == "staked" or len(set(column(2))) > 1 or any(column(5)):
            return False
        nets, levels = column(3), column(6 if timing == "before" else 7)
        if None in levels or any(net is None or net % CENT for net in set(nets)):
            return False
        moves = list(map(operator.sub, levels[1:], levels))
        return moves == (nets[:-1] if timing == "before" else nets[1:]) and (
            timing != "both" or column(6)[1:] == levels[:-1]
        )

    def anchor(self, balance: int | None) -> None:
        """A balance that the file states outside its records, for its only patron."""
        self.follow([(0, -1, "", 0, 0, None, None, None)] if self._round else [])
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

    def _compare(self, account: Account, stated: int) -> None:
        level = account.level
        if level == stated:
            self.agreed += 1
        elif level is None:
            if account.first is None:
                account.first = stated
        else:
            slack = account.slack + _MILLIONTH + int(self._noise * max(abs(stated), abs(level)))
            if abs(stated - level) <= slack:
                self.agreed += 1
            elif account.pending and abs(stated + account.pending - level) <= slack:
                account.stated, account.pending, account.moved = stated, 0, False
                return
            else:
                self._judge(account, stated, (stated - level) * self.reading.direction)
        account.level = account.stated = stated
        account.pending, account.moved, account.anchored = 0, False, False

    def _judge(self, account: Account, stated: int, excess: int) -> None:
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
                if len(self.top_ups) < 5:
                    self.top_ups.append(account.row)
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
