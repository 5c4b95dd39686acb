# Simulation: counting rounds by outcome, and by the entries of any lookup tables.

cdef enum:
    MAX_LOOKUPS = 256

SLOTS = PB_SLOTS

ctypedef struct lookup:
    const uint8_t *entries
    int depth  # the cards that index it; 0 if the outcome does
    int kinds  # how many it tells apart
    uint8_t kind_of[52]  # its kind for each of the dealer's


@cython.final
cdef class Lookup:
    """A byte for every round, indexed by its outcome or by its first cards."""

    cdef lookup table
    cdef const uint8_t[::1] entries

    def __cinit__(
        self, const uint8_t[::1] entries, int depth, int kinds, const uint8_t[::1] kind_of
    ):
        self.entries = entries
        self.table.entries = &entries[0]
        self.table.depth = depth
        self.table.kinds = kinds
        memcpy(self.table.kind_of, &kind_of[0], kind_of.shape[0])


cdef inline int look_up(
    const lookup *table, const uint8_t *cards, Py_ssize_t lanes, int outcome
) noexcept nogil:
    """The entry for the round at `cards`. It is the same whatever follows the round."""
    cdef Py_ssize_t index = 0, at
    if table.depth == 0:
        return table.entries[outcome]
    for at in range(4):
        index = index * table.kinds + table.kind_of[cards[at * lanes]]
    if table.depth == 6:
        for at in range(4, 6):
            index = index * table.kinds + table.kind_of[cards[at * lanes]]
    return table.entries[index]


cdef inline void tally_outcomes(Dealer dealer, Py_ssize_t lane, int64_t *row) noexcept nogil:
    cdef const uint16_t *outcome = dealer.planes.outcomes + lane
    cdef Py_ssize_t lanes = dealer.lanes, at
    if dealer.max_rounds >= dealer.procedure.windows:
        for at in range(dealer.procedure.windows):
            row[outcome[at * lanes]] += 1  # empty windows land in the spare slots
    else:
        for at in range(dealer.rounds_in(lane)):
            row[dealer.played[at]] += 1


cdef inline void tally_entries(
    Dealer dealer, Py_ssize_t lane, int rounds, const lookup *table, int64_t *row
) noexcept nogil:
    cdef Py_ssize_t lanes = dealer.lanes, number
    cdef const uint8_t *cards = dealer.planes.cards + dealer.burned(lane) * lanes + lane
    cdef uint8_t found[PB_WINDOWS]  # apart from the tally, so that cache misses overlap
    for number in range(rounds):
        found[number] = look_up(table, cards, lanes, dealer.played[number])
        cards += size_of(dealer.played[number]) * lanes
    for number in range(rounds):
        row[found[number]] += 1


def tally(
    Dealer dealer,
    uint64_t first,
    uint64_t count,
    list lookups,
    list columns,
    int64_t[:, ::1] batches,
    const uint8_t[::1] stop,
):
    """Add each shoe's rounds to row (its index modulo the rows) of `batches`.

    A row has SLOTS outcomes, then the entries of each lookup from its column on.
    """
    cdef const lookup *tables[MAX_LOOKUPS]
    cdef Py_ssize_t starts[MAX_LOOKUPS]
    cdef Py_ssize_t extra = len(lookups), filled, lane, k
    for k in range(extra):
        tables[k], starts[k] = &(<Lookup?>lookups[k]).table, columns[k]

    # Shoes go batch by batch, so that one row at a time stays in the cache.
    cdef uint64_t rows = batches.shape[0], batch = 0, offset = 0
    cdef int64_t *row_of[PB_MAX_LANES]
    cdef int64_t *row = &batches[first % rows, 0]
    cdef flag stopped = &stop[0]
    cdef int rounds
    with nogil:
        while batch < min(rows, count) and not stopped[0]:
            filled = 0
            while filled < dealer.lanes and batch < min(rows, count):
                dealer.indices[filled], row_of[filled] = first + offset, row
                filled += 1
                offset += rows
                if offset >= count:
                    batch += 1
                    offset = batch
                    row = &batches[(first + offset) % rows, 0]
            dealer.shuffle()
            dealer.deal()
            for lane in range(filled):
                tally_outcomes(dealer, lane, row_of[lane])
                if extra:
                    rounds = dealer.rounds_in(lane)
                    for k in range(extra):
                        tally_entries(dealer, lane, rounds, tables[k], row_of[lane] + starts[k])
