# The kernels' interface. kernels/kernel.h says what each field means.
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "kernel.h" nogil:
    enum:
        PB_NO_CARD
        PB_TAG_BIAS
        PB_MAX_LANES
        PB_ROWS
        PB_WINDOWS
        PB_OUTCOMES
        PB_SLOTS
        PB_MONOMIALS
        PB_HALF_MONOMIALS
        PB_BLOCK

    ctypedef struct pb_shuffle:
        uint32_t key[8]
        int decks
        int kinds
        int cards

    ctypedef struct pb_rules:
        uint8_t banker_stands[16]
        uint8_t player_stands
        uint8_t natural
        uint8_t pips

    ctypedef struct pb_procedure:
        int kinds
        int burn
        int ten_burns
        int line
        int one_more
        int windows

    ctypedef struct pb_rounds:
        uint8_t *columns
        uint8_t *player_cards
        uint8_t *banker_cards
        size_t capacity

    ctypedef struct pb_monomials:
        uint16_t parent[PB_HALF_MONOMIALS]
        uint8_t value[PB_HALF_MONOMIALS]
        uint8_t taken[PB_HALF_MONOMIALS]
        uint16_t first_of_degree[8]

    ctypedef struct pb_kernel:
        const char *name
        int lanes
        void (*shuffle)(const pb_shuffle *, const uint64_t *, uint16_t *, uint8_t *) noexcept nogil
        void (*deal)(
            const pb_rules *, const pb_procedure *, const uint8_t *, uint16_t *, int64_t *
        ) noexcept nogil
        void (*count)(
            const pb_rules *, const pb_shuffle *, const uint8_t *, uint16_t, const uint8_t *,
            uint16_t *,
        ) noexcept nogil
        int (*resolve)(const pb_rules *, const uint8_t *, const pb_rounds *, size_t) noexcept nogil
        void (*evaluate)(
            const pb_monomials *, const double *, const double *, double *, double *
        ) noexcept nogil

    const pb_kernel *pb_kernel_at(int place)
    void pb_prepare(pb_shuffle *)
