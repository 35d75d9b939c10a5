cimport cython
from libc.stdint cimport int64_t

from misheard.kernels cimport machine

cdef int64_t STEPS_BETWEEN_CHECKS

@cython.final
cdef class Pulse:
    cdef int64_t steps

    cdef int beat(self, int64_t steps) except -1 nogil
    cdef int check(self) except -1 with gil
