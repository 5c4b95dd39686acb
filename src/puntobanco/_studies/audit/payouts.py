"""Wagers paid the wrong amount."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..._engine.arrays import Mask
from ..._engine.pricing.lines import UNKNOWN, lines_by_cards, lines_by_winner
from ..._engine.pricing.tabulate import tabulate
from ..._game.bets import Bet
from ..._game.money import written
from ..._game.settlement import settle
from ..._logs.records import Finding, Records, Wager
from ..._support.checks import shown

# What a log may mean by its amount, as a function of (net win, stake).
CONVENTIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "net": lambda net, stake: net,
    "returned": lambda net, stake: net + stake,
    "winnings": lambda net, stake: max(net, Fraction()),
}
MEANINGS = {
    "net": "the net win, negative for a loss",
    "returned": "all that came back, stake included",
    "winnings": "the winnings alone, 0 for a loss",
}
_VERBS = {1: "wins", 0: "pushes", -1: "loses"}
_CENT, _FLOAT_NOISE = Fraction(1, 100), Fraction(1, 10**9)


@dataclass
class Returns:
    """One bet's wagers, summed for the test of its return."""

    staked: float = 0
    squares: float = 0  # of the stakes
    largest: float = 0
    net: float = 0


class Payouts:
    """Checks each different (wager, line) once, however often it comes."""

    def __init__(
        self, bets: Mapping[str, Bet], convention: str | None, step: Fraction | None
    ) -> None:
        self.bets, self.convention, self._step = bets, convention, step
        self.returns: dict[str, Returns] = defaultdict(Returns)
        self.skipped: Counter[str] = Counter()  # by reason
        self._net = functools.lru_cache(2**16)(self._net_due)

    def _net_due(self, wager: Wager, line: int) -> Fraction:
        return settle(self.bets[wager.bet], wager.stake, line, self._step, "up").net

    def _agrees(self, wager: Wager, line: int, convention: str) -> bool:
        net = self._net(wager, line)
        if wager.paid is None:
            return wager.sign == (net > 0) - (net < 0)
        due = CONVENTIONS[convention](net, wager.stake)
        in_cents = due % _CENT != 0 and wager.paid % _CENT == 0  # no one can pay part of a cent
        return wager.paid == due or abs(wager.paid - due) < (
            _CENT if in_cents else _FLOAT_NOISE * wager.stake
        )

    def faults(self, records: Records, legal: Mask, checked: Mask) -> Iterator[Finding]:
        """`legal` records have cards that follow the tableau. Marks in `checked` those settled."""
        for column in records.wagers:
            cases = self._cases(records, column, legal)
            if self.convention is None and any(wager.paid is not None for wager, _, _ in cases):
                self.convention = max(
                    CONVENTIONS,
                    key=lambda c: sum(len(at) for w, line, at in cases if self._agrees(w, line, c)),
                )
            for wager, line, places in cases:
                checked[places] = True
                net = self._net(wager, line)
                if not self._agrees(wager, line, self.convention or "net"):
                    pattern, detail = self._describe(wager, net)
                    yield from (
                        Finding(place, "payout", pattern, detail) for place in places.tolist()
                    )
                    net = net if wager.paid is None else self._net_paid(wager, wager.paid)
                self._add(wager, net, int(np.count_nonzero(~records.repeat[places])))

    def _cases(
        self, records: Records, column: list[Wager | None], legal: Mask
    ) -> list[tuple[Wager, int, np.typing.NDArray[np.intp]]]:
        """The places that share each (wager, line). The reader makes equal wagers one object."""
        _, firsts, codes = np.unique(
            np.fromiter(map(id, column), np.uintp), return_index=True, return_inverse=True
        )
        wagers = [column[first] for first in firsts.tolist()]
        lines = np.full(len(column), UNKNOWN)
        for name in dict.fromkeys(wager.bet for wager in wagers if wager):
            mine = np.array([wager is not None and wager.bet == name for wager in wagers])[codes]
            if name not in self.bets:
                label = shown(name, 30) if len(self.skipped) < 20 else "another bet"
                self.skipped[f"on {label}, whose terms are not known (see --bets and --pays)"] += (
                    int(mine.sum())
                )
                continue
            table = tabulate(self.bets[name]).table
            lines[mine] = np.array([*lines_by_winner(table), UNKNOWN])[records.true_winner[mine]]
            lines[mine & legal] = lines_by_cards(table, records.cards[mine & legal])
            self.skipped[f"on {name}, whose records do not say enough to settle them"] += int(
                (lines[mine] == UNKNOWN).sum()
            )

        (known,) = np.nonzero(lines != UNKNOWN)
        known = known[np.lexsort((lines[known], codes[known]))]
        groups = np.split(known, 1 + np.flatnonzero(np.diff(codes[known]) | np.diff(lines[known])))
        return [
            (wager, int(lines[at[0]]), at) for at in groups if len(at) and (wager := column[at[0]])
        ]

    def _net_paid(self, wager: Wager, paid: Fraction) -> Fraction:
        lost_all = self.convention == "winnings" and paid == 0
        return paid - wager.stake if self.convention == "returned" or lost_all else paid

    def _describe(self, wager: Wager, net: Fraction) -> tuple[str, str]:
        verb = _VERBS[(net > 0) - (net < 0)]
        if wager.paid is None:
            detail = f"the log says that it {_VERBS[wager.sign or 0]}"
        else:
            due = CONVENTIONS[self.convention or "net"](net, wager.stake)
            detail = (
                f"on {written(wager.stake)} the log has {written(wager.paid)}, not {written(due)}"
            )
        return f"a wager on {wager.bet} that {verb} is settled wrongly", detail

    def _add(self, wager: Wager, net: Fraction, times: int) -> None:
        returns, stake = self.returns[wager.bet], float(wager.stake)
        returns.staked += times * stake
        returns.squares += times * stake**2
        returns.largest = max(returns.largest, stake)
        returns.net += times * float(net)
