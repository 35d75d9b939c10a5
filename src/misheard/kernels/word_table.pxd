cimport cython
from libc.stdint cimport int32_t, int64_t

from misheard.kernels cimport machine
from misheard.kernels.runtime cimport Buffer

cdef Py_ssize_t DIGEST, LETTERS, LENGTH, SPELLED_LENGTH, OPENS, JOINS, KEEPS, REACH, HAS_READINGS
cdef Py_ssize_t FIELDS, FIRST_SLOTS, MOST_LETTERS

@cython.final
cdef class WordTable:
    cdef object describe
    cdef Buffer slot_memory, record_memory, letter_memory
    cdef int32_t* slots
    cdef int64_t* records
    cdef int32_t* letters
    cdef Py_ssize_t count, slot_count, letter_count

    cdef int clear(self) except -1
    cdef int clear_if_full(self) except -1
    cdef int make_slots(self, Py_ssize_t size) except -1
    cdef void put_in_slot(self, Py_ssize_t word) noexcept
    @cython.locals(differences=Py_ssize_t, word=Py_ssize_t)
    cdef Py_ssize_t find(self, str text, Py_ssize_t start, Py_ssize_t end, int32_t digest) except -1
    @cython.locals(spelled=str, field=Py_ssize_t)
    cdef Py_ssize_t learn(self, str written, int32_t digest) except -1
    @cython.locals(char=Py_UCS4)
    cdef Py_ssize_t add_letters(self, str text) except -1
    cdef int32_t* spelling(self, Py_ssize_t word) noexcept
    cdef Py_ssize_t spelled_length(self, Py_ssize_t word) noexcept
    cdef bint is_silent(self, Py_ssize_t word) noexcept
    cdef int64_t opens(self, Py_ssize_t word) noexcept
    cdef int64_t joins(self, Py_ssize_t word) noexcept
    cdef int64_t keeps(self, Py_ssize_t word) noexcept
    cdef Py_ssize_t reach(self, Py_ssize_t word) noexcept
    cdef bint has_readings(self, Py_ssize_t word) noexcept
