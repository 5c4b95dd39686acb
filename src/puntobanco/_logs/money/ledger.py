"""Following each patron's balance from row to row."""

import itertools
import operator
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from ..._game.money import written
from ..._support.checks import shown
from ..records import CENT, UNIT, FaultKind, Finding
from .conventions import Conventions, MoneyColumns
from .moves import Move, Results
from .settling import Settler

MAX_PATRONS = 200_000
ORDERS = {"oldest-first": 1, "newest-first": -1}
_PICKS = {"first": 0, "last": -1}
_EDGE = 3  # moves enough to join a batch to the next
_MILLIONTH = UNIT // 10**6
_MAX_RESULTS = 20  # wagers between two balances that are remembered


@dataclass(slots=True)
class Account:
    patron: str
    level: int | None = None  # the latest balance stated, with what has moved since
    stated: int = 0
    first: int | None = None
    row: int = 0  # of the latest wagers, which a difference is laid to
    stake: int = 0
    net: int = 0
    results: Results = ()
    moved: bool = False  # whether there were wagers since the latest balance
    anchored: bool = False  # whether the balance at one end is the file's starting or final one
    slack: int = 0  # a cent, once a part of one has been won
    pending: int = 0  # a transfer, which may show in this balance or the next


class Ledger:
    """Follows every patron's balance under given conventions. Findings are placed by row."""

    timing = "after"  # or another of TIMINGS, or "both" for a column of each
    _starts_at_zero = False  # whether an account does, before any balance is stated

    def __init__(self, conventions: Conventions, columns: MoneyColumns, settler: Settler) -> None:
        self._conventions, self._columns, self._settler = conventions, columns, settler
        self.direction = ORDERS[conventions.balance_order or "oldest-first"]
        self.pick = _PICKS.get(conventions.balance_row or "each")  # the row of a round that counts
        self.accounts: dict[str, Account] = {}
        self.counts: Counter[str] = Counter()
        self.agreed = 0
        self.top_ups: list[int] = []  # the first few rows
        self.findings: list[Finding] = []
        self._round: list[Move] = []  # still open

    def open(self, patrons: Collection[str], *, both: bool) -> Self:
        """A lone patron begins at the balance that the file states for its top, if any."""
        self.timing = "both" if both else self._conventions.balance or "after"
        if len(patrons) == 1 and (top := self._columns.ends[:: self.direction][0]) is not None:
            (patron,) = patrons
            self.accounts[patron] = Account(patron, top, top, top, anchored=True)
        return self

    @property
    def differed(self) -> int:
        return self.counts["faults"] + self.counts["top-ups"]

    @property
    def compared(self) -> int:
        return self.agreed + self.differed

    def follow(self, moves: Iterable[Move]) -> None:
        timing, direction, pick = self.timing, self.direction, self.pick
        for move in moves if pick is None else self._by_round(moves, pick):
            row, _, patron, net, stake, transfer, opening, closing, results = move
            account = self.accounts.get(patron)
            if account is None:
                if len(self.accounts) == MAX_PATRONS:
                    self.counts["unknown"] += 1
                    continue
                level = 0 if self._starts_at_zero and direction > 0 else None
                account = self.accounts[patron] = Account(patron, level)
            if timing == "after":  # a lone column is given as both the opening and the closing
                opening = None
            elif timing != "both":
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
                    results = (results + account.results)[:_MAX_RESULTS]
                account.row, account.stake, account.net, account.moved = row, stake, net, True
                account.results = results
            if far is not None:
                self._compare(account, far)

    def skim(self, moves: Sequence[Move]) -> None:
        """As `follow`, but for speed it passes over the middle of moves that are plainly right."""
        if len(moves) <= 2 * _EDGE or not self._are_plain(moves[:: self.direction]):
            self.follow(moves)
            return
        self.follow(moves[:_EDGE])
        if account := self.accounts.get(moves[0][2]):
            account.level = None
        self.follow(moves[-_EDGE:])

    def _are_plain(self, moves: Sequence[Move]) -> bool:
        """Whether one patron's balances, oldest first, move by exactly the nets, in whole cents."""

        def column(place: int) -> list[Any]:
            return list(map(operator.itemgetter(place), moves))

        timing, pick = self.timing, self.pick
        if pick is not None or timing == "staked" or len(set(column(2))) > 1 or any(column(5)):
            return False
        nets, levels = column(3), column(6 if timing == "before" else 7)
        if None in levels or any(net is None or net % CENT for net in set(nets)):
            return False
        changes = list(map(operator.sub, levels[1:], levels))
        return changes == (nets[:-1] if timing == "before" else nets[1:]) and (
            timing != "both" or column(6)[1:] == levels[:-1]
        )

    def close(self, balance: int | None = None) -> bool:
        """Ends the last round. Returns whether a lone patron was held to the file's `balance`."""
        self.follow([(0, -1, "", 0, 0, None, None, None, ())] if self._round else [])
        if balance is None or len(self.accounts) != 1:
            return False
        (account,) = self.accounts.values()
        account.anchored, known = True, account.level is not None
        self._compare(account, balance)
        return known

    def _by_round(self, moves: Iterable[Move], pick: int) -> Iterator[Move]:
        """A move for each patron in each round. A move of round -1 only closes the last."""
        picks = -1 - pick if self.timing == "both" else pick, pick  # for opening, and closing
        for move in moves:
            if self._round and move[1] != self._round[0][1]:
                self._round.sort(key=lambda each: each[2])
                for patron, mine in itertools.groupby(self._round, lambda each: each[2]):
                    rows, rounds, _, nets, stakes, transfers, *ends, made = zip(*mine, strict=True)
                    opening, closing = (
                        ([b for b in column if b is not None] or [None])[end]
                        for column, end in zip(ends, picks, strict=True)
                    )
                    net = None if None in nets else sum(nets)
                    money = net, sum(stakes), sum(filter(None, transfers)), opening, closing
                    yield rows[0], rounds[0], patron, *money, sum(made[:_MAX_RESULTS], ())
                self._round = []
            if move[1] >= 0:
                self._round.append(move)

    def _compare(self, account: Account, stated: int) -> None:
        level = account.level
        if level == stated:
            self.agreed += 1
        elif level is not None:
            noise = int(self._settler.noise * max(abs(stated), abs(level)))
            slack = account.slack + _MILLIONTH + noise
            if abs(stated - level) <= slack:
                self.agreed += 1
            elif account.pending and abs(stated + account.pending - level) <= slack:
                account.stated, account.pending, account.moved = stated, 0, False
                return
            else:
                self._judge(account, stated, (stated - level) * self.direction)
        if account.first is None:
            account.first = stated
        account.level = account.stated = stated
        account.pending, account.moved, account.anchored = 0, False, False

    def _judge(self, account: Account, stated: int, excess: int) -> None:
        """A difference is a fault, unless it is more like money brought to the table."""
        before, after = (account.stated, stated)[:: self.direction]
        stake, net = account.stake, account.net
        misplaced = (
            -stake - max(net, 0) <= excess < stake
            or excess in (stake, 2 * stake)
            or before == after
        )
        rebuy = excess > 0 and 0 <= before < stake and excess >= stake - before
        restart = account.first in (after, after - net)
        results = account.results if account.moved else ()
        gains = [self._settler.gains_if_won(*each) for each in results]
        together = sum(each[0] for each in gains if each)
        as_won = any(abs(excess - g) < CENT for g in itertools.chain(*gains, [together]) if g)
        if (rebuy or not misplaced) and not (account.anchored or as_won):
            self.counts["unlike"] += 1
            if not self._columns.has_transfers and (excess > 0 or restart or not account.moved):
                self._top_up(account)
                return
        pattern = "the balance does not follow from the wagers"
        if account.anchored and not account.moved:
            pattern = "the file's starting or final balance is not that of its records"
        elif results and not any(wager.offered for wager, _ in results):
            pattern = "the balance moves for a wager in a round where its bet was not offered"
        elif self._is_the_fees(excess, results):
            pattern = "the fee is not taken from the balance"
        elif net == 0 and excess == -stake:
            pattern = "a stake that should push is taken from the balance"
        elif as_won:
            pattern = "a wager that did not win is credited to the balance as won"
        self._fault(account, "balance", pattern, before, after, after - excess)

    def _is_the_fees(self, excess: int, results: Results) -> bool:
        fees = sum(self._settler.fee_of(wager) for wager, _ in results)
        return fees > 0 and abs(excess - fees) < CENT

    def _top_up(self, account: Account) -> None:
        self.counts["top-ups"] += 1
        if len(self.top_ups) < 5:
            self.top_ups.append(account.row)

    def _fault(self, account: Account, kind: FaultKind, pattern: str, *amounts: int) -> None:
        self.counts["faults"] += 1
        figures = (written(Fraction(each, UNIT)) for each in amounts)
        detail = "it goes from {} to {}, not {}".format(*figures)
        whose = f" (patron {shown(account.patron, 40)})" if account.patron else ""
        self.findings.append(Finding(account.row, kind, pattern, detail + whose))


class RunningLedger(Ledger):
    """Follows a net so far. It may start again from 0, or begin at a sum brought forward."""

    _starts_at_zero = True

    def _judge(self, account: Account, stated: int, excess: int) -> None:
        before, after = (account.stated, stated)[:: self.direction]
        if account.first is None or (after == account.net != 0 and excess != account.stake):
            self._top_up(account)
        else:
            pattern = "the net so far does not follow from the wagers"
            if account.moved and self._is_the_fees(excess, account.results):
                pattern = "the net so far leaves out the fee"
            self._fault(account, "payout", pattern, before, after, after - excess)
