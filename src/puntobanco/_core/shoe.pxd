# One dealt shoe, wherever its cards lie, and what can be said before each of its rounds.
from libc.stdint cimport int8_t, int16_t, uint8_t, uint32_t
from libc.string cimport memcpy

ctypedef struct dealt_shoe:
    Py_ssize_t rounds
    const uint8_t *outcomes
    const uint8_t *cards  # its top card; the others follow `stride` apart
    Py_ssize_t stride
    int kinds  # of card that they tell apart
    int shown  # 1 if the top card was shown and burned
    uint32_t *starts  # the cards gone before each round, and after the last


cdef inline void find_starts(
    dealt_shoe *shoe, uint32_t burned, const uint8_t *size_of
) noexcept nogil:
    """The one walk over a shoe's cards, round by round."""
    cdef const uint8_t *outcomes = shoe.outcomes
    cdef uint32_t *starts = shoe.starts
    cdef Py_ssize_t number
    for number in range(shoe.rounds):
        starts[number] = burned
        burned += size_of[outcomes[number]]
    starts[shoe.rounds] = burned


cdef inline void count_unseen(const dealt_shoe *shoe, int decks, int16_t *counts) noexcept nogil:
    """Fill counts[round, kind] with the cards not yet shown before each round."""
    cdef Py_ssize_t kinds = shoe.kinds, number, at, kind
    cdef int each = decks * (1 if kinds == 52 else 4)
    for kind in range(kinds):
        counts[kind] = each
    counts[kinds - 1] += 52 * decks - kinds * each  # faces may count as tens
    if shoe.shown:
        counts[shoe.cards[0]] -= 1
    for number in range(shoe.rounds - 1):
        counts = <int16_t *>memcpy(counts + kinds, counts, kinds * sizeof(int16_t))
        for at in range(shoe.starts[number], shoe.starts[number + 1]):
            counts[shoe.cards[at * shoe.stride]] -= 1


cdef inline void ask_roads(const uint8_t *winners, Py_ssize_t rounds, int8_t *sides) noexcept nogil:
    """Fill sides[round, road] with the side whose win would add a red mark, or -1 if neither's.

    It mirrors `red_sides` in _game/roads.py, with no branch on who won.
    """
    cdef Py_ssize_t streaks[4]  # the lengths of the last four, the latest first; 0 for none yet
    cdef Py_ssize_t number, back, last = 2, decided, turned
    for back in range(4):
        streaks[back] = 0
    for number in range(rounds):
        for back in range(1, 4):
            sides[3 * number + back - 1] = (
                (last ^ (streaks[back] == streaks[0])) | -(streaks[back] == 0)
            )
        decided = winners[number] < 2
        turned = -(decided & (winners[number] != last))
        for back in range(3, 0, -1):
            streaks[back] ^= (streaks[back] ^ streaks[back - 1]) & turned
        streaks[0] = (streaks[0] & ~turned) + decided
        last ^= (last ^ winners[number]) & turned
