"""Columns with a value for every round, from a block's outcomes and, if need be, its cards."""
cimport cython
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint32_t

from .dealer cimport Memory, find_kernel
from .kernel cimport pb_kernel
from .shoe cimport ask_road, count_unseen, dealt_shoe, find_starts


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
        cdef Py_ssize_t k
        cdef dealt_shoe shoe
        with nogil:
            for k in range(self.tops.shape[0]):
                shoe = self.walk(k)
                copy_hands(
                    shoe, &player_size[0], &out[0, self.offsets[k], 0], &out[1, self.offsets[k], 0]
                )

    def unseen(self, int decks, int16_t[:, ::1] out):
        cdef Py_ssize_t k
        cdef dealt_shoe shoe
        with nogil:
            for k in range(self.tops.shape[0]):
                shoe = self.walk(k)
                count_unseen(&shoe, decks, &out[self.offsets[k], 0])

    def true_counts(self, const int64_t[::1] tags, int decks, double[::1] out):
        """`tags` go by kind of card."""
        cdef Py_ssize_t k
        with nogil:
            for k in range(self.tops.shape[0]):
                count_shoe(self.walk(k), &tags[0], 52 * decks, &out[self.offsets[k]])


cdef inline void count_shoe(
    dealt_shoe shoe, const int64_t *tags, int64_t unseen, double *counts
) noexcept nogil:
    cdef int64_t running = shoe.shown * tags[shoe.cards[0]], size
    cdef const uint8_t *cards
    cdef Py_ssize_t number
    unseen -= shoe.shown
    for number in range(shoe.rounds):
        counts[number] = <double>(52 * running) / unseen
        cards = shoe.cards + shoe.starts[number]
        size = shoe.starts[number + 1] - shoe.starts[number]
        running += tags[cards[0]] + tags[cards[1]] + tags[cards[2]] + tags[cards[3]]
        running += (size > 4) * tags[cards[4]] + (size > 5) * tags[cards[5]]
        unseen -= size


cdef inline void copy_hands(
    dealt_shoe shoe, const uint8_t *player_size, uint8_t *player, uint8_t *banker
) noexcept nogil:
    """Without a branch: a hand that stood gets all ones, PB_NO_CARD, for its third card."""
    cdef const uint8_t *cards
    cdef Py_ssize_t number, drew, size
    for number in range(shoe.rounds):
        cards, drew = shoe.cards + shoe.starts[number], player_size[shoe.outcomes[number]] - 2
        size = shoe.starts[number + 1] - shoe.starts[number]
        player[0], player[1], player[2] = cards[0], cards[2], cards[4] | <uint8_t>(drew - 1)
        banker[0], banker[1] = cards[1], cards[3]
        banker[2] = cards[4 + drew] | <uint8_t>(size - drew - 5)
        player += 3
        banker += 3
