cimport cython
from libc.stdint cimport uint8_t, uint16_t

from .kernel cimport pb_counter, pb_table


@cython.final
cdef class Lookup:
    cdef pb_table table
    cdef int count
    cdef const uint8_t[::1] entries
    cdef const uint8_t[:, ::1] classes


@cython.final
cdef class Count:
    cdef pb_counter counter
    cdef const uint16_t[:, ::1] slot_at
