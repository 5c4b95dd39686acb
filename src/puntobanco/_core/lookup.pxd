cimport cython
from libc.stdint cimport int32_t, uint8_t

from .dealer cimport dealt_shoe

ctypedef struct lookup:
    const uint8_t *entries
    int depth  # the cards that it reads; 0 if it is indexed by outcome
    # What Player's first two cards, Banker's, and the next two each add to the index.
    int32_t offsets[3][64][64]


@cython.final
cdef class Lookup:
    cdef lookup table
    cdef const uint8_t[::1] entries


cdef inline int look_up(
    const lookup *table, const dealt_shoe *shoe, Py_ssize_t number, Py_ssize_t lanes
) noexcept nogil:
    """The entry for a round of the shoe. It is the same whatever follows the round."""
    cdef const uint8_t *cards = shoe.cards + shoe.starts[number] * lanes
    cdef int32_t index
    if table.depth == 0:
        return table.entries[shoe.outcomes[number]]
    index = table.offsets[0][cards[0]][cards[2 * lanes]]
    index += table.offsets[1][cards[lanes]][cards[3 * lanes]]
    if table.depth == 6:
        index += table.offsets[2][cards[4 * lanes]][cards[5 * lanes]]
    return table.entries[index]
