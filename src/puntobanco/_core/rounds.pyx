"""Shoes and rounds as arrays, a row each."""
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .dealer cimport Dealer
from .kernel cimport PB_MAX_LANES, pb_rounds
from .lookup cimport Lookup

MAX_LANES = PB_MAX_LANES


cdef void shuffle_from(Dealer dealer, const uint64_t[::1] indices, Py_ssize_t row) noexcept nogil:
    cdef Py_ssize_t count = min(dealer.lanes, indices.shape[0] - row)
    memcpy(dealer.indices, &indices[row], count * sizeof(uint64_t))
    dealer.shuffle()


def shuffle(Dealer dealer, const uint64_t[::1] indices, uint8_t[:, ::1] shoes):
    """Fill each row with the top of a shoe. A row has 16 cards, or more if as many are drawn."""
    cdef Py_ssize_t row = 0, count
    with nogil:
        while row < shoes.shape[0]:
            count = min(dealer.lanes, shoes.shape[0] - row)
            shuffle_from(dealer, indices, row)
            dealer.kernel.to_rows(dealer.planes.cards, &shoes[row, 0], shoes.shape[1], count)
            row += count


def shuffle_packs(Dealer dealer, const uint64_t[::1] indices, uint8_t[:, ::1] packs):
    """Take each row through the dealer's steps, in place. The rows are as long as its pool."""
    cdef Py_ssize_t row
    with nogil:
        for row in range(packs.shape[0]):
            dealer.shuffle_pack(indices[row], &packs[row, 0], &packs[row, 0], packs.shape[1])


def deal(
    Dealer dealer,
    const uint64_t[::1] indices,
    const uint8_t[:, ::1] shoes,
    Lookup lookup,
    uint8_t[::1] found,
    int64_t[::1] offsets,
    uint32_t[::1] burned,
):
    """Deal the rows of `shoes`, or if that is None, the stream's shoes with these `indices`.

    `found` gets a byte a round: the lookup's entry, or if that is None, the outcome. Shoe k has
    those from `offsets[k]` on, and its first round after `burned[k]` cards.
    """
    cdef Py_ssize_t row = 0, count, lane, rounds
    cdef const uint8_t *plane = dealer.planes.outcomes
    cdef const uint8_t *near
    offsets[0] = 0
    with nogil:
        while row < burned.shape[0]:
            count = min(dealer.lanes, burned.shape[0] - row)
            if shoes is None:
                shuffle_from(dealer, indices, row)
            else:
                # Memory is far quicker to read in order than a tile at a time.
                near = <uint8_t *>memcpy(dealer.picks, &shoes[row, 0], count * shoes.shape[1])
                dealer.kernel.to_plane(near, dealer.planes.cards, shoes.shape[1], count)
            dealer.deal()
            if lookup is not None:
                plane = dealer.look_up(&lookup.table)
            dealer.gather(plane, dealer.rows)
            for lane in range(count):
                rounds = dealer.rounds_in(lane)
                memcpy(&found[offsets[row]], dealer.rows + lane * dealer.width, rounds)
                burned[row] = dealer.procedure.burn + dealer.planes.waits[lane]
                offsets[row + 1] = offsets[row] + rounds
                row += 1


def resolve(
    Dealer dealer, const uint8_t[:, ::1] cards, uint8_t[:, ::1] columns, uint8_t[:, :, ::1] hands
):
    """Resolve each row of six cards, into outputs with MAX_LANES rows to spare.

    Returns -1, or stops where a round uses PB_NO_CARD and returns a row at most MAX_LANES
    before it.
    """
    cdef pb_rounds out = pb_rounds(
        &columns[0, 0], &hands[0, 0, 0], &hands[1, 0, 0], columns.shape[1]
    )
    cdef Py_ssize_t lanes = dealer.lanes, first = 0, short = -1
    cdef const uint8_t *rows
    with nogil:
        while first < cards.shape[0] and short < 0:
            rows = &cards[first, 0]
            if cards.shape[0] - first < lanes:
                rows = <uint8_t *>memcpy(dealer.planes.cards, rows, 6 * (cards.shape[0] - first))
            if dealer.kernel.resolve(&dealer.setup.rules, rows, &out, first):
                short = first
            first += lanes
    return short
