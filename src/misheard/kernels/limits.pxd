cdef Py_ssize_t most_tokens, most_characters, surely_few

cpdef int require_tokens(Py_ssize_t count) except -1 nogil
cpdef int require_characters(Py_ssize_t count) except -1 nogil
cdef int refuse(bint by_tokens) except -1 with gil
