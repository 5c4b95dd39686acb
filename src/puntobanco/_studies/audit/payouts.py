"""Wagers paid the wrong amount."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._engine.arrays import Counts, Mask
from ..._engine.pricing.tables.lines import lines_by_cards, lines_by_winner
from ..._engine.pricing.tables.tabulate import tabulate
from ..._game.bets import Bet
from ..._game.cards import UNKNOWN
from ..._game.money import decimal_places, written
from ..._game.settlement import settle
from ..._logs.cells import NOT_WON
from ..._logs.decode.accounts import units
from ..._logs.records import Finding, Records, Wager
from ..._support.checks import shown
from ..._support.words import counted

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
_VERBS = {1: "wins", 0: "pushes", -1: "loses", NOT_WON: "does not win"}
_FLOAT_NOISE = Fraction(1, 10**9)
_NO_WAGER, _NOT_KNOWN = -1, -2  # beside the places of the known bets
_MAX_NAMED = 10  # unknown bets


@dataclass
class Returns:
    """One bet's wagers, summed for the test of its return.

    Wagers on one round win or lose together, so the variance is that of a single, larger stake.
    """

    staked: float = 0
    net: float = 0
    squares: float = 0  # of each round's stake
    largest: float = 0
    _round: int = -1  # the latest, which the next batch may add to
    _stake: float = 0

    def add(self, rounds: Counts, stakes: NDArray[np.float64]) -> None:
        first = int(rounds.min())
        by_round = np.bincount(rounds - first, stakes)
        earlier = self._stake * (first == self._round)
        by_round[0] += earlier
        self.staked += float(stakes.sum())
        self.squares += float(np.square(by_round).sum()) - earlier**2
        self.largest = max(self.largest, float(by_round.max()))
        self._round, self._stake = int(rounds.max()), float(by_round[-1])


class _Case(NamedTuple):
    """The places in a column that share a wager and a line."""

    wager: Wager
    line: int
    places: NDArray[np.intp]
    column: int

    def patron_column(self, records: Records) -> int:
        """Its place in `records.patrons`."""
        return min(self.column, len(records.patrons) - 1)


@dataclass
class Settled:
    """What a batch's wagers came to."""

    rounds: Counts  # numbers each record's round, through the whole log
    unknown: Mask  # records with a wager that is wrong, or could not be settled
    faults: list[Finding] = field(default_factory=list)
    nets: list[tuple[_Case, Fraction]] = field(default_factory=list)
    # In a log with patrons: wagers with no line, and what the log says that they won, or else 0.
    unsettled: list[tuple[_Case, Fraction]] = field(default_factory=list)

    def by_record(self) -> tuple[list[int | None], list[int]]:
        """The net and the stake, in UNITs."""
        nets, stakes = np.zeros((2, len(self.rounds)), object)
        for case, net in self.nets:
            nets[case.places] += units(net)
            stakes[case.places] += units(case.wager.stake)
        nets[self.unknown] = None
        return nets.tolist(), stakes.tolist()


