"""Counting cards, and perfect play."""
cimport cython
from libc.math cimport llrint
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from .dealer cimport Dealer, dealt_shoe, flag, shoe_range, start_range
from .kernel cimport PB_BLOCK, PB_MAX_LANES, PB_TAG_BIAS, PB_WINDOWS
from .lookup cimport Lookup, look_up, lookup
from .odds cimport RANKS, Solver

cdef enum:
    EV_UNIT = 1 << 24  # expectations are added in fixed point, so that the order cannot matter

FIXED_POINT = EV_UNIT

cdef double NO_EDGE = 1e-12  # an expectation up to this is rounding error, not an advantage

ctypedef struct shoe_count:  # how far one lane's shoe has come
    dealt_shoe dealt
    int depth  # the fewest cards ahead of the cut card with which the next round is played
    int64_t *by_band
    Py_ssize_t base  # takes the face-down cards, which stay unseen, out of the place in `slot_at`
    double returns[PB_WINDOWS]


@cython.final
cdef class Counter:
    """Tallies one bet by the count and by the depth of the shoe.

    A slot is a range of counts; the last is for the rounds that perfect play bets. A column is
    a line of the bet; the last holds exact expectations. Both are filled only with a solver.
    """

    cdef Dealer dealer
    cdef Lookup bet
    cdef Solver solver  # None, or one with the dealer's kinds
    cdef uint8_t tags[16]  # as the kernel takes them
    cdef const uint8_t[:, ::1] slot_at  # by [cards seen, running count - the lowest possible]
    cdef uint16_t zero  # where a running count of 0 is, on that axis
    cdef const uint8_t[::1] band_at  # by depth
    cdef int64_t[:, :, ::1] by_depth  # [depth, slot, column]
    cdef int64_t[:, :, :, ::1] by_batch  # [batch, band, slot, column]
    cdef shoe_count shoes[PB_MAX_LANES]

    def __cinit__(
        self,
        Dealer dealer,
        Lookup bet,
        Solver solver,
        list tags,
        const uint8_t[:, ::1] slot_at,
        uint16_t zero,
        const uint8_t[::1] band_at,
        int64_t[:, :, ::1] by_depth,
        int64_t[:, :, :, ::1] by_batch,
    ):
        self.dealer, self.bet, self.solver = dealer, bet, solver
        self.slot_at, self.zero, self.band_at = slot_at, zero, band_at
        for value in range(10):
            self.tags[value] = tags[value] + PB_TAG_BIAS
        self.by_depth, self.by_batch = by_depth, by_batch

    def run(self, uint64_t first, uint64_t count, uint64_t step, const uint8_t[::1] stop):
        """Tally `count` shoes, `step` apart."""
        cdef shoe_range shoes = start_range(first, count, step, self.by_batch.shape[0])
        cdef flag stopped = &stop[0]
        with nogil:
            while not stopped[0] and self.dealer.shuffle_next(&shoes):
                self.dealer.deal(NULL)
                if self.solver is None:
                    self.tally_rounds(self.start_shoes(&shoes), shoes.filled, False)
                else:
                    self.tally_rounds(self.start_shoes(&shoes), shoes.filled, True)

    cdef int start_shoes(self, const shoe_range *shoes) noexcept nogil:
        """Count every card, burn, and return the most rounds that any lane has."""
        cdef uint16_t *running = self.dealer.planes.picks  # free again, once the cards are drawn
        cdef Py_ssize_t lanes = self.dealer.lanes, lane
        cdef int shown = self.dealer.procedure.ten_burns > 0, most = 0, burned
        cdef shoe_count *shoe
        self.dealer.kernel.count(
            &self.dealer.rules, &self.dealer.shuffling, self.tags, self.zero,
            self.dealer.planes.cards, running,
        )
        for lane in range(shoes.filled):
            shoe = &self.shoes[lane]
            self.dealer.walk(lane, &shoe.dealt)
            burned, shoe.depth = shoe.dealt.starts[0], 0
            shoe.by_band = &self.by_batch[shoes.batch_of[lane], 0, 0, 0]
            shoe.base = (shown - burned) * self.slot_at.shape[1]
            shoe.base += running[shown * lanes + lane] - running[burned * lanes + lane]
            most = max(most, shoe.dealt.rounds)
            if self.solver is not None:
                self.solve_shoe(shoe)
        return most

    cdef inline void tally_rounds(self, int most, Py_ssize_t filled, bint solved) noexcept nogil:
        """Round by round across the lanes, which are all at about one depth of the tally."""
        cdef Py_ssize_t lanes = self.dealer.lanes, counts = self.slot_at.shape[1]
        cdef Py_ssize_t columns = self.by_depth.shape[2], width = self.by_depth.shape[1] * columns
        cdef Py_ssize_t number, lane, at, slot, line
        cdef bint one_more = self.dealer.procedure.one_more
        cdef const uint16_t *running = self.dealer.planes.picks
        cdef const uint8_t *slot_at = &self.slot_at[0, 0]
        cdef const uint8_t *band_at = &self.band_at[0]
        cdef const lookup *bet = &self.bet.table
        cdef int64_t *by_depth = &self.by_depth[0, 0, 0]
        cdef int64_t *deep
        cdef int64_t *band
        cdef shoe_count *shoe
        # Cells are found first and added to afterwards. Lanes often share one, and a processor
        # that has seen that waits for each address before it reads anything further.
        cdef int64_t *cells[2 * PB_MAX_LANES]
        cdef Py_ssize_t found
        for number in range(most):
            found = 0
            for lane in range(filled):
                shoe = &self.shoes[lane]
                if number >= shoe.dealt.rounds:
                    continue
                at = shoe.dealt.starts[number]
                slot = slot_at[shoe.base + at * counts + running[at * lanes + lane]] * columns
                line = look_up(bet, &shoe.dealt, number, lanes)
                deep = by_depth + shoe.depth * width
                band = shoe.by_band + band_at[shoe.depth] * width
                shoe.depth = <int>at + 1 if one_more else shoe.dealt.starts[number + 1]
                cells[found], cells[found + 1] = deep + slot + line, band + slot + line
                found += 2
                if solved:
                    add_expectation(deep, slot, line, columns, width, shoe.returns[number])
                    add_expectation(band, slot, line, columns, width, shoe.returns[number])
            for lane in range(found):
                cells[lane][0] += 1

    cdef void solve_shoe(self, shoe_count *shoe) noexcept nogil:
        """The bet's expectation before each round, from the cards not yet shown."""
        cdef uint16_t unseen[PB_WINDOWS * RANKS]
        cdef int kinds = self.solver.kinds, filled = 0, number, kind
        self.dealer.unseen(&shoe.dealt, unseen)
        for number in range(shoe.dealt.rounds):
            for kind in range(kinds):
                self.solver.counts[kind][filled] = unseen[number * kinds + kind]
            filled += 1
            if filled == PB_BLOCK or number == shoe.dealt.rounds - 1:
                self.solver.solve(filled)
                memcpy(
                    shoe.returns + number + 1 - filled, self.solver.returns, filled * sizeof(double)
                )
                filled = 0


cdef inline void add_expectation(
    int64_t *row, Py_ssize_t slot, Py_ssize_t line, Py_ssize_t columns, Py_ssize_t width, double ev
) noexcept nogil:
    cdef int64_t fixed = llrint(ev * EV_UNIT)
    row[slot + columns - 1] += fixed
    if ev > NO_EDGE:
        row[width - columns + line] += 1
        row[width - 1] += fixed
