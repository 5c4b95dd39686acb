"""Counting cards, and perfect play."""
cimport cython
from libc.math cimport llrint
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from .dealer cimport Dealer, Memory, end_of_batch, flag, shoe_range, start_range
from .expectations cimport Expectations
from .kernel cimport PB_SECOND_PART, pb_backlog
from .lookup cimport Count, Lookup

cdef enum:
    EV_UNIT = 1 << 24  # expectations are added in fixed point, so that the order cannot matter
    MAX_RECENT = 30_000  # shoes, each of which adds at most 2 to a 16-bit count

FIXED_POINT = EV_UNIT

cdef double NO_EDGE = 1e-12  # an expectation up to this is rounding error, not an advantage


@cython.final
cdef class Counter:
    """Tallies one bet by the count and by the depth of the shoe.

    A slot is a range of counts; the last is for the rounds that perfect play bets. A column is
    a line of the bet; after them, one holds exact expectations. Both are filled only with
    `expectations`. The last column takes the windows in which no round starts, and means nothing.

    Rounds are counted in `recent`, a narrow copy of `by_depth` that fits the cache. It moves there
    only before it could overflow. When the batch changes, it is summed over each band of depths,
    and whatever those sums have gained belongs to the batch that has ended.
    """

    cdef Dealer dealer
    cdef Lookup bet
    cdef Count count
    cdef Expectations expectations  # or None
    cdef bint by_count  # whether expectations are added up for each count, and not only where bet
    cdef const uint8_t[::1] band_at  # by depth
    cdef int64_t[:, :, ::1] by_depth  # [depth, slot, column]
    cdef int64_t[:, :, :, ::1] by_batch  # [batch, band, slot, column]
    cdef Memory cell_memory, recent_memory, band_memory
    cdef uint32_t *cells  # a plane by window
    cdef uint16_t *recent
    cdef uint32_t *bands  # the sums of `recent` by band as last taken, and then a spare row
    cdef Py_ssize_t recent_batch, recent_shoes

    def __cinit__(
        self,
        Dealer dealer,
        Lookup bet,
        Count count,
        Expectations expectations,
        bint by_count,
        const uint8_t[::1] band_at,
        int64_t[:, :, ::1] by_depth,
        int64_t[:, :, :, ::1] by_batch,
    ):
        self.dealer, self.bet, self.count = dealer, bet, count
        self.expectations, self.by_count = expectations, by_count
        self.band_at, self.by_depth, self.by_batch = band_at, by_depth, by_batch
        self.cell_memory = Memory(
            (PB_SECOND_PART + dealer.procedure.windows * dealer.lanes) * sizeof(uint32_t)
        )
        self.band_memory = Memory((by_batch.shape[1] + 1) * count.counter.width * sizeof(uint32_t))
        self.bands = <uint32_t *>self.band_memory.at
        self.recent_memory = Memory(by_depth.shape[0] * count.counter.width * sizeof(uint16_t))
        self.cells = <uint32_t *>self.cell_memory.at
        self.recent = <uint16_t *>self.recent_memory.at

    def run(self, uint64_t first, uint64_t count, uint64_t step, const uint8_t[::1] stop):
        """Tally `count` shoes, `step` apart."""
        cdef shoe_range shoes = start_range(first, count, step, self.by_batch.shape[0])
        cdef flag stopped = &stop[0]
        cdef Dealer dealer = self.dealer
        cdef const uint8_t *lines
        cdef bint defers = self.expectations is None and (
            max(self.count.counter.counts, self.count.counter.width) < 2**15
        )
        with nogil:
            while not stopped[0] and dealer.shuffle_next(&shoes):
                dealer.deal()
                lines = dealer.look_up(&self.bet.table)
                if defers and end_of_batch(&shoes, 0) == dealer.lanes:
                    self.add_during_next_shuffle(lines, shoes.batch_of[0])
                    continue
                dealer.kernel.count(
                    &self.count.counter, &dealer.procedure, &dealer.planes, lines, self.cells
                )
                self.add_rounds(&shoes)
                if self.expectations is not None:
                    self.add_expectations(&shoes)
            dealer.kernel.clear_backlog(&dealer.backlog)
            self.end_batch()
            self.move_recent()

    cdef void add_during_next_shuffle(self, const uint8_t *lines, Py_ssize_t batch) noexcept nogil:
        self.make_room(batch, self.dealer.lanes)
        self.dealer.kernel.count_in_parts(
            &self.count.counter, &self.dealer.procedure, &self.dealer.planes, lines, self.cells
        )
        self.dealer.backlog = pb_backlog(
            NULL, self.dealer.procedure.windows, NULL, self.cells, self.count.counter.slot_at,
            self.recent,
        )

    cdef void add_rounds(self, const shoe_range *shoes) noexcept nogil:
        cdef Py_ssize_t lane = 0, end
        while lane < shoes.filled:
            end = end_of_batch(shoes, lane)
            self.make_room(shoes.batch_of[lane], end - lane)
            self.dealer.kernel.tally_cells(
                self.cells, self.dealer.procedure.windows, lane, end, self.recent
            )
            lane = end

    cdef void make_room(self, Py_ssize_t batch, Py_ssize_t shoes) noexcept nogil:
        """Get `recent` ready to count so many shoes of this batch."""
        if batch != self.recent_batch or self.recent_shoes > MAX_RECENT:
            self.end_batch()
        if self.recent_shoes > MAX_RECENT:
            self.move_recent()
        self.recent_batch = batch
        self.recent_shoes += shoes

    cdef void end_batch(self) noexcept nogil:
        cdef Py_ssize_t width = self.count.counter.width, depths = self.by_depth.shape[0]
        cdef Py_ssize_t depth, cell
        cdef uint32_t *sums = self.bands + self.by_batch.shape[1] * width
        cdef uint32_t *before
        cdef const uint16_t *recent
        cdef int64_t *band
        for depth in range(depths if self.recent_shoes else 0):
            recent = self.recent + depth * width
            for cell in range(width):
                sums[cell] += recent[cell]
            if depth + 1 == depths or self.band_at[depth + 1] != self.band_at[depth]:
                before = self.bands + self.band_at[depth] * width
                band = &self.by_batch[self.recent_batch, self.band_at[depth], 0, 0]
                for cell in range(width):
                    band[cell] += sums[cell] - before[cell]
                    before[cell], sums[cell] = sums[cell], 0

    cdef void move_recent(self) noexcept nogil:
        cdef Py_ssize_t width = self.count.counter.width, cell
        cdef Py_ssize_t cells = self.by_depth.shape[0] * width
        cdef int64_t *deep = &self.by_depth[0, 0, 0]
        for cell in range(cells):
            deep[cell] += self.recent[cell]
        memset(self.recent, 0, cells * sizeof(uint16_t))
        memset(self.bands, 0, self.by_batch.shape[1] * width * sizeof(uint32_t))
        self.recent_shoes = 0

    cdef void add_expectations(self, const shoe_range *shoes) noexcept nogil:
        cdef uint32_t width = self.count.counter.width, columns = self.count.counter.columns
        cdef Py_ssize_t lanes = self.dealer.lanes, at, place, depth, cell, batch
        cdef int64_t *band
        cdef double ev
        for at in range(self.expectations.solve(shoes.filled)):
            place, ev = self.expectations.places[at], self.expectations.returns[at]
            if ev > NO_EDGE or self.by_count:
                depth, cell = self.cells[place] // width, self.cells[place] % width
                batch = shoes.batch_of[place & (lanes - 1)]
                band = &self.by_batch[batch, self.band_at[depth], 0, 0]
                self.add_expectation(band, &self.by_depth[depth, 0, 0], cell, columns, width, ev)

    cdef inline void add_expectation(
        self, int64_t *band, int64_t *deep, uint32_t cell, uint32_t columns, uint32_t width,
        double ev,
    ) noexcept nogil:
        cdef int64_t fixed = llrint(ev * EV_UNIT)
        cdef uint32_t line = cell % columns
        if self.by_count:
            add_to_both(band, deep, cell - line + columns - 2, fixed)
        if ev > NO_EDGE:
            add_to_both(band, deep, width - columns + line, 1)
            add_to_both(band, deep, width - 2, fixed)


cdef inline void add_to_both(
    int64_t *first, int64_t *second, Py_ssize_t cell, int64_t amount
) noexcept nogil:
    first[cell] += amount
    second[cell] += amount
