cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from .dealer cimport Dealer, Memory
from .kernel cimport PB_WINDOWS, pb_table

cdef enum:
    MAX_TABLES = 256

# What a chooser puts on each round of a shoe, for each unit that the system stakes.
ctypedef struct wagers:
    Py_ssize_t rounds
    const int64_t *net  # what it wins, in ticks
    const int64_t *total  # the units on all bets; 0 for a round sat out
    const int64_t *top  # the most on one bet
    int64_t most_total, most_top  # which no round passes


@cython.final
cdef class Chooser:
    cdef Dealer dealer
    cdef list lookups
    cdef const pb_table *tables[MAX_TABLES]  # each bet's lines, and then the winner
    cdef Memory memory  # their rows, by [table, lane, round]
    cdef bint fixed
    cdef const int64_t[:, ::1] pays  # [bet, line], in ticks a unit
    cdef const int64_t[:, ::1] units  # [choice, bet]
    cdef const int64_t[:, ::1] sizes  # [choice]: its total and its top
    cdef const int32_t[:, ::1] moves  # [state]: the next after each winner, and then its choice
    cdef wagers made
    cdef int32_t choices[PB_WINDOWS]
    cdef int64_t columns[3][PB_WINDOWS]

    cdef void read_shoes(self) noexcept nogil
    cdef uint8_t *row(self, Py_ssize_t table, Py_ssize_t lane) noexcept nogil
    cdef const wagers *choose(
        self, Py_ssize_t lane, Py_ssize_t first, int32_t *state
    ) noexcept nogil
