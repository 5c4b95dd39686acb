"""A bet's exact expectation before the rounds of a dealer's shoes, from the cards not yet shown."""
cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .kernel cimport PB_BLOCK, PB_NO_ROUND, PB_PIPS, PB_WINDOWS, pb_screen, pb_unseen
from .odds cimport MAX_KINDS, Solver
from .shoe cimport count_unseen, dealt_shoe


cdef class Expectations:
    """The base of the four ways to solve rounds. One thread may use one at a time."""

    def __cinit__(self, Dealer dealer, *_):
        cdef Py_ssize_t room = dealer.procedure.windows * dealer.lanes
        self.dealer = dealer
        self.place_memory = Memory(room * sizeof(uint16_t))
        self.return_memory = Memory(room * sizeof(double))
        self.places = <uint16_t *>self.place_memory.at
        self.returns = <double *>self.return_memory.at

    cdef Py_ssize_t solve(self, Py_ssize_t filled) noexcept nogil:
        """Fill `places` and `returns` for the first `filled` lanes. Returns how many rounds."""
        return 0


cdef inline Py_ssize_t place_of(
    Dealer dealer, const dealt_shoe *shoe, Py_ssize_t number, Py_ssize_t lane
) noexcept nogil:
    return (shoe.starts[number] - dealer.procedure.burn) // 4 * dealer.lanes + lane


cdef Py_ssize_t list_rounds(Dealer dealer, Py_ssize_t filled, uint16_t *places) noexcept nogil:
    """Fill `places` with every round of the first `filled` lanes. Returns how many."""
    cdef Py_ssize_t count = 0, lanes = dealer.lanes, window, lane
    for window in range(dealer.procedure.windows):
        for lane in range(filled):
            places[count] = window * lanes + lane
            count += dealer.planes.outcomes[window * lanes + lane] < PB_NO_ROUND
    return count


@cython.final
cdef class Unchanging(Expectations):
    """For any bet from a continuous shuffler, whose rounds all have the same expectation."""

    def __cinit__(self, Dealer dealer, double each):
        cdef Py_ssize_t at
        for at in range(dealer.procedure.windows * dealer.lanes):
            self.returns[at] = each

    cdef Py_ssize_t solve(self, Py_ssize_t filled) noexcept nogil:
        return list_rounds(self.dealer, filled, self.places)


