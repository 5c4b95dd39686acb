"""The guard against a function whose stakes depend on cards that are not yet dealt.

A shoe is reshuffled from the first card of some round, called its pivot. No stake up to the pivot,
or on it, may change. All the shoes of a block are reshuffled at once, to find suspects. A suspect
proves nothing, since a function may read the shoe before, or draw a random number for each row.
So the likeliest suspects are then tried with only their own shoe reshuffled.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..._engine.arrays import Bytes, Counts
from ..._engine.dealing.rounds import Rounds
from ..._engine.dealing.shoes import deal
from ..._engine.dealing.source import ShoeSource
from ..._game.cards import CARDS, DECK
from ..._game.procedure import Procedure, burned
from .stand_ins import with_stand_ins

_BLOCK_ROUNDS = 21_000  # about this many are given to the function at once
_BLOCKS = 16  # searched for rare stakes
_RARE_ROUNDS = 64  # for each bet, the rounds of a block whose stakes are rarest
_SUSPECTS = 8  # for each bet, when every round is tried
_RESHUFFLES = 64  # to tell whether a shoe's length is all that a function reads
_LONGEST_ROUND = 6  # cards


def refuse_looking_ahead(
    title: str, stakes: Callable[[Rounds], Counts], procedure: Procedure, rounds_a_shoe: int
) -> None:
    """`stakes` gives units by [round, bet]."""
    shoes, reads_other_shoes = _BLOCK_ROUNDS // rounds_a_shoe, False
    source = with_stand_ins(ShoeSource(procedure, seed=0))
    for number in range(_BLOCKS):
        cards = source.shoes(range(number * shoes, (number + 1) * shoes))
        block = _Block(title, stakes, procedure, cards, np.random.default_rng(number))
        reads_other_shoes |= block.try_pivots([block.rarest_stakes()], suspects=1)
    if reads_other_shoes:
        # In shoes of one length every round keeps its row, and so its random numbers.
        even = replace(procedure, max_rounds=int(np.diff(block.offsets).min()))
        block = _Block(title, stakes, even, cards, np.random.default_rng(0))
    reads_other_shoes |= block.try_pivots(block.every_round(), suspects=_SUSPECTS)
    if reads_other_shoes:
        warnings.warn(
            f"{title} reads rounds of other shoes, which are other sessions', or goes by a round's "
            "row in the block, as random draws do; so a replay may differ. Use rounds.round to "
            "keep to the shoe at hand",
            stacklevel=4,
        )


class _Suspect(NamedTuple):
    """A stake that changed. The suspect with the least `doubt` is likeliest to look ahead."""

    doubt: tuple[bool, int, int]  # on a shoe's first round; rounds to the pivot; stakes changed
    pivot: int
    cards: Bytes  # the pivot's shoe, reshuffled


class _Block:
    """Some shoes, and a function's stakes on them. Pivots are rows, one for each shoe."""

    def __init__(
        self,
        title: str,
        stakes: Callable[[Rounds], Counts],
        procedure: Procedure,
        cards: Bytes,
        random: "np.random.Generator",  # quoted, since NumPy loads that package on first use
    ) -> None:
        self._title, self._stakes, self._procedure = title, stakes, procedure
        self._cards, self._random = cards, random
        rounds = self._deal(cards)
        self.offsets, self._shoe = rounds.offsets, rounds.shoe.copy()
        dealt_before = np.cumsum(rounds.size, dtype=np.int64) - rounds.size
        burns = np.array([burned(procedure, [top]) for top in CARDS[:DECK]])[cards[:, 0]]
        self._first_cards = dealt_before + (burns - dealt_before[self.offsets[:-1]])[self._shoe]
        self._units = stakes(rounds)

    def _deal(self, cards: Bytes) -> Rounds:
        return deal(cards, procedure=self._procedure)

    def rarest_stakes(self) -> Counts:
        """Pivots where a stake is rarest. Each bet has its share, so that none hides another."""
        pivots, ranked = self._random.integers(self.offsets[:-1], self.offsets[1:]), []
        for column in self._units.T:
            stakes, counts = np.unique(column, return_counts=True)
            frequency = counts[stakes.searchsorted(column)] + self._random.random(len(column))
            rarest = np.argpartition(frequency, _RARE_ROUNDS)[:_RARE_ROUNDS]
            ranked.append(rarest[frequency[rarest].argsort()])
        rows = np.stack(ranked, axis=1).ravel()
        shoes, first = np.unique(self._shoe[rows], return_index=True)
        pivots[shoes] = rows[first]
        return pivots

    def every_round(self) -> Iterator[Counts]:
        """Pivots on each shoe's first round, then on its second, and so on."""
        for number in range(int(np.diff(self.offsets).max())):
            yield np.minimum(self.offsets[:-1] + number, self.offsets[1:] - 1)

    def try_pivots(self, trials: Iterable[Counts], *, suspects: int) -> bool:
        """Raises if the function looks ahead. Otherwise, returns whether any stake changed."""
        by_bet: dict[int, list[_Suspect]] = {}
        for pivots in trials:
            for bet, suspect in self._suspects(pivots):
                by_bet.setdefault(bet, []).append(suspect)
        for found in by_bet.values():
            for _, pivot, cards in sorted(found, key=lambda suspect: suspect.doubt)[:suspects]:
                if len(changed := self._changed_alone(pivot, cards)):
                    raise ValueError(self._error_message(pivot, cards, changed))
        return bool(by_bet)

    def _reshuffled(self, cards: Bytes, kept: Counts) -> Bytes:
        """Shuffle each shoe again, except for its first `kept[shoe]` cards.

        A continuous shuffler's row is its rounds end to end, so new rounds follow the kept ones.
        """
        changed, width, new_rounds = cards.copy(), cards.shape[1], None
        if self._procedure.continuous:
            source = ShoeSource(self._procedure, seed=int(self._random.integers(1, 2**62)))
            new_rounds = with_stand_ins(source).shoes(range(len(cards)))
        for top in np.unique(kept).tolist():
            (shoes,) = np.nonzero(kept == top)
            if new_rounds is None:
                order = top + self._random.permutation(width - top)
                changed[shoes, top:] = cards[shoes].take(order, axis=1)
            else:
                changed[shoes, top:] = new_rounds[shoes, : width - top]
        return changed

    def _suspects(self, pivots: Counts) -> Iterator[tuple[int, _Suspect]]:
        """For each bet whose stakes change, its place and its likeliest suspect."""
        cards = self._reshuffled(self._cards, self._first_cards[pivots])
        rounds = self._deal(cards)
        (rows,) = np.nonzero(np.arange(len(self._units)) <= pivots[self._shoe])
        moved = rows + (rounds.offsets - self.offsets)[self._shoe[rows]]
        differs = self._units.take(rows, axis=0) != self._stakes(rounds).take(moved, axis=0)
        for bet, column in enumerate(differs.T):
            if len(changed := rows[column]):
                shoes = self._shoe[changed]
                at_the_top = changed == self.offsets[shoes]  # where the shoe before shows most
                distance = pivots[shoes] - changed
                best = np.lexsort((distance, at_the_top))[0]
                doubt = bool(at_the_top[best]), int(distance[best]), len(changed)
                yield bet, _Suspect(doubt, int(pivots[shoes[best]]), cards[shoes[best]].copy())

    def _changed_alone(self, pivot: int, shoe: Bytes) -> Counts:
        """The rows up to the pivot whose stakes change when its shoe alone is replaced.

        Both blocks are cut to one length. Otherwise a second draw of `len(rounds)` random numbers
        would begin elsewhere in a seeded generator's stream.
        """
        cards = self._cards.copy()
        cards[self._shoe[pivot]] = shoe
        blocks = self._deal(self._cards), self._deal(cards)
        length = min(map(len, blocks))
        before, after = (self._stakes(rounds[:length])[: pivot + 1] for rounds in blocks)
        return np.flatnonzero((before != after).any(axis=1))

    def _only_length_matters(self, pivot: int, shoe: Bytes) -> bool:
        """Whether the stakes stay as they were once the reshuffled shoe has its old length."""
        length = np.diff(self.offsets)[self._shoe[pivot]]
        if len(self._deal(shoe[None])) == length:
            return False
        kept = np.array([min(self._first_cards[pivot] + _LONGEST_ROUND, len(shoe))])
        others = (self._reshuffled(shoe[None], kept) for _ in range(_RESHUFFLES))
        as_long = [cards[0] for cards in others if len(self._deal(cards)) == length]
        return bool(as_long) and not any(len(self._changed_alone(pivot, c)) for c in as_long)

    def _error_message(self, pivot: int, shoe: Bytes, changed: Counts) -> str:
        if self._only_length_matters(pivot, shoe):
            return (
                f"{self._title} looks at how many rounds a shoe will have, which depends on cards "
                "not yet dealt. If it draws random numbers shoe by shoe, draw them for the whole "
                "block instead, as in generator.random(len(rounds))"
            )
        what = "the round that it bets on" if changed[-1] == pivot else "a later round"
        return (
            f"{self._title} looks at {what}: a stake changed when only cards not yet dealt "
            "were changed. Row i of a column is round i's result, so the units for round i may "
            "use only rows before i, or unseen(), true_count() and road_marks(); "
            "shift by one, as in np.append(0, rounds.winner[:-1])"
        )
