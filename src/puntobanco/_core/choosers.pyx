"""Which bets are made on each round of a shoe, and what they win."""
cimport cython
from libc.stdint cimport int8_t
from libc.string cimport memcpy

from .lookup cimport Lookup
from .shoe cimport ask_road

ctypedef fused award_t:
    uint8_t
    uint16_t


cdef class Turns:
    """A shoe at a time, a choice for each round: so many units on each bet.

    `prices` is a `Prices`, from _studies/systems/choosing.py. One thread may use it at a time.
    """

    def __cinit__(self, prices, const int64_t[:, ::1] units, *_, **__):
        cdef Py_ssize_t choice, bet
        cdef int64_t unit = prices.unit
        self.pays, self.fees, self.no_wager = prices.pays, prices.fees, prices.no_wager
        self.by_award, self.units, self.largest = prices.by_award, units, wager_size(1, 1, unit, 0)
        self.unit = unit
        self.size_memory = Memory(units.shape[0] * sizeof(wager_size))
        self.sizes = <wager_size *>self.size_memory.at
        with nogil:
            for choice in range(units.shape[0]):
                for bet in range(units.shape[1]):
                    self.sizes[choice].total += units[choice, bet]
                    self.sizes[choice].cost += units[choice, bet] * (unit + self.fees[bet])
                    if units[choice, bet] > self.sizes[choice].top:
                        self.sizes[choice].top_bet = bet
                    self.sizes[choice].top = max(self.sizes[choice].top, units[choice, bet])
                self.largest.total = max(self.largest.total, self.sizes[choice].total)
                self.largest.top = max(self.largest.top, self.sizes[choice].top)
                self.largest.cost = max(self.largest.cost, self.sizes[choice].cost)


cdef inline void add_bet(
    Turns turns, Py_ssize_t bet, const award_t *awards, Py_ssize_t first
) noexcept nogil:
    """Add what one bet wins to `turns.net`, from round `first` on."""
    cdef Py_ssize_t bets = turns.units.shape[1], number
    cdef const int64_t *units = &turns.units[turns.first_choice, bet]
    cdef const int64_t *pays = &turns.pays[bet, 0]
    for number in range(first, turns.rounds):
        turns.net[number] += units[turns.choices[number] * bets] * pays[awards[number]]


@cython.final
cdef class Given(Turns):
    """For a block of shoes in which each round has a choice of its own."""

    def __cinit__(self, prices, units, const uint16_t[:, ::1] awards, const int64_t[::1] offsets):
        self.block_awards, self.awards_apart, self.offsets = awards, awards.shape[1], offsets

    cdef void choose(self, Py_ssize_t shoe) noexcept nogil:
        cdef Py_ssize_t first = self.offsets[shoe], number, bet
        self.rounds = self.offsets[shoe + 1] - first
        self.first_choice, self.open_choices = first, self.rounds
        for number in range(self.rounds):
            self.choices[number], self.net[number] = number, 0
        self.awards = &self.block_awards[0, first]
        if not self.by_award:
            for bet in range(self.units.shape[1]):
                add_bet[uint16_t](self, bet, &self.block_awards[bet, first], 0)


