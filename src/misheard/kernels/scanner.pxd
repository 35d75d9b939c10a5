cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint64_t

from misheard.kernels cimport machine
from misheard.kernels.entries cimport EntryTable
from misheard.kernels.runtime cimport Buffer

cdef int32_t UNSCANNABLE, REPLACED, ABSORBED

@cython.final
cdef class Scanner:
    cdef Buffer memory, replaced_memory
    cdef void* storage
    cdef int32_t* chars
    cdef Py_ssize_t length, room, size, tokens, scripts, tag_end, suffix_at, changed_at, changed_to
    cdef int width

    @cython.locals(is_copy=bint)
    cdef int scan(self, PyObject* text, EntryTable table) except -1 nogil
    cdef inline int scan_storage(self, EntryTable table) except -2 nogil
    cdef inline int scan_by_width(self, bint joins, bint spaces, EntryTable table) except -2 nogil
    @cython.locals(
        index=Py_ssize_t, size=Py_ssize_t, joined=Py_ssize_t, seen=int32_t, previous=int32_t,
        char=int32_t,
    )
    cdef inline int scan_as(self, int width, bint joins, bint spaces, EntryTable table) except -2 nogil
    cdef inline Py_ssize_t code_at(self, Py_ssize_t index) noexcept nogil
    cdef int32_t resolve(self, Py_ssize_t index, Py_ssize_t size, EntryTable table) except -2 nogil
    cdef int32_t combine(
        self, Py_ssize_t index, Py_ssize_t size, Py_ssize_t code, EntryTable table
    ) except -2 nogil
    cdef void change(
        self, Py_ssize_t index, Py_ssize_t size, Py_ssize_t code, int32_t entry
    ) noexcept nogil
    cdef int32_t kind_bit(self, Py_ssize_t index, EntryTable table) except -1 nogil
    @cython.locals(closer=Py_ssize_t)
    cdef bint pass_tag(self, Py_ssize_t index) noexcept nogil
    cdef uint64_t fingerprint(self) noexcept nogil
    cdef str spaced(self, Buffer memory)

cdef uint64_t mix(uint64_t state) noexcept nogil
cdef bint is_letter(Py_ssize_t code) noexcept nogil
cdef bint is_in_name(Py_ssize_t code) noexcept nogil
cdef bint is_between_bars(Py_ssize_t code) noexcept nogil
