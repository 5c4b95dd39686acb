# The kernels' interface. kernels/kernel.h says what each field means.
from libc.stdint cimport int8_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "kernel.h" nogil:
    enum:
        PB_NO_CARD
        PB_MAX_LANES
        PB_WINDOWS
        PB_NO_ROUND
        PB_MONOMIALS
        PB_HALF_MONOMIALS
        PB_STORED_MONOMIALS
        PB_BLOCK
        PB_PIPS
        PB_SECOND_PART
        PB_IDEAL
        PB_DONE

    ctypedef struct pb_shuffle:
        uint32_t key[8]
        int size
        int kinds
        int cards
        int continuous
        uint16_t bounds[52]

    ctypedef struct pb_step:
        pass

    ctypedef struct pb_weights:
        int entries
        uint32_t ends[53]
        uint16_t top_bits[53]

    ctypedef struct pb_lights:
        uint32_t key[8]
        pb_weights counts
        pb_weights values
        uint8_t count_of[53]

    ctypedef struct pb_dealt_rounds:
        uint64_t *indices
        uint32_t *numbers
        uint8_t *cards
        uint8_t *values
        int room

    ctypedef struct pb_rules:
        uint8_t banker_stands[16]
        uint8_t player_stands
        uint8_t natural
        uint8_t pips
        uint8_t blocks[4]

    ctypedef struct pb_procedure:
        int kinds
        int burn
        int ten_burns
        int line
        int one_more
        int max_rounds
        int windows

    ctypedef struct pb_planes:
        uint8_t *cards
        uint8_t *outcomes
        uint8_t *waits

    ctypedef struct pb_backlog:
        const uint8_t *plane
        int windows
        int64_t *tally
        const uint32_t *parts
        const uint16_t *slot_at
        uint16_t *by_count

    ctypedef struct pb_table:
        const uint8_t *entries
        const uint8_t *classes[2]
        int depth
        int by_likeness
        uint32_t offsets[3][64 * 64]
        uint8_t spread[PB_MAX_LANES]

    ctypedef struct pb_counter:
        int8_t tags[16]
        int by_suit
        const uint16_t *slot_at
        int cards
        int counts
        int zero
        int width
        int columns

    ctypedef struct pb_rounds:
        uint8_t *columns
        uint8_t *player_cards
        uint8_t *banker_cards
        size_t capacity

    ctypedef struct pb_monomials:
        uint16_t parent[PB_HALF_MONOMIALS]
        uint8_t factor[PB_HALF_MONOMIALS]
        uint16_t first_of_degree[8]

    ctypedef struct pb_screen:
        const float *coefficients
        const float *bounds

    ctypedef struct pb_unseen:
        int size
        uint8_t starting[9]
        uint8_t *pips
        uint16_t *sizes

    ctypedef struct pb_sessions

    ctypedef struct pb_kernel:
        const char *name
        int lanes
        void (*shuffle)(
            const pb_shuffle *, const uint64_t *, uint16_t *, uint8_t *, pb_backlog *
        ) noexcept nogil
        void (*deal)(const pb_rules *, const pb_procedure *, const pb_planes *) noexcept nogil
        void (*translate)(const uint8_t *, const uint8_t *, uint8_t *, size_t) noexcept nogil
        void (*look_up)(
            const pb_table *, const pb_procedure *, const pb_planes *, uint8_t *
        ) noexcept nogil
        void (*tally_plane)(const uint8_t *, int, int64_t *) noexcept nogil
        void (*count)(
            const pb_counter *, const pb_procedure *, const pb_planes *, const uint8_t *, uint32_t *
        ) noexcept nogil
        void (*tally_cells)(const uint32_t *, int, int, int, uint16_t *) noexcept nogil
        void (*to_rows)(const uint8_t *, uint8_t *, int, int) noexcept nogil
        void (*to_plane)(const uint8_t *, uint8_t *, int, int) noexcept nogil
        void (*gather)(
            const uint8_t *, const uint8_t *, int, uint8_t *, uint8_t *, uint8_t *
        ) noexcept nogil
        int (*resolve)(const pb_rules *, const uint8_t *, const pb_rounds *, size_t) noexcept nogil
        void (*evaluate)(
            const pb_monomials *, const double *, const double *, int, double *, double *
        ) noexcept nogil
        void (*tally_few)(const uint8_t *, int, int, int64_t *) noexcept nogil
        void (*count_in_parts)(
            const pb_counter *, const pb_procedure *, const pb_planes *, const uint8_t *, uint32_t *
        ) noexcept nogil
        void (*clear_backlog)(pb_backlog *) noexcept nogil
        void (*count_unseen)(
            const pb_procedure *, const pb_planes *, const pb_unseen *
        ) noexcept nogil
        int (*screen)(
            const pb_screen *, const pb_procedure *, const pb_planes *, const pb_unseen *, int,
            uint16_t *,
        ) noexcept nogil
        void (*play_sessions)(pb_sessions *) noexcept nogil
        void (*close_up)(const pb_rules *, const pb_shuffle *, uint8_t *, uint8_t *) noexcept nogil
        void (*light)(const pb_lights *, const pb_dealt_rounds *, int) noexcept nogil

    const pb_kernel *pb_kernel_at(int place)
    void pb_prepare(pb_shuffle *)
    void pb_shuffle_pack(
        const pb_shuffle *, const pb_step *, uint64_t, const uint8_t *, uint8_t *, int
    )
