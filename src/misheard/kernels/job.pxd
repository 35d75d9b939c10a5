cdef class Job:
    cdef Py_ssize_t run(self) except -1 nogil
