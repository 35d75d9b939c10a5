cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from misheard.kernels cimport machine
from misheard.kernels.lattices cimport graph
from misheard.kernels.lattices.costs cimport Costs
from misheard.kernels.lattices.graph cimport Graph
from misheard.kernels.lattices.remaining cimport Remaining
from misheard.kernels.rule cimport Rule
from misheard.kernels.runtime cimport Buffer, Interrupts

cdef int MATCH, SUBSTITUTION, DELETION, INSERTION, EARLIER, LATEST
cdef int64_t OUTSIDE, MANY_ERRORS

@cython.final
cdef class LatticeTable:
    cdef Graph ref, hyp
    cdef Rule rule
    cdef Costs costs
    cdef Buffer memory, cell_memory, stack_memory, offset_memory
    cdef Remaining remaining
    cdef Interrupts interrupts
    cdef int32_t* slot
    cdef int32_t* low
    cdef int32_t* high
    cdef int32_t* holder
    cdef int32_t* matched_by
    cdef int32_t* alike_start
    cdef int32_t* alike
    cdef int64_t* cells
    cdef int64_t* move_offsets
    cdef uint8_t* moves
    cdef Py_ssize_t slots, symbols, row, column
    cdef int64_t bound, final_bound

    @cython.locals(pairs=Py_ssize_t)
    cdef int load(self, Graph ref, Graph hyp, Rule rule, Py_ssize_t symbols, dict alike) except -1
    cdef int prepare_bound(self, int64_t errors) except -1
    cdef int aim_at_end(self, int64_t errors) except -1 nogil
    cdef int list_alike(self, Py_ssize_t symbols, dict alike) except -1
    cdef void assign_slots(self) noexcept nogil
    cdef Py_ssize_t save(self, Py_ssize_t top) except -1 nogil
    cdef int restore(self, Py_ssize_t top) except -1 nogil
    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t fill(self, Py_ssize_t row, Py_ssize_t at) except -1 nogil
    @cython.locals(errors=int64_t)
    cdef inline bint can_reach_goal(self, Py_ssize_t row, Py_ssize_t column) noexcept nogil
    cdef int64_t cell(self, Py_ssize_t slot, Py_ssize_t column) noexcept nogil
    @cython.locals(moves_at=Py_ssize_t)
    cdef void fill_join(self, Py_ssize_t row, Py_ssize_t at) noexcept nogil
    @cython.locals(
        insertion_first=int64_t, left=int64_t, up=int64_t, diagonal=int64_t, latest=int64_t,
        best=int64_t, low=Py_ssize_t, high=Py_ssize_t, end=Py_ssize_t, column=Py_ssize_t,
        previous=Py_ssize_t, symbol=int32_t, moves_at=Py_ssize_t,
    )
    cdef void fill_word(self, Py_ssize_t row, Py_ssize_t at) noexcept nogil
    cdef int64_t gap_cost(self, int kind) noexcept nogil
    cdef inline int64_t total(self, int64_t cost) noexcept nogil
    cdef inline bint wins(self, int paired, int gap) noexcept nogil
