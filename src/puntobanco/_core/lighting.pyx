"""Bets with multipliers: lighting each round's cards, and finding the award that it pays."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from .dealer cimport Dealer, Memory, shoe_range
from .kernel cimport pb_lit, pb_table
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
        cdef Py_ssize_t bet, rounds = dealer.width + 16  # a kernel lights whole vectors
        self.lights, self.lookups, self.steps = lights, lookups, steps
        self.times, self.first_award, self.player_size = times, first_award, player_size
        self.bets, self.width, self.lanes = len(lookups), dealer.width, dealer.lanes
        self.memory = Memory(
            rounds * sizeof(pb_lit)
            + self.bets * (sizeof(void *) + self.width * (self.lanes + sizeof(uint16_t)))
        )
        self.lit = <pb_lit *>self.memory.at
        self.tables = <const void **>(self.lit + rounds)
        self.awards = <uint16_t *>(self.tables + self.bets)
        self.lines = <uint8_t *>(self.awards + self.bets * self.width)
        for bet in range(self.bets):
            self.tables[bet] = &(<Lookup?>lookups[bet]).table

    def tally_into(self, int64_t[:, :, ::1] batches):
        """Have `tally.tally` count the rounds in batches[bet, batch, award]."""
        self.batches = batches

    def list_awards(
        self, Dealer dealer, const uint64_t[::1] indices, uint16_t[:, ::1] found
    ):
        """Fill found[bet, round] for the rounds of these shoes, in order."""
        cdef Py_ssize_t row = 0, done = 0, count, lane, rounds, bet
        with nogil:
            while row < indices.shape[0]:
                count = min(self.lanes, indices.shape[0] - row)
                memcpy(dealer.indices, &indices[row], count * sizeof(uint64_t))
                dealer.shuffle()
                dealer.deal()
                self.look_up(dealer)
                for lane in range(count):
                    rounds = self.play(dealer, lane)
                    for bet in range(self.bets):
                        memcpy(&found[bet, done], self.awards + bet * self.width, 2 * rounds)
                    done += rounds
                row += count

    cdef void look_up(self, Dealer dealer) noexcept nogil:
        """Gather each bet's lines, and the outcomes, of the shoes that are dealt."""
        cdef Py_ssize_t bet
        for bet in range(self.bets):
            dealer.gather(
                dealer.look_up(<const pb_table *>self.tables[bet]),
                self.lines + bet * self.lanes * self.width,
            )
        dealer.gather(dealer.planes.outcomes, dealer.rows)

    cdef Py_ssize_t play(self, Dealer dealer, Py_ssize_t lane) noexcept nogil:
        """Fill `awards` for a lane's shoe, and return how many rounds it has."""
        cdef dealt_shoe shoe = dealer.walk(lane)
        cdef Py_ssize_t bets = self.bets, width = self.width, apart = self.lanes * width
        cdef Py_ssize_t bet, number, at, wanted = 0
        cdef const uint8_t *lines = self.lines + lane * width
        cdef const uint8_t *times = &self.times[0, 0]
        cdef const uint16_t *first_award = &self.first_award[0, 0]
        cdef uint16_t *awards = self.awards
        cdef uint16_t products[KINDS_OF_TIMES]
        cdef uint8_t line, matters

        for number in range(shoe.rounds):
            matters = 0
            for bet in range(bets):
                line = lines[bet * apart + number]
                matters |= times[256 * bet + line]
                awards[bet * width + number] = first_award[256 * bet + line]
            self.numbers[wanted] = number + 1
            wanted += matters != 0

        dealer.kernel.light(&self.lights, dealer.indices[lane], self.numbers, wanted, self.lit)
        for at in range(wanted):
            number = self.numbers[at] - 1
            find_products(
                &shoe, number, self.player_size[shoe.outcomes[number]], &self.lit[at],
                &self.steps[0, 0], self.steps.shape[1], products,
            )
            for bet in range(bets):
                line = lines[bet * apart + number]
                awards[bet * width + number] += products[times[256 * bet + line]]
        return shoe.rounds

    cdef void tally(self, Dealer dealer, const shoe_range *shoes) noexcept nogil:
        cdef Py_ssize_t lane, rounds, bet, number
        cdef int64_t *counts
        cdef const uint16_t *awards
        self.look_up(dealer)
        for lane in range(shoes.filled):
            rounds = self.play(dealer, lane)
            for bet in range(self.bets):
                counts = &self.batches[bet, shoes.batch_of[lane], 0]
                awards = self.awards + bet * self.width
                for number in range(rounds):
                    counts[awards[number]] += 1


cdef inline void find_products(
    const dealt_shoe *shoe,
    Py_ssize_t number,
    size_t player_size,
    const pb_lit *lit,
    const uint16_t *steps,
    size_t row,
    uint16_t *products,
) noexcept nogil:
    """The product for each kind of `times`, in one round, without a branch."""
    cdef size_t stride = shoe.stride, size = shoe.starts[number + 1] - shoe.starts[number]
    cdef const uint8_t *cards = shoe.cards + shoe.starts[number] * stride
    cdef size_t player_third = (player_size - 2) * lit.value[cards[4 * stride]]
    cdef size_t banker_third = (size - player_size - 2) * lit.value[cards[(size - 1) * stride]]
    cdef size_t banker_first = lit.value[cards[stride]]
    cdef size_t banker_second = lit.value[cards[3 * stride]]
    cdef size_t player_pair = steps[row * steps[lit.value[cards[0]]] + lit.value[cards[2 * stride]]]
    cdef size_t banker_pair = steps[row * steps[banker_first] + banker_second]
    cdef size_t player = steps[row * player_pair + player_third]
    cdef size_t five_cards = steps[row * steps[row * player + banker_first] + banker_second]
    products[NO_CARDS] = 0
    products[PLAYER_PAIR], products[BANKER_PAIR] = player_pair, banker_pair
    products[PLAYER], products[BANKER] = player, steps[row * banker_pair + banker_third]
    products[BOTH] = steps[row * five_cards + banker_third]
