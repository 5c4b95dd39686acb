"""Odds from a composition: exactly in integers, or a block at a time in doubles."""
cimport cython
from libc.stdint cimport int16_t, int64_t, uint16_t

from .dealer cimport find_kernel
from .kernel cimport PB_HALF_MONOMIALS, PB_MONOMIALS, PB_STORED_MONOMIALS


@cython.final
cdef class Monomials:
    """The plan for building the odds polynomial's monomials."""

    def __cinit__(self, dict plan):
        self.plan = plan

    def sequences(self, list counts, int removal, const int16_t[:, ::1] coefficients):
        """Each row's polynomial at these ten counts. `removal` is 1, or 0 for an infinite deck.

        1,248^6 is under 2^63, so the sums are exact.
        """
        cdef int64_t count[10]
        cdef int64_t halves[2][PB_HALF_MONOMIALS]
        cdef const uint16_t *first = self.plan.first_of_degree
        cdef const int16_t *coefficient
        cdef Py_ssize_t side, row, degree, a, b
        cdef int64_t total, inner
        count = counts
        for side in range(2):
            halves[side][0] = 1
            for a in range(1, PB_HALF_MONOMIALS):
                halves[side][a] = halves[side][self.plan.parent[a]] * (
                    count[5 * side + self.plan.factor[a] // 6] - removal * (self.plan.factor[a] % 6)
                )
        sums = []
        for row in range(coefficients.shape[0]):
            coefficient, total = &coefficients[row, 0], 0
            for degree in range(7):
                for a in range(first[degree], first[degree + 1]):
                    inner = 0
                    for b in range(first[6 - degree], first[7 - degree]):
                        inner += coefficient[0] * halves[1][b]
                        coefficient += 1
                    total += inner * halves[0][a]
            sums.append(total)
        return sums


@cython.final
cdef class Solver:
    """One bet's expected return. One thread may use it at a time.

    `terms` is its polynomial in ten counts, or its pays by two of thirteen ranks.
    """

    def __cinit__(self, str kernel, Monomials monomials, const double[::1] terms, double scale):
        self.kernel = find_kernel(kernel)
        self.monomials, self.terms, self.scale = monomials, terms, scale
        self.kinds = 10 if terms.shape[0] == PB_MONOMIALS else RANKS
        self.scratch = Memory(PB_STORED_MONOMIALS * self.kernel.lanes // 2 * sizeof(double))

    cdef void solve(self, int filled) noexcept nogil:
        """Set the first `filled` returns. Each of those compositions has six cards or more."""
        cdef double size, orders
        cdef int column, kind, gone
        if self.kinds == RANKS:
            self.sum_two_ranks()
        else:
            self.kernel.evaluate(
                &self.monomials.plan, &self.terms[0], &self.counts[0][0], filled,
                <double *>self.scratch.at, self.returns,
            )
        for column in range(filled):
            size, orders = 0, self.scale
            for kind in range(self.kinds):
                size += self.counts[kind][column]
            for gone in range(2 if self.kinds == RANKS else 6):
                orders *= size - gone
            self.returns[column] /= orders

    cdef void sum_two_ranks(self) noexcept nogil:
        cdef int first, second, column
        cdef double pay, same
        for column in range(PB_BLOCK):
            self.returns[column] = 0
        for first in range(RANKS):
            for second in range(RANKS):
                pay, same = self.terms[first * RANKS + second], first == second
                for column in range(PB_BLOCK):
                    self.returns[column] += (
                        pay * self.counts[first][column] * (self.counts[second][column] - same)
                    )

    def solve_rows(self, const int64_t[:, ::1] compositions, double[:] out):
        cdef Py_ssize_t first = 0, filled, column, kind
        with nogil:
            while first < compositions.shape[0]:
                filled = min(<Py_ssize_t>PB_BLOCK, compositions.shape[0] - first)
                for column in range(filled):
                    for kind in range(self.kinds):
                        self.counts[kind][column] = <double>compositions[first + column, kind]
                self.solve(<int>filled)
                for column in range(filled):
                    out[first + column] = self.returns[column]
                first += filled
