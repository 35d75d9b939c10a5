cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from misheard.kernels cimport machine
from misheard.kernels.runtime cimport Buffer

cdef int32_t UNSCANNABLE, MOST_CONTEXTS, LONGEST_REPLACEMENT, NEARBY, PAIR_SLOTS

@cython.final
cdef class EntryTable:
    cdef object describe, compose
    cdef Buffer entry_memory, class_memory, pair_memory, mark_memory
    cdef int32_t* entries
    cdef uint8_t* classes
    cdef int64_t* pairs
    cdef int32_t* marks
    cdef int32_t space
    cdef bint joins

    cdef int learn(self, Py_ssize_t code) except -1 with gil
    cdef int32_t entry_of(self, Py_ssize_t code) except -2 nogil
    cdef int32_t mark_between(self, int32_t mark, int32_t neighbours) noexcept nogil
    cdef int32_t mark_elsewhere(self, int32_t mark) noexcept nogil
    cdef int32_t learn_pair(self, Py_ssize_t before, Py_ssize_t code) except -1 with gil
    cdef int32_t composed(self, Py_ssize_t before, Py_ssize_t code) except -1 nogil
    @cython.locals(count=Py_ssize_t, base=int32_t, replacement=int32_t)
    cdef Py_ssize_t replace(
        self, int width, void* storage, Py_ssize_t length, Buffer memory
    ) except -1 nogil
