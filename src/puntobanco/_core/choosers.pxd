cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t

from .dealer cimport Dealer, Memory
from .kernel cimport PB_WINDOWS, pb_table
from .lighting cimport Lighting
from .lookup cimport Count

cdef enum:
    MAX_TABLES = 256

ctypedef struct wager_size:
    int64_t total  # the units on all bets; 0 for a round sat out
    int64_t top  # the most on one bet
    int64_t cost  # what the bankroll must cover, in ticks: all the units and their fees
    int64_t top_bet  # the first bet that has `top` units


cdef class Turns:
    cdef int64_t unit  # in ticks
    cdef const int64_t[:, ::1] pays  # [bet, award], in ticks a unit, after any fee
    cdef const int64_t[::1] fees  # by bet, in ticks a unit
    cdef const int64_t[::1] no_wager  # by bet, the award where it is not offered; or -1
    cdef bint by_award  # whether each bet is settled on its own: see `Prices`
    cdef const int64_t[:, ::1] units  # [choice, bet]
    cdef Memory size_memory
    cdef wager_size *sizes  # by choice
    cdef wager_size largest  # which no choice passes

    # Of the shoe in hand, for each unit that the system stakes.
    cdef Py_ssize_t rounds
    cdef Py_ssize_t first_choice, open_choices  # those that it can make
    cdef int32_t choices[PB_WINDOWS]  # counted from the first of them
    cdef int64_t net[PB_WINDOWS]  # in ticks; filled only without `by_award`
    cdef const uint16_t *awards  # with `by_award`: at bet * awards_apart + round
    cdef Py_ssize_t awards_apart


@cython.final
cdef class Given(Turns):
    cdef const uint16_t[:, ::1] block_awards  # [bet, round]
    cdef const int64_t[::1] offsets

    cdef void choose(self, Py_ssize_t shoe) noexcept nogil


@cython.final
cdef class Chooser(Turns):
    cdef Dealer dealer
    cdef list lookups
    cdef const pb_table *tables[MAX_TABLES]  # the key, and then the lines of `others`
    cdef Memory memory  # their rows, by [table, lane, round]
    cdef const int32_t[:, ::1] moves  # [state]: 4 * the next by winner, and then its choice
    cdef const int64_t[:, ::1] net_of  # [choice, key]
    cdef const uint8_t[::1] winner_of  # by key
    cdef const int64_t[::1] others
    cdef bint forgets  # whether each shoe begins in the first state
    cdef int road
    cdef Count count
    cdef Memory cells
    cdef list lightings
    cdef void *lighting_of[MAX_TABLES]  # by bet, its Lighting; NULL if it has no multipliers
    cdef Memory award_memory

    cdef void read_shoes(self) noexcept nogil
    cdef void find_slots(self, uint8_t *slots) noexcept nogil
    cdef void list_awards(self, Py_ssize_t lane) noexcept nogil
    cdef uint8_t *row(self, Py_ssize_t table, Py_ssize_t lane) noexcept nogil
    cdef void choose(self, Py_ssize_t lane, Py_ssize_t first, int32_t *state) noexcept nogil
