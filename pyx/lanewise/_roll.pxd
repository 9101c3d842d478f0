cimport runtime as c
from libc.stddef cimport ptrdiff_t


cdef int read_shifts(c.lw_roll *roll, shift, axis, ptrdiff_t size) except -1
