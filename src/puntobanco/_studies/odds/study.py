"""`odds`: the exact PAR sheet of any bets, for any shoe."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from ..._engine import outcomes
from ..._engine.pricing.exact.enumeration import Enumeration
from ..._engine.pricing.exact.known import KnownEnumeration
from ..._engine.pricing.sums.law import band
from ..._engine.pricing.tables.grids import OUTCOME
from ..._engine.pricing.tables.tabulate import LineTable, tabulate, winners
from ..._game.bets import Bet
from ..._game.cards import CardsLike
from ..._game.catalogue import MAIN_BETS, BetsLike, find_bets
from ..._game.composition import Composition
from ..._game.known_cards import parse_known
from ..._game.procedure import is_infinite
from ..._game.rules import Winner
from ..._support.checks import Whole, about, one_of, whole
from ..._support.display import Displayed
from ..._support.lazy import cached_property
from ..._support.words import listed
from .peek import CaseOdds, Peek


@dataclass(frozen=True)
class LineOdds:
    """One line of a PAR sheet.

    Attributes:
        pays: What a unit wins, after commission. 0 is a push, and -1 a loss.
        sequences: The ordered six-card sequences that this line settles; None for an infinite deck.
        probability: The chance that it settles the bet.
    """

    pays: Fraction
    sequences: int | None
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
class BetOdds(Displayed):
    """One bet's exact PAR sheet.

    Attributes:
        bet: The bet that was priced.
        lines: One for each of the bet's, in order, and last the loss.
        ev: The player's expected return per unit staked, pushes included; negative if the house has
            the edge.
    """

    bet: Bet
    lines: tuple[LineOdds, ...]
    ev: Fraction

    @property
    def house_edge(self) -> Fraction:
        """What the house expects to win per unit staked, pushes included: minus `ev`."""
        return -self.ev

    @property
    def house_edge_without_pushes(self) -> Fraction | None:
        """The house edge per unit staked on rounds that are won or lost; None if none is."""
        decided = sum(line.probability for line in self.lines if line.pays)
        return -self.ev / decided if decided else None

    @property
    def return_to_player(self) -> Fraction:
        """What comes back per unit staked, the stake included: 1 + `ev`."""
        return 1 + self.ev

    @property
    def hit_rate(self) -> Fraction:
        """The chance of a line that pays more than 0."""
        return sum((line.probability for line in self.lines if line.pays > 0), Fraction())

    @property
    def variance(self) -> Fraction:
        """The variance of one round's return per unit staked."""
        return sum(line.pays * line.contribution for line in self.lines) - self.ev * self.ev

    @property
    def sd(self) -> float:
        """The standard deviation of one round's return per unit staked."""
        return math.sqrt(self.variance)

    def band(self, rounds: Whole) -> tuple[float, float]:
        """Where 95% of returns to player lie, after so many rounds at one stake.

        Args:
            rounds: How many rounds. They are taken as independent.

        Returns:
            The exact 2.5% and 97.5% points, or the normal approximation where that is within
                0.00001.
        """
        rounds = whole("rounds", rounds, 1, 10**18)
        chance_of_pay: dict[Fraction, Fraction] = defaultdict(Fraction)
        for line in self.lines:
            chance_of_pay[line.pays] += line.probability
        return band(chance_of_pay, rounds)

    def __repr__(self) -> str:
        flag = ", FAVOURS THE PLAYER" if self.ev > 0 else ""
        return f"<BetOdds {self.bet.name}: ev {float(self.ev):+.6f}, sd {self.sd:.4f}{flag}>"


@dataclass(frozen=True, repr=False)
class Odds(Displayed):
    """What `odds` found, exactly, for the next round off the top of a shoe.

    Attributes:
        composition: The cards in the shoe; None for an infinite deck.
        sequences: The ordered six-card sequences that fit `known`; None for an infinite deck.
        wins: Those of them that Player wins, that Banker wins, and that tie; None likewise.
        win_probabilities: The chance of each result.
        bets: The PAR sheet of each bet, by name.
        known: The next cards, such as "9 ? 6-9", or None. Every figure is given them.
        cases: What a peek may show; empty without one.
    """

    composition: Composition | None
    sequences: int | None
    wins: dict[Winner, int] | None
    win_probabilities: dict[Winner, Fraction]
    bets: dict[str, BetOdds]
    _enumeration: Enumeration = field(compare=False)
    known: str | None = None
    cases: tuple[CaseOdds, ...] = ()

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
        """The covariance of the returns of two bets, with a unit on each in the same round.

        Args:
            first: A name in `bets`.
            second: Another, or the same.
        """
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
        evs = listed([f"{name} {float(bet.ev):+.6f}" for name, bet in self.bets.items()], 6)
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
    peek: int | str | Iterable[int] | None = None,
    group: str | Iterable[int] | None = None,
) -> Odds:
    """The exact odds of bets on the next round, for any shoe.

    Args:
        bets: One or several; by default, Player, Banker and Tie.
        decks: A fresh shoe of 1 to 24 decks, or "infinite"; by default, 8.
        composition: Or the cards left in the shoe: a `Composition`, or its counts.
        known: The next cards out of the shoe, up to six: each a card, "?" for any, or a range of
            point values such as "6-9".
        peek: Positions, 1 to 6, of cards whose point values are seen before betting, such as
            `[1, 3]` or "1,3". The result then has `cases` and an `advantage`.
        group: The peek shows only whether each card is among these point values, such as "6-9".

    Examples:
        >>> import puntobanco as pb
        >>> pb.odds()
        <Odds for 416 cards; ev: player -0.012351, banker -0.010579, tie -0.143596>
        >>> pb.odds("player", known="9")
        <Odds for 416 cards, given 9; ev: player +0.215281>
    """
    if decks is not None and composition is not None:
        raise ValueError("give decks or a composition, not both")
    infinite = is_infinite(decks)
    if composition is None:
        composition = Composition.full(
            decks=1 if isinstance(decks, str) else 8 if decks is None else decks
        )
    elif not isinstance(composition, Composition):
        composition = Composition(composition)

    if group is not None and peek is None:
        raise ValueError("a group says what a peek shows; give the positions to peek at too")
    peeking = None if peek is None else Peek(peek, group)
    with about("known"):
        known_cards = () if known is None else parse_known(known)

    enumerate_known = functools.partial(
        KnownEnumeration, composition.counts, known_cards, infinite=infinite
    )
    enumeration = (
        enumerate_known() if known_cards else Enumeration(composition.counts, infinite=infinite)
    )
    chosen = find_bets(bets)
    wins = dict(zip(Winner, enumeration.sequences(winners()), strict=True))
    return Odds(
        composition=None if infinite else composition,
        sequences=None if infinite else enumeration.total,
        wins=None if infinite else wins,
        win_probabilities={side: Fraction(won, enumeration.total) for side, won in wins.items()},
        bets={bet.name: _bet_odds(bet, enumeration, infinite) for bet in chosen},
        _enumeration=enumeration,
        known=" ".join(card.text for card in known_cards) or None,
        cases=peeking.cases(enumerate_known(), [tabulate(bet) for bet in chosen])
        if peeking
        else (),
    )


def _bet_odds(bet: Bet, enumeration: Enumeration, infinite: bool) -> BetOdds:
    tabulated = tabulate(bet)
    counts = enumeration.lines(tabulated)
    lines = tuple(
        LineOdds(pays, None if infinite else count, Fraction(count, enumeration.total))
        for pays, count in zip(bet.pays, counts, strict=True)
    )
    return BetOdds(bet, lines, tabulated.mean(counts))
