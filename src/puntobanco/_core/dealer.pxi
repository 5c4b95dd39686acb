# A kernel with its settings and working memory.

cdef enum:
    CACHE_LINE = 64

ctypedef struct planes:
    uint8_t cards[PB_ROWS * PB_MAX_LANES]
    uint16_t picks[PB_ROWS * PB_MAX_LANES]
    uint16_t outcomes[PB_WINDOWS * PB_MAX_LANES]

ctypedef const volatile uint8_t *flag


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

    cdef char *block
    cdef void *at

    def __cinit__(self, size_t size):
        self.block = <char *>calloc(size + CACHE_LINE, 1)
        if self.block == NULL:
            raise MemoryError(f"no memory for {size} bytes of working space")
        self.at = self.block + (CACHE_LINE - <size_t>self.block % CACHE_LINE)

    def __dealloc__(self):
        free(self.block)


cdef uint8_t SIZE_OF[PB_OUTCOMES]  # the cards that a round uses
SIZE_OF = bytes([4] * 100 + [5] * 200 + [6] * 100)


# A range of shoes, taken batch by batch so that one batch's tally at a time stays in the cache.
# A shoe's batch is its index modulo `batches`.
ctypedef struct walk:
    uint64_t first, count, step, batches
    uint64_t turn, place  # the next shoe is number `place` of the range, in its batch number `turn`
    Py_ssize_t filled  # the lanes that hold a shoe
    Py_ssize_t batch_of[PB_MAX_LANES]


cdef walk start_walk(uint64_t first, uint64_t count, uint64_t step, uint64_t batches):
    cdef walk shoes
    shoes.first, shoes.count, shoes.step, shoes.batches = first, count, step, batches
    shoes.turn = shoes.place = 0
    return shoes


@cython.final
cdef class Dealer:
    """Shuffles and deals a vector of shoes at a time. One thread may use it at a time."""

    cdef const pb_kernel *kernel
    cdef Py_ssize_t lanes
    cdef pb_shuffle shuffling
    cdef pb_rules rules
    cdef pb_procedure procedure
    cdef int max_rounds
    cdef Memory memory
    cdef planes *planes
    cdef uint64_t indices[PB_MAX_LANES]  # the shoe in each lane

    def __cinit__(self, str kernel, dict shuffling, dict rules, dict procedure, int max_rounds):
        self.kernel = find_kernel(kernel)
        self.lanes = self.kernel.lanes
        self.shuffling = shuffling
        pb_prepare(&self.shuffling)
        self.rules = rules
        self.procedure = procedure
        self.max_rounds = max_rounds
        self.memory = Memory(sizeof(planes))
        self.planes = <planes *>self.memory.at

    cdef void shuffle(self) noexcept nogil:
        self.kernel.shuffle(&self.shuffling, self.indices, self.planes.picks, self.planes.cards)

    cdef void deal(self, int64_t *tally) noexcept nogil:
        self.kernel.deal(
            &self.rules, &self.procedure, self.planes.cards, self.planes.outcomes, tally
        )

    cdef bint shuffle_next(self, walk *shoes) noexcept nogil:
        """Shuffle the walk's next shoes, if there are any. `batches` is a power of two."""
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

    cdef int rounds_in(self, Py_ssize_t lane, uint16_t *played) noexcept nogil:
        """Gather the lane's outcomes in played[PB_WINDOWS], and return how many there are."""
        cdef const uint16_t *outcome = self.planes.outcomes + lane
        cdef Py_ssize_t lanes = self.lanes, count = 0, window
        cdef uint16_t found
        for window in range(self.procedure.windows):
            found = outcome[window * lanes]
            played[count] = found
            count += found < PB_OUTCOMES
        return min(<int>count, self.max_rounds)

    cdef int burned(self, Py_ssize_t lane) noexcept nogil:
        """The cards gone before the lane's first round."""
        cdef int rank = self.planes.cards[lane]
        if not self.procedure.ten_burns:
            return self.procedure.burn
        if self.procedure.kinds == 52:
            rank //= 4
        return 1 + (rank + 1 if rank < self.rules.pips else self.procedure.ten_burns)
