"""Bets with multipliers: lighting each round's cards, and finding the award that it pays."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .dealer cimport Dealer, Memory, shoe_range
from .kernel cimport PB_NO_CARD, pb_dealt_rounds, pb_table
from .lookup cimport Lookup
from .shoe cimport dealt_shoe

# What a line's `times` names. _engine/dealing/lighting.py numbers them in this order.
cdef enum:
    NO_CARDS, PLAYER, BANKER, BOTH, PLAYER_PAIR, BANKER_PAIR, KINDS_OF_TIMES


@cython.final
cdef class Lighting:
    """Some bets that share one draw a round, for one dealer of whole cards.

    A product of multipliers goes by its place in `products`. One more card takes product p to
    steps[p, 0 if the card is not lit, or else 1 + its value's place]. Bet b's award is
    first_award[b, line] + the product of the cards that times[b, line] names.
    """

    def __cinit__(
        self,
        Dealer dealer,
        dict lights,
        list lookups,
        const uint16_t[:, ::1] steps,
        const uint8_t[:, ::1] times,
        const uint16_t[:, ::1] first_award,
        const uint8_t[::1] player_size,
    ):
        cdef Py_ssize_t bet, bets = len(lookups), room = (dealer.width + 1) * dealer.lanes
        self.lights, self.lookups, self.steps = lights, lookups, steps
        self.times, self.first_award, self.player_size = times, first_award, player_size
        self.bets, self.room, self.queue.room = bets, room, room
        self.memory = Memory(room * (8 + 4 + 4 + 6 + 6 + 1 + 3 * bets) + bets * sizeof(void *))
        self.queue.indices = <uint64_t *>self.memory.at
        self.queue.numbers = <uint32_t *>(self.queue.indices + room)
        self.places = self.queue.numbers + room
        self.queue.cards = <uint8_t *>(self.places + room)
        self.queue.values = self.queue.cards + 6 * room
        self.matters = self.queue.values + 6 * room
        self.times_taken = self.matters + room
        self.awards = <uint16_t *>(self.times_taken + bets * room)
        self.tables = <const pb_table **>(self.awards + bets * room)
        for bet in range(self.bets):
            self.tables[bet] = &(<Lookup?>lookups[bet]).table

    def tally_into(self, int64_t[:, :, ::1] batches):
        """Have `tally.tally` count the rounds in batches[bet, batch, award]."""
        self.batches = batches

    def list_awards(self, Dealer dealer, const uint64_t[::1] indices, uint16_t[::1] found):
        """Fill `found` with the first bet's award in each round of these shoes, in order."""
        cdef Py_ssize_t row = 0, done = 0, count, lane, rounds
        with nogil:
            while row < indices.shape[0]:
                count = min(dealer.lanes, indices.shape[0] - row)
                memcpy(dealer.indices, &indices[row], count * sizeof(uint64_t))
                dealer.shuffle()
                dealer.deal()
                self.play(dealer, count)
                for lane in range(count):
                    rounds = dealer.rounds_in(lane)
                    memcpy(&found[done], self.awards + lane * dealer.width, 2 * rounds)
                    done += rounds
                row += count

    cdef void tally(self, Dealer dealer, const shoe_range *shoes) noexcept nogil:
        cdef Py_ssize_t lane, bet, number
        cdef int64_t *counts
        cdef const uint16_t *awards
        self.play(dealer, shoes.filled)
        for bet in range(self.bets):
            for lane in range(shoes.filled):
                counts = &self.batches[bet, shoes.batch_of[lane], 0]
                awards = self.awards + bet * self.room + lane * dealer.width
                for number in range(dealer.rounds_in(lane)):
                    counts[awards[number]] += 1

    cdef void play(self, Dealer dealer, Py_ssize_t filled) noexcept nogil:
        """Fill `awards` for the shoes that are dealt in the first `filled` lanes."""
        self.look_up(dealer)
        cdef Py_ssize_t queued = self.fill_queue(dealer, filled)
        dealer.kernel.light(&self.lights, &self.queue, queued)
        self.multiply(queued)

    cdef void look_up(self, Dealer dealer) noexcept nogil:
        """Start each award as if no card were lit, and mark the rounds whose lit cards matter."""
        cdef Py_ssize_t bet, at, size = dealer.width * dealer.lanes
        cdef uint8_t *matters = self.matters
        cdef uint8_t *lines = dealer.rows  # as scratch, until the outcomes go there
        cdef uint8_t *times
        cdef uint16_t *awards
        cdef const uint16_t *first_award
        memset(matters, 0, size)
        for bet in range(self.bets):
            times, awards = self.times_taken + bet * self.room, self.awards + bet * self.room
            first_award = &self.first_award[bet, 0]
            dealer.gather(dealer.look_up(self.tables[bet]), lines)
            for at in range(size):
                awards[at] = first_award[lines[at]]
            dealer.kernel.translate(&self.times[bet, 0], lines, times, size)
            for at in range(size):
                matters[at] |= times[at]
        dealer.gather(dealer.planes.outcomes, dealer.rows)

    cdef Py_ssize_t fill_queue(self, Dealer dealer, Py_ssize_t filled) noexcept nogil:
        """Queue the rounds that matter, with Player's cards and then Banker's. Returns how many."""
        cdef pb_dealt_rounds queue = self.queue
        cdef const uint8_t *matters = self.matters
        cdef const uint8_t *player_size = &self.player_size[0]
        cdef uint32_t *places = self.places
        cdef Py_ssize_t queued = 0, room = self.room, lane, first, number, at, size, drew
        cdef uint64_t index
        cdef const uint8_t *cards
        cdef uint8_t *out
        cdef dealt_shoe shoe
        for lane in range(filled):
            shoe, first, index = dealer.walk(lane), queued, dealer.indices[lane]
            for number in range(shoe.rounds):
                queue.numbers[queued] = number + 1
                queued += matters[lane * dealer.width + number] != 0
            for at in range(first, queued):
                number, out = queue.numbers[at] - 1, queue.cards + at
                queue.indices[at], places[at] = index, lane * dealer.width + number
                cards = shoe.cards + shoe.starts[number] * shoe.stride
                size = shoe.starts[number + 1] - shoe.starts[number]
                drew = player_size[shoe.outcomes[number]] - 2
                out[0], out[room] = cards[0], cards[2 * shoe.stride]
                out[2 * room] = cards[4 * shoe.stride] | (1 - drew) * PB_NO_CARD
                out[3 * room], out[4 * room] = cards[shoe.stride], cards[3 * shoe.stride]
                out[5 * room] = cards[(size - 1) * shoe.stride] | (5 + drew - size) * PB_NO_CARD
        return queued

    cdef void multiply(self, Py_ssize_t queued) noexcept nogil:
        """Add to the awards of each queued round the products that its lines take."""
        cdef const uint16_t *steps = &self.steps[0, 0]
        cdef const uint8_t *times = self.times_taken
        cdef const uint8_t *values = self.queue.values
        cdef const uint8_t *lit
        cdef uint8_t *any_lit = self.matters
        cdef uint32_t *with_lit_cards = self.queue.numbers
        cdef uint16_t *awards = self.awards
        cdef size_t room = self.room, row = self.steps.shape[1], place, five_cards
        cdef Py_ssize_t at, bet, count = 0, bets = self.bets
        cdef uint16_t products[KINDS_OF_TIMES]
        for at in range(queued):
            lit = values + at
            any_lit[at] = (
                lit[0] | lit[room] | lit[2 * room] | lit[3 * room] | lit[4 * room] | lit[5 * room]
            )
        for at in range(queued):
            with_lit_cards[count] = at
            count += any_lit[at] != 0

        products[NO_CARDS] = 0
        for at in range(count):
            lit, place = values + with_lit_cards[at], self.places[with_lit_cards[at]]
            products[PLAYER_PAIR] = steps[row * steps[lit[0]] + lit[room]]
            products[PLAYER] = steps[row * products[PLAYER_PAIR] + lit[2 * room]]
            products[BANKER_PAIR] = steps[row * steps[lit[3 * room]] + lit[4 * room]]
            products[BANKER] = steps[row * products[BANKER_PAIR] + lit[5 * room]]
            five_cards = steps[row * steps[row * products[PLAYER] + lit[3 * room]] + lit[4 * room]]
            products[BOTH] = steps[row * five_cards + lit[5 * room]]
            for bet in range(bets):
                awards[bet * room + place] += products[times[bet * room + place]]
