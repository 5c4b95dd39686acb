"""Which bets to make on each round of a shoe, and what they win."""
cimport cython

from .lookup cimport Lookup


@cython.final
cdef class Chooser:
    """Makes one of a few choices before each round: so many units on each bet.

    The choice goes by a state, which each winner moves. One thread may use it at a time.
    """

    def __cinit__(
        self,
        Dealer dealer,
        list lookups,
        const int64_t[:, ::1] pays,
        const int64_t[:, ::1] units,
        const int64_t[:, ::1] sizes,
        const int32_t[:, ::1] moves,
    ):
        cdef Py_ssize_t at
        self.dealer, self.lookups, self.pays = dealer, lookups, pays
        self.units, self.sizes, self.moves = units, sizes, moves
        for at in range(len(lookups)):
            self.tables[at] = &(<Lookup?>lookups[at]).table
        self.memory = Memory(len(lookups) * dealer.lanes * dealer.width)
        self.made.net, self.made.total = &self.columns[0][0], &self.columns[1][0]
        self.made.top, self.made.most_total, self.made.most_top = &self.columns[2][0], 1, 1
        for at in range(sizes.shape[0]):
            self.made.most_total = max(self.made.most_total, sizes[at, 0])
            self.made.most_top = max(self.made.most_top, sizes[at, 1])
        self.fixed = units.shape[0] == 1
        for at in range(PB_WINDOWS):
            self.columns[1][at], self.columns[2][at] = sizes[0, 0], sizes[0, 1]

    cdef void read_shoes(self) noexcept nogil:
        """Once for each vector that the dealer has dealt."""
        cdef Py_ssize_t table
        for table in range(self.units.shape[1] + (not self.fixed)):
            self.dealer.gather(self.dealer.look_up(self.tables[table]), self.row(table, 0))

    cdef uint8_t *row(self, Py_ssize_t table, Py_ssize_t lane) noexcept nogil:
        return <uint8_t *>self.memory.at + (table * self.dealer.lanes + lane) * self.dealer.width

    cdef const wagers *choose(
        self, Py_ssize_t lane, Py_ssize_t first, int32_t *state
    ) noexcept nogil:
        """For a lane's rounds from `first` on, and good until the next call."""
        cdef Py_ssize_t rounds = self.dealer.rounds_in(lane), bets = self.units.shape[1]
        cdef const uint8_t *lines = self.row(bets, lane)
        cdef const int32_t *moves = &self.moves[0, 0]
        cdef const int64_t *sizes = &self.sizes[0, 0]
        cdef const int64_t *units
        cdef const int64_t *pays
        cdef int32_t *choices = self.choices
        cdef int64_t *net = self.columns[0]
        cdef Py_ssize_t now = state[0], choice, number, bet
        if not self.fixed:
            for number in range(first, rounds):
                choice = moves[4 * now + 3]
                now = moves[4 * now + lines[number]]
                choices[number] = choice
                self.columns[1][number] = sizes[2 * choice]
                self.columns[2][number] = sizes[2 * choice + 1]
            state[0] = now

        for number in range(first, rounds):
            net[number] = 0
        for bet in range(bets):
            lines, units, pays = self.row(bet, lane), &self.units[0, bet], &self.pays[bet, 0]
            for number in range(first, rounds):
                net[number] += units[choices[number] * bets] * pays[lines[number]]
        self.made.rounds = rounds
        return &self.made
