"""A counting study's settings, and its tally by count and by depth."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..._core.counting import Counter
from ..._core.dealer import Dealer
from ..._core.expectations import ByPairs, ByProgram, ByValues, Expectations, Unchanging
from ..._core.lookup import Count
from ..._engine.dealing.counts import make_count
from ..._engine.dealing.source import ShoeSource
from ..._engine.pricing.exact.pairs import pair_weights
from ..._engine.pricing.exact.screens import screens
from ..._engine.pricing.exact.solver import is_exact, make_solver
from ..._engine.pricing.tables.lookup import make_lookup
from ..._engine.pricing.tables.tabulate import TabulatedBet
from ..._engine.running.job import Tally
from ..._game.cards import DECK
from ..._game.composition import COARSER, Composition, starting_shoe
from ..._game.procedure import cut_line, largest_burn, shoe_size
from ..._game.tags import by_card, kind_of_tags, running_count, true_count
from ..._support.lazy import cached_property
from .effects import exact_lines, exact_return
from .tags import imbalance

COUNT_BATCHES = 128  # shoe i is in batch i % COUNT_BATCHES
# To estimate perfect play, one shoe in this many is solved. Both are odd, so every batch gets some.
SOLVE_EVERY = 127
SLOW_SOLVE_EVERY = 1021  # for a bet that is slow to solve
_MAX_TRIGGERS = 160
_USUAL_CUTS = (26, 52, 78, 104, 156, 208, 312, 416, 624, 832)


@dataclass(frozen=True)
class CountSetup:
    """What is counted, and which shoes are also solved exactly.

    The tally has `counted_*` arrays if there are tags, and `solved_*` ones if shoes are solved:
    `shoes` by batch, `depths` by [depth, slot, column] and `batches` by [batch, band, slot,
    column]. Slot k > 0 holds the counts from triggers[k - 1] up to the next, and band k the
    rounds that cuts[k] deals and cuts[k + 1] does not. The core's Counter explains the rest.
    Without tags, expectations are added up only for the rounds that perfect play bets.
    """

    source: ShoeSource
    bet: TabulatedBet
    tags: tuple[int, ...] | None
    running_start: int | None  # None for a true count
    trigger: Fraction | None
    solve_every: int  # shoes whose index is a multiple of this are solved; 0 solves none
    either_way: bool = False  # whether the count's sign is dropped
    screened: bool = True  # false for a run too short to repay working out the screens

    @cached_property
    def shoe(self) -> Composition:
        """The cards that every shoe starts with."""
        return starting_shoe(self.source.procedure)

    @cached_property
    def first_count(self) -> Fraction:
        """The count before any card is shown, when only the removed cards have been seen."""
        assert self.tags is not None
        seen = self.tags, self.shoe.counts, self.source.procedure.decks
        if self.running_start is None:
            return true_count(*seen)
        return Fraction(self.running_start + running_count(*seen))

    @cached_property
    def first_return(self) -> Fraction:
        """The bet's exact expectation for a wager made, off the top of an ideally shuffled shoe."""
        return exact_return(self.bet, self.shoe.counts)

    @cached_property
    def _first_return_a_round(self) -> Fraction:
        """As the solvers give it: a round in which the bet is not offered counts as 0."""
        return self.bet.mean(exact_lines(self.bet, self.shoe.counts))

    @cached_property
    def triggers(self) -> tuple[Fraction, ...]:
        """Whole numbers over the counts that matter, and the trigger asked for."""
        if self.tags is None:
            return ()
        spread = math.sqrt(sum(tag**2 for tag in by_card(self.tags)) / DECK)
        first = float(self.first_count)
        if self.running_start is None:
            low, high = -16 * spread, 40 * spread + max(imbalance(self.tags), 0) * 8
            low, high = low + min(first, 0), high + max(first, 0)
        else:
            ends = first, self.running_start + imbalance(self.tags) * self.source.procedure.decks
            reach = 2 * spread * math.sqrt(shoe_size(self.source.procedure))
            low, high = min(ends) - reach / 2, max(ends) + reach
        if self.either_way:
            low, high = 0, max(high, -low)
        step = max(math.ceil((high - low) / _MAX_TRIGGERS), 1)
        grid = {
            Fraction(step * k) for k in range(math.floor(low / step), math.ceil(high / step) + 1)
        }
        return tuple(sorted(grid if self.trigger is None else grid | {self.trigger}))

    @cached_property
    def cuts(self) -> tuple[int, ...]:
        """The run's cut and the usual shallower ones, each of which has batches of its own."""
        possible = range(self.source.procedure.cut + 1, self.shallowest_cut + 1)
        return (self.source.procedure.cut, *(cut for cut in _USUAL_CUTS if cut in possible))

    @property
    def shallowest_cut(self) -> int:
        if self.source.procedure.continuous:  # no cut card comes out, so the tally has one band
            return self.source.procedure.cut
        return shoe_size(self.source.procedure) - largest_burn(self.source.procedure) - 1

    @property
    def _cells(self) -> tuple[int, int]:
        """The slots and the columns that the core fills."""
        return len(self.triggers) + 2, self.bet.table.count + 2

    @cached_property
    def _count(self) -> Count:
        return make_count(
            self.tags or (0,) * 10,
            self.source.procedure,
            self.triggers,
            running_start=self.running_start,
            either_way=self.either_way,
            slots=self._cells[0],
            columns=self._cells[1],
        )

    def run(self, indices: range, stop: bytearray) -> Tally:
        found: Tally = {}
        if self.tags is not None:
            found |= self._tally("counted", indices, stop)
        if self.solve_every:
            sample = indices[-indices.start % self.solve_every :: self.solve_every]
            found |= self._tally("solved", sample, stop)
        return found

    def _tally(self, name: str, shoes: range, stop: bytearray) -> Tally:
        read, size = self.bet.table.shape.kinds, shoe_size(self.source.procedure)
        kinds = max(read, kind_of_tags(self.tags).kinds) if self.tags else read
        depths = np.zeros((cut_line(self.source.procedure) + 1, *self._cells), np.int64)
        batches = np.zeros((COUNT_BATCHES, len(self.cuts), *self._cells), np.int64)
        band_at = np.searchsorted(self.cuts[1:], size - np.arange(len(depths)), side="right")
        dealer = self.source.dealer(kinds)
        counter = Counter(
            dealer,
            make_lookup(self.bet.table, kinds),
            self._count,
            self._expectations(dealer, kinds, len(shoes)) if name == "solved" else None,
            self.tags is not None,
            band_at.astype(np.uint8),
            depths,
            batches,
        )
        by_batch = np.zeros(COUNT_BATCHES, np.int64)
        if shoes:
            counter.run(shoes.start, len(shoes), shoes.step, stop)
            for place, first in enumerate(shoes[:COUNT_BATCHES]):
                by_batch[first % COUNT_BATCHES] = len(shoes[place::COUNT_BATCHES])
        arrays = {"shoes": by_batch, "depths": depths[..., :-1], "batches": batches[..., :-1]}
        return {f"{name}_{part}": array for part, array in arrays.items()}

    def _expectations(self, dealer: Dealer, kinds: int, shoes: int) -> Expectations:
        """The quickest way to solve rounds. All that can solve a bet give the same doubles."""
        bet, decks = self.bet, self.source.procedure.decks
        if self.source.procedure.continuous:
            return Unchanging(dealer, float(self._first_return_a_round))
        solved_as = bytes(COARSER[kinds, bet.table.shape.kinds])
        if bet.table.shape.kinds == 10:
            # Tags need every round's expectation, and perfect play alone only the positive ones.
            # Opening a checkpoint runs one shoe to check its shapes, which needs no screens.
            skips = self.tags is None and self.screened and shoes > 1
            return ByValues(dealer, make_solver(bet), screens(bet, decks) if skips else ())
        weights = pair_weights(bet)
        if weights is not None and is_exact(bet, weights, DECK * decks):
            return ByPairs(dealer, weights, bet.scale, solved_as)
        return ByProgram(dealer, make_solver(bet), solved_as)
