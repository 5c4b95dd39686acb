cimport cython
from libc.stdint cimport int32_t

from .dealer cimport Memory
from .kernel cimport PB_BLOCK, pb_kernel, pb_monomials

cdef enum:
    MAX_KINDS = 52


@cython.final
cdef class Monomials:
    cdef pb_monomials plan


@cython.final
cdef class Solver:
    cdef const pb_kernel *kernel
    cdef Monomials monomials
    cdef const double[::1] terms
    cdef const int32_t[:, ::1] steps
    cdef double scale
    cdef Memory scratch
    cdef int kinds, cards
    cdef double counts[MAX_KINDS][PB_BLOCK]  # in: a composition a column
    cdef double returns[PB_BLOCK]  # out

    cdef void solve(self, int filled) noexcept nogil
    cdef void run_steps(self) noexcept nogil
