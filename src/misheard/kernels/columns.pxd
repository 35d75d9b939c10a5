cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from misheard.kernels cimport machine
from misheard.kernels.buffer cimport Buffer
from misheard.kernels.machine cimport Twin
from misheard.kernels.pulse cimport Pulse

cdef Py_ssize_t FEWEST_TWINNED

@cython.final
cdef class Column:
    cdef Buffer rise_memory, fall_memory, match_memory, carry_memory, step_memory
    cdef Pulse pulse
    cdef int32_t* ref
    cdef int32_t* hyp
    cdef int32_t* stripe
    cdef uint8_t* carries
    cdef uint64_t* rises
    cdef uint64_t* falls
    cdef uint64_t* matches
    cdef uint64_t* steps
    cdef Py_ssize_t n, blocks, top, bottom, top_cost, table_size

    @cython.locals(symbol_bits=int32_t)
    cdef int load(self, int32_t* ref, Py_ssize_t n, int32_t* hyp, Py_ssize_t m) except -1 nogil
    cdef void rewind(self) noexcept nogil
    cdef Py_ssize_t change(self, Py_ssize_t block) noexcept nogil
    @cython.locals(block=Py_ssize_t, rows=uint64_t)
    cdef Py_ssize_t cost_at(self, Py_ssize_t row) noexcept nogil
    cdef Py_ssize_t step_to(self, Py_ssize_t row) noexcept nogil
    cdef void drop_top(self) noexcept nogil
    cdef void set_bottom(self, Py_ssize_t bottom) noexcept nogil
    cdef int advance(self, Py_ssize_t start, Py_ssize_t count, bint record) except -1 nogil
    @cython.locals(row=Py_ssize_t)
    cdef inline void mark(self, Py_ssize_t block, Py_ssize_t table) noexcept nogil
    @cython.locals(row=Py_ssize_t)
    cdef inline void unmark(self, Py_ssize_t block, Py_ssize_t table) noexcept nogil
    cdef inline void advance_any_tile(
        self, Py_ssize_t block, Py_ssize_t count, bint record
    ) noexcept nogil
    @cython.locals(rises=uint64_t[4], falls=uint64_t[4])
    cdef inline void advance_tile(
        self, Py_ssize_t block, int lanes, Py_ssize_t table, Py_ssize_t start, Py_ssize_t end,
        bint record
    ) noexcept nogil
    cdef Py_ssize_t advance_twinned(self, Py_ssize_t count) noexcept nogil
    @cython.locals(
        rises=Twin[4], falls=Twin[4], low_bits=Twin, carry=Twin, carry_rise=Twin, carry_fall=Twin,
        rise=Twin, free=Twin, rise_across=Twin, fall_across=Twin, shifted_rise=Twin,
        shifted_fall=Twin,
    )
    cdef void advance_twins(
        self, Py_ssize_t block, Py_ssize_t table, Py_ssize_t lead, Py_ssize_t count
    ) noexcept nogil
    cdef bint enters(self, Py_ssize_t column, Py_ssize_t row, int way) noexcept nogil

cdef Py_ssize_t count_bits(uint64_t bits) noexcept nogil
