cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from misheard.kernels cimport machine
from misheard.kernels.runtime cimport Buffer, Interrupts

cdef int32_t COMPARED_CHARS

@cython.final
cdef class Vocabulary:
    cdef Buffer slot_memory, start_memory, letter_memory, memo_memory, cost_memory
    cdef Interrupts interrupts
    cdef int32_t* slots
    cdef int32_t* starts
    cdef int32_t* letters
    cdef int64_t* memo
    cdef bint has_memo
    cdef Py_ssize_t size, shift

    cdef int clear(self, Py_ssize_t tokens, Py_ssize_t chars) except -1 nogil
    @cython.locals(end=Py_ssize_t)
    cdef Py_ssize_t number(self, int32_t* chars, Py_ssize_t size, int32_t* numbers) noexcept nogil
    @cython.locals(differences=int32_t)
    cdef inline int32_t find(self, Py_ssize_t slot, Py_ssize_t end) noexcept nogil
    @cython.locals(bits=uint64_t)
    cdef uint64_t letters_in(self, int32_t* numbers, Py_ssize_t count, int shortest) noexcept nogil
    cdef int64_t spelling_distance(self, int32_t left, int32_t right, int64_t scale) except -1 nogil
    @cython.locals(n=Py_ssize_t, m=Py_ssize_t)
    cdef int64_t compare(self, int32_t left, int32_t right, int64_t scale) except -1 nogil
    @cython.locals(diagonal=int32_t, paired=int32_t, above=int32_t)
    cdef int32_t distance(
        self, int32_t* left, Py_ssize_t n, int32_t* right, Py_ssize_t m
    ) except -1 nogil

@cython.locals(bits=uint64_t)
cdef uint64_t letter_set(int32_t* letters, Py_ssize_t count) noexcept nogil
