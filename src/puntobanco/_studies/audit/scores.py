"""How well a round's cards suit a bet. To a wager that knows nothing, each score has mean 0."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._engine import outcomes
from ..._engine.arrays import Counts, Floats, Mask
from ..._engine.pricing.tables.grids import SIX_VALUES, Grid
from ..._engine.pricing.tables.lines import CardCodes
from ..._game.bets import Bet
from ..._game.cards import CARDS, UNKNOWN
from ..._game.composition import KINDS, kind_of
from .laws import Offers, chances_of_values, law_of

# The cards of a round that a cheat might see before wagering on it.
PEEKS = (
    "first card",
    "second card",
    "third card",
    "fourth card",
    "Player's draw",
    "Banker's draw",
    "first four cards",
)
TESTS = ("luck", *PEEKS, "counting")

# The exponents that are tried, in standard deviations: from a slight edge to a sure thing.
TILTS = np.geomspace(0.01, 4, 13)

# Honest wagers follow earlier results, which say a little about the cards left. So each test
# allows a score this mean, in standard deviations.
ALLOWANCES = np.array([0.002, *[0.02] * len(PEEKS), 0.05])

_VALUES = SIX_VALUES.kinds
_KIND = np.array([*(kind_of(card, _VALUES) for card in CARDS), _VALUES])  # by code; then no card
_POINTS = np.array([*(card.value for card in KINDS[_VALUES]), 0], np.int16)


class Views(NamedTuple):
    """Rounds, as numbers for what can be seen of them."""

    peeks: NDArray[np.int16]  # [peek, round]; the first six are the cards' kinds
    board: NDArray[np.int16]  # what a scoreboard shows: totals, hands' sizes and pairs

    @classmethod
    def of_kinds(cls, kinds: Sequence[NDArray[Any]]) -> "Views":
        cards = np.array(kinds, np.int16)
        opening = functools.reduce(
            lambda number, kind: number * _VALUES + kind, cards[:4] % _VALUES
        )
        totals = (_POINTS[cards[side::2]].sum(axis=0) % 10 for side in (0, 1))
        outcome = outcomes.number(*(cards[4:] != _VALUES), *totals).astype(np.int16)
        board = 4 * outcome + 2 * (cards[0] == cards[2]) + (cards[1] == cards[3])
        return cls(np.vstack([cards, opening]), board.astype(np.int16))

    @classmethod
    def of_cards(cls, cards: CardCodes) -> "Views":
        return cls.of_kinds(list(_KIND[cards].T))


@functools.lru_cache(1)
def _every_round(decks: int) -> tuple[Views, Floats]:
    """Each sequence of six values, and its chance off the top."""
    grid = Grid(SIX_VALUES)
    dealt = [grid.card(place).kind for place in range(SIX_VALUES.depth)]
    draws = (grid.column((hand, "kind")) for hand in ("player", "banker"))
    slots = np.broadcast_arrays(*dealt[:4], *draws)
    return Views.of_kinds([slot.ravel() for slot in slots]), chances_of_values(decks).ravel()


def _means(labels: NDArray[np.int16], amounts: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """The mean amount under each label, and the label's chance."""
    size = max(_VALUES**4, 4 * outcomes.OUTCOMES)
    shares = np.bincount(labels, chances, size).astype(np.float64, copy=False)
    return np.bincount(labels, amounts * chances, size) / np.where(shares, shares, 1), shares


def _standard(amounts: Floats, chances: Floats) -> Floats:
    """With mean 0 and variance 1; all 0 if they do not vary."""
    centred = amounts - (amounts * chances).sum()
    spread = np.sqrt((centred**2 * chances).sum())
    return np.asarray(centred / spread if spread > 1e-9 else np.zeros_like(centred))


def _cumulants(scores: Floats, chances: Floats) -> Floats:
    """log E exp(tilt * score), for each tilt."""
    exponents = np.outer(TILTS, scores[chances > 0]) + np.log(chances[chances > 0])
    return np.asarray(np.logaddexp.reduce(exponents, axis=1))


