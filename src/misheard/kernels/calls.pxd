cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t

from misheard.kernels cimport limits, machine
from misheard.kernels.entries cimport EntryTable
from misheard.kernels.pair cimport Pair
from misheard.kernels.rule cimport Rule
from misheard.kernels.runtime cimport Buffer, Interrupts, Task
from misheard.kernels.tally cimport Tally

cdef Py_ssize_t LONG_TEXT, HUGE_TEXT
cdef int MEASURE_BATCH, COUNT_BATCH, DISTANCE, TRACE
cdef list idle_workers
cdef Rule default_rule

cdef class Worker(Task):
    cdef Pair pair
    cdef Tally tally
    cdef Interrupts interrupts
    cdef EntryTable table
    cdef Buffer row_memory, deferred_memory, text_memory
    cdef PyObject** refs
    cdef PyObject** hyps
    cdef int32_t* rows
    cdef int32_t* deferred
    cdef int task
    cdef Py_ssize_t size
    cdef int64_t errors, ref_len

    cdef Py_ssize_t run(self) except -1 nogil
    cdef Py_ssize_t perform(self, int task) except -1
    cdef list run_batch(self, int task, list refs, list hyps, EntryTable table)

cdef Worker acquire()
cdef release(Worker worker)
cpdef pair_rate(ref, hyp, EntryTable table)
cpdef pair_alignment(ref, hyp, EntryTable table, Rule rule=*)
cpdef str pair_operations(ref, hyp, EntryTable table)
cpdef spaced_tokens(text, EntryTable table)
cpdef measure_batch(list refs, list hyps, EntryTable table)
cpdef count_batch(list refs, list hyps, EntryTable table, Rule rule=*, bint postpones=*)
@cython.locals(head=Py_ssize_t, tail=Py_ssize_t, size=Py_ssize_t)
cpdef str sequence_operations(ref, hyp, Rule rule)
cdef tuple items(sequence)
@cython.locals(numbers=dict)
cdef load_items(Worker worker, tuple left, tuple right)
cdef load_codes(Worker worker, PyObject* left, PyObject* right)
cdef void copy_codes(PyObject* text, int32_t* codes) noexcept nogil
cdef Py_ssize_t symbol_distance(Worker worker) except -1
