"""`odds`: the exact PAR sheet of any bets, for any shoe."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from ..._engine import outcomes
from ..._engine.pricing.enumeration import Enumeration
from ..._engine.pricing.grids import OUTCOME
from ..._engine.pricing.known import KnownEnumeration
from ..._engine.pricing.law import band
from ..._engine.pricing.tabulate import LineTable, tabulate, winners
from ..._game.bets import Bet
from ..._game.cards import CardsLike
from ..._game.catalogue import MAIN_BETS, BetsLike, find_bets
from ..._game.composition import Composition
from ..._game.glimpses import parse_known
from ..._game.rules import Winner
from ..._support.checks import Whole, about, one_of, whole
from ..._support.lazy import cached_property
from .peek import CaseOdds, Peek


@dataclass(frozen=True)
class LineOdds:
    """One line of a PAR sheet."""

    pays: Fraction  # after commission
    sequences: int | None  # ordered six-card sequences; None for an infinite deck
    probability: Fraction

    @property
    def one_in(self) -> float | None:
        """Rounds to a hit; None if this shoe cannot give one."""
        return float(1 / self.probability) if self.probability else None

    @property
    def contribution(self) -> Fraction:
        """The line's part of the bet's `ev`."""
        return self.pays * self.probability


@dataclass(frozen=True, repr=False)
class BetOdds:
    """One bet's PAR sheet. Its `lines` are the bet's, in order, and last the loss."""

    bet: Bet
    lines: tuple[LineOdds, ...]
    ev: Fraction  # the player's expected return per unit staked, pushes included

    @property
    def house_edge(self) -> Fraction:
        """Per unit staked, pushes included."""
        return -self.ev

    @property
    def house_edge_without_pushes(self) -> Fraction | None:
        """Per unit staked on rounds that are won or lost; None if none is."""
        decided = sum(line.probability for line in self.lines if line.pays)
        return -self.ev / decided if decided else None

    @property
    def return_to_player(self) -> Fraction:
        """1 + `ev`."""
        return 1 + self.ev

    @property
    def hit_rate(self) -> Fraction:
        """The chance of a line that pays more than 0."""
        return sum((line.probability for line in self.lines if line.pays > 0), Fraction())

    @property
    def variance(self) -> Fraction:
        """Of one round's return per unit staked."""
        return sum(line.pays * line.contribution for line in self.lines) - self.ev * self.ev

    @property
    def sd(self) -> float:
        """The standard deviation of one round's return per unit staked."""
        return math.sqrt(self.variance)

    def band(self, rounds: Whole) -> tuple[float, float]:
        """Where 95% of returns to player lie after `rounds` independent rounds at one stake.

        The ends are the exact 2.5% and 97.5% points, or the normal approximation to them where
        that is within 0.00001.
        """
        rounds = whole("rounds", rounds, 1, 10**18)
        one: dict[Fraction, Fraction] = defaultdict(Fraction)
        for line in self.lines:
            one[line.pays] += line.probability
        low, high = band(one, rounds)
        return 1 + low, 1 + high

    def __repr__(self) -> str:
        flag = ", FAVOURS THE PLAYER" if self.ev > 0 else ""
        return f"<BetOdds {self.bet.name}: ev {float(self.ev):+.6f}, sd {self.sd:.4f}{flag}>"


