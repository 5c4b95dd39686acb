"""Holding a wager to its bet's fee, multipliers and offer."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..._game.bets import Bet
from ..._game.cards import ABSENT, DECK, UNKNOWN
from ..._game.money import written
from ..._game.multipliers import CARDS_NAMED, Multipliers, products
from ..._game.settlement import settle
from ..._support.checks import shown
from ..records import Wager
from .conventions import FEES, fee_left_out
from .results import AMOUNT_DUE, agrees, describe, is_near, net_paid

# The cards whose multipliers a line takes: how often each different card comes, as (1, 2) for
# 7h 7h 2c; or, where the record has no suits, the most cards that there can be.
NamedCards: TypeAlias = tuple[int, ...] | int


class Ruling(NamedTuple):
    """What one wager came to."""

    wager: Wager  # with its stake apart from the fee, and whether it was `offered`
    net: Fraction | None  # as paid, or else as due; None if the log shows neither
    multiplier: int | None = 1  # None for a win whose M is not known, or cannot be right
    fault: tuple[str, str] | None = None  # its pattern and its detail
    fits: tuple[str, ...] = ()  # the other FEES, under which there would be no fault


def named_cards(times: str, cards: Sequence[int] | None) -> NamedCards:
    """`cards` are a record's six codes, or None if it has no cards that follow the tableau."""
    from_player, from_banker = CARDS_NAMED[times]
    if cards is None:
        return from_player + from_banker
    named = [c for c in (*cards[0::2][:from_player], *cards[1::2][:from_banker]) if c != ABSENT]
    if max(named) >= DECK:
        return len(named)
    return (1,) * len(named) if len(set(named)) == len(named) else _copies(named)


def _copies(cards: Sequence[int]) -> tuple[int, ...]:
    return tuple(sorted(Counter(cards).values()))


@functools.lru_cache(maxsize=256)
def possible_products(draw: Multipliers, named: NamedCards) -> frozenset[int]:
    """Every M that some draw of lit cards gives. Copies of a card are lit together."""
    if isinstance(named, int):
        return frozenset(products(draw, named))
    found = set()
    for lit in range(len(named) + 1):
        if any(lit <= count <= lit + DECK - len(named) for count in draw.cards):
            for copies in set(itertools.combinations(named, lit)):
                so_far = {1}
                for power in copies:
                    so_far = {each * value**power for each in so_far for value in draw.values}
                found |= so_far
    return frozenset(found)


