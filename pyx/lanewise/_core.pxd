# What the other compiled modules use of the core.
from arrays cimport PyArray

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.object cimport PyObject

cdef enum:
    MAX_VARIANTS = 8
    MAX_PARAMETERS = 10

# How an input lies to an output.
cdef enum Overlap:
    APART, SAME_VIEW, PARTIAL


cdef class Kernel:
    cdef const c.lw_kernel *kernel


cdef class Function:
    cdef void *vectorcall
    cdef dict __dict__
    cdef object __weakref__
    cdef object declaration, interop
    cdef readonly object operation
    cdef readonly tuple parameters
    cdef tuple keywords
    cdef Py_ssize_t index_of_keyword[2 * MAX_PARAMETERS]
    cdef Py_ssize_t positional, required, last
    # How many of the first parameters are arrays, and how many results there are.
    cdef readonly Py_ssize_t nin, nout

    cdef object dispatch(self, PyObject **arguments)
    cdef object compute(self, PyObject **arguments)

    @cython.final
    cdef object delegate(self, PyObject **arguments)


cpdef int current_variant() except -1
cdef int type_of(cnp.dtype dtype) except -1
cdef object dtype_of(int type)
cdef bint is_plain(given) noexcept
cdef int read_exactly(name, given, int type, c.lw_scalar *value) except -1

cdef object new_result(dtype, int ndim, cnp.npy_intp *shape, bint *reused)
cdef object new_result_like(PyArray *model, dtype, bint *reused)
cdef int check_out(out, int ndim, cnp.npy_intp *shape) except -1
cdef int check_apart(first, second) except -1
cdef Overlap overlap(PyArray *input, PyArray *out) except *
cdef int run_roll(c.lw_roll *roll, const c.lw_line_shifts *shifts, int variant,
                  size_t work) except -1
