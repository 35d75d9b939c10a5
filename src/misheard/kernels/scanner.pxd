cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint8_t, uint64_t

from misheard.kernels cimport machine
from misheard.kernels.buffer cimport Buffer

cdef int32_t UNSCANNABLE, REPLACED, MOST_CONTEXTS, LONGEST_REPLACEMENT

@cython.final
cdef class Table:
    cdef object describe
    cdef Buffer entry_memory, class_memory, mark_memory
    cdef int32_t* entries
    cdef uint8_t* classes
    cdef int32_t* marks
    cdef bint joins

    cdef int learn(self, Py_ssize_t code) except -1 with gil
    cdef inline int32_t entry_of(self, Py_ssize_t code) except -2 nogil

@cython.final
cdef class Scanner:
    cdef Buffer memory, replaced_memory
    cdef void* storage
    cdef int32_t* chars
    cdef Py_ssize_t length, room, size, tokens, scripts
    cdef int width

    @cython.locals(is_copy=bint)
    cdef int scan(self, PyObject* text, Table table) except -1 nogil
    cdef inline int scan_storage(self, Table table) except -2 nogil
    @cython.locals(size=Py_ssize_t, joined=Py_ssize_t, seen=int32_t, previous=int32_t, char=int32_t)
    cdef inline int scan_as(self, int width, bint joins, Table table) except -2 nogil
    cdef int32_t resolve(self, Py_ssize_t index, Table table) except -2 nogil
    cdef int32_t kind_bit(self, Py_ssize_t index, Table table) except -1 nogil
    @cython.locals(count=Py_ssize_t, replacement=int32_t)
    cdef int replace(self, Table table) except -1 nogil
    cdef uint64_t fingerprint(self) noexcept nogil
    cdef str spaced(self, Buffer memory)

cdef uint64_t mix(uint64_t state) noexcept nogil
