cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t

from misheard.kernels cimport limits, machine
from misheard.kernels.aligner cimport Aligner
from misheard.kernels.entries cimport EntryTable
from misheard.kernels.scanner cimport Scanner
from misheard.kernels.vocabulary cimport Vocabulary

@cython.final
cdef class Pair:
    cdef Scanner ref, hyp
    cdef Vocabulary vocabulary
    cdef Aligner aligner
    cdef Py_ssize_t head
    cdef bint same, spelled

    @cython.locals(may_be_long=bint)
    cdef int load(self, PyObject* ref, PyObject* hyp, EntryTable table) except -1 nogil
    @cython.locals(shorter=Py_ssize_t)
    cdef int load_middle(self) except -1 nogil
    cdef Py_ssize_t distance(self) except -1 nogil
    cdef int trace(self) except -1 nogil
    cdef str operations(self)

cdef bint same_text(PyObject* ref, PyObject* hyp) noexcept nogil
@cython.locals(joined=int32_t)
cdef Py_ssize_t count_tokens(int32_t* chars, Py_ssize_t size) noexcept nogil
cdef void copy_codes(int32_t* chars, Py_ssize_t size, int32_t* codes) noexcept nogil
