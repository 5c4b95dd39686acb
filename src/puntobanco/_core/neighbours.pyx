"""For the audit's test of riffles: how often one shoe's neighbours come again in the next."""
from libc.stdint cimport int64_t, uint8_t, uint16_t
from libc.string cimport memset

cdef enum:
    ROOM = 64  # for every symbol: a card, or the separator that fills out a row


def count_neighbours(
    const uint8_t[:, ::1] shoes,
    Py_ssize_t window,
    Py_ssize_t block,
    int64_t[:, ::1] in_order,
    int64_t[:, ::1] in_reverse,
):
    """Fill each output[k, b], for block b of shoe k and the shoe after it.

    For each two neighbours in the block, it adds how often the later shoe has the second within
    `window` places after the first; or for `in_reverse`, the first after the second. A row of
    `shoes` has its blocks and then `window` more symbols, all under 64.
    """
    cdef uint16_t near[ROOM * ROOM]
    cdef uint16_t *after
    cdef const uint8_t *cards
    cdef Py_ssize_t shoe, number, at, ahead, blocks = in_order.shape[1]
    cdef int64_t forwards, backwards
    with nogil:
        for shoe in range(shoes.shape[0] - 1):
            memset(near, 0, sizeof(near))
            cards = &shoes[shoe + 1, 0]
            for at in range(blocks * block):
                after = near + ROOM * cards[at]
                for ahead in range(at + 1, at + 1 + window):
                    after[cards[ahead]] += 1
            for number in range(blocks):
                cards, forwards, backwards = &shoes[shoe, number * block], 0, 0
                for at in range(block - 1):
                    forwards += near[ROOM * cards[at] + cards[at + 1]]
                    backwards += near[ROOM * cards[at + 1] + cards[at]]
                in_order[shoe, number], in_reverse[shoe, number] = forwards, backwards
