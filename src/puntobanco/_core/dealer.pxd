cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from .kernel cimport *

ctypedef const volatile uint8_t *flag

ctypedef struct planes:
    uint8_t cards[PB_ROWS * PB_MAX_LANES]
    uint16_t picks[PB_ROWS * PB_MAX_LANES]
    uint16_t outcomes[PB_WINDOWS * PB_MAX_LANES]

# A range of shoes, taken batch by batch so that one batch's tally at a time stays in the cache.
# A shoe's batch is its index modulo `batches`.
ctypedef struct shoe_range:
    uint64_t first, count, step, batches
    uint64_t turn, place  # the next shoe is number `place` of the range, in its batch number `turn`
    Py_ssize_t filled  # the lanes that hold a shoe
    Py_ssize_t batch_of[PB_MAX_LANES]

# One lane's shoe, as `Dealer.walk` finds it.
ctypedef struct dealt_shoe:
    int rounds
    const uint8_t *cards  # its top card; the others follow, a row of the plane apart
    uint16_t outcomes[PB_WINDOWS]
    uint16_t starts[PB_WINDOWS]  # the cards gone before each round, and after the last

cdef const pb_kernel *find_kernel(str name) except NULL
cdef shoe_range start_range(uint64_t first, uint64_t count, uint64_t step, uint64_t batches)


@cython.final
cdef class Memory:
    cdef char *block
    cdef void *at


@cython.final
cdef class Dealer:
    cdef const pb_kernel *kernel
    cdef Py_ssize_t lanes
    cdef pb_shuffle shuffling
    cdef pb_rules rules
    cdef pb_procedure procedure
    cdef int max_rounds
    cdef uint8_t size_of[PB_OUTCOMES]  # the cards that a round uses
    cdef Memory memory
    cdef planes *planes
    cdef uint64_t indices[PB_MAX_LANES]  # the shoe in each lane

    cdef void shuffle(self) noexcept nogil
    cdef bint shuffle_next(self, shoe_range *shoes) noexcept nogil
    cdef void deal(self, int64_t *tally) noexcept nogil
    cdef void walk(self, Py_ssize_t lane, dealt_shoe *shoe) noexcept nogil
    cdef void unseen(self, const dealt_shoe *shoe, uint16_t *counts) noexcept nogil
