"""The exact law of what a wager pays, which the tests of returns and of patrons rest on."""

import functools
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..._engine.arrays import Counts, Floats
from ..._engine.pricing.exact.awards import award_chances
from ..._engine.pricing.exact.enumeration import Enumeration
from ..._engine.pricing.tables.grids import SIX_VALUES, Grid, dimensions
from ..._engine.pricing.tables.lines import CardCodes
from ..._engine.pricing.tables.tabulate import tabulate_any
from ..._game.bets import Bet
from ..._game.cards import ABSENT, CARDS
from ..._game.composition import Composition, kind_of, merged

_VALUES = SIX_VALUES.kinds
_KIND = np.array([*(kind_of(card, _VALUES) for card in CARDS), 0])  # by code; then for no card


def chances_of_values(decks: int) -> Floats:
    """The chance of each sequence of six point values off the top, with an axis for each card."""
    grid, counts = Grid(SIX_VALUES), np.array(merged(Composition.full(decks=decks).counts, _VALUES))
    dealt = [grid.card(place).kind for place in range(SIX_VALUES.depth)]
    ways = np.ones(dimensions(SIX_VALUES))
    for place, kind in enumerate(dealt):
        ways *= np.maximum(counts[kind] - sum(kind == earlier for earlier in dealt[:place]), 0)
    return np.asarray(ways / ways.sum())


class Offers(NamedTuple):
    """A bet that is offered in mid-round, given the cards that the patron has seen by then.

    A patron may take only the best offers, so a wager is judged by its own, and not by the average.
    The arrays are by the point values of the cards seen, as the digits of a number.
    """

    seen: int  # the first four cards, or five if the offer depends on the fifth
    chances: Floats  # [cards seen, line]; all 0 where the bet is not offered
    mean: Floats
    sd: Floats

    def of(self, cards: CardCodes) -> Counts:
        """Each legal round's place in the arrays."""
        kinds = _KIND[cards]
        kinds[:, 4] = np.where(cards[:, 4] == ABSENT, kinds[:, 5], kinds[:, 4])
        return np.asarray(kinds[:, : self.seen] @ _VALUES ** np.arange(self.seen)[::-1])


class Law:
    """A unit's awards for each wager made, off the top of the shoe.

    Attributes:
        chances: By award of `table`; 0 where the bet is not offered.
        offers: For a bet with `offered`, unless it `is_untested`.
        is_untested: Whether the bet has an offer, and no law is known given the cards seen.
    """

    def __init__(self, bet: Bet, decks: int) -> None:
        self.table = table = tabulate_any(bet)
        made = table.made(award_chances(Enumeration(Composition.full(decks=decks).counts), table))
        if not any(made):
            raise ValueError(f"bet {bet.name!r} is never offered from a shoe of {decks} decks")
        self.ev, self.variance = table.mean(made), table.variance(made)
        total = sum(made)
        self.chances = np.array([Fraction(chance, total) for chance in made], np.float64)
        self.offers = self._offers(decks) if bet.offered else None
        self.is_untested = bool(bet.offered) and self.offers is None

    def _offers(self, decks: int) -> Offers | None:
        table = self.table
        if table.multipliers or table.table.shape.kinds != _VALUES:
            return None
        for seen in (4, 5):
            lines = table.table.lifted(SIX_VALUES).reshape(_VALUES**seen, -1)
            offered = lines != table.not_offered
            if (offered == offered[:, :1]).all():
                ways = chances_of_values(decks).reshape(lines.shape) * offered
                by_line = np.stack(
                    [(ways * (lines == n)).sum(1) for n in range(len(table.pays))], 1
                )
                totals = by_line.sum(axis=1, keepdims=True)
                chances = by_line / np.where(totals, totals, 1)
                mean = (chances * table.award_pays).sum(axis=1)
                variance = (chances * (table.award_pays - mean[:, None]) ** 2).sum(axis=1)
                return Offers(seen, chances, mean, np.sqrt(variance))
        return None

    def reach(self, excess: float) -> float:
        """How far a pay can lie from its mean; with multipliers, on the side of `excess` alone."""
        pays = [award.pays for award in self.table.awards]
        if self.offers:
            return float(max(pays) - min(pays))
        if self.table.multipliers:
            possible = self.table.award_pays[self.chances > 0] - float(self.ev)
            return float(possible.max() if excess > 0 else -possible.min())
        return float(max(abs(pay - self.ev) for pay in pays))


law_of = functools.lru_cache(32)(Law)
