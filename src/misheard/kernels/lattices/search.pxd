cimport cython
from libc.stdint cimport int32_t, int64_t

from misheard.kernels cimport machine
from misheard.kernels.lattices cimport graph, table
from misheard.kernels.lattices.graph cimport Graph
from misheard.kernels.lattices.table cimport LatticeTable
from misheard.kernels.rule cimport Rule
from misheard.kernels.runtime cimport Buffer, Task

cdef int64_t MOST_STORED_MOVES, LARGE_TABLE

cdef class Search(Task):
    cdef Graph ref, hyp
    cdef LatticeTable table
    cdef Buffer move_memory, path_memory
    cdef int32_t* path
    cdef Py_ssize_t steps, errors

    cpdef load(self, Graph ref, Graph hyp, Rule rule, Py_ssize_t symbols, dict alike)
    cpdef trace(self, int64_t errors)
    cdef Py_ssize_t run(self) except -1 nogil
    @cython.locals(stored=Py_ssize_t, row=Py_ssize_t)
    cdef int trace_from(self, Py_ssize_t start, Py_ssize_t stacked) except -1 nogil
    @cython.locals(row=Py_ssize_t, column=Py_ssize_t, ref_node=Py_ssize_t, hyp_node=Py_ssize_t)
    cdef void walk_back(self, Py_ssize_t start) noexcept nogil
    cdef void take(self, int move, Py_ssize_t row, Py_ssize_t column) noexcept nogil
    cdef inline int passed_kind(self, Py_ssize_t row, Py_ssize_t column) noexcept nogil
    cpdef list found_steps(self)
    cpdef list found_nodes(self, int side)
