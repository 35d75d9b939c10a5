cimport cython
from libc.stdint cimport int64_t

from misheard.kernels cimport machine
from misheard.kernels.rule cimport Rule

cdef int64_t FLOAT_ONE, FLOAT_THOUSANDTH
cdef int FLOAT_DIGITS

@cython.final
cdef class Costs:
    cdef int64_t match, substitution, gap, skip, empty, rank, slack
    cdef bint rounds
    cdef int spare_digits

    @cython.locals(lesser=int64_t, shorter=int64_t, unit=int64_t)
    cdef void choose(
        self, Rule rule, int64_t n, int64_t m, int64_t ranks, int64_t empties
    ) noexcept nogil
    @cython.locals(spare=int, half=int64_t)
    cdef int64_t rounded(self, int64_t cost) noexcept nogil

cpdef int64_t weigh(Rule rule, int64_t substitutions, int64_t gaps)