class Scores:
    """One bet's scores. A bet that reads ranks or suits, or has an offer, has only that of luck.

    Any score with mean 0 makes a true test. So with multipliers, luck takes M only up to the most
    that one card gives, or awards too rare to be seen would swamp it. The other tests take the
    pays when no card is lit.
    """

    def __init__(self, bet: Bet, decks: int) -> None:
        law = law_of(bet, decks)
        awards, table = law.table.awards, law.table.table
        self.ev, self.offers, self.is_untested = float(law.ev), law.offers, law.is_untested
        self.reads_values = table.shape.kinds == _VALUES and not bet.offered
        self.cumulants = np.tile(TILTS**2 / 2, (len(TESTS), 1))  # [test, tilt], a unit of weight
        most = max(bet.multipliers.values) if bet.multipliers else 1
        capped = [bet._pay_table.net(line, min(product, most)) for line, product, _ in awards]
        if self.offers:
            self._spread_of_pays = float(law.variance) ** 0.5 or 1.0
            luck = self._luck_given_offers(law.table.award_pays, self.offers)
        else:
            luck = _standard(np.array(capped, np.float64), law.chances)
            self.cumulants[0] = _cumulants(luck, law.chances)
        self._luck = {award[:2]: float(score) for award, score in zip(awards, luck, strict=True)}
        # Whether a wager can be settled may depend on its result, so an UNKNOWN line is the worst.
        worst = self.offers.mean.max() / self._spread_of_pays if self.offers else 0
        self._luck[UNKNOWN, 1] = float(luck.min() - worst)
        if self.reads_values:
            pays = np.array(bet.pays, np.float64)
            self._study(pays[table.lifted(SIX_VALUES)], *_every_round(decks))
        self.cumulants += np.outer(ALLOWANCES, TILTS)

    def _luck_given_offers(self, pays: Floats, offers: Offers) -> Floats:
        """The scores before `beyond_offer`. Each cumulant is the largest of any offer's."""
        made = offers.chances.any(axis=1)
        chances = offers.chances[made]
        scores = (pays - offers.mean[made, None]) / self._spread_of_pays
        logs = np.log(chances, out=np.full(chances.shape, -np.inf), where=chances > 0)
        self.cumulants[0] = [np.logaddexp.reduce(t * scores + logs, axis=1).max() for t in TILTS]
        return pays / self._spread_of_pays

    def luck(self, line: int, multiplier: int | None) -> float:
        """A wager's score. An M that is not known counts as the least."""
        return self._luck[line, multiplier or 1]

    def beyond_offer(self, luck: Floats, means: Floats) -> Floats:
        """The scores of wagers on offers that had these `means`."""
        return luck - means / self._spread_of_pays

    def _study(self, pays: Floats, rounds: Views, chances: Floats) -> None:
        given = [_means(peek, pays.ravel(), chances) for peek in rounds.peeks]
        self._peeks = np.array([_standard(*each) for each in given])
        for test, (scores, (_, shares)) in enumerate(zip(self._peeks, given, strict=True), 1):
            self.cumulants[test] = _cumulants(scores, shares)

        # Removing a card is worth the opposite of its being among the next six.
        weighted, places = pays * chances.reshape(pays.shape), set(range(pays.ndim))
        share = given[0][1][:_VALUES]
        among = sum(weighted.sum(axis=tuple(places - {place})) for place in places)
        self._tags = np.append(_standard(-among / share, share), 0)
        count = self._count(rounds)
        self._usual, shares = _means(rounds.board, count, chances)
        variances, _ = _means(rounds.board, (count - self._usual[rounds.board]) ** 2, chances)
        self._spread = np.sqrt((variances * shares).sum()) or 1.0
        self._variances = variances / self._spread**2

    def _count(self, rounds: Views) -> Floats:
        return np.asarray(sum(self._tags[kinds] for kinds in rounds.peeks[:6]))

    def peeks(self, rounds: Views, places: Counts) -> Floats:
        """[peek, place]: the bet's expectation given what was seen, in standard units."""
        return np.take_along_axis(self._peeks, rounds.peeks[:, places], axis=1)

    def turns(self, rounds: Views, usable: Mask) -> Floats:
        """[2, round]: how far a round's cards turned the shoe towards the bet, and a weight.

        Only the part that the scoreboard does not show is scored, since honest patrons follow that.
        For any x of mean 0, exp(t x - t^2 (x^2 + 2 var x) / 6) has mean at most 1 (Delyon, 2009).
        """
        turn = (self._count(rounds) - self._usual[rounds.board]) / self._spread
        weight = (turn**2 + 2 * self._variances[rounds.board]) / 3
        return np.array([turn * usable, weight * usable])


scores_of = functools.lru_cache(16)(Scores)
