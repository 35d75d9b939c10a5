cimport cython
from libc.stdint cimport int64_t

from misheard.kernels cimport calls
from misheard.kernels.entries cimport EntryTable
from misheard.kernels.phrasing cimport Bounds, Phrases
from misheard.kernels.word_table cimport WordTable

cdef Py_ssize_t CONTEXT, LONGEST_GAP, MOST_RUNS, MOST_FIGURES, LARGEST_WINDOW

@cython.final
cdef class Rewriter:
    cdef EntryTable table
    cdef Phrases ref, hyp
    cdef Bounds ref_tokens, hyp_tokens
    cdef object read
    cdef bint respaces
    cdef Py_ssize_t ref_start, ref_stop, hyp_start, hyp_stop

    cpdef str text(self, written, dict memory)
    cpdef tuple pair(self, ref, hyp, dict memory)
    @cython.locals(
        steps=str, parts=list, done=Py_ssize_t, step=Py_ssize_t, first_error=Py_ssize_t,
        start=Py_ssize_t, at=Py_ssize_t, earliest=Py_ssize_t, latest=Py_ssize_t,
    )
    cdef str after_readings(self, dict memory)
    @cython.locals(ref=str, hyp=str)
    cdef bint may_be_read(self) except -1
    cdef bint has_word(self, str text) except -1
    cdef bint is_figure(self, Py_ssize_t ref_token) except -1
    @cython.locals(size=int64_t)
    cdef str read_window(self, str steps, Py_ssize_t first, Py_ssize_t stop, dict memory)
    @cython.locals(ref_at=Py_ssize_t, hyp_at=Py_ssize_t, is_wrong=bint)
    cdef list uneven_starts(self, str steps, Py_ssize_t first, Py_ssize_t stop)
    @cython.locals(
        ref_token=Py_ssize_t, hyp_token=Py_ssize_t, ref_length=Py_ssize_t, hyp_length=Py_ssize_t,
        offset=Py_ssize_t,
    )
    cdef bint is_uneven(self, Py_ssize_t ref_at, Py_ssize_t hyp_at) except -1
    @cython.locals(last=str)
    cdef int append(self, list parts, str text) except -1

cdef bint has_readings(Phrases side, Py_ssize_t start, Py_ssize_t end) except -1
@cython.locals(at=Py_ssize_t)
cdef bint has_two_figures(str text, Py_ssize_t start, Py_ssize_t end) except -1
cdef bint is_digit(Py_ssize_t code) noexcept
cdef str plain(text)
cdef Py_ssize_t skip(str steps, Py_ssize_t step, bint hits) except -1
cdef Py_ssize_t window_end(str steps, Py_ssize_t first_error) except -1