class Referee:
    """Rules on wagers, under one meaning of the log's amounts."""

    def __init__(self, payout: str, fees: str, step: Fraction | None, noise: Fraction) -> None:
        """`payout` is one of PAYOUTS, and `fees` one of FEES. The rest are as for a Settler."""
        self._payout, self._fees, self._step, self._noise = payout, fees, step, noise
        self.rule: Callable[[Bet, Wager, int, NamedCards], Ruling]
        self.rule = functools.lru_cache(2**16)(self._rule)

    def _rule(self, bet: Bet, wager: Wager, line: int, named: NamedCards) -> Ruling:
        ruling = self._under(self._fees, bet, wager, line, named)
        if not (ruling.fault and bet.fee and ruling.wager.offered):
            return ruling
        fits = tuple(way for way in FEES if not self._under(way, bet, wager, line, named).fault)
        pattern, detail = ruling.fault
        if "apart" in fits:
            pattern = f"the result of a wager on {bet.name} leaves out the fee"
        elif fits:
            detail += f"; that would be right if {FEES[fits[0]]}"
        return ruling._replace(fault=(pattern, detail), fits=fits)

    def _under(self, fees: str, bet: Bet, wager: Wager, line: int, named: NamedCards) -> Ruling:
        stake = wager.stake / (1 + bet.fee) if fees == "in-stake" else wager.stake
        wager = wager._replace(stake=stake, offered=line <= len(bet.lines))
        if not wager.offered:
            return self._not_offered(bet, wager)
        left_out = fee_left_out(self._payout, fees, stake * bet.fee)
        if line == UNKNOWN:
            ruling = Ruling(wager, None)
        elif bet._pay_table.times(line) is None:
            ruling = self._at(bet, wager, line, 1, left_out)
        else:
            ruling = self._multiplied(bet, wager, line, named, left_out)
        if wager.fee is not None and not self._is_fee(bet, wager, line, ruling.multiplier or 1):
            detail = "on {} the log has {}, not {}".format(
                *map(written, (stake, wager.fee, stake * bet.fee))
            )
            return ruling._replace(fault=(f"the fee of a wager on {bet.name} is wrong", detail))
        return ruling

    def _is_fee(self, bet: Bet, wager: Wager, line: int, multiplier: int) -> bool:
        """Beside a bet that has no fee, a column of fees may hold the commission."""
        assert wager.fee is not None
        allowed = [wager.stake * bet.fee]
        if line == UNKNOWN:
            if bet.commission and not bet.fee:
                return True
            allowed += [Fraction()] if bet.offered else []
        elif not bet.fee:
            settled = settle(bet, wager.stake, line, self._step, "up", multiplier=multiplier)
            allowed.append(settled.commission)
        return any(is_near(wager.fee, due, wager.stake, self._noise) for due in allowed)

    def _not_offered(self, bet: Bet, wager: Wager) -> Ruling:
        """An amount returned may have the fee in it too, since both are handed back."""
        handed_back = [Fraction()]
        if self._payout == "returned" and wager.paid is not None:
            handed_back.append(wager.stake * bet.fee)
        if any(agrees(wager, extra, self._payout, self._noise) for extra in handed_back):
            return Ruling(wager, Fraction())
        _, detail = describe(bet, wager, Fraction(), self._payout, Fraction())
        pattern = f"a wager on {bet.name} is settled in a round where the bet was not offered"
        return Ruling(wager, net_paid(wager, self._payout, Fraction()), fault=(pattern, detail))

    def _won(self, bet: Bet, wager: Wager, line: int, multiplier: int) -> Fraction:
        """The net due, before the fee."""
        settled = settle(bet, wager.stake, line, self._step, "up", multiplier=multiplier)
        return settled.net + settled.fee

    def _at(self, bet: Bet, wager: Wager, line: int, multiplier: int, left_out: Fraction) -> Ruling:
        """The ruling, given M. The log's amount is the net with `left_out` of the fee put back."""
        won, fee = self._won(bet, wager, line, multiplier), wager.stake * bet.fee
        shown_net = won if wager.paid is None else won - fee + left_out
        if agrees(wager, shown_net, self._payout, self._noise):
            return Ruling(wager, won - fee, multiplier)
        pattern, detail = describe(bet, wager, shown_net, self._payout, won)
        if wager.paid is None:
            return Ruling(wager, won - fee, multiplier, (pattern, detail))
        paid = net_paid(wager, self._payout, shown_net) - left_out
        if fee and not left_out:
            detail += f", with a fee of {written(fee)}"
            if won <= 0 < won - paid < wager.stake:
                pattern = f"the fee of a wager on {bet.name} is wrong"
                detail += f" and not {written(won - paid)}"
        return Ruling(wager, paid, multiplier, (pattern, detail))

    def _multiplied(
        self, bet: Bet, wager: Wager, line: int, named: NamedCards, left_out: Fraction
    ) -> Ruling:
        assert bet.multipliers is not None
        possible, logged = possible_products(bet.multipliers, named), wager.multiplier
        if isinstance(logged, int) and logged in possible:
            ruling = self._at(bet, wager, line, logged, left_out)
            if ruling.fault and wager.paid is not None:
                pattern, detail = ruling.fault
                detail += f", at a multiplier of {logged}"
                if other := next(self._paid_at(bet, wager, line, left_out), None):
                    pattern = f"a wager on {bet.name} is not paid at its multiplier"
                    detail += f"; that is the pay at {other}"
                return ruling._replace(fault=(pattern, detail))
            return ruling

        unlit = self._at(bet, wager, line, 1, left_out)
        paid = None if wager.paid is None else unlit.net
        if logged is not None:
            pattern = f"a wager on {bet.name} has a multiplier that its cards cannot make"
            detail = (
                f"{shown(logged, 30)}, where {_cards_in_words(named)} can make {_some(possible)}"
            )
            return Ruling(wager, paid, None, (pattern, detail))
        if wager.paid is None:
            return Ruling(wager, None, None, unlit.fault)
        for multiplier in possible.intersection(self._paid_at(bet, wager, line, left_out)):
            return self._at(bet, wager, line, multiplier, left_out)
        least = self._won(bet, wager, line, min(possible)) - wager.stake * bet.fee + left_out
        amounts = wager.stake, wager.paid, AMOUNT_DUE[self._payout](least, wager.stake)
        pattern = (
            f"a wager on {bet.name} that wins is paid at no multiplier that its cards can make"
        )
        detail = "on {} the log has {}, and the least award is {}".format(*map(written, amounts))
        return Ruling(wager, paid, None, (pattern, detail))

    def _paid_at(self, bet: Bet, wager: Wager, line: int, left_out: Fraction) -> Iterator[int]:
        """Each M at which the line pays the log's amount."""
        table, fee = bet._pay_table, wager.stake * bet.fee
        net = net_paid(wager, self._payout, Fraction()) - left_out
        each_more = table.net(line, 2) - table.net(line, 1)
        near = 1 + (net / wager.stake - table.net(line, 1)) / each_more
        # Rounded commission lowers a pay by up to a step, and rounding to cents moves it too.
        slack = ((self._step or 0) + Fraction(1, 100)) / (wager.stake * each_more)
        least, most = math.floor(near - slack), math.ceil(near + slack)
        for multiplier in (each for each in table.products(line) if least <= each <= most):
            due = self._won(bet, wager, line, multiplier) - fee + left_out
            if agrees(wager, due, self._payout, self._noise):
                yield multiplier


def _cards_in_words(named: NamedCards) -> str:
    if isinstance(named, int):
        return f"{named} cards"
    if max(named) == 1:
        return f"{len(named)} different cards"
    return f"{sum(named)} cards, {len(named)} of them different,"


def _some(possible: frozenset[int]) -> str:
    least = ", ".join(map(str, sorted(possible)[:8]))
    return least if len(possible) <= 8 else f"{least} and others up to {max(possible):,}"
