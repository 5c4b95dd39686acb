"""A kernel with its settings and working memory: the source of every study's shoes."""
cimport cython
from libc.stdlib cimport calloc, free

from .shoe cimport find_starts

cdef enum:
    CACHE_LINE = 64
    SPARE_ROWS = 16  # dealing reads a little past the last card that it needs

NO_ROUND = PB_NO_ROUND
IDEAL_STEP = PB_IDEAL
END_OF_STEPS = PB_DONE


cdef const pb_kernel *USABLE[8]


cdef tuple find_kernels():
    """Only once, since CPUID is slow in a virtual machine."""
    names = []
    while pb_kernel_at(len(names)) != NULL:
        USABLE[len(names)] = pb_kernel_at(len(names))
        names.append(USABLE[len(names)].name.decode("ascii"))
    return tuple(names)


KERNELS = find_kernels()  # those that this CPU can run, best first


cdef const pb_kernel *find_kernel(str name) except NULL:
    return USABLE[KERNELS.index(name)]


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
cdef class Setup:
    """What dealers of one procedure share, whatever their kernel and seed. It never changes."""

    def __cinit__(
        self,
        dict shuffling,
        dict rules,
        dict procedure,
        bytes sizes,
        int decks,
        bytes steps=b"",
        bytes pack=b"",
    ):
        cdef int kind
        self.shuffling, self.rules, self.procedure = shuffling, rules, procedure
        self.size_of, self.decks, self.steps, self.pack = sizes, decks, steps, pack
        for kind in range(self.shuffling.kinds):
            self.starting[kind] = self.shuffling.bounds[kind]
            if kind:
                self.starting[kind] -= self.shuffling.bounds[kind - 1]
        if steps:
            self.first_step, self.top_card = <const pb_step *><const char *>steps, pack


@cython.final
cdef class Dealer:
    """Shuffles and deals a vector of shoes at a time. One thread may use it at a time."""

    def __cinit__(self, str kernel, Setup setup, key):
        self.kernel = find_kernel(kernel)
        self.lanes = self.kernel.lanes
        self.setup, self.shuffling, self.procedure = setup, setup.shuffling, setup.procedure
        self.shuffling.key = key
        pb_prepare(&self.shuffling)

        cdef Py_ssize_t plane = (self.shuffling.cards + SPARE_ROWS) * self.lanes
        cdef Py_ssize_t by_window = self.procedure.windows * self.lanes
        self.width = max(self.procedure.windows, 16)
        self.memory = Memory(3 * plane + 3 * by_window + self.width * self.lanes)
        self.picks = <uint16_t *>self.memory.at
        self.planes.cards = <uint8_t *>(self.picks + plane)
        self.planes.outcomes = self.planes.cards + plane
        self.planes.waits = self.planes.outcomes + by_window
        self.lines = self.planes.waits + by_window
        self.rows = self.lines + by_window

    cdef void shuffle(self) noexcept nogil:
        if self.setup.first_step != NULL:
            self.shuffle_by_hand()
            return
        self.kernel.shuffle(
            &self.shuffling, self.indices, self.picks, self.planes.cards, &self.backlog
        )
        if self.shuffling.continuous:
            self.kernel.close_up(
                &self.setup.rules, &self.shuffling, <uint8_t *>self.picks, self.planes.cards
            )

    cdef void shuffle_by_hand(self) noexcept nogil:
        cdef uint8_t *rows = <uint8_t *>self.picks
        cdef int width = max(self.shuffling.cards, 16), lane
        self.kernel.clear_backlog(&self.backlog)
        for lane in range(self.lanes):
            self.shuffle_pack(self.indices[lane], self.setup.top_card, rows + lane * width, width)
        self.kernel.to_plane(rows, self.planes.cards, width, self.lanes)

    cdef void shuffle_pack(
        self, uint64_t index, const uint8_t *pack, uint8_t *row, int width
    ) noexcept nogil:
        pb_shuffle_pack(&self.shuffling, self.setup.first_step, index, pack, row, width)

    cdef void deal(self) noexcept nogil:
        self.kernel.deal(&self.setup.rules, &self.procedure, &self.planes)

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

    cdef const uint8_t *look_up(self, const pb_table *table) noexcept nogil:
        """The table's plane for the shoes that are dealt, good until the next call."""
        self.kernel.look_up(table, &self.procedure, &self.planes, self.lines)
        return self.lines

    cdef void gather(self, const uint8_t *plane, uint8_t *rows) noexcept nogil:
        """A plane by window as rows[lane, width], each with its `rounds_in` bytes in order."""
        self.kernel.gather(
            self.planes.outcomes, plane, self.procedure.windows, <uint8_t *>self.picks, rows,
            self.empty,
        )

    cdef Py_ssize_t rounds_in(self, Py_ssize_t lane) noexcept nogil:
        return self.procedure.windows - self.empty[lane]

    cdef dealt_shoe walk(self, Py_ssize_t lane) noexcept nogil:
        """A lane's shoe, once the outcomes are gathered in `rows`. It is good until the next."""
        cdef dealt_shoe shoe
        shoe.rounds, shoe.outcomes = self.rounds_in(lane), self.rows + lane * self.width
        shoe.cards, shoe.stride = self.planes.cards + lane, self.lanes
        shoe.kinds, shoe.shown = self.procedure.kinds, self.procedure.ten_burns > 0
        shoe.starts = self.starts
        find_starts(&shoe, self.procedure.burn + self.planes.waits[lane], self.setup.size_of)
        return shoe
