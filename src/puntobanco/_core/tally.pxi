# Simulation: counting rounds by outcome, and by the entries of any lookup tables.

cdef enum:
    MAX_LOOKUPS = 256

SLOTS = PB_SLOTS

ctypedef struct lookup:
    const uint8_t *entries
    int depth  # the cards that it reads; 0 if it is indexed by outcome
    # What Player's first two cards, Banker's, and the next two each add to the index.
    int32_t offsets[3][64][64]


@cython.final
cdef class Lookup:
    """A byte for every round, found from its outcome or from its first cards."""

    cdef lookup table
    cdef const uint8_t[::1] entries

    def __cinit__(self, const uint8_t[::1] entries, int depth, const int32_t[:, :, ::1] offsets):
        self.entries = entries
        self.table.entries = &entries[0]
        self.table.depth = depth
        memcpy(self.table.offsets, &offsets[0, 0, 0], sizeof(self.table.offsets))


cdef inline int look_up(
    const lookup *table, const uint8_t *cards, Py_ssize_t lanes, int outcome
) noexcept nogil:
    """The entry for the round at `cards`. It is the same whatever follows the round."""
    cdef int32_t index
    if table.depth == 0:
        return table.entries[outcome]
    index = table.offsets[0][cards[0]][cards[2 * lanes]]
    index += table.offsets[1][cards[lanes]][cards[3 * lanes]]
    if table.depth == 6:
        index += table.offsets[2][cards[4 * lanes]][cards[5 * lanes]]
    return table.entries[index]


cdef inline void tally_entries(
    Dealer dealer,
    Py_ssize_t lane,
    const uint16_t *played,
    int rounds,
    const lookup *table,
    int64_t *row,
) noexcept nogil:
    cdef Py_ssize_t lanes = dealer.lanes, number
    cdef const uint8_t *cards = dealer.planes.cards + dealer.burned(lane) * lanes + lane
    cdef int outcome
    for number in range(rounds):
        outcome = played[number]
        row[look_up(table, cards, lanes, outcome)] += 1
        cards += SIZE_OF[outcome] * lanes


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
    cdef Py_ssize_t extra = len(lookups), lane, k
    for k in range(extra):
        tables[k], starts[k] = &(<Lookup?>lookups[k]).table, columns[k]

    cdef walk shoes = start_walk(first, count, 1, batches.shape[0])
    cdef flag stopped = &stop[0]
    cdef int64_t *row
    cdef uint16_t played[PB_WINDOWS]
    cdef int rounds
    cdef bint in_kernel
    with nogil:
        while not stopped[0] and dealer.shuffle_next(&shoes):
            # The kernel tallies a whole vector into one row, and knows no limit on rounds.
            in_kernel = (
                shoes.filled == dealer.lanes
                and shoes.batch_of[0] == shoes.batch_of[dealer.lanes - 1]
                and dealer.max_rounds >= dealer.procedure.windows
            )
            dealer.deal(&batches[shoes.batch_of[0], 0] if in_kernel else NULL)
            if in_kernel and not extra:
                continue
            for lane in range(shoes.filled):
                row = &batches[shoes.batch_of[lane], 0]
                rounds = dealer.rounds_in(lane, played)
                if not in_kernel:
                    for k in range(rounds):
                        row[played[k]] += 1
                for k in range(extra):
                    tally_entries(dealer, lane, played, rounds, tables[k], row + starts[k])
