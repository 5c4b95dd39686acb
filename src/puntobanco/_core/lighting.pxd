cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from .dealer cimport Dealer, Memory, shoe_range
from .kernel cimport PB_WINDOWS, pb_lights, pb_lit


@cython.final
cdef class Lighting:
    cdef pb_lights lights
    cdef list lookups
    cdef const uint16_t[:, ::1] steps
    cdef const uint8_t[:, ::1] times
    cdef const uint16_t[:, ::1] first_award
    cdef const uint8_t[::1] player_size  # by outcome
    cdef Py_ssize_t bets, width, lanes
    cdef Memory memory
    cdef uint8_t *lines  # [bet, lane, width]
    cdef uint16_t *awards  # [bet, width], for the shoe that was last played
    cdef pb_lit *lit
    cdef const void **tables
    cdef uint32_t numbers[PB_WINDOWS + 16]  # of the rounds whose lit cards matter
    cdef int64_t[:, :, ::1] batches

    cdef void look_up(self, Dealer dealer) noexcept nogil
    cdef Py_ssize_t play(self, Dealer dealer, Py_ssize_t lane) noexcept nogil
    cdef void tally(self, Dealer dealer, const shoe_range *shoes) noexcept nogil
