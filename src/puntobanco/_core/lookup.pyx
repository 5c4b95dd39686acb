"""The tables that kernels read. They never change, so threads may share them."""
cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcpy


@cython.final
cdef class Lookup:
    """A byte for every round, found from its outcome or from its first cards: a pb_table.

    Every round's byte is under `count`. Without `offsets`, the table goes by likeness.
    """

    def __cinit__(
        self,
        const uint8_t[::1] entries,
        int depth,
        const uint32_t[:, :, ::1] offsets,
        bytes spread,
        const uint8_t[:, ::1] classes=None,
        int count=256,
    ):
        self.entries, self.classes = entries, classes
        if classes is not None:
            for byte in range(classes.shape[0]):
                self.table.classes[byte] = &classes[byte, 0]
        self.table.entries = &entries[0]
        self.table.depth, self.table.spread = depth, spread
        self.count, self.table.by_likeness = count, offsets is None
        if offsets is not None:
            memcpy(self.table.offsets, &offsets[0, 0, 0], sizeof(self.table.offsets))


@cython.final
cdef class Count:
    """A card count, and the slot of each running count at each depth: a pb_counter."""

    def __cinit__(
        self, list tags, const uint16_t[:, ::1] slot_at, int zero, int width, int columns
    ):
        self.slot_at = slot_at
        for kind, tag in enumerate(tags):
            self.counter.tags[kind] = tag
        self.counter.by_suit = len(tags) == 4
        self.counter.slot_at, self.counter.zero = &slot_at[0, 0], zero
        self.counter.cards, self.counter.counts = slot_at.shape[0], slot_at.shape[1]
        self.counter.width, self.counter.columns = width, columns
