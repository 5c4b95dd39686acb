"""What the rules pay on a log's wagers, and whether the log agrees."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._engine.arrays import Mask
from ..._engine.pricing.tables.lines import lines_by_cards, lines_by_winner
from ..._engine.pricing.tables.tabulate import tabulate
from ..._game.bets import Bet
from ..._game.cards import UNKNOWN
from ..._game.money import decimal_places
from ..._game.settlement import settle
from ..cells import NOT_WON
from ..decode.accounts import units
from ..records import CENT, Records, Wager

# What a log may mean by a wager's payout, as a function of (net win, stake). The other convention,
# "running", is the net so far, which a Ledger follows.
AMOUNT_DUE: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "net": lambda net, stake: net,
    "returned": lambda net, stake: net + stake,
    "winnings": lambda net, stake: max(net, Fraction()),
}
_FLOAT_NOISE = Fraction(1, 10**9)


class Case(NamedTuple):
    """The places in a column of wagers that share a wager and a pay line."""

    wager: Wager
    line: int  # UNKNOWN if the bet is not known, or the record says too little
    places: NDArray[np.intp]
    column: int

    @property
    def has_result(self) -> bool:
        return self.wager.paid is not None or self.wager.sign is not None

    def patron_column(self, records: Records) -> int:
        """Its place in `records.patrons`."""
        return min(self.column, len(records.patrons) - 1)


@dataclass
class Settled:
    """What a batch's wagers came to."""

    unknown: Mask  # records with a wager that is wrong, or could not be settled
    nets: list[tuple[Case, Fraction]] = field(default_factory=list)  # as paid, or else as due
    wrong: list[tuple[Case, Fraction]] = field(default_factory=list)  # with the net due
    unsettled: list[tuple[Case, Fraction]] = field(default_factory=list)  # as paid, or else 0


class Settler:
    """Settles each different (wager, line) once, however often it comes."""

    def __init__(self, bets: Mapping[str, Bet], step: Fraction | None, noise: Fraction) -> None:
        """Commission is rounded up to `step`. Storing an amount may lose the share `noise`."""
        self.bets, self._step, self.noise = bets, step, noise
        self.net_due = functools.lru_cache(2**16)(self._net_due)

    def _net_due(self, bet: str, stake: Fraction, line: int) -> Fraction:
        return settle(self.bets[bet], stake, line, self._step, "up").net

    def cases(self, records: Records, legal: Mask, payout: str | None) -> list[Case]:
        """`legal` records have cards that follow the tableau."""
        found = []
        for number, column in enumerate(records.wagers):
            if payout == "running":  # the amounts are not those of single wagers
                unpaid = functools.cache(lambda bet, stake: Wager(bet, stake, None, None))
                column = [wager and unpaid(*wager[:2]) for wager in column]
            found += self._cases(records, column, number, legal)
        return found

    def _cases(
        self, records: Records, column: Sequence[Wager | None], number: int, legal: Mask
    ) -> list[Case]:
        """The reader makes equal wagers one object."""
        _, firsts, codes = np.unique(np.fromiter(map(id, column), np.uintp), True, True)
        wagers = [column[at] for at in firsts.tolist()]
        lines = np.full(len(column), UNKNOWN)
        for name in {wager.bet for wager in wagers if wager} & self.bets.keys():
            mine = np.array([wager is not None and wager.bet == name for wager in wagers])[codes]
            table = tabulate(self.bets[name]).table
            lines[mine] = np.array([*lines_by_winner(table), UNKNOWN])[records.true_winner[mine]]
            lines[mine & legal] = lines_by_cards(table, records.cards[mine & legal])
        order = np.lexsort((lines, firsts[codes]))
        groups = np.split(order, 1 + np.flatnonzero(np.diff(codes[order]) | np.diff(lines[order])))
        return [
            Case(wager, int(lines[at[0]]), at, number) for at in groups if (wager := column[at[0]])
        ]

    def settle(self, records: Records, cases: Sequence[Case], payout: str) -> Settled:
        settled = Settled(np.zeros(len(records), np.bool_))
        settled.unknown[[finding.place for finding in records.unreadable]] = True
        for case in cases:
            wager = case.wager
            if case.line == UNKNOWN:
                settled.unknown[case.places] = True
                lost = -wager.stake if wager.sign == -1 else Fraction()
                settled.unsettled.append((case, _net_paid(wager, payout, lost)))
                continue
            net = self.net_due(wager.bet, wager.stake, case.line)
            if not self._agrees(wager, net, payout):
                settled.unknown[case.places] = True
                settled.wrong.append((case, net))
                net = _net_paid(wager, payout, net)
            settled.nets.append((case, net))
        return settled

    def _agrees(self, wager: Wager, net: Fraction, payout: str) -> bool:
        if wager.paid is None:
            return wager.sign in (None, (net > 0) - (net < 0), NOT_WON if net <= 0 else None)
        due = AMOUNT_DUE[payout](net, wager.stake)
        if wager.paid == due:
            return True
        # An amount may be rounded to the places that it is written with, but not past the cent.
        last = Fraction(1, 10 ** max(decimal_places(wager.paid.denominator) or 0, 2))
        noise = max(_FLOAT_NOISE * wager.stake, self.noise * (wager.stake + abs(due)))
        return abs(wager.paid - due) < max(last if due % last else noise, noise)

    def wrong_sums(
        self, records: Records, settled: Settled, payout: str, covers: str | None
    ) -> dict[int, int]:
        """The records whose one result for several wagers is wrong, with the UNITs due."""
        assert records.sums is not None
        due, slack = np.zeros((2, len(records)), object)
        for case, net in settled.nets:
            if case.column == 0 or covers != "main":
                part = units(AMOUNT_DUE[payout](net, case.wager.stake))
                due[case.places] += part
                rounding = CENT - 1 if part % CENT else 1
                slack[case.places] += rounding + abs(part) * float(self.noise)
        stated = np.array([each or 0 for each in records.sums], object)
        known = np.array([each is not None for each in records.sums]) & ~settled.unknown
        return {at: due[at] for at in np.flatnonzero(known & (abs(stated - due) > slack)).tolist()}

    def gains_if_won(self, wager: Wager, net: Fraction) -> list[int]:
        """For a wager that did not win, the UNITs by which each of its wins would exceed `net`."""
        lines = range(len(self.bets[wager.bet].pays)) if net <= 0 else ()
        wins = (self.net_due(wager.bet, wager.stake, line) for line in lines)
        return [units(win - net) for win in wins if win > 0]


def _net_paid(wager: Wager, payout: str, otherwise: Fraction) -> Fraction:
    if wager.paid is None:
        return otherwise
    lost_all = payout == "winnings" and wager.paid == 0
    return wager.paid - wager.stake if payout == "returned" or lost_all else wager.paid
