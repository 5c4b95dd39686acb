"""A kernel with its settings and working memory, and the one walk over a shoe's rounds."""
cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

cdef enum:
    CACHE_LINE = 64


def kernels():
    """The names of the kernels that this CPU can run, best first."""
    names = []
    while pb_kernel_at(len(names)) != NULL:
        names.append(pb_kernel_at(len(names)).name.decode("ascii"))
    return tuple(names)


cdef const pb_kernel *find_kernel(str name) except NULL:
    return pb_kernel_at(kernels().index(name))


@cython.final
cdef class Memory:
    """Zeroed bytes that start on a cache line."""

    def __cinit__(self, size_t size):
        self.block = <char *>calloc(size + CACHE_LINE, 1)
        if self.block == NULL:
            raise MemoryError(f"no memory for {size} bytes of working space")
        self.at = self.block + (CACHE_LINE - <size_t>self.block % CACHE_LINE)

    def __dealloc__(self):
        free(self.block)


cdef shoe_range start_range(uint64_t first, uint64_t count, uint64_t step, uint64_t batches):
    cdef shoe_range shoes
    shoes.first, shoes.count, shoes.step, shoes.batches = first, count, step, batches
    shoes.turn = shoes.place = 0
    return shoes


@cython.final
cdef class Dealer:
    """Shuffles and deals a vector of shoes at a time. One thread may use it at a time."""

    def __cinit__(
        self, str kernel, dict shuffling, dict rules, dict procedure, int max_rounds, bytes sizes
    ):
        self.kernel = find_kernel(kernel)
        self.lanes = self.kernel.lanes
        self.shuffling = shuffling
        pb_prepare(&self.shuffling)
        self.rules = rules
        self.procedure = procedure
        self.max_rounds = max_rounds
        self.size_of = sizes
        self.memory = Memory(sizeof(planes))
        self.planes = <planes *>self.memory.at

    cdef void shuffle(self) noexcept nogil:
        self.kernel.shuffle(&self.shuffling, self.indices, self.planes.picks, self.planes.cards)

    cdef void deal(self, int64_t *tally) noexcept nogil:
        self.kernel.deal(
            &self.rules, &self.procedure, self.planes.cards, self.planes.outcomes, tally
        )

    cdef bint shuffle_next(self, shoe_range *shoes) noexcept nogil:
        """Shuffle the range's next shoes, if there are any. `batches` is a power of two."""
        shoes.filled = 0
        while shoes.filled < self.lanes and shoes.turn < min(shoes.batches, shoes.count):
            self.indices[shoes.filled] = shoes.first + shoes.place * shoes.step
            shoes.batch_of[shoes.filled] = self.indices[shoes.filled] & (shoes.batches - 1)
            shoes.filled += 1
            shoes.place += shoes.batches
            if shoes.place >= shoes.count:
                shoes.turn += 1
                shoes.place = shoes.turn
        if shoes.filled:
            self.shuffle()
        return shoes.filled > 0

    cdef void walk(self, Py_ssize_t lane, dealt_shoe *shoe) noexcept nogil:
        """Find the rounds of a lane's shoe, once it is dealt."""
        cdef const uint16_t *outcome = self.planes.outcomes + lane
        cdef Py_ssize_t lanes = self.lanes, count = 0, window, number
        cdef uint16_t found, at = self.procedure.burn
        cdef int rank = self.planes.cards[lane] // (4 if self.procedure.kinds == 52 else 1)
        if self.procedure.ten_burns:
            at = 1 + (rank + 1 if rank < self.rules.pips else self.procedure.ten_burns)
        for window in range(self.procedure.windows):
            found = outcome[window * lanes]
            shoe.outcomes[count] = found
            count += found < PB_OUTCOMES
        shoe.rounds, shoe.cards = min(<int>count, self.max_rounds), self.planes.cards + lane
        for number in range(shoe.rounds):
            shoe.starts[number] = at
            at += self.size_of[shoe.outcomes[number]]
        shoe.starts[shoe.rounds] = at

    cdef void unseen(self, const dealt_shoe *shoe, uint16_t *counts) noexcept nogil:
        """Fill counts[round, kind] with the cards not yet shown before each round."""
        cdef Py_ssize_t kinds = self.procedure.kinds, number, at, kind
        cdef int each = self.shuffling.decks * (1 if kinds == 52 else 4)
        for kind in range(kinds):
            counts[kind] = each
        counts[kinds - 1] += 52 * self.shuffling.decks - kinds * each  # faces may count as tens
        if self.procedure.ten_burns:
            counts[shoe.cards[0]] -= 1
        for number in range(shoe.rounds - 1):
            counts = <uint16_t *>memcpy(counts + kinds, counts, kinds * sizeof(uint16_t))
            for at in range(shoe.starts[number], shoe.starts[number + 1]):
                counts[shoe.cards[at * self.lanes]] -= 1