class Payouts:
    """Checks each different (wager, line) once, however often it comes."""

    def __init__(
        self,
        bets: Mapping[str, Bet],
        convention: str | None,
        step: Fraction | None,
        noise: Fraction,
    ) -> None:
        """`noise` is the share of an amount that the file's way of storing it may lose."""
        self.bets, self.convention, self._step = bets, convention, step
        self._noise, self._places = noise, {name: at for at, name in enumerate(bets)}
        self._conventions = [convention] if convention else list(CONVENTIONS)  # those still open
        self.returns: dict[str, Returns] = defaultdict(Returns)
        self.wagers = self.without_result = 0
        self._unknown: Counter[str | None] = Counter()  # by bet; None for all past the first few
        self._unsettled: Counter[str] = Counter()
        self._net = functools.lru_cache(2**16)(self._net_due)

    def _net_due(self, wager: Wager, line: int) -> Fraction:
        return settle(self.bets[wager.bet], wager.stake, line, self._step, "up").net

    def _agrees(self, wager: Wager, net: Fraction, convention: str) -> bool:
        if wager.paid is None:
            return wager.sign in (None, (net > 0) - (net < 0), NOT_WON if net <= 0 else None)
        due = CONVENTIONS[convention](net, wager.stake)
        if wager.paid == due:
            return True
        # An amount may be rounded to the places that it is written with, but not past the cent.
        last = Fraction(1, 10 ** max(decimal_places(wager.paid.denominator) or 0, 2))
        noise = max(_FLOAT_NOISE * wager.stake, self._noise * (wager.stake + abs(due)))
        return abs(wager.paid - due) < max(last if due % last else noise, noise)

    def settle(self, records: Records, rounds: Counts, legal: Mask, checked: Mask) -> Settled:
        """`legal` records have cards that follow the tableau. Marks in `checked` those settled."""
        settled = Settled(rounds, np.zeros(len(records), np.bool_))
        settled.unknown[[finding.place for finding in records.unreadable]] = True
        found = [
            case
            for number in range(len(records.wagers))
            for case in self._cases(records, number, legal, settled.unknown)
        ]
        cases = [(c, self._net(c.wager, c.line)) for c in found if c.line != UNKNOWN]
        self._narrow(cases)
        settled.unsettled = [(c, self._net_stated(c.wager)) for c in found if c.line == UNKNOWN]
        by_bet = defaultdict(list)
        for case, due in cases:
            wager, places = case.wager, case.places
            net = due
            if not self._agrees(wager, due, self._conventions[0]):
                pattern, detail = self._describe(wager, due)
                for at in places.tolist():
                    who = (
                        records.patrons[case.patron_column(records)][at] if records.patrons else ""
                    )
                    whose = f" (patron {shown(who, 40)})" if who else ""
                    settled.faults.append(Finding(at, "payout", pattern, detail + whose))
                settled.unknown[places] = True
                net = due if wager.paid is None else self._net_paid(wager, wager.paid)
            settled.nets.append((case, net))
            if wager.paid is None and wager.sign is None:
                self.without_result += len(places)
                if records.accounts is None and records.sums is None:
                    continue
            else:
                checked[places] = True
            self.returns[wager.bet].net += len(places) * float(net)
            by_bet[wager.bet].append(case)
        for bet, mine in by_bet.items():
            stakes = np.repeat([float(c.wager.stake) for c in mine], [len(c.places) for c in mine])
            self.returns[bet].add(rounds[np.concatenate([c.places for c in mine])], stakes)
        return settled

    def _narrow(self, cases: list[tuple[_Case, Fraction]]) -> None:
        """To the conventions that fit most wagers. Those that tie wait for the next batch."""
        if len(self._conventions) > 1 and any(case.wager.paid is not None for case, _ in cases):
            fits = {
                name: sum(len(c.places) for c, net in cases if self._agrees(c.wager, net, name))
                for name in self._conventions
            }
            self._conventions = [name for name in fits if fits[name] == max(fits.values())]
            self.convention = self._conventions[0]

    def _cases(self, records: Records, number: int, legal: Mask, unknown: Mask) -> list[_Case]:
        """The reader makes equal wagers one object. Marks in `unknown` those with no line."""
        column = records.wagers[number]
        _, firsts, codes, counts = np.unique(
            np.fromiter(map(id, column), np.uintp), True, True, True
        )
        bets = np.full(len(firsts), _NO_WAGER)
        for code in np.argsort(firsts).tolist():
            if wager := column[firsts[code]]:
                bets[code] = self._places.get(wager.bet, _NOT_KNOWN)
                if wager.bet not in self._places:
                    named = wager.bet in self._unknown or len(self._unknown) < _MAX_NAMED
                    self._unknown[wager.bet if named else None] += int(counts[code])
        lines, bets = np.full(len(column), UNKNOWN), bets[codes]
        for place in np.flatnonzero(np.bincount(bets[bets >= 0])).tolist():
            mine, name = bets == place, list(self.bets)[place]
            table = tabulate(self.bets[name]).table
            lines[mine] = np.array([*lines_by_winner(table), UNKNOWN])[records.true_winner[mine]]
            lines[mine & legal] = lines_by_cards(table, records.cards[mine & legal])
            self._unsettled[name] += int((lines[mine] == UNKNOWN).sum())
        self.wagers += int(np.count_nonzero(bets != _NO_WAGER))
        unknown |= (bets != _NO_WAGER) & (lines == UNKNOWN)

        (known,) = np.nonzero(bets != _NO_WAGER if records.patrons else lines != UNKNOWN)
        known = known[np.lexsort((lines[known], codes[known]))]
        groups = np.split(known, 1 + np.flatnonzero(np.diff(codes[known]) | np.diff(lines[known])))
        return [
            _Case(wager, int(lines[at[0]]), at, number)
            for at in groups
            if len(at) and (wager := column[at[0]])
        ]

    def gaps(self) -> Iterator[str]:
        for name, count in self._unknown.items():
            bet = "other bets" if name is None else shown(name, 30)
            yield (
                f"Payouts: {counted(count, 'wager')} on {bet}, whose terms are not known "
                "(see --bets and --pays)."
            )
        for name, count in (+self._unsettled).items():
            yield f"Payouts: {counted(count, 'wager')} on {name}, where the record says too little."

    def _net_paid(self, wager: Wager, paid: Fraction) -> Fraction:
        lost_all = self.convention == "winnings" and paid == 0
        return paid - wager.stake if self.convention == "returned" or lost_all else paid

    def _net_stated(self, wager: Wager) -> Fraction:
        if wager.paid is None:
            return -wager.stake if wager.sign == -1 else Fraction()
        return self._net_paid(wager, wager.paid)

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
