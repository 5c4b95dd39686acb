"""Whether shoes are short of a rank, or have too many of one.

A shoe shows nearly all its cards, so a rank's count hardly varies from one fair shoe to the next.
Each shoe is therefore held to the variance of drawing its cards without replacement.
"""

import math
from collections.abc import Iterable

import numpy as np

from ..._engine.arrays import Counts
from ..._game.cards import CARDS, DECK, PIPS, RANK_ONLY, RANKS, SUITS
from ..._logs.records import Finding
from ..._support.words import counted
from . import p_values
from .batch import Batch, Outcome, Uncorrected
from .shoes import MAX_TABLES
from .supply import DecksInUse

_PLURALS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"
_NAMES = (*_PLURALS.split(), "tens and faces")
_ZEROS = len(RANKS)  # the column of every card that is worth no points
_COLUMN = np.array(  # by code; the last is for no card
    [c // len(SUITS) if c < DECK else c - RANK_ONLY for c in CARDS] + [_ZEROS + 1], np.uint8
)
_IN_A_DECK = len(SUITS) * np.array([1] * len(RANKS) + [len(RANKS) - PIPS])
_SHARE = _IN_A_DECK / DECK
# The burn and the cut card depend on the cards, which shifts a rank's mean count slightly. Each
# shoe is allowed this shift, in standard deviations.
_ALLOWANCE = 0.1
_FEWEST_CARDS = 200
_PARTS = 2**20  # sums are of whole numbers, so that they do not depend on the batches


class RankCounts:
    """For a log that marks its shoes. A shoe may be partial: only the cards in the log count."""

    def __init__(self, decks: DecksInUse) -> None:
        self._decks = decks
        # Each table's latest shoe: the row where it began, its table, its decks, and its counts.
        self._open = np.zeros((0, 3 + len(_NAMES)), np.int64)
        self._seen = np.zeros(len(_NAMES), np.int64)
        self._variances = self._deviations = 0  # summed over shoes, in _PARTS of one card's
        self._shoes = self._cards = 0
        self._sizes = 0  # for each card dealt, the cards in its shoe, summed
        self._by_value = False  # whether any ten or face is known only by its points

    def add(self, batch: Batch) -> Iterable[Finding]:
        records, decks = batch.records, self._decks.by_record(batch.records)
        (places,) = np.nonzero(batch.placed.fresh & records.has_cards)
        if not len(places):
            return ()
        shoe, width = batch.placed.shoe[places], len(_NAMES) + 1
        begun = np.unique(shoe[np.diff(shoe, prepend=-1) != 0])
        number = np.searchsorted(begun, shoe)
        cells = number * width + _COLUMN.take(records.cards.T.take(places, axis=1))
        counts = np.bincount(cells.ravel(), minlength=len(begun) * width).reshape(-1, width)[:, :-1]
        self._by_value |= bool(counts[:, _ZEROS].any())
        counts[:, _ZEROS] = counts[:, PIPS:].sum(axis=1)
        shoes = np.column_stack([begun, begun, begun, counts])
        shoes[number, 1], shoes[number, 2] = batch.placed.table[places], decks[places]
        goes_on = np.isin(self._open[:, 0], begun)
        shoes[np.searchsorted(begun, self._open[goes_on, 0]), 3:] += self._open[goes_on, 3:]
        shoes = np.vstack([self._open[~goes_on], shoes])[::-1]  # the latest first
        latest = np.sort(np.unique(shoes[:, 1], return_index=True)[1])[:MAX_TABLES]
        self._close(np.delete(shoes, latest, axis=0))
        self._open = shoes[latest[::-1]]
        return ()

    def _close(self, shoes: Counts) -> None:
        decks, counts = shoes[:, 2], shoes[:, 3:]
        dealt, size = counts[:, :PIPS].sum(axis=1) + counts[:, _ZEROS], DECK * decks
        # A shoe with more of a rank than its decks hold was not drawn from them without
        # replacement. It may be two shoes, or a continuous shuffler's, and gets the full variance.
        is_possible = (counts <= decks[:, None] * _IN_A_DECK).all(axis=1)
        variance = dealt * np.where(is_possible, (size - dealt) / (size - 1), 1)
        self._seen += counts.sum(axis=0)
        self._variances += int(np.ceil(variance * _PARTS).sum())
        self._deviations += int(np.ceil(np.sqrt(variance) * _PARTS).sum())
        self._shoes += len(shoes)
        self._cards += int(dealt.sum())
        self._sizes += int(dealt @ size)

    def finish(self) -> Outcome:
        self._close(self._open)
        if self._cards < _FEWEST_CARDS:
            return Outcome()
        ranks = [*range(PIPS), _ZEROS] if self._by_value else range(len(RANKS))
        expected = self._cards * _SHARE
        variance = self._variances / _PARTS * _SHARE * (1 - _SHARE)
        allowed = _ALLOWANCE * self._deviations / _PARTS * np.sqrt(_SHARE * (1 - _SHARE))
        excess = np.maximum(np.abs(self._seen - expected) - allowed, 0)
        # A count drawn without replacement is a sum of independent trials, so Bernstein's holds.
        chances = {r: p_values.bernstein(excess[r], variance[r], 1) for r in ranks}
        rank = min(ranks, key=lambda r: (chances[r], -excess[r]))
        seen, due = self._seen[rank] / self._shoes, expected[rank] / self._shoes
        detail = (
            f"{self._estimate(rank, variance[rank])}: {self._seen[rank]:,.0f} were dealt in "
            f"{counted(self._shoes, 'shoe')}, and whole decks would give {expected[rank]:,.0f}"
        )
        error = math.sqrt(variance[rank]) / self._shoes
        p = min(float(chances[rank]) * len(ranks), 1)
        test = Uncorrected("cards of one rank a shoe", float(seen), float(due), error, p, detail)
        return Outcome(tests=[test])

    def _estimate(self, rank: int, variance: float) -> str:
        """The cards that a whole shoe must lose or gain to have the rank's share in the log.

        That is more than the gap in the cards dealt, since other ranks are dealt in their place:
        with 3 of 32 nines gone, 400 cards have 400 x 29/413 = 28.1 nines, or 2.7 too few.
        """
        size, others = self._sizes / self._cards, 1 - self._seen[rank] / self._cards
        if not others:
            return f"all the cards are {_NAMES[rank]}"
        added = size * ((1 - _SHARE[rank]) / others - 1)
        error = size * (1 - _SHARE[rank]) / others**2 * math.sqrt(variance) / self._cards
        what = "are missing from" if added < 0 else "have been added to"
        return (
            f"an estimated {abs(added):.1f} {_NAMES[rank]} (standard error {error:.2f}) {what} "
            "the average shoe"
        )
