cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from .dealer cimport Dealer, Memory, shoe_range
from .kernel cimport pb_dealt_rounds, pb_lights, pb_table


@cython.final
cdef class Lighting:
    cdef pb_lights lights
    cdef list lookups
    cdef const uint16_t[:, ::1] steps
    cdef const uint8_t[:, ::1] times
    cdef const uint16_t[:, ::1] first_award
    cdef const uint8_t[::1] player_size  # by outcome
    cdef int64_t[:, :, ::1] batches
    cdef Py_ssize_t bets, room  # a bet has `room` for a vector of shoes, a row of `width` each
    cdef Memory memory
    cdef const pb_table **tables
    cdef uint8_t *times_taken  # [bet, lane, width]: the `times` of each round's line
    cdef uint16_t *awards  # likewise
    cdef uint8_t *matters  # [lane, width]: whether any bet's line takes multipliers
    cdef pb_dealt_rounds queue  # the rounds in which one does
    cdef uint32_t *places  # of those rounds, each as lane * width + its place in the shoe

    cdef void play(self, Dealer dealer, Py_ssize_t filled) noexcept nogil
    cdef void look_up(self, Dealer dealer) noexcept nogil
    cdef Py_ssize_t fill_queue(self, Dealer dealer, Py_ssize_t filled) noexcept nogil
    cdef void multiply(self, Py_ssize_t queued) noexcept nogil
    cdef void tally(self, Dealer dealer, const shoe_range *shoes) noexcept nogil
