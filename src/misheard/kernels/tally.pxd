cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from misheard.kernels cimport machine
from misheard.kernels.buffer cimport Buffer
from misheard.kernels.pair cimport Pair
from misheard.kernels.scanner cimport Scanner

cdef int HAN, LATIN, DIGITS, OTHER, LETTER, UNSPACED

@cython.final
cdef class Tally:
    cdef Buffer memory
    cdef int64_t* totals
    cdef int64_t unspaced, pairs, wrong
    cdef uint64_t fingerprint

    cdef void clear(self) noexcept nogil
    cdef int add(self, Pair pair, int32_t* row) except -1 nogil
    cdef void add_reference(self, Scanner ref) noexcept nogil
    cdef int add_path(self, Pair pair, int32_t* row) except -1 nogil
    @cython.locals(row=Py_ssize_t, column=Py_ssize_t)
    cdef int narrow(self, Pair pair, Py_ssize_t errors) except -1 nogil
    cdef tuple export(self)

cdef int sole_script(Py_ssize_t scripts) noexcept nogil
cdef Py_ssize_t token_end(int32_t* chars, Py_ssize_t index) noexcept nogil
cdef Py_ssize_t skip_tokens(int32_t* chars, Py_ssize_t index, Py_ssize_t count) noexcept nogil
@cython.locals(scripts=Py_ssize_t)
cdef bint is_mixed(int32_t* chars, Py_ssize_t index, Py_ssize_t count) noexcept nogil
cdef int script_at(int32_t* chars, Py_ssize_t index) noexcept nogil
