cimport cython
from libc.stdint cimport int32_t

from misheard.kernels cimport limits, machine
from misheard.kernels.band cimport Band
from misheard.kernels.banded_myers cimport BandedMyers
from misheard.kernels.loops cimport LoopAligner
from misheard.kernels.runtime cimport Buffer
from misheard.kernels.sparse cimport SparseAligner
from misheard.kernels.weighted_band cimport WeightedBand

cdef Py_ssize_t FEW_CELLS, FEW_ERRORS, FEW_DIAGONALS

@cython.final
cdef class Aligner:
    cdef Buffer memory, saving_memory
    cdef BandedMyers myers
    cdef Band band
    cdef WeightedBand weighted_band
    cdef LoopAligner loops
    cdef SparseAligner sparse
    cdef int32_t* ref
    cdef int32_t* hyp
    cdef Py_ssize_t n, m, substitutions

    cdef int reserve(self, Py_ssize_t n, Py_ssize_t m) except -1 nogil
    cdef Py_ssize_t trim(self) noexcept nogil
    cdef Py_ssize_t distance(self) except -1 nogil
    cdef Py_ssize_t measure(self) except -1 nogil
    cdef Py_ssize_t count(self) except -1 nogil
    @cython.locals(best=int32_t, diagonal=int32_t, paired=int32_t, cost=Py_ssize_t)
    cdef Py_ssize_t count_by_cells(self) except -1 nogil
    @cython.locals(column=Py_ssize_t)
    cdef Py_ssize_t substitutions_in_band(self, Py_ssize_t errors) except -1 nogil
    cdef int trace(self, Py_ssize_t errors, bint spelled) except -1 nogil
    cdef int narrow_region(self, Py_ssize_t errors, bint spelled) except -1 nogil
    cdef str operations(self)
    cdef bint next_wide_region(self, Py_ssize_t errors) noexcept nogil
    @cython.locals(length_gap=Py_ssize_t, substitutions=Py_ssize_t)
    cdef int find_band(self, Py_ssize_t errors) except -1 nogil
    cdef int band_from_myers(self, Py_ssize_t errors) except -1 nogil
