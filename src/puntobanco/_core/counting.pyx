"""Counting cards, and perfect play."""
cimport cython
from libc.math cimport llrint
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .dealer cimport Dealer, Memory, end_of_batch, flag, shoe_range, start_range
from .expectations cimport Expectations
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

    Rounds are counted in a narrow copy of `by_depth`, which fits the cache, and move from there
    to both tallies whenever the batch changes.
    """

    cdef Dealer dealer
    cdef Lookup bet
    cdef Count count
    cdef Expectations expectations  # or None
    cdef bint by_count  # whether expectations are added up for each count, and not only where bet
    cdef const uint8_t[::1] band_at  # by depth
    cdef int64_t[:, :, ::1] by_depth  # [depth, slot, column]
    cdef int64_t[:, :, :, ::1] by_batch  # [batch, band, slot, column]
    cdef Memory cell_memory, recent_memory
    cdef uint32_t *cells  # a plane by window
    cdef uint16_t *recent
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
        self.cell_memory = Memory(dealer.procedure.windows * dealer.lanes * sizeof(uint32_t))
        self.recent_memory = Memory(by_depth.shape[0] * count.counter.width * sizeof(uint16_t))
        self.cells = <uint32_t *>self.cell_memory.at
        self.recent = <uint16_t *>self.recent_memory.at

    def run(self, uint64_t first, uint64_t count, uint64_t step, const uint8_t[::1] stop):
        """Tally `count` shoes, `step` apart."""
        cdef shoe_range shoes = start_range(first, count, step, self.by_batch.shape[0])
        cdef flag stopped = &stop[0]
        cdef Dealer dealer = self.dealer
        with nogil:
            while not stopped[0] and dealer.shuffle_next(&shoes):
                dealer.deal()
                dealer.kernel.count(
                    &self.count.counter, &dealer.procedure, &dealer.planes,
                    dealer.look_up(&self.bet.table), self.cells,
                )
                self.add_rounds(&shoes)
                if self.expectations is not None:
                    self.add_expectations(&shoes)
            self.move_recent()

    cdef void add_rounds(self, const shoe_range *shoes) noexcept nogil:
        cdef Py_ssize_t lane = 0, end
        while lane < shoes.filled:
            if shoes.batch_of[lane] != self.recent_batch or self.recent_shoes > MAX_RECENT:
                self.move_recent()
            end = end_of_batch(shoes, lane)
            self.dealer.kernel.tally_cells(
                self.cells, self.dealer.procedure.windows, lane, end, self.recent
            )
            self.recent_batch = shoes.batch_of[lane]
            self.recent_shoes += end - lane
            lane = end

    cdef void move_recent(self) noexcept nogil:
        """Most cells are 0, so they are looked at 16 at a time."""
        cdef Py_ssize_t width = self.count.counter.width, depth, first, cell
        cdef uint64_t words[4]
        cdef uint16_t *recent
        cdef int64_t *deep
        cdef int64_t *band
        for depth in range(self.by_depth.shape[0] if self.recent_shoes else 0):
            recent, deep = self.recent + depth * width, &self.by_depth[depth, 0, 0]
            band = &self.by_batch[self.recent_batch, self.band_at[depth], 0, 0]
            for first in range(0, width, 16):
                if first + 16 <= width:
                    memcpy(words, recent + first, sizeof(words))
                    if not words[0] | words[1] | words[2] | words[3]:
                        continue
                for cell in range(first, min(first + 16, width)):
                    deep[cell] += recent[cell]
                    band[cell] += recent[cell]
                    recent[cell] = 0
        self.recent_shoes = 0

    cdef void add_expectations(self, const shoe_range *shoes) noexcept nogil:
        cdef uint32_t width = self.count.counter.width, columns = self.count.counter.columns
        cdef Py_ssize_t lanes = self.dealer.lanes, at, place, depth, cell
        cdef int64_t *band
        cdef double ev
        for at in range(self.expectations.solve(shoes.filled)):
            place, ev = self.expectations.places[at], self.expectations.returns[at]
            if ev > NO_EDGE or self.by_count:
                depth, cell = self.cells[place] // width, self.cells[place] % width
                band = &self.by_batch[shoes.batch_of[place & (lanes - 1)], self.band_at[depth], 0, 0]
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
