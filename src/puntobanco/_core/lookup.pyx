"""Tables that give a byte for every round."""
cimport cython
from libc.string cimport memcpy


@cython.final
cdef class Lookup:
    """A byte for every round, found from its outcome or from its first cards."""

    def __cinit__(self, const uint8_t[::1] entries, int depth, const int32_t[:, :, ::1] offsets):
        self.entries = entries
        self.table.entries = &entries[0]
        self.table.depth = depth
        memcpy(self.table.offsets, &offsets[0, 0, 0], sizeof(self.table.offsets))
