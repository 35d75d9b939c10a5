cimport cython
from libc.stdint cimport int32_t, int64_t

from misheard.kernels cimport machine
from misheard.kernels.runtime cimport Buffer, Interrupts

cdef int64_t FRAME, LAYER_BITS, PRIME

@cython.final
cdef class SpeakerSweep:
    cdef Interrupts interrupts
    cdef Buffer event_memory, layer_memory
    cdef int64_t* events
    cdef int32_t* depths
    cdef int32_t* talking
    cdef Py_ssize_t refs, hyps, count, refs_talking, hyps_talking, ref_turns
    cdef readonly Py_ssize_t outside, collars
    cdef readonly int64_t last_speech, checksum

    cpdef int add(self, int64_t layer, int64_t start, int64_t end) except -1
    @cython.locals(start=int64_t, end=int64_t, layer=int64_t)
    cpdef int add_turns(self, turns, dict layers, int64_t collar) except -1
    @cython.locals(
        memory=Buffer, width=Py_ssize_t, size=Py_ssize_t, index=Py_ssize_t, ref=Py_ssize_t,
        hyp=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t, start=int64_t, end=int64_t,
        frames=int64_t,
    )
    cpdef tuple overlaps(self)
    @cython.locals(
        memory=Buffer, bins=Py_ssize_t, index=Py_ssize_t, ref=Py_ssize_t, partner=Py_ssize_t,
        heard=Py_ssize_t, confused=Py_ssize_t, at=Py_ssize_t, kind=Py_ssize_t, start=int64_t,
        end=int64_t, time=int64_t,
    )
    cpdef list errors(self, list partners, bint skip_overlap, int64_t step)
    @cython.locals(layer=Py_ssize_t)
    cdef void start(self) noexcept
    @cython.locals(layer=Py_ssize_t, change=Py_ssize_t, first=Py_ssize_t, end=Py_ssize_t)
    cdef void apply(self, int64_t event) noexcept
    @cython.locals(
        spare_memory=Buffer, width=Py_ssize_t, first=Py_ssize_t, left=Py_ssize_t,
        middle=Py_ssize_t, right=Py_ssize_t, end=Py_ssize_t, index=Py_ssize_t,
    )
    cdef int sort(self) except -1

cpdef int64_t microseconds(double seconds) except? -1
