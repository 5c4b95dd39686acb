# Counting cards, and perfect play.

cdef enum:
    EV_UNIT = 1 << 24  # expectations are added in fixed point, so that the order cannot matter

FIXED_POINT = EV_UNIT

cdef double NO_EDGE = 1e-12  # an expectation up to this is rounding error, not an advantage

ctypedef struct shoe_count:  # how far one lane's shoe has come
    int rounds
    int at  # the cards gone
    int depth  # the fewest cards ahead of the cut card with which the next round is played
    int64_t *by_band
    Py_ssize_t base  # takes the face-down cards, which stay unseen, out of the place in `slot_at`
    uint16_t played[PB_WINDOWS]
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
        cdef walk shoes = start_walk(first, count, step, self.by_batch.shape[0])
        cdef flag stopped = &stop[0]
        with nogil:
            while not stopped[0] and self.dealer.shuffle_next(&shoes):
                self.dealer.deal(NULL)
                if self.solver is None:
                    self.tally_rounds(self.start_shoes(&shoes), shoes.filled, False)
                else:
                    self.tally_rounds(self.start_shoes(&shoes), shoes.filled, True)

    cdef int start_shoes(self, const walk *shoes) noexcept nogil:
        """Count every card, burn, and return the most rounds that any lane has."""
        cdef uint16_t *running = self.dealer.planes.picks  # free again, once the cards are drawn
        cdef Py_ssize_t lanes = self.dealer.lanes, lane
        cdef int shown = self.dealer.procedure.ten_burns > 0, most = 0
        cdef shoe_count *shoe
        self.dealer.kernel.count(
            &self.dealer.rules, &self.dealer.shuffling, self.tags, self.zero,
            self.dealer.planes.cards, running,
        )
        for lane in range(shoes.filled):
            shoe = &self.shoes[lane]
            shoe.rounds = self.dealer.rounds_in(lane, shoe.played)
            shoe.at, shoe.depth = self.dealer.burned(lane), 0
            shoe.by_band = &self.by_batch[shoes.batch_of[lane], 0, 0, 0]
            shoe.base = (shown - shoe.at) * self.slot_at.shape[1]
            shoe.base += running[shown * lanes + lane] - running[shoe.at * lanes + lane]
            most = max(most, shoe.rounds)
            if self.solver is not None:
                self.solve_shoe(shoe, self.dealer.planes.cards + lane)
        return most

    cdef inline void tally_rounds(self, int most, Py_ssize_t filled, bint solved) noexcept nogil:
        """Round by round across the lanes, which are all at about one depth of the tally."""
        cdef Py_ssize_t lanes = self.dealer.lanes, counts = self.slot_at.shape[1]
        cdef Py_ssize_t columns = self.by_depth.shape[2], width = self.by_depth.shape[1] * columns
        cdef Py_ssize_t number, lane, at, slot, line, size
        cdef bint one_more = self.dealer.procedure.one_more
        cdef const uint8_t *cards = self.dealer.planes.cards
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
                if number >= shoe.rounds:
                    continue
                at, size = shoe.at, SIZE_OF[shoe.played[number]]
                slot = slot_at[shoe.base + at * counts + running[at * lanes + lane]] * columns
                line = look_up(bet, cards + at * lanes + lane, lanes, shoe.played[number])
                deep = by_depth + shoe.depth * width
                band = shoe.by_band + band_at[shoe.depth] * width
                shoe.at, shoe.depth = <int>(at + size), <int>(at + (1 if one_more else size))
                cells[found], cells[found + 1] = deep + slot + line, band + slot + line
                found += 2
                if solved:
                    add_expectation(deep, slot, line, columns, width, shoe.returns[number])
                    add_expectation(band, slot, line, columns, width, shoe.returns[number])
            for lane in range(found):
                cells[lane][0] += 1

    cdef void solve_shoe(self, shoe_count *shoe, const uint8_t *cards) noexcept nogil:
        """The bet's expectation before each round, from the cards not yet shown."""
        cdef double unseen[RANKS]
        cdef int kinds = self.solver.kinds, at = shoe.at, filled = 0, number, kind
        for kind in range(kinds):
            unseen[kind] = 4 * self.dealer.shuffling.decks
        unseen[kinds - 1] *= RANKS + 1 - kinds  # with ten kinds, the faces count as tens
        if self.dealer.procedure.ten_burns:
            unseen[cards[0]] -= 1
        for number in range(shoe.rounds):
            for kind in range(kinds):
                self.solver.counts[kind][filled] = unseen[kind]
            filled += 1
            if filled == PB_BLOCK or number == shoe.rounds - 1:
                self.solver.solve(filled)
                memcpy(
                    shoe.returns + number + 1 - filled, self.solver.returns, filled * sizeof(double)
                )
                filled = 0
            for _ in range(SIZE_OF[shoe.played[number]]):
                unseen[cards[at * self.dealer.lanes]] -= 1
                at += 1


cdef inline void add_expectation(
    int64_t *row, Py_ssize_t slot, Py_ssize_t line, Py_ssize_t columns, Py_ssize_t width, double ev
) noexcept nogil:
    cdef int64_t fixed = llrint(ev * EV_UNIT)
    row[slot + columns - 1] += fixed
    if ev > NO_EDGE:
        row[width - columns + line] += 1
        row[width - 1] += fixed
