cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from misheard.kernels cimport machine

@cython.final
cdef class Buffer:
    cdef void* block
    cdef Py_ssize_t size

    cdef int reserve(self, Py_ssize_t size) except -1 nogil
    cdef int reserve_zeroed(self, Py_ssize_t size) except -1 nogil
    cdef uint8_t* octets(self, Py_ssize_t count) except NULL nogil
    cdef int32_t* ints(self, Py_ssize_t count) except NULL nogil
    cdef int64_t* longs(self, Py_ssize_t count) except NULL nogil
    cdef uint64_t* words(self, Py_ssize_t count) except NULL nogil
