"""Simulation: counting rounds by outcome, and by the entries of any lookup tables."""
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint64_t

from .dealer cimport Dealer, end_of_batch, flag, shoe_range, start_range
from .kernel cimport pb_backlog, pb_table
from .lighting cimport Lighting
from .lookup cimport Lookup

cdef enum:
    MAX_LOOKUPS = 256
    FEW = 24  # entries, up to which comparing a plane with each is quicker than a histogram

FEW_ENTRIES = FEW


def tally(
    Dealer dealer,
    uint64_t first,
    uint64_t count,
    list lookups,
    int64_t[:, :, ::1] batches,
    const uint8_t[::1] stop,
    tuple lightings=(),
):
    """Count each shoe's rounds in batches[k, its index modulo the batches, byte].

    The bytes are outcomes for k = 0, and then the entries of each lookup. Each of `lightings`
    counts its own awards.
    """
    cdef const pb_table *tables[MAX_LOOKUPS]
    cdef int counts[MAX_LOOKUPS]
    cdef Py_ssize_t extra = len(lookups), k
    for k in range(extra):
        tables[k] = &(<Lookup?>lookups[k]).table
        counts[k] = (<Lookup>lookups[k]).count
    cdef PyObject *games[MAX_LOOKUPS]
    cdef Py_ssize_t lit_games = len(lightings)
    for k in range(lit_games):
        games[k] = <PyObject *><Lighting?>lightings[k]

    cdef shoe_range shoes = start_range(first, count, 1, batches.shape[1])
    cdef flag stopped = &stop[0]
    cdef pb_backlog *backlog = &dealer.backlog
    with nogil:
        while not stopped[0] and dealer.shuffle_next(&shoes):
            dealer.deal()
            if end_of_batch(&shoes, 0) == dealer.lanes:
                backlog.plane, backlog.windows = dealer.planes.outcomes, dealer.procedure.windows
                backlog.tally = &batches[0, shoes.batch_of[0], 0]
            else:
                add_plane(dealer, &shoes, dealer.planes.outcomes, 256, &batches[0, 0, 0])
            for k in range(extra):
                add_plane(
                    dealer, &shoes, dealer.look_up(tables[k]), counts[k], &batches[1 + k, 0, 0]
                )
            for k in range(lit_games):
                (<Lighting>games[k]).tally(dealer, &shoes)
        dealer.kernel.clear_backlog(backlog)


cdef void add_plane(
    Dealer dealer, const shoe_range *shoes, const uint8_t *plane, int entries, int64_t *batches
) noexcept nogil:
    cdef Py_ssize_t lane, window
    if end_of_batch(shoes, 0) == dealer.lanes:
        batches += 256 * shoes.batch_of[0]
        if entries <= FEW:
            dealer.kernel.tally_few(plane, dealer.procedure.windows, entries, batches)
        else:
            dealer.kernel.tally_plane(plane, dealer.procedure.windows, batches)
        return
    for window in range(dealer.procedure.windows):
        for lane in range(shoes.filled):
            batches[256 * shoes.batch_of[lane] + plane[window * dealer.lanes + lane]] += 1
