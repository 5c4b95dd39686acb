# A session's rules and its state, which sessions.pyx and session_lanes.pyx share.
from libc.stdint cimport int32_t, int64_t, uint64_t


cdef extern from "sessions_data.h":
    enum:
        MACHINE "PB_MACHINE"
        DALEMBERT "PB_DALEMBERT"
        LABOUCHERE "PB_LABOUCHERE"
        OSCAR "PB_OSCAR"
        CAP "PB_CAP"
        RESET "PB_RESET"
        STOP "PB_STOP"

cdef enum:
    LINE_ROOM = 2048  # a power of two, and more than the longest Labouchere line

# A session's row of the results. The units staked on each bet follow.
cdef enum:
    BANKROLL, PEAK, PLAYED, BET, DRAWDOWN, ENDING, STAKED

ctypedef struct session_rules:
    int rule, overrun
    int64_t unit_cost  # a unit and its fee, on the bet with the lowest fee: any less is ruin
    int64_t bankroll
    int64_t goal, floor  # bankrolls at which the session ends
    int64_t rounds, idle_rounds, largest_stake
    int64_t safe_stake  # the largest whose winnings are under TICK_LIMIT
    int longest_line

ctypedef struct bettor:
    int64_t bankroll, peak, rounds, drawdown, ending
    int64_t wanted
    int64_t idle  # the rounds of the latest shoes, in which nothing was staked
    int64_t bet  # the rounds with a stake, before the shoe in hand
    int64_t place  # a machine's step; what Oscar is short; where Labouchere's line starts
    int64_t length  # of that line
    int64_t *line
    int64_t *row
    uint64_t shoe  # the index of its next
    int32_t state  # its chooser's
