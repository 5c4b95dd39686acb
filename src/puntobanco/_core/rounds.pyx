"""Shoes and rounds as arrays, a row each."""
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from .dealer cimport Dealer, dealt_shoe
from .kernel cimport PB_MAX_LANES, pb_rounds

MAX_LANES = PB_MAX_LANES


def shuffle(Dealer dealer, uint64_t first, uint8_t[:, ::1] shoes):
    """Fill `shoes` with those from index `first` on."""
    cdef Py_ssize_t lanes = dealer.lanes, width = shoes.shape[1], row = 0, lane, at
    cdef const uint8_t *cards = dealer.planes.cards
    cdef uint8_t *shoe
    with nogil:
        while row < shoes.shape[0]:
            for lane in range(lanes):
                dealer.indices[lane] = first + <uint64_t>(row + lane)
            dealer.shuffle()
            for lane in range(min(lanes, shoes.shape[0] - row)):
                shoe = &shoes[row + lane, 0]
                for at in range(width):
                    shoe[at] = cards[at * lanes + lane]
            row += lanes


cdef pb_rounds as_rounds(uint8_t[:, ::1] columns, uint8_t[:, :, ::1] hands):
    return pb_rounds(&columns[0, 0], &hands[0, 0, 0], &hands[1, 0, 0], columns.shape[1])


def resolve(
    Dealer dealer, const uint8_t[:, ::1] cards, uint8_t[:, ::1] columns, uint8_t[:, :, ::1] hands
):
    """Resolve each row of six cards, into outputs with MAX_LANES rows to spare.

    Returns -1, or stops where a round uses PB_NO_CARD and returns a row at most MAX_LANES
    before it.
    """
    cdef pb_rounds out = as_rounds(columns, hands)
    cdef Py_ssize_t lanes = dealer.lanes, first = 0, short = -1
    cdef const uint8_t *rows
    with nogil:
        while first < cards.shape[0] and short < 0:
            rows = &cards[first, 0]
            if cards.shape[0] - first < lanes:
                rows = <uint8_t *>memcpy(dealer.planes.cards, rows, 6 * (cards.shape[0] - first))
            if dealer.kernel.resolve(&dealer.rules, rows, &out, first):
                short = first
            first += lanes
    return short


cdef inline void record(
    pb_rounds out, Py_ssize_t row, const uint8_t *cards, const uint8_t *facts
) noexcept nogil:
    """Write one round. A hand that stood gets all ones, PB_NO_CARD, for its third card."""
    cdef int player_size = facts[3], banker_size = facts[4]
    cdef uint8_t *player = out.player_cards + 3 * row
    cdef uint8_t *banker = out.banker_cards + 3 * row
    cdef Py_ssize_t column
    player[0], player[1], player[2] = cards[0], cards[2], cards[4] | <uint8_t>(player_size - 3)
    banker[0], banker[1] = cards[1], cards[3]
    banker[2] = cards[2 + player_size] | <uint8_t>(banker_size - 3)
    for column in range(5):
        out.columns[column * out.capacity + row] = facts[column]


cdef Py_ssize_t deal_rows(
    Dealer dealer, const uint8_t[:, ::1] shoes, Py_ssize_t first
) noexcept nogil:
    """Deal as many shoes as there are lanes, from row `first` on, and return how many."""
    cdef Py_ssize_t lanes = dealer.lanes, count = min(lanes, shoes.shape[0] - first), lane, at
    cdef uint8_t *plane = dealer.planes.cards
    cdef const uint8_t *shoe
    for lane in range(count):
        shoe = &shoes[first + lane, 0]
        for at in range(dealer.shuffling.cards):
            plane[at * lanes + lane] = shoe[at]
    dealer.deal(NULL)
    return count


def deal(
    Dealer dealer,
    const uint8_t[:, ::1] shoes,
    const uint8_t[:, ::1] facts,
    uint8_t[:, ::1] columns,
    uint8_t[:, :, ::1] hands,
    int64_t[::1] lengths,
):
    """Deal each shoe, and count its rounds in `lengths`. `facts` has each outcome's columns."""
    cdef pb_rounds out = as_rounds(columns, hands)
    cdef Py_ssize_t first = 0, row = 0, lane, number
    cdef const uint8_t *cards
    cdef dealt_shoe shoe
    with nogil:
        while first < shoes.shape[0]:
            for lane in range(deal_rows(dealer, shoes, first)):
                dealer.walk(lane, &shoe)
                cards, lengths[first + lane] = &shoes[first + lane, 0], shoe.rounds
                for number in range(shoe.rounds):
                    record(out, row, cards + shoe.starts[number], &facts[shoe.outcomes[number], 0])
                    row += 1
            first += dealer.lanes


def unseen(Dealer dealer, const uint8_t[:, ::1] shoes, uint16_t[:, ::1] counts):
    """Deal shoes of the dealer's kinds of card. Before each round, count those not yet shown."""
    cdef Py_ssize_t first = 0, row = 0, lane
    cdef dealt_shoe shoe
    with nogil:
        while first < shoes.shape[0]:
            for lane in range(deal_rows(dealer, shoes, first)):
                dealer.walk(lane, &shoe)
                dealer.unseen(&shoe, &counts[row, 0])
                row += shoe.rounds
            first += dealer.lanes
