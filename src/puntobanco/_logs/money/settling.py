"""What the rules pay on a log's wagers, and whether the log agrees."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._engine.arrays import Mask
from ..._engine.pricing.tables.lines import lines_by_cards, lines_by_winner
from ..._engine.pricing.tables.tabulate import tabulate_any
from ..._game.bets import Bet
from ..._game.cards import UNKNOWN
from ..._game.settlement import settle
from ..decode.accounts import units
from ..records import CENT, Records, Wager
from .conventions import fee_left_out
from .results import AMOUNT_DUE, agrees, describe, net_paid
from .rulings import NamedCards, Referee, named_cards


class Case(NamedTuple):
    """The places in a column of wagers that share a wager and a pay line."""

    wager: Wager
    line: int  # UNKNOWN if the bet is not known, or the record says too little
    places: NDArray[np.intp]
    column: int
    named: NamedCards = 0  # on a line that takes multipliers, the cards that it takes them from
    # The rest are filled in as the case is settled.
    multiplier: int | None = 1  # None for a win whose M is not known, or cannot be right
    fee: Fraction | int = 0  # the money put up beside the stake

    @property
    def has_result(self) -> bool:
        return self.wager.paid is not None or self.wager.sign is not None

    def patron_column(self, records: Records) -> int:
        """Its place in `records.patrons`."""
        return min(self.column, len(records.patrons) - 1)


class Wrong(NamedTuple):
    """A case that is settled wrongly, in the words of its fault."""

    case: Case
    pattern: str
    detail: str
    fits: tuple[str, ...] = ()  # the ways of writing fees, of FEES, under which it would be right


@dataclass
class Settled:
    """What a batch's wagers came to."""

    unknown: Mask  # records with a wager that is wrong, or could not be settled
    nets: list[tuple[Case, Fraction]] = field(default_factory=list)  # as paid, or else as due
    wrong: list[Wrong] = field(default_factory=list)
    # Those whose line is UNKNOWN, and wins with neither a multiplier nor an amount.
    unsettled: list[tuple[Case, Fraction]] = field(default_factory=list)  # as paid, or else 0


class Settler:
    """Settles each different (wager, line) once, however often it comes."""

    def __init__(
        self, bets: Mapping[str, Bet], step: Fraction | None, noise: Fraction, fees: str
    ) -> None:
        """Commission is rounded up to `step`. Storing an amount may lose the share `noise`.

        `fees` is one of FEES.
        """
        self.bets, self._step, self.noise, self.fees = bets, step, noise, fees
        self._refereed = {n for n, bet in bets.items() if bet.fee or bet.multipliers or bet.offered}
        self._referee = functools.cache(lambda payout: Referee(payout, fees, step, noise))
        self.net_due = functools.lru_cache(2**16)(self._net_due)

    def _net_due(self, bet: str, stake: Fraction, line: int) -> Fraction:
        return settle(self.bets[bet], stake, line, self._step, "up").net

    def cases(self, records: Records, legal: Mask, payout: str | None) -> list[Case]:
        """`legal` records have cards that follow the tableau."""
        found = []
        for number, column in enumerate(records.wagers):
            if payout == "running":  # the amounts are not those of single wagers
                unpaid = functools.cache(lambda wager: wager._replace(paid=None, sign=None))
                column = [wager and unpaid(wager) for wager in column]
            found += self._cases(records, column, number, legal)
        if any(self.bets[name].multipliers for name in self._refereed):
            return [part for case in found for part in self._by_named_cards(case, records, legal)]
        return found

    def _by_named_cards(self, case: Case, records: Records, legal: Mask) -> Iterator[Case]:
        """A case that takes multipliers, divided by the products that its cards can make."""
        bet = self.bets.get(case.wager.bet)
        if not bet or case.line == UNKNOWN or not (times := bet._pay_table.times(case.line)):
            yield case
            return
        parts = defaultdict(list)
        for at, cards in zip(
            case.places.tolist(), records.cards[case.places].tolist(), strict=True
        ):
            parts[named_cards(times, cards if legal[at] else None)].append(at)
        for named, places in parts.items():
            yield case._replace(places=np.array(places, np.intp), named=named)

    def _cases(
        self, records: Records, column: Sequence[Wager | None], number: int, legal: Mask
    ) -> list[Case]:
        """The reader makes equal wagers one object."""
        _, firsts, codes = np.unique(np.fromiter(map(id, column), np.uintp), True, True)
        wagers = [column[at] for at in firsts.tolist()]
        lines = np.full(len(column), UNKNOWN)
        for name in {wager.bet for wager in wagers if wager} & self.bets.keys():
            mine = np.array([wager is not None and wager.bet == name for wager in wagers])[codes]
            table = tabulate_any(self.bets[name]).table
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
            if wager.bet in self._refereed or (wager.fee is not None and wager.bet in self.bets):
                self._referee_case(case, payout, settled)
                continue
            if case.line == UNKNOWN:
                self._leave_unsettled(case, payout, settled)
                continue
            net = self.net_due(wager.bet, wager.stake, case.line)
            if not agrees(wager, net, payout, self.noise):
                settled.unknown[case.places] = True
                fault = describe(self.bets[wager.bet], wager, net, payout, net)
                settled.wrong.append(Wrong(case, *fault))
                net = net_paid(wager, payout, net)
            settled.nets.append((case, net))
        return settled

    def _referee_case(self, case: Case, payout: str, settled: Settled) -> None:
        bet = self.bets[case.wager.bet]
        ruling = self._referee(payout).rule(bet, case.wager, case.line, case.named)
        fee = ruling.wager.stake * bet.fee
        case = case._replace(wager=ruling.wager, multiplier=ruling.multiplier, fee=fee)
        if ruling.fault:
            settled.unknown[case.places] = True
            settled.wrong.append(Wrong(case, *ruling.fault, ruling.fits))
        if ruling.net is None:
            self._leave_unsettled(case, payout, settled)
        else:
            settled.nets.append((case, ruling.net))

    def _leave_unsettled(self, case: Case, payout: str, settled: Settled) -> None:
        wager = case.wager
        settled.unknown[case.places] = True
        net = net_paid(wager, payout, -wager.stake if wager.sign == -1 else Fraction())
        if case.fee:
            net -= case.fee if wager.paid is None else self._left_out(case, payout)
        settled.unsettled.append((case, net))

    def _left_out(self, case: Case, payout: str) -> Fraction:
        return fee_left_out(payout, self.fees, Fraction(case.fee if case.wager.offered else 0))

    def wrong_sums(
        self, records: Records, settled: Settled, payout: str, covers: str | None
    ) -> dict[int, int]:
        """The records whose one result for several wagers is wrong, with the UNITs due."""
        assert records.sums is not None
        due, slack = np.zeros((2, len(records)), object)
        for case, net in settled.nets:
            if case.column == 0 or covers != "main":
                shown = net + self._left_out(case, payout) if case.fee else net
                part = units(AMOUNT_DUE[payout](shown, case.wager.stake))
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

    def fee_of(self, wager: Wager) -> int:
        """In UNITs, for a wager that has been settled."""
        return units(wager.stake * self.bets[wager.bet].fee) if wager.offered else 0