@cython.final
cdef class ByValues(Expectations):
    """For a bet on point values. With screens, it skips rounds that surely favour the house."""

    cdef Solver solver
    cdef Memory unseen_memory
    cdef pb_unseen unseen
    cdef object arrays  # kept while `screens` points into them
    cdef pb_screen screens[2]

    def __cinit__(self, Dealer dealer, Solver solver, screens):
        cdef Py_ssize_t room = dealer.procedure.windows * dealer.lanes
        cdef const float[::1] coefficients
        cdef const float[:, ::1] bounds
        cdef int kind, rank
        self.solver, self.arrays = solver, screens
        self.unseen_memory = Memory(room * (PB_PIPS + sizeof(uint16_t)))
        self.unseen.size = dealer.shuffling.size
        for kind in range(dealer.shuffling.kinds):
            rank = kind // 4 if dealer.shuffling.kinds == 52 else kind
            if rank < PB_PIPS:
                self.unseen.starting[rank] += dealer.setup.starting[kind]
        self.unseen.sizes = <uint16_t *>self.unseen_memory.at
        self.unseen.pips = <uint8_t *>(self.unseen.sizes + room)
        for at, (coefficients, bounds) in enumerate(screens):
            self.screens[at] = pb_screen(&coefficients[0], &bounds[0, 0])

    cdef Py_ssize_t solve(self, Py_ssize_t filled) noexcept nogil:
        cdef Py_ssize_t count, first = 0
        self.dealer.kernel.count_unseen(&self.dealer.procedure, &self.dealer.planes, &self.unseen)
        if self.screens[0].bounds != NULL:
            count = self.dealer.kernel.screen(
                self.screens, &self.dealer.procedure, &self.dealer.planes, &self.unseen, filled,
                self.places,
            )
        else:
            count = list_rounds(self.dealer, filled, self.places)
        while first < count:
            self.solve_block(first, min(<Py_ssize_t>PB_BLOCK, count - first))
            first += PB_BLOCK
        return count

    cdef void solve_block(self, Py_ssize_t first, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t lanes = self.dealer.lanes, column, place, lane, value
        cdef double *counts = &self.solver.counts[0][0]
        cdef const uint8_t *pips
        cdef int tens
        for column in range(count):
            place = self.places[first + column]
            lane, tens = place & (lanes - 1), self.unseen.sizes[place]
            pips = self.unseen.pips + (place - lane) * PB_PIPS + lane
            for value in range(PB_PIPS):
                counts[value * PB_BLOCK + column] = pips[value * lanes]
                tens -= pips[value * lanes]
            counts[PB_PIPS * PB_BLOCK + column] = tens
        self.solver.solve(count)
        memcpy(self.returns + first, self.solver.returns, count * sizeof(double))


@cython.final
cdef class ByProgram(Expectations):
    """For any bet that a Solver takes. `solved_as` is its kind of card for each of the dealer's."""

    cdef Solver solver
    cdef const uint8_t[::1] solved_as

    def __cinit__(self, Dealer dealer, Solver solver, const uint8_t[::1] solved_as):
        self.solver, self.solved_as = solver, solved_as

    cdef Py_ssize_t solve(self, Py_ssize_t filled) noexcept nogil:
        cdef int16_t unseen[PB_WINDOWS * MAX_KINDS]
        cdef double *counts = &self.solver.counts[0][0]
        cdef Py_ssize_t count = 0, waiting = 0, lane, number, kind
        cdef dealt_shoe shoe
        self.dealer.gather(self.dealer.planes.outcomes, self.dealer.rows)
        for lane in range(filled):
            shoe = self.dealer.walk(lane)
            count_unseen(
                &shoe, self.dealer.setup.starting, self.dealer.shuffling.continuous, unseen
            )
            for number in range(shoe.rounds):
                for kind in range(self.solver.kinds):
                    counts[kind * PB_BLOCK + waiting] = 0
                for kind in range(shoe.kinds):
                    counts[self.solved_as[kind] * PB_BLOCK + waiting] += (
                        unseen[number * shoe.kinds + kind]
                    )
                self.places[count + waiting] = place_of(self.dealer, &shoe, number, lane)
                waiting += 1
                if waiting == PB_BLOCK or (lane == filled - 1 and number == shoe.rounds - 1):
                    self.solver.solve(waiting)
                    memcpy(self.returns + count, self.solver.returns, waiting * sizeof(double))
                    count, waiting = count + waiting, 0
        return count


# The ways to deal two, three and four cards of one kind from the unseen cards. The first two share
# a word, so that one subtraction changes both.
ctypedef struct alike:
    uint64_t twos_and_threes  # the twos are the low 32 bits
    uint64_t fours


cdef inline alike ways_from(uint64_t cards) noexcept nogil:
    """For one kind. Where a factor would be negative, an earlier one is 0."""
    cdef uint64_t twos = cards * (cards - 1), threes = twos * (cards - 2)
    return alike(twos + (threes << 32), threes * (cards - 3))


@cython.final
cdef class ByPairs(Expectations):
    """For a bet that reads only which of the first four cards are alike, as pairs.py explains.

    It needs only the three sums of `alike`, which change by a table's entry as each card is shown.
    """

    cdef double weights[5]
    cdef double scale
    cdef uint8_t solved_as[MAX_KINDS]
    cdef uint16_t starting[MAX_KINDS]  # the shoe's cards, by the kinds that the bet tells apart
    cdef alike at_first  # before any card is shown
    cdef alike lost[256]  # when a card is shown, by how many of its kind were unseen

    def __cinit__(self, Dealer dealer, weights, double scale, bytes solved_as):
        cdef uint64_t left
        cdef int kind
        self.weights, self.scale = weights, scale
        memcpy(self.solved_as, <const char *>solved_as, len(solved_as))
        for kind in range(dealer.shuffling.kinds):
            self.starting[self.solved_as[kind]] += dealer.setup.starting[kind]
        for kind in range(MAX_KINDS):
            self.at_first.twos_and_threes += ways_from(self.starting[kind]).twos_and_threes
            self.at_first.fours += ways_from(self.starting[kind]).fours
        for left in range(1, 256):
            self.lost[left] = alike(
                ways_from(left).twos_and_threes - ways_from(left - 1).twos_and_threes,
                ways_from(left).fours - ways_from(left - 1).fours,
            )

    cdef Py_ssize_t solve(self, Py_ssize_t filled) noexcept nogil:
        cdef Py_ssize_t count = 0, lane, number
        cdef dealt_shoe shoe
        self.dealer.gather(self.dealer.planes.outcomes, self.dealer.rows)
        for lane in range(filled):
            shoe = self.dealer.walk(lane)
            for number in range(shoe.rounds):
                self.places[count + number] = place_of(self.dealer, &shoe, number, lane)
            self.solve_shoe(&shoe, self.returns + count)
            count += shoe.rounds
        return count

    cdef void solve_shoe(self, const dealt_shoe *shoe, double *returns) noexcept nogil:
        cdef int cards = self.dealer.shuffling.size
        cdef Py_ssize_t first = shoe.starts[0], stride = shoe.stride, at, number, kind
        cdef const uint8_t *card = shoe.cards + first * stride
        cdef uint16_t left[MAX_KINDS]
        cdef uint64_t twos_and_threes = self.at_first.twos_and_threes, fours = self.at_first.fours
        cdef alike before[4 * PB_WINDOWS]  # each card, so that this loop needs no branch
        cdef const alike *lost
        memcpy(left, self.starting, sizeof(left))
        if shoe.shown:
            kind = self.solved_as[shoe.cards[0]]
            twos_and_threes -= self.lost[left[kind]].twos_and_threes
            fours -= self.lost[left[kind]].fours
            left[kind] -= 1
        for at in range(shoe.starts[shoe.rounds - 1] - first + 1):
            before[at].twos_and_threes, before[at].fours = twos_and_threes, fours
            kind = self.solved_as[card[at * stride]]
            lost = self.lost + left[kind]
            left[kind] -= 1
            twos_and_threes -= lost.twos_and_threes
            fours -= lost.fours

        cdef int32_t sums[4][PB_WINDOWS]
        cdef double weights[5]
        cdef double scale = self.scale
        memcpy(weights, self.weights, sizeof(weights))
        for number in range(shoe.rounds):
            at = shoe.starts[number] - first
            sums[0][number] = cards - shoe.shown - at
            sums[1][number] = <uint32_t>before[at].twos_and_threes
            sums[2][number], sums[3][number] = before[at].twos_and_threes >> 32, before[at].fours
        for number in range(shoe.rounds):  # the compiler vectorises this loop
            returns[number] = expectation(
                weights, scale, sums[0][number], sums[1][number], sums[2][number], sums[3][number]
            )


cdef inline double expectation(
    const double *weights, double scale, double size, double twos, double threes, double fours
) noexcept nogil:
    cdef double last_two = (size - 2) * (size - 3), ways = size * (size - 1) * last_two
    return (
        weights[0] * ways
        + weights[1] * twos * last_two
        + weights[2] * (twos * twos - 4 * threes - 2 * twos)
        + weights[3] * threes * (size - 3)
        + weights[4] * fours
    ) / (scale * ways)
