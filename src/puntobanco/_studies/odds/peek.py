"""What a look at some of the next cards is worth, to one who then takes the best bet or none."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..._engine.pricing.exact.known import KnownEnumeration
from ..._engine.pricing.tables.grids import SIX_VALUES, dimensions
from ..._engine.pricing.tables.tabulate import LineTable, TabulatedBet
from ..._game.composition import KINDS
from ..._game.known_cards import ROUND_CARDS, parse_values, spell_values
from ..._support.checks import about, shown, whole

MAX_CASES = 10**5


@dataclass(frozen=True)
class CaseOdds:
    """One thing that a peek may show, and the best bet on seeing it.

    Attributes:
        seen: By the card's position from 1, its point values, such as "9" or "6-9".
        probability: The chance of seeing this.
        bet: The name of the best bet; None if no bet favours the player.
        ev: The player's expected return on a unit on `bet`, in this case; 0 with no bet. A fee
            counts as a loss, and a round in which the bet is then not offered counts as 0.
    """

    seen: dict[int, str]
    probability: Fraction
    bet: str | None
    ev: Fraction

    @property
    def contribution(self) -> Fraction:
        """The case's part of `Odds.advantage`."""
        return self.probability * self.ev


class Peek:
    """Which cards are seen, and which of their values can be told apart."""

    def __init__(
        self, positions: int | str | Iterable[int], group: str | Iterable[int] | None
    ) -> None:
        with about("peek"):
            self._positions = _positions(positions)
        with about("group"):
            self._value_groups = _value_groups(group)
        if len(self._value_groups) ** len(self._positions) > MAX_CASES:
            raise ValueError(
                f"peek: six cards' values make a million cases, and the limit is {MAX_CASES:,}; "
                "peek at five, or give a group"
            )

    def cases(
        self, enumeration: KnownEnumeration, bets: Sequence[TabulatedBet]
    ) -> tuple[CaseOdds, ...]:
        """The cases that the shoe can deal. Of equally good bets, the first is taken."""
        for bet in bets:
            if bet.multipliers is not None:
                raise ValueError(
                    f"a peek cannot price bet {bet.name!r}, which has multipliers; "
                    "price one case at a time, with known cards"
                )
        table, scale = self._table(), math.lcm(*(bet.scale for bet in bets))
        best_gain, best_bet = np.zeros(table.count, object), np.full(table.count, None)
        for bet in bets:
            pays = np.array([int(pay * scale) for pay in bet.pays], object)  # sums pass 64 bits
            gain = pays @ enumeration.crossed(bet.table, table).astype(object)
            best_bet[gain > best_gain] = bet.name
            best_gain = np.maximum(best_gain, gain)
        seen_by_case = itertools.product(
            map(spell_values, self._value_groups), repeat=len(self._positions)
        )
        return tuple(
            CaseOdds(
                seen=dict(zip(self._positions, seen, strict=True)),
                probability=Fraction(ways, enumeration.total),
                bet=name,
                ev=Fraction(case_gain, ways * scale),
            )
            for seen, ways, name, case_gain in zip(
                seen_by_case, enumeration.sequences(table), best_bet, best_gain, strict=True
            )
            if ways
        )

    def _table(self) -> LineTable:
        """For each sequence of six point values, the index of the case that it belongs to."""
        number = {value: at for at, values in enumerate(self._value_groups) for value in values}
        by_kind = np.array([number[card.value] for card in KINDS[10]])
        axes = np.indices(dimensions(SIX_VALUES), sparse=True)
        sizes = (len(self._value_groups),) * len(self._positions)
        cases = np.ravel_multi_index([by_kind[axes[at - 1]] for at in self._positions], sizes)
        entries = np.broadcast_to(cases.astype(np.int32), dimensions(SIX_VALUES))
        return LineTable(SIX_VALUES, entries, math.prod(sizes))  # type: ignore[arg-type]


def _positions(given: int | str | Iterable[int]) -> list[int]:
    if isinstance(given, str):
        words = re.split(r"\s*,\s*|\s+", given.strip())
        if not all(re.fullmatch(r"\d{1,9}", word) for word in words):
            raise ValueError(f"{shown(given)} is not a list of positions; write it like '1,3'")
        given = list(map(int, words))
    positions: list[int] = []
    for each in given if isinstance(given, Iterable) else [given]:
        position = whole("position", each, 1, ROUND_CARDS)
        if position in positions:
            raise ValueError(f"position {position} is given twice")
        positions.append(position)
    if not positions:
        raise ValueError(f"give at least one position, 1 to {ROUND_CARDS}")
    return sorted(positions)


def _value_groups(group: str | Iterable[int] | None) -> list[set[int]]:
    """The sets of point values that the peek tells apart: "6-9" gives 6 to 9, and 0 to 5."""
    if group is None:
        return [{value} for value in range(10)]
    inside = parse_values(group)
    outside = set(range(10)) - inside
    if not inside or not outside:
        raise ValueError("it must hold some point values and not others, as 6-9 does")
    return [inside, outside]