@cython.final
cdef class Chooser(Turns):
    """For a dealer's shoes. It mirrors the rules in _game/choosers.py.

    The choice goes by one of these, or else is always the first: `moves`, a machine that each
    winner moves; a derived `road`, by how far back it looks; or the slot of a `count`.

    The first lookup gives each round a key, such as its outcome, that settles most of the bets.
    Each of the `others` has a lookup of its own. With `by_award` the key settles no bet: each is
    one of the `others`, or has multipliers and a Lighting at its place in `lightings`.
    """

    def __cinit__(
        self,
        prices,
        units,
        Dealer dealer,
        list lookups,
        const int64_t[:, ::1] net_of,
        const uint8_t[::1] winner_of,
        const int64_t[::1] others,
        list lightings,
        const int32_t[:, ::1] moves=None,
        bint forgets=False,
        int road=0,
        Count count=None,
    ):
        self.dealer, self.lookups, self.open_choices = dealer, lookups, self.units.shape[0]
        self.net_of, self.winner_of, self.others = net_of, winner_of, others
        self.moves, self.forgets, self.road, self.count = moves, forgets, road, count
        for at, lookup in enumerate(lookups):
            self.tables[at] = &(<Lookup?>lookup).table
        self.memory = Memory((len(lookups) + 1) * dealer.lanes * dealer.width)
        self.cells = Memory(dealer.lanes * dealer.width * sizeof(uint32_t))
        self.lightings = lightings
        for at, lighting in enumerate(lightings):
            self.lighting_of[at] = NULL if lighting is None else <void *>(<Lighting?>lighting)
        self.award_memory = Memory(self.units.shape[1] * PB_WINDOWS * sizeof(uint16_t))
        self.awards, self.awards_apart = <uint16_t *>self.award_memory.at, PB_WINDOWS

    cdef void read_shoes(self) noexcept nogil:
        """Once for each vector that the dealer has dealt."""
        cdef Py_ssize_t tables = 1 + self.others.shape[0], table, bet
        for bet in range(self.units.shape[1]):
            if self.lighting_of[bet]:
                (<Lighting>self.lighting_of[bet]).play(self.dealer, self.dealer.lanes)
        for table in range(tables):
            self.dealer.gather(self.dealer.look_up(self.tables[table]), self.row(table, 0))
        if self.count is not None:
            self.find_slots(self.dealer.lines)
            self.dealer.gather(self.dealer.lines, self.row(tables, 0))

    cdef void find_slots(self, uint8_t *slots) noexcept nogil:
        """Fill a plane by window with the slot of the count before each round."""
        cdef uint32_t *cells = <uint32_t *>self.cells.at
        cdef Py_ssize_t at
        self.dealer.kernel.count(
            &self.count.counter, &self.dealer.procedure, &self.dealer.planes, slots, cells
        )
        for at in range(self.dealer.procedure.windows * self.dealer.lanes):
            slots[at] = cells[at]

    cdef void list_awards(self, Py_ssize_t lane) noexcept nogil:
        """Fill `awards` for a lane's shoe."""
        cdef uint16_t *awards = <uint16_t *>self.award_memory.at
        cdef const uint8_t *lines
        cdef const uint16_t *lit
        cdef Py_ssize_t other, bet, number
        for other in range(self.others.shape[0]):
            bet, lines = self.others[other], self.row(1 + other, lane)
            for number in range(self.rounds):
                awards[bet * PB_WINDOWS + number] = lines[number]
        for bet in range(self.units.shape[1]):
            if self.lighting_of[bet]:
                lit = (<Lighting>self.lighting_of[bet]).awards + lane * self.dealer.width
                memcpy(awards + bet * PB_WINDOWS, lit, self.rounds * sizeof(uint16_t))

    cdef uint8_t *row(self, Py_ssize_t table, Py_ssize_t lane) noexcept nogil:
        return <uint8_t *>self.memory.at + (table * self.dealer.lanes + lane) * self.dealer.width

    cdef void choose(self, Py_ssize_t lane, Py_ssize_t first, int32_t *state) noexcept nogil:
        """Take a lane's shoe in hand. The rounds before `first` have been played already."""
        cdef const uint8_t *keys = self.row(0, lane)
        cdef const uint8_t *winner_of = &self.winner_of[0]
        cdef const int64_t *net_of = &self.net_of[0, 0]
        cdef const int32_t *moves
        cdef uint8_t *spare = self.row(1 + self.others.shape[0], lane)
        cdef int8_t sides[PB_WINDOWS]
        cdef Py_ssize_t rounds = self.dealer.rounds_in(lane), number, other
        cdef Py_ssize_t now = 0 if self.forgets else state[0]
        if self.road:
            self.dealer.kernel.translate(winner_of, keys, spare, rounds)
            ask_road(spare, rounds, self.road, sides, 1)
            for number in range(rounds):
                self.choices[number] = 1 + sides[number]
        elif self.count is not None:
            for number in range(rounds):
                self.choices[number] = spare[number]
        elif self.moves is not None:
            moves = &self.moves[0, 0]
            for number in range(rounds):
                self.choices[number] = moves[now + 3]
                now = (moves + winner_of[keys[number]])[now]
            state[0] = now
        self.rounds = rounds
        if self.by_award:
            self.list_awards(lane)
            return
        for number in range(first, rounds):
            self.net[number] = net_of[256 * self.choices[number] + keys[number]]
        for other in range(self.others.shape[0]):
            add_bet[uint8_t](self, self.others[other], self.row(1 + other, lane), first)
