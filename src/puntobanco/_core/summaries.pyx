"""Summing up many finished sessions, in one pass over their rows of results."""
from libc.stdint cimport int64_t

cdef enum:
    DECADE = 9000  # the bins from 1,000 to 9,999

BINS_A_DECADE = DECADE


def bins_of(const int64_t[:] values, int64_t[::1] bins):
    """Each value's bin in a histogram that keeps four significant digits. None is negative."""
    cdef Py_ssize_t row
    cdef int64_t value, dropped
    with nogil:
        for row in range(values.shape[0]):
            value, dropped = values[row], 0
            while value >= 10_000:
                value, dropped = value // 10, dropped + 1
            bins[row] = value + DECADE * dropped


def add_by_batch(const int64_t[:] values, Py_ssize_t first, int64_t[:, :] sums):
    """Add value i to batch `first + i`, wrapping round, in sums[low or high 32 bits, batch]."""
    cdef Py_ssize_t batch = first, row
    with nogil:
        for row in range(values.shape[0]):
            sums[0, batch] += values[row] & <int64_t>0xffffffffU
            sums[1, batch] += values[row] >> 32
            batch = 0 if batch + 1 == sums.shape[1] else batch + 1