@dataclass(frozen=True, repr=False)
class Odds:
    """What `odds` found, for the next round off the top of a shoe."""

    composition: Composition | None  # None for an infinite deck, as are the next two
    sequences: int | None  # ordered six-card sequences, that fit `known`
    wins: dict[Winner, int] | None
    win_probabilities: dict[Winner, Fraction]
    bets: dict[str, BetOdds]
    _enumeration: Enumeration = field(compare=False)
    # Pickles of 1.0.0 lack these, and find the defaults on the class.
    known: str | None = None  # the next cards, such as "9 ? 6-9"; every figure is given them
    cases: tuple[CaseOdds, ...] = ()  # what a peek may show

    @cached_property
    def advantage(self) -> Fraction | None:
        """What the peek wins per round dealt, a unit on each case's best bet; None without one."""
        return sum((c.contribution for c in self.cases), Fraction()) if self.cases else None

    def totals(self) -> dict[tuple[int, int], Fraction]:
        """The chance of each (Player's total, Banker's total)."""
        return {
            divmod(totals, 10): Fraction(sequences, self._enumeration.total)
            for totals, sequences in enumerate(self._enumeration.sequences(_totals()))
        }

    def covariance(self, first: str, second: str) -> Fraction:
        """Of the returns of two of `bets`, a unit on each in the same round."""
        a, b = (self.bets[one_of("bet", name, self.bets)] for name in (first, second))
        joint = self._enumeration.joint(tabulate(a.bet).table, tabulate(b.bet).table)
        products = sum(
            x * y * sequences
            for x, row in zip(a.bet.pays, joint, strict=True)
            for y, sequences in zip(b.bet.pays, row, strict=True)
        )
        return Fraction(products, self._enumeration.total) - a.ev * b.ev

    def __repr__(self) -> str:
        shoe = f"{self.composition.size} cards" if self.composition else "an infinite deck"
        evs = ", ".join(f"{name} {float(bet.ev):+.6f}" for name, bet in self.bets.items())
        given = f", given {self.known}" if self.known else ""
        peek = "" if self.advantage is None else f"; advantage {float(self.advantage):.6f}"
        return f"<Odds for {shoe}{given}; ev: {evs}{peek}>"


@functools.cache
def _totals() -> LineTable:
    player, banker = outcomes.column("player_total"), outcomes.column("banker_total")
    return LineTable(OUTCOME, 10 * player + banker, 100)


def odds(
    bets: BetsLike = MAIN_BETS,
    *,
    decks: int | Literal["infinite"] | None = None,
    composition: Composition | Iterable[int] | None = None,
    known: CardsLike | None = None,
    peek: int | Iterable[int] | None = None,
    group: str | Iterable[int] | None = None,
) -> Odds:
    """The exact odds of `bets`, for a fresh shoe of `decks` (8 by default) or for a composition.

    `known` gives the next cards out of the shoe: each a card, "?" or a range of point values.
    `peek` gives positions, 1 to 6, whose values are seen before betting, or only whether each is
    in `group`; the result then has `cases` and an `advantage`.

    >>> odds("player", known="9")
    <Odds for 416 cards, given 9; ev: player +0.215281>
    >>> odds()
    <Odds for 416 cards; ev: player -0.012351, banker -0.010579, tie -0.143596>
    """
    if decks is not None and composition is not None:
        raise ValueError("give decks or a composition, not both")
    infinite = isinstance(decks, str) and bool(one_of("decks", decks, ["infinite"]))
    if composition is None:
        composition = Composition.full(
            decks=1 if isinstance(decks, str) else 8 if decks is None else decks
        )
    elif not isinstance(composition, Composition):
        composition = Composition(composition)

    if group is not None and peek is None:
        raise ValueError("a group says what a peek shows; give the positions to peek at too")
    look = None if peek is None else Peek(peek, group)
    with about("known"):
        glimpses = () if known is None else parse_known(known)

    given = functools.partial(KnownEnumeration, composition.counts, glimpses, infinite=infinite)
    enumeration = given() if glimpses else Enumeration(composition.counts, infinite=infinite)
    chosen = find_bets(bets)
    wins = dict(zip(Winner, enumeration.sequences(winners()), strict=True))
    return Odds(
        composition=None if infinite else composition,
        sequences=None if infinite else enumeration.total,
        wins=None if infinite else wins,
        win_probabilities={side: Fraction(won, enumeration.total) for side, won in wins.items()},
        bets={bet.name: _bet_odds(bet, enumeration, infinite) for bet in chosen},
        _enumeration=enumeration,
        known=" ".join(glimpse.text for glimpse in glimpses) or None,
        cases=look.cases(given(), [tabulate(bet) for bet in chosen]) if look else (),
    )


def _bet_odds(bet: Bet, enumeration: Enumeration, infinite: bool) -> BetOdds:
    tabulated = tabulate(bet)
    counts = enumeration.lines(tabulated)
    lines = tuple(
        LineOdds(pays, None if infinite else count, Fraction(count, enumeration.total))
        for pays, count in zip(bet.pays, counts, strict=True)
    )
    return BetOdds(bet, lines, tabulated.mean(counts))
