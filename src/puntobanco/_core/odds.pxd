cimport cython

from .dealer cimport Memory
from .kernel cimport PB_BLOCK, pb_kernel, pb_monomials

cdef enum:
    RANKS = 13


@cython.final
cdef class Monomials:
    cdef pb_monomials plan


@cython.final
cdef class Solver:
    cdef const pb_kernel *kernel
    cdef Monomials monomials
    cdef const double[::1] terms
    cdef double scale
    cdef Memory scratch
    cdef int kinds
    cdef double counts[RANKS][PB_BLOCK]  # in: a composition a column
    cdef double returns[PB_BLOCK]  # out

    cdef void solve(self, int filled) noexcept nogil
    cdef void sum_two_ranks(self) noexcept nogil
