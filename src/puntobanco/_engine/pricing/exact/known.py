"""Counting only the six-card sequences that fit what is known of the next cards.

Each place holds a card, a rank or a value, whichever is the finer of what is known and what the
table reads. Any two of those are nested or apart. So if the finest are dealt first, the ways to
fill a place are the cards of its kind, less the earlier places that lie within that kind.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from ...._game.cards import DECK
from ...._game.composition import COARSER, merged
from ...._game.known_cards import ANY_CARD, ROUND_CARDS, KnownCard
from ...arrays import Counts
from ..tables.grids import FOUR_CARDS, OUTCOME, SIX_CARDS, SIX_RANKS, Shape, dimensions
from ..tables.tabulate import LineTable
from .by_suits import SuitedShoe
from .enumeration import Enumeration

_ANY_ROUND = LineTable(OUTCOME, np.zeros(dimensions(OUTCOME), np.uint8), 1)


class _Place(NamedTuple):
    """The kinds that one card may be, along that card's own axis of six."""

    kinds: int
    among: Counts

    def coarser(self, kinds: int) -> Counts:
        return np.take(COARSER[self.kinds, kinds], self.among)


class KnownEnumeration(Enumeration):
    """The ways to deal six cards from these counts that begin as `known` says."""

    def __init__(
        self, counts: Sequence[int], known: Sequence[KnownCard], *, infinite: bool = False
    ) -> None:
        super().__init__(counts, infinite=infinite)
        self._known = [(card.kinds, card.among) for card in known]
        self.total = self._count_fitting(len(known))
        if not self.total:
            at = next(at for at in range(len(known)) if not self._count_fitting(at + 1))
            message = f"known: card {at + 1}: the shoe has no {known[at].text}"
            if any(card != ANY_CARD for card in known[:at]):
                message += " left after the cards before it"
            raise ValueError(message)

    def sequences(self, table: LineTable) -> list[int]:
        if table.shape == SIX_CARDS:
            return super().sequences(table)
        return [ways for (ways,) in self.joint(table, _ANY_ROUND)]

    def joint(self, first: LineTable, second: LineTable) -> list[list[int]]:
        if SIX_CARDS in (first.shape, second.shape):
            return super().joint(first, second)
        rows: list[list[int]] = self.crossed(first, second).tolist()
        return rows

    def crossed(self, first: LineTable, second: LineTable) -> Counts:
        """As `joint`, but an array. The second table may have more entries than fit a byte.

        If the first is factored, the second reads no suits.
        """
        if first.shape == SIX_CARDS:
            labels = second.lifted(Shape(ROUND_CARDS, second.shape.kinds))
            return self.suited().crossed(first.factored(), labels, (first.count, second.count))
        if FOUR_CARDS not in (first.shape, second.shape):
            shape = Shape(ROUND_CARDS, max(first.shape.kinds, second.shape.kinds))
            places = self._places([shape.kinds] * ROUND_CARDS)
            pairs = _entries_for(first, shape, places) * second.count + _entries_for(
                second, shape, places
            )
            sums = _sum_by_label(pairs, self._ways_to_deal(places), first.count * second.count)
            return sums.reshape(first.count, second.count)
        if first.shape != FOUR_CARDS:
            return self.crossed(second, first).T
        if second.shape != FOUR_CARDS:
            return self._suits_by_ranks(first, second)
        pairs = first.entries.astype(np.int16) * second.count + second.entries
        both = LineTable(FOUR_CARDS, pairs, first.count * second.count)  # type: ignore[arg-type]
        return self._suits_by_ranks(both, _ANY_ROUND).reshape(first.count, second.count)

    def suited(self) -> SuitedShoe:
        allowed = np.ones((ROUND_CARDS, DECK), np.bool_)
        for at, (kinds, among) in enumerate(self._known):
            allowed[at] = np.isin(COARSER[DECK, kinds], among)
        return SuitedShoe(self._counts, self._infinite, allowed)

    def _suits_by_ranks(self, suits: LineTable, ranks: LineTable) -> Counts:
        """Deal the cards whose suits matter. Only their ranks bear on the cards that remain."""
        fine, coarse = self._places([52] * 4 + [13] * 2), self._places([13] * ROUND_CARDS)
        suited = {at for at, place in enumerate(fine) if place.kinds == 52}
        openings, entries = self._ways_to_deal(fine, suited), _entries_for(suits, FOUR_CARDS, fine)
        endings = self._ways_to_deal(coarse, set(range(ROUND_CARDS)) - suited)
        labels = _entries_for(ranks, SIX_RANKS, coarse)
        if ranks is _ANY_ROUND:
            endings = endings.sum(axis=(4, 5), keepdims=True)
        by_rank = [
            length
            for rank, card in zip(coarse[:4], fine, strict=False)
            for length in (rank.among.size, card.among.size // rank.among.size)
        ]
        sums = np.zeros((suits.count, ranks.count), np.int64)
        for entry in np.flatnonzero(np.bincount(entries.ravel())):
            head = (openings * (entries == entry)).reshape(*by_rank, 1, 1).sum(axis=(1, 3, 5, 7))
            sums[entry] = _sum_by_label(labels, head * endings, ranks.count)
        return sums

    def _count_fitting(self, cards: int) -> int:
        """The number of sequences that fit the first `cards` of the known cards."""
        return int(self._ways_to_deal(self._places([10] * ROUND_CARDS, cards)).sum())

    def _places(self, grid: Sequence[int], cards: int = ROUND_CARDS) -> list[_Place]:
        """What each card may be, in kinds no coarser than the grid's nor finer than the shoe's."""
        places = []
        known = self._known[:cards] + [(ANY_CARD.kinds, ANY_CARD.among)] * ROUND_CARDS
        for at, (wanted, (known_kinds, among)) in enumerate(zip(grid, known, strict=False)):
            usable_kinds = min(known_kinds, len(self._counts))
            kinds = max(wanted, usable_kinds)
            fits = np.isin(
                COARSER[kinds, usable_kinds], np.take(COARSER[known_kinds, usable_kinds], among)
            )
            axis = [-1 if other == at else 1 for other in range(ROUND_CARDS)]
            places.append(_Place(kinds, np.flatnonzero(fits).reshape(axis)))
        return places

    def _ways_to_deal(
        self, places: Sequence[_Place], only: Container[int] = range(ROUND_CARDS)
    ) -> Counts:
        """For each sequence of kinds, the ways to fill these places, after those before them."""
        ways = np.ones((1,) * ROUND_CARDS, np.int64)
        dealt: list[_Place] = []
        for at, place in sorted(enumerate(places), key=lambda pair: -pair[1].kinds):
            if at in only:
                left = np.array(merged(self._counts, place.kinds), np.int16)[place.among]
                for earlier in [] if self._infinite else dealt:
                    left = left - (earlier.coarser(place.kinds) == place.among)
                ways = ways * left  # where `left` is negative, an earlier card's was 0
            dealt.append(place)
        return ways


def _entries_for(table: LineTable, shape: Shape, places: Sequence[_Place]) -> Counts:
    """The table's entry for each sequence of kinds."""
    if table is _ANY_ROUND:
        return np.zeros((1,) * ROUND_CARDS, np.int64)
    entries = table.lifted(shape)
    for axis, place in enumerate(places[: shape.depth]):
        if place.among.size < place.kinds:
            entries = entries.take(place.coarser(shape.kinds).ravel(), axis)
    return entries.astype(np.int64).reshape(entries.shape + (1,) * (ROUND_CARDS - shape.depth))


def _sum_by_label(labels: Counts, ways: Counts, count: int) -> Counts:
    sums = np.zeros(count, np.int64)
    labels, ways = np.broadcast_arrays(labels, ways)
    np.add.at(sums, labels.ravel(), ways.ravel())
    return sums
