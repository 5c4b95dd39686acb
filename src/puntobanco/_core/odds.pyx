"""Odds from a composition: exactly in integers, or a block at a time in doubles."""
cimport cython
from libc.stdint cimport int16_t, int64_t, uint16_t
from libc.string cimport memcpy, memset

from .dealer cimport find_kernel
from .kernel cimport PB_HALF_MONOMIALS, PB_STORED_MONOMIALS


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

    It is a polynomial in the counts of `kinds` kinds of card, over `scale` and the ways to deal
    `cards` cards. Without `steps`, `terms` are the coefficients of the monomials of ten values.
    With them, they are the weights of a Program, which programs.py explains.
    """

    def __cinit__(
        self,
        str kernel,
        Monomials monomials,
        const double[::1] terms,
        double scale,
        const int32_t[:, ::1] steps=None,
        int kinds=10,
        int cards=6,
    ):
        self.kernel = find_kernel(kernel)
        self.monomials, self.terms, self.scale = monomials, terms, scale
        self.steps, self.kinds, self.cards = steps, kinds, cards
        if steps is None:
            self.scratch = Memory(PB_STORED_MONOMIALS * self.kernel.lanes // 2 * sizeof(double))
        else:
            self.scratch = Memory((steps[steps.shape[0] - 1, 0] + 1) * sizeof(self.returns))

    cdef void solve(self, int filled) noexcept nogil:
        """Set the first `filled` returns. Each of those compositions has six cards or more."""
        cdef double size, orders
        cdef int column, kind, gone
        if self.steps is not None:
            self.run_steps()
        else:
            self.kernel.evaluate(
                &self.monomials.plan, &self.terms[0], &self.counts[0][0], filled,
                <double *>self.scratch.at, self.returns,
            )
        for column in range(filled):
            size, orders = 0, self.scale
            for kind in range(self.kinds):
                size += self.counts[kind][column]
            for gone in range(self.cards):
                orders *= size - gone
            self.returns[column] /= orders

    cdef void run_steps(self) noexcept nogil:
        cdef double *registers = <double *>self.scratch.at
        cdef double total[PB_BLOCK]
        cdef const double *first
        cdef const double *second
        cdef double weight
        cdef Py_ssize_t step, column, last = self.steps.shape[0] - 1
        memcpy(registers, self.counts, self.kinds * sizeof(total))
        for column in range(PB_BLOCK):
            registers[self.kinds * PB_BLOCK + column], total[column] = 1, 0
        for step in range(last + 1):
            first = registers + self.steps[step, 1] * PB_BLOCK
            second = registers + self.steps[step, 2] * PB_BLOCK
            weight = self.terms[step]
            for column in range(PB_BLOCK):
                total[column] += weight * first[column] * second[column]
            if step < last and self.steps[step + 1, 0] != self.steps[step, 0]:
                memcpy(registers + self.steps[step, 0] * PB_BLOCK, total, sizeof(total))
                memset(total, 0, sizeof(total))
        memcpy(self.returns, total, sizeof(total))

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
