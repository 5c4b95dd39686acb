"""Which bets are made on each round of a shoe, and what they win."""
cimport cython
from libc.stdint cimport int8_t

from .lookup cimport Lookup
from .shoe cimport ask_road


cdef class Turns:
    """A shoe at a time, a choice for each round: so many units on each bet.

    One thread may use it at a time.
    """

    def __cinit__(self, const int64_t[:, ::1] pays, const int64_t[:, ::1] units, *_, **__):
        cdef Py_ssize_t choice, bet
        self.pays, self.units, self.largest = pays, units, wager_size(1, 1)
        self.size_memory = Memory(units.shape[0] * sizeof(wager_size))
        self.sizes = <wager_size *>self.size_memory.at
        with nogil:
            for choice in range(units.shape[0]):
                for bet in range(units.shape[1]):
                    self.sizes[choice].total += units[choice, bet]
                    self.sizes[choice].top = max(self.sizes[choice].top, units[choice, bet])
                self.largest.total = max(self.largest.total, self.sizes[choice].total)
                self.largest.top = max(self.largest.top, self.sizes[choice].top)

    cdef void settle(self, Py_ssize_t first, const uint8_t *lines, Py_ssize_t apart) noexcept nogil:
        """Set `net` from round `first` on. Each bet's lines are `apart` from the last's."""
        cdef Py_ssize_t bets = self.units.shape[1], rounds = self.rounds, bet, number
        cdef const int32_t *choices = self.choices
        cdef const int64_t *units = &self.units[0, 0]
        cdef const int64_t *pays = &self.pays[0, 0]
        cdef int64_t *net = self.net
        for number in range(first, rounds):
            net[number] = units[choices[number] * bets] * pays[lines[number]]
        for bet in range(1, bets):
            lines, units, pays = lines + apart, &self.units[0, bet], &self.pays[bet, 0]
            for number in range(first, rounds):
                net[number] += units[choices[number] * bets] * pays[lines[number]]


@cython.final
cdef class Given(Turns):
    """For a block of shoes in which each round has a choice of its own."""

    def __cinit__(self, pays, units, const uint8_t[:, ::1] lines, const int64_t[::1] offsets):
        self.lines, self.offsets = lines, offsets

    cdef void choose(self, Py_ssize_t shoe) noexcept nogil:
        cdef Py_ssize_t first = self.offsets[shoe], number
        self.rounds = self.offsets[shoe + 1] - first
        for number in range(self.rounds):
            self.choices[number] = first + number
        self.settle(0, &self.lines[0, first], self.lines.shape[1])


@cython.final
cdef class Chooser(Turns):
    """For a dealer's shoes. It mirrors the rules in _game/choosers.py.

    The choice goes by one of these, or else is always the first: `moves`, a machine that each
    winner moves; a derived `road`, by how far back it looks; or the slot of a `count`.
    """

    def __cinit__(
        self,
        pays,
        units,
        Dealer dealer,
        list lookups,
        const int32_t[:, ::1] moves=None,
        bint forgets=False,
        int road=0,
        Count count=None,
    ):
        self.dealer, self.lookups = dealer, lookups
        self.moves, self.forgets, self.road, self.count = moves, forgets, road, count
        for at, lookup in enumerate(lookups):
            self.tables[at] = &(<Lookup?>lookup).table
        self.memory = Memory(len(lookups) * dealer.lanes * dealer.width)
        self.cells = Memory(dealer.lanes * dealer.width * sizeof(uint32_t))

    cdef void read_shoes(self) noexcept nogil:
        """Once for each vector that the dealer has dealt."""
        cdef Py_ssize_t bets = self.units.shape[1], table, at
        cdef uint32_t *cells = <uint32_t *>self.cells.at
        cdef uint8_t *slots = self.dealer.lines
        for table in range(bets + (self.road > 0 or self.moves is not None)):
            self.dealer.gather(self.dealer.look_up(self.tables[table]), self.row(table, 0))
        if self.count is not None:
            self.dealer.kernel.count(
                &self.count.counter, &self.dealer.procedure, &self.dealer.planes, slots, cells
            )
            for at in range(self.dealer.procedure.windows * self.dealer.lanes):
                slots[at] = cells[at]
            self.dealer.gather(slots, self.row(bets, 0))

    cdef uint8_t *row(self, Py_ssize_t table, Py_ssize_t lane) noexcept nogil:
        return <uint8_t *>self.memory.at + (table * self.dealer.lanes + lane) * self.dealer.width

    cdef void choose(self, Py_ssize_t lane, Py_ssize_t first, int32_t *state) noexcept nogil:
        """Take a lane's shoe in hand. Rounds before `first` are played, which needs one choice."""
        cdef const uint8_t *seen = self.row(self.units.shape[1], lane)
        cdef const int32_t *moves
        cdef int32_t *choices = self.choices
        cdef int8_t sides[PB_WINDOWS]
        cdef Py_ssize_t rounds = self.dealer.rounds_in(lane), number
        cdef Py_ssize_t now = 0 if self.forgets else state[0]
        if self.road:
            ask_road(seen, rounds, self.road, sides, 1)
            for number in range(rounds):
                choices[number] = 1 + sides[number]
        elif self.count is not None:
            for number in range(rounds):
                choices[number] = seen[number]
        elif self.moves is not None:
            moves = &self.moves[0, 0]
            for number in range(rounds):
                choices[number] = moves[4 * now + 3]
                now = moves[4 * now + seen[number]]
            state[0] = now
        self.rounds = rounds
        self.settle(first, self.row(0, lane), self.dealer.lanes * self.dealer.width)
