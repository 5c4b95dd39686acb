"""`odds`: the exact PAR sheet of any bets, for any shoe."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

from ..._engine import outcomes
from ..._engine.pricing.exact.awards import award_chances, joint_awards
from ..._engine.pricing.exact.enumeration import Enumeration
from ..._engine.pricing.exact.known import KnownEnumeration
from ..._engine.pricing.sums.law import band
from ..._engine.pricing.tables.grids import OUTCOME
from ..._engine.pricing.tables.tabulate import LineTable, tabulate_any, winners
from ..._game.bets import Bet
from ..._game.cards import CardsLike
from ..._game.catalogue import MAIN_BETS, BetsLike, find_bets
from ..._game.composition import Composition
from ..._game.known_cards import parse_known
from ..._game.procedure import is_infinite
from ..._game.rules import Winner
from ..._support.checks import Whole, about, one_of, whole
from ..._support.display import Displayed, WithRows
from ..._support.lazy import cached_property
from ..._support.words import listed
from .peek import CaseOdds, Peek


@dataclass(frozen=True)
class LineOdds:
    """One line of a PAR sheet; with multipliers, one line at one value of M.

    Attributes:
        pays: What a unit wins, after commission and any fee. With no fee, 0 is a push, and -1 a
            loss.
        sequences: The ordered six-card sequences that this line settles; None for an infinite deck.
            It is the whole line's count, and so is the same at each value of M.
        probability: The chance that it settles a wager.
        line: The line's place in the bet's `lines`, from 0. The loss comes after the last.
        multiplier: M, the product of the lit cards' multipliers; 1 if the line takes none.
    """

    pays: Fraction
    sequences: int | None
    probability: Fraction
    line: int = field(default=0, compare=False)
    multiplier: int = 1

    @property
    def one_in(self) -> float | None:
        """Wagers to a hit; None if this shoe cannot give one."""
        return float(1 / self.probability) if self.probability else None

    @property
    def contribution(self) -> Fraction:
        """The line's part of the bet's `ev`."""
        return self.pays * self.probability


@dataclass(frozen=True, repr=False)
class BetOdds(Displayed, WithRows):
    """One bet's exact PAR sheet. If the bet is not always offered, figures are per wager made.

    Attributes:
        bet: The bet that was priced.
        lines: One for each of the bet's, in order, and last the loss. With multipliers, one for
            each line and value of M that has a chance, in ascending order of M within a line.
        ev: The player's expected return per unit staked, pushes included; negative if the house has
            the edge. A fee counts as a loss.
        offer_rate: The share of rounds in which the bet is offered; 1 for most bets.
    """

    bet: Bet
    lines: tuple[LineOdds, ...]
    ev: Fraction
    offer_rate: Fraction = Fraction(1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "offer_rate" not in state:  # pickled before lines had their numbers
            numbered = (replace(line, line=at) for at, line in enumerate(self.lines))
            vars(self).update(lines=tuple(numbered))

    @property
    def house_edge(self) -> Fraction:
        """The house's expected share of stake plus fee, pushes included; minus `ev` if no fee."""
        return -self.ev / (1 + self.bet.fee)

    @property
    def house_edge_without_pushes(self) -> Fraction | None:
        """`house_edge` over the chance that a wager is won or lost; None if none is.

        A round that returns the stake is a push, even if a fee was paid.
        """
        decided = sum(line.probability for line in self.lines if line.pays + self.bet.fee)
        return self.house_edge / decided if decided else None

    @property
    def return_to_player(self) -> Fraction:
        """What comes back, the stake included, as a share of stake plus fee: 1 - `house_edge`."""
        return 1 - self.house_edge

    @property
    def hit_rate(self) -> Fraction:
        """The chance of a line that pays more than 0, before any fee."""
        wins = (line.probability for line in self.lines if line.pays + self.bet.fee > 0)
        return sum(wins, Fraction())

    @property
    def variance(self) -> Fraction:
        """The variance of one wager's return per unit staked."""
        return sum(line.pays * line.contribution for line in self.lines) - self.ev * self.ev

    @property
    def sd(self) -> float:
        """The standard deviation of one wager's return per unit staked."""
        return math.sqrt(self.variance)

    def band(self, rounds: Whole) -> tuple[float, float]:
        """Where 95% of returns to player lie, after so many rounds at one stake.

        Args:
            rounds: How many rounds in which the wager is made. They are taken as independent.

        Returns:
            The exact 2.5% and 97.5% points, or the normal approximation where that is within
                0.00001. Like `return_to_player`, they are shares of stake plus fee.
        """
        rounds = whole("rounds", rounds, 1, 10**18)
        chance_of_pay: dict[Fraction, Fraction] = defaultdict(Fraction)
        for line in self.lines:
            chance_of_pay[line.pays / (1 + self.bet.fee)] += line.probability
        return band(chance_of_pay, rounds)

    def __repr__(self) -> str:
        flag = ", FAVOURS THE PLAYER" if self.ev > 0 else ""
        return f"<BetOdds {self.bet.name}: ev {float(self.ev):+.6f}, sd {self.sd:.4f}{flag}>"


@dataclass(frozen=True, repr=False)
class Odds(Displayed, WithRows):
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

        It is per round dealt: a bet returns 0 in a round in which it is not offered. Bets with
        equal multipliers share one draw of lit cards.

        Args:
            first: A name in `bets`.
            second: Another, or the same.
        """
        a, b = (self.bets[one_of("bet", name, self.bets)] for name in (first, second))
        one, other = tabulate_any(a.bet), tabulate_any(b.bet)
        means = a.ev * a.offer_rate * b.ev * b.offer_rate
        if one.multipliers or other.multipliers:
            chances = joint_awards(self._enumeration, [one, other]).items()
            terms = (one.awards[x].pays * other.awards[y].pays * p for (x, y), p in chances)
            return sum(terms, -means)
        joint = self._enumeration.joint(one.table, other.table)
        products = sum(
            x * y * sequences
            for x, row in zip(a.bet.pays, joint, strict=True)
            for y, sequences in zip(b.bet.pays, row, strict=True)
        )
        return Fraction(products, self._enumeration.total) - means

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
        cases=peeking.cases(enumerate_known(), list(map(tabulate_any, chosen))) if peeking else (),
    )


def _bet_odds(bet: Bet, enumeration: Enumeration, infinite: bool) -> BetOdds:
    tabulated = tabulate_any(bet)
    counts = enumeration.lines(tabulated)[: len(bet.lines) + 1]  # without the rounds of no wager
    wagers = sum(counts)
    if not wagers:
        raise ValueError(
            f"bet {bet.name!r} is never offered with these cards, so it has no odds per wager; "
            "leave it out"
        )
    sequences = [None if infinite else count for count in counts]
    offer_rate = Fraction(wagers, enumeration.total)
    if bet.multipliers is None:
        lines = [
            LineOdds(bet.pays[line], sequences[line], Fraction(count, wagers), line)
            for line, count in enumerate(counts)
        ]
        ev = tabulated.mean([*counts, 0] if bet.offered else counts)
    else:
        chances = tabulated.made(award_chances(enumeration, tabulated))
        lines = [
            LineOdds(pays, sequences[line], chance / offer_rate, line, multiplier)
            for (line, multiplier, pays), chance in sorted(
                zip(tabulated.awards, chances, strict=True)
            )
            if chance
        ]
        ev = tabulated.mean(chances)
    return BetOdds(bet, tuple(lines), ev, offer_rate)
