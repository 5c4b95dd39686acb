from libc.stdint cimport uint16_t

from .dealer cimport Dealer, Memory


cdef class Expectations:
    cdef Dealer dealer
    cdef Memory place_memory, return_memory
    cdef uint16_t *places  # of the rounds solved, each as window * lanes + lane
    cdef double *returns  # the bet's expectation before each

    cdef Py_ssize_t solve(self, Py_ssize_t filled) noexcept nogil
