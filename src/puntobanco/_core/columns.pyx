"""Columns with a value for every round, from a block's outcomes and, if need be, its cards."""
cimport cython
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from .dealer cimport Memory, find_kernel
from .kernel cimport pb_kernel
from .shoe cimport ask_road, count_unseen, dealt_shoe, find_starts

cdef enum:
    ROWS = 128  # the rounds that `copy_hands` lays out at a time

# Where a round's third cards are. Each mask is 0 for a hand that drew, and for a hand that stood
# all ones, which turn any card into PB_NO_CARD.
ctypedef struct round_shape:
    uint8_t size
    uint8_t banker_third  # its place among the round's cards
    uint8_t player_mask
    uint8_t banker_mask


def take(str kernel, const uint8_t[::1] table, const uint8_t[::1] codes, uint8_t[::1] out):
    """`table[codes]`, for a table of 256 bytes."""
    cdef const pb_kernel *chosen = find_kernel(kernel)
    if codes.shape[0]:
        with nogil:
            chosen.translate(&table[0], &codes[0], &out[0], codes.shape[0])


def road_marks(const uint8_t[::1] winners, const int64_t[::1] offsets, int8_t[:, ::1] out):
    cdef Py_ssize_t k, first
    cdef int road
    with nogil:
        for k in range(offsets.shape[0] - 1):
            first = offsets[k]
            for road in range(3):
                ask_road(&winners[first], offsets[k + 1] - first, road + 1, &out[first, road], 3)


def number_rounds(
    const int64_t[::1] offsets, const int64_t[::1] firsts, int step, int64_t[::1] out
):
    """Each shoe's rounds get its first number, and then `step` more each."""
    cdef Py_ssize_t k, number
    cdef int64_t first
    cdef int64_t *row
    with nogil:
        for k in range(firsts.shape[0]):
            row, first = &out[offsets[k]], firsts[k]
            for number in range(offsets[k + 1] - offsets[k]):
                row[number] = first + step * number


@cython.final
cdef class Cards:
    """The cards of dealt shoes. Shoe k's top card is cards[tops[k]]; `rounds.deal` has the rest.

    At least six cards follow the start of every round. One thread may use it at a time.
    """

    cdef const uint8_t[::1] outcomes, cards
    cdef const int64_t[::1] offsets, tops
    cdef const uint32_t[::1] burned
    cdef uint8_t size_of[256]
    cdef int kinds, shown
    cdef Memory starts

    def __cinit__(
        self,
        const uint8_t[::1] outcomes,
        const int64_t[::1] offsets,
        const uint8_t[::1] cards,
        const int64_t[::1] tops,
        const uint32_t[::1] burned,
        bytes sizes,
        int kinds,
        bint shown,
    ):
        cdef Py_ssize_t most = 0, k
        self.outcomes, self.offsets, self.cards, self.tops = outcomes, offsets, cards, tops
        self.burned, self.size_of, self.kinds, self.shown = burned, sizes, kinds, shown
        for k in range(tops.shape[0]):
            most = max(most, offsets[k + 1] - offsets[k])
        self.starts = Memory((most + 1) * sizeof(uint32_t))

    cdef dealt_shoe walk(self, Py_ssize_t k) noexcept nogil:
        cdef dealt_shoe shoe
        shoe.rounds = self.offsets[k + 1] - self.offsets[k]
        shoe.outcomes, shoe.cards = &self.outcomes[self.offsets[k]], &self.cards[self.tops[k]]
        shoe.stride, shoe.kinds, shoe.shown = 1, self.kinds, self.shown
        shoe.starts = <uint32_t *>self.starts.at
        find_starts(&shoe, self.burned[k], self.size_of)
        return shoe

    def hands(self, const uint8_t[::1] player_size, uint8_t[:, :, ::1] out):
        """Fill out[side, round, 3]. `player_size` is by outcome."""
        cdef Py_ssize_t k, first
        cdef round_shape shapes[256]
        for k in range(min(player_size.shape[0], 256)):
            shapes[k] = shape_of(self.size_of[k], player_size[k])
        with nogil:
            for k in range(self.tops.shape[0]):
                first = self.offsets[k]
                copy_hands(
                    &self.cards[self.tops[k] + self.burned[k]],
                    &self.outcomes[first],
                    self.offsets[k + 1] - first,
                    shapes,
                    &out[0, first, 0],
                    &out[1, first, 0],
                )

    def unseen(self, const int16_t[::1] starting, bint continuous, int16_t[:, ::1] out):
        """`starting` has the shoe's cards of each kind before any is dealt."""
        cdef Py_ssize_t k
        cdef dealt_shoe shoe
        with nogil:
            for k in range(self.tops.shape[0]):
                shoe = self.walk(k)
                count_unseen(&shoe, &starting[0], continuous, &out[self.offsets[k], 0])

    def true_counts(self, const int64_t[::1] tags, int64_t running, int size, double[::1] out):
        """`tags` go by kind of card. A shoe starts with `size` cards, at a count of `running`."""
        cdef Py_ssize_t k
        with nogil:
            for k in range(self.tops.shape[0]):
                count_shoe(self.walk(k), &tags[0], running, size, &out[self.offsets[k]])


cdef inline void count_shoe(
    dealt_shoe shoe, const int64_t *tags, int64_t running, int64_t unseen, double *counts
) noexcept nogil:
    cdef int64_t size
    cdef const uint8_t *cards
    cdef Py_ssize_t number
    running += shoe.shown * tags[shoe.cards[0]]
    unseen -= shoe.shown
    for number in range(shoe.rounds):
        counts[number] = <double>(52 * running) / unseen
        cards = shoe.cards + shoe.starts[number]
        size = shoe.starts[number + 1] - shoe.starts[number]
        running += tags[cards[0]] + tags[cards[1]] + tags[cards[2]] + tags[cards[3]]
        running += (size > 4) * tags[cards[4]] + (size > 5) * tags[cards[5]]
        unseen -= size


cdef inline round_shape shape_of(int size, int player_size) noexcept nogil:
    return round_shape(
        size, 2 + player_size, 0 if player_size == 3 else 255, 0 if size - player_size == 3 else 255
    )


cdef inline void copy_hands(
    const uint8_t *cards,
    const uint8_t *outcomes,
    Py_ssize_t rounds,
    const round_shape *shapes,
    uint8_t *player,
    uint8_t *banker,
) noexcept nogil:
    """One shoe's hands. `cards` begins with the first round's.

    Each round is first laid out as a row of six cards, without a branch. The even cells are then
    Player's and the odd ones Banker's, which the compiler parts with vector instructions.
    """
    cdef uint8_t rows[6 * ROWS]
    cdef uint8_t *row
    cdef const round_shape *shape
    cdef Py_ssize_t number, count, cell
    while rounds:
        count = min(rounds, <Py_ssize_t>ROWS)
        for number in range(count):
            shape, row = &shapes[outcomes[number]], &rows[6 * number]
            memcpy(row, cards, 4)
            row[4] = cards[4] | shape.player_mask
            row[5] = cards[shape.banker_third] | shape.banker_mask
            cards += shape.size
        for cell in range(3 * count):
            player[cell] = rows[2 * cell]
        for cell in range(3 * count):
            banker[cell] = rows[2 * cell + 1]
        outcomes += count
        player += 3 * count
        banker += 3 * count
        rounds -= count
