cimport cython
from libc.stdint cimport int64_t, uint8_t

from .bettor cimport bettor, session_rules
from .choosers cimport Chooser
from .dealer cimport Memory
from .kernel cimport PB_MAX_LANES


cdef extern from "sessions_data.h":
    enum:
        PB_PUSH
        PB_WIN
        PB_LOSS
        PB_LANE_BETS
        PB_NET_BIAS
        PB_HALTS
        PB_ZERO_CELL
        PB_LINE_START
        PB_FIRST_LINE

    ctypedef struct pb_bytes:
        uint8_t at[256]
        int size

    # The header says what each field means.
    ctypedef struct lane_sessions "pb_sessions":
        float bankroll[PB_MAX_LANES]
        float peak[PB_MAX_LANES]
        float drawdown[PB_MAX_LANES]
        float wanted[PB_MAX_LANES]
        float place[PB_MAX_LANES]
        float line_end[PB_MAX_LANES]
        uint8_t state[PB_MAX_LANES]
        float passed[PB_MAX_LANES]
        float rounds_bet[PB_MAX_LANES]
        float staked[PB_LANE_BETS][PB_MAX_LANES]
        int declined, rule, overrun, bets, windows, simple
        float unit, largest_stake, first_stake
        float first_line[PB_FIRST_LINE]
        float low, high, too_large
        const uint8_t *outcomes
        const uint8_t *classes
        uint8_t *choices
        uint8_t *rounds_left
        uint8_t *steps
        float *lines
        int line_room, road
        pb_bytes moves, winner, first_turn, total, top
        pb_bytes units[PB_LANE_BETS]
        pb_bytes net_low, net_high, result
        pb_bytes stake_low, stake_high, after_win, after_loss


@cython.final
cdef class SessionLanes:
    cdef Chooser chooser
    cdef session_rules rules
    cdef const int64_t[:, ::1] steps
    cdef Memory memory
    cdef lane_sessions *lanes
    cdef uint8_t *classes  # a plane by window
    cdef uint8_t class_of[256]  # by outcome, or by line for a bet that reads cards
    cdef int64_t grain  # in ticks
    cdef int64_t odd_ticks  # what every bankroll has beyond whole grains
    cdef int64_t too_large  # lanes place no stake of this many units

    cdef bint prepare(self, const session_rules *rules) except -1
    cdef bint tabulate_turns(self) noexcept
    cdef bint set_limits(self) noexcept
    cdef void tabulate_machine(self) noexcept
    cdef bint play(self, const bettor *seats, Py_ssize_t playing) noexcept nogil
    cdef bint take(self, Py_ssize_t lane, const bettor *player) noexcept nogil
    cdef bint take_line(self, Py_ssize_t lane, const bettor *player) noexcept nogil
    cdef Py_ssize_t give_back(self, Py_ssize_t lane, bettor *player) noexcept nogil
    cdef bint finished(self, Py_ssize_t lane) noexcept nogil


cdef inline bint fill_enough_lanes(Py_ssize_t sessions, Py_ssize_t lanes) noexcept nogil:
    """Whether so many sessions are played sooner in lanes than one by one."""
    return 4 * sessions >= lanes
