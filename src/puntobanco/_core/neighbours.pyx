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
    """Compare each shoe, in blocks of `block` cards, with the next shoe.

    Say that block b of shoe k has 7h and then Qc. Then in_order[k, b] gains 1 for each time that
    shoe k + 1 has Qc within `window` places after 7h, and in_reverse[k, b] for 7h after Qc.
    A row of `shoes` has its blocks and then `window` more symbols, all under 64.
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
