cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

from .kernel cimport *
from .shoe cimport dealt_shoe

ctypedef const volatile uint8_t *flag

# A range of shoes, taken batch by batch so that one batch's tally at a time stays in the cache.
# A shoe's batch is its index modulo `batches`.
ctypedef struct shoe_range:
    uint64_t first, count, step, batches
    uint64_t turn, place  # the next shoe is number `place` of the range, in its batch number `turn`
    Py_ssize_t filled  # the lanes that hold a shoe
    Py_ssize_t batch_of[PB_MAX_LANES]

cdef const pb_kernel *find_kernel(str name) except NULL
cdef shoe_range start_range(uint64_t first, uint64_t count, uint64_t step, uint64_t batches)


@cython.final
cdef class Memory:
    cdef char *block
    cdef void *at


@cython.final
cdef class Setup:
    cdef pb_shuffle shuffling
    cdef pb_rules rules
    cdef pb_procedure procedure
    cdef uint8_t size_of[256]  # the cards that a round uses, by outcome
    cdef int decks
    cdef int16_t starting[52]  # the pool's cards of each kind
    cdef bytes steps, pack  # for a shuffle by hand, and the new decks that it starts from
    cdef const pb_step *first_step  # NULL for the ideal shuffle
    cdef const uint8_t *top_card  # of the pack


@cython.final
cdef class Dealer:
    cdef const pb_kernel *kernel
    cdef Py_ssize_t lanes
    cdef Setup setup
    cdef pb_shuffle shuffling
    cdef pb_procedure procedure
    cdef Memory memory
    cdef pb_planes planes
    cdef pb_backlog backlog  # which the next shuffle clears
    cdef uint16_t *picks
    cdef uint64_t indices[PB_MAX_LANES]  # the shoe in each lane
    cdef uint8_t *lines  # a plane by window, which `look_up` fills
    cdef uint8_t *rows  # room for one `gather`
    cdef Py_ssize_t width  # of a row
    cdef uint8_t empty[PB_MAX_LANES]
    cdef uint32_t starts[PB_WINDOWS]  # of the shoe that was last walked

    cdef void shuffle(self) noexcept nogil
    cdef void shuffle_by_hand(self) noexcept nogil
    cdef void shuffle_pack(
        self, uint64_t index, const uint8_t *pack, uint8_t *row, int width
    ) noexcept nogil
    cdef bint shuffle_next(self, shoe_range *shoes) noexcept nogil
    cdef void deal(self) noexcept nogil
    cdef const uint8_t *look_up(self, const pb_table *table) noexcept nogil
    cdef void gather(self, const uint8_t *plane, uint8_t *rows) noexcept nogil
    cdef Py_ssize_t rounds_in(self, Py_ssize_t lane) noexcept nogil
    cdef dealt_shoe walk(self, Py_ssize_t lane) noexcept nogil


cdef inline Py_ssize_t end_of_batch(const shoe_range *shoes, Py_ssize_t lane) noexcept nogil:
    """The first lane after this one that is not of its batch."""
    cdef Py_ssize_t end = lane + 1
    while end < shoes.filled and shoes.batch_of[end] == shoes.batch_of[lane]:
        end += 1
    return end
