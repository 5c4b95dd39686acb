"""Simulation: counting rounds by outcome, and by the entries of any lookup tables."""
from libc.stdint cimport int64_t, uint8_t, uint64_t

from .dealer cimport Dealer, dealt_shoe, flag, shoe_range, start_range
from .kernel cimport PB_SLOTS
from .lookup cimport Lookup, look_up, lookup

cdef enum:
    MAX_LOOKUPS = 256

SLOTS = PB_SLOTS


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
    cdef Py_ssize_t extra = len(lookups), lanes = dealer.lanes, lane, k, number
    for k in range(extra):
        tables[k], starts[k] = &(<Lookup?>lookups[k]).table, columns[k]

    cdef shoe_range shoes = start_range(first, count, 1, batches.shape[0])
    cdef flag stopped = &stop[0]
    cdef int64_t *row
    cdef dealt_shoe shoe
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
                dealer.walk(lane, &shoe)
                if not in_kernel:
                    for number in range(shoe.rounds):
                        row[shoe.outcomes[number]] += 1
                for k in range(extra):
                    for number in range(shoe.rounds):
                        row[starts[k] + look_up(tables[k], &shoe, number, lanes)] += 1
