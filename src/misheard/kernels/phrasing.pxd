cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from misheard.kernels cimport limits, machine
from misheard.kernels.entries cimport EntryTable
from misheard.kernels.runtime cimport Buffer, Interrupts
from misheard.kernels.word_table cimport WordTable

@cython.final
cdef class Bounds:
    cdef EntryTable table
    cdef Buffer memory
    cdef int32_t* fields
    cdef Py_ssize_t count

    @cython.locals(index=Py_ssize_t, start=Py_ssize_t, entry=int32_t, digest=uint64_t)
    cdef int load(self, str text) except -1
    cdef inline Py_ssize_t start(self, Py_ssize_t token) noexcept
    cdef inline Py_ssize_t end(self, Py_ssize_t token) noexcept
    cdef inline int32_t digest(self, Py_ssize_t token) noexcept

@cython.final
cdef class Phrases:
    cdef Bounds bounds
    cdef WordTable words
    cdef object spell
    cdef Interrupts interrupts
    cdef Buffer word_memory, place_memory, code_memory
    cdef str written, spelled
    cdef int32_t* found
    cdef int32_t* is_bonded
    cdef int32_t* places
    cdef int32_t* codes
    cdef Py_ssize_t count, size, readable

    cdef int load(self, str written, dict memory) except -1
    cdef int find_words(self, WordTable words) except -1
    @cython.locals(still_open=int64_t, reached=Py_ssize_t)
    cdef void bond(self, WordTable words) noexcept
    cdef void bond_to_opener(self, WordTable words, Py_ssize_t at, int64_t bonds) noexcept
    cdef void bond_back(self, WordTable words, Py_ssize_t at, Py_ssize_t reach) noexcept
    @cython.locals(first=Py_ssize_t, last=Py_ssize_t)
    cdef int write(self, WordTable words, dict memory) except -1
    cdef str spelling(self, str phrase, dict memory)
    @cython.locals(index=Py_ssize_t)
    cdef inline int add_word(self, WordTable words, Py_ssize_t word) except -1
    @cython.locals(char=Py_UCS4)
    cdef int add_phrase(self, str spelled) except -1
    cdef inline void add_code(self, int32_t code) noexcept
    cdef inline void add_place(self, Py_ssize_t start) noexcept
    @cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
    cdef Py_ssize_t phrases_before(self, Py_ssize_t offset) noexcept
    cdef bint has_readings(self, Py_ssize_t start, Py_ssize_t end) noexcept
    cdef str as_written(self, Py_ssize_t start, Py_ssize_t end)
