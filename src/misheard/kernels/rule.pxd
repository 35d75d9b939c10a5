cimport cython

@cython.final
cdef class Rule:
    cdef int match_rank, substitution_rank, deletion_rank, insertion_rank
    cdef int substitution, gap
    cdef bint trims, refines
    cdef readonly bint fewest_errors
