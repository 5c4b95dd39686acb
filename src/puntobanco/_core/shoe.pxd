# One dealt shoe, wherever its cards lie, and what can be said before each of its rounds.
from libc.stdint cimport int8_t, int16_t, uint8_t, uint16_t, uint32_t, uint64_t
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


cdef inline void count_unseen(
    const dealt_shoe *shoe, const int16_t *starting, bint continuous, int16_t *counts
) noexcept nogil:
    """Fill counts[round, kind] with the cards not yet shown before each round."""
    cdef Py_ssize_t kinds = shoe.kinds, number, at
    memcpy(counts, starting, kinds * sizeof(int16_t))
    if shoe.shown:
        counts[shoe.cards[0]] -= 1
    for number in range(shoe.rounds - 1):
        counts = <int16_t *>memcpy(counts + kinds, counts, kinds * sizeof(int16_t))
        if continuous:
            continue
        for at in range(shoe.starts[number], shoe.starts[number + 1]):
            counts[shoe.cards[at * shoe.stride]] -= 1


cdef inline void ask_road(
    const uint8_t *winners, Py_ssize_t rounds, int back, int8_t *sides, Py_ssize_t stride
) noexcept nogil:
    """Before each round, the side whose win would add a red mark, or -1 if the road has not begun.

    It mirrors `red_side` in _game/roads.py, with no branch on who won.
    """
    cdef uint64_t streaks = 0  # the lengths of the last four in 16 bits each, the latest lowest
    cdef uint64_t last = 2, winner, earlier, decided, turned
    cdef Py_ssize_t number
    for number in range(rounds):
        earlier, winner = <uint16_t>(streaks >> 16 * back), winners[number]
        sides[number * stride] = (last ^ (earlier == <uint16_t>streaks)) | -(earlier == 0)
        decided = winner < 2
        turned = decided & (winner != last)
        streaks = (streaks << 16 * turned) + decided
        last ^= (last ^ winner) & -turned
