# A session's rules and its state, which sessions.pyx and the modules that it uses share.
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
    SHARE = -1  # one more rule, which lanes never play

# How a session ends. After the game's own endings come two that refuse the run.
cdef enum:
    GOAL, RUIN, STOP_LOSS, ROUNDS, TABLE_MAX, IDLE, TOO_LARGE, STAKE_TOO_LARGE, PLAYING

cdef enum:
    LINE_ROOM = 2048  # a power of two, and more than the longest Labouchere line

# A session's row of the results. The units staked on each bet follow.
cdef enum:
    BANKROLL, PEAK, PLAYED, BET, DRAWDOWN, ENDING, STAKED

ctypedef struct share_rule:
    int64_t above, below  # the fraction of a unit that is staked for each tick of the bankroll
    # For any n under `exact_below`, n * multiplier >> shift is n * above // below.
    int64_t multiplier, shift, exact_below
    int64_t largest  # a share that asks for more units than this refuses the run
    int has_table_max  # unless this is set, and so `largest_stake` is the table's own

ctypedef struct session_rules:
    int rule, overrun
    int64_t unit_cost  # a unit and its fee, on the bet with the lowest fee: any less is ruin
    # A hard stop's reserve is never staked. Only a session's row includes it: every bankroll here
    # and in `bettor` is what lies above it. So a hard stop takes no check of its own in any round.
    int64_t reserve
    int64_t bankroll
    int64_t goal, floor  # bankrolls at which the session ends
    int64_t rounds, idle_rounds, largest_stake
    int64_t safe_stake  # the largest whose winnings are under TICK_LIMIT
    int longest_line
    share_rule share  # read only by the rule SHARE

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
