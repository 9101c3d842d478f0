# What lanewise._fuse uses, to reduce a formula's tiles.
cimport cython
cimport runtime as c
from cpython.object cimport PyObject
from libc.stdint cimport uint64_t

from lanewise._core cimport Binding, Call, Elementwise, Function, Plan

# A call's options, once they are checked.
cdef struct Request:
    c.lw_reduction reduction
    uint64_t axes  # a bit for each reduced axis, counted from the last
    bint keepdims
    bint converts  # the values are not `x`, but `conversion(x, dtype, skip)`
    PyObject *conversion_arguments[4]  # the first is left to the caller


@cython.final
cdef class Reduction(Function):
    cdef c.lw_statistic statistic
    cdef bint skips_nan, tests_truth
    cdef Elementwise conversion
    # Each is -1 if there is no such parameter.
    cdef Py_ssize_t dtype_index, ddof_index, keepdims_index, skip_index

    cdef int read_options(self, Request *request, int type, int ndim,
                          PyObject **arguments) except -1
    # The plan's one output has the call's shape, and `binding.arrays` has room for it.
    cdef object run(self, Request *request, Call *call, Plan plan, Binding *binding, out)
