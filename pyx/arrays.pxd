# NumPy's arrays through their raw accessors, which cost no reference counting.
cdef extern from *:
    """
    #define NPY_TARGET_VERSION NPY_2_0_API_VERSION
    """

cimport numpy as cnp
from cpython.object cimport PyObject, PyTypeObject
from libc.stddef cimport ptrdiff_t


cdef extern from "numpy/arrayobject.h":
    ctypedef struct PyArray "PyArrayObject":
        pass
    PyTypeObject PyArray_Type
    int array_ndim "PyArray_NDIM"(PyArray *) nogil
    cnp.npy_intp *array_shape "PyArray_DIMS"(PyArray *) nogil
    cnp.npy_intp *array_strides "PyArray_STRIDES"(PyArray *) nogil
    cnp.npy_intp array_item_size "PyArray_ITEMSIZE"(PyArray *) nogil
    char *array_data "PyArray_BYTES"(PyArray *) nogil
    int array_flags "PyArray_FLAGS"(PyArray *) nogil
    bint array_is_swapped "PyArray_ISBYTESWAPPED"(PyArray *) nogil
    PyObject *array_dtype "(PyObject *)PyArray_DESCR"(PyArray *) nogil
    PyObject *array_base "PyArray_BASE"(PyArray *) nogil
    object PyArray_ToScalar(void *data, PyArray *)


cdef inline bint is_contiguous(PyArray *array) noexcept:
    return array_flags(array) & cnp.NPY_ARRAY_C_CONTIGUOUS != 0


cdef inline cnp.npy_intp element_count(const cnp.npy_intp *shape, int ndim) noexcept:
    cdef cnp.npy_intp count = 1
    cdef int dim
    for dim in range(ndim):
        count *= shape[dim]
    return count


cdef inline cnp.npy_intp array_size(PyArray *array) noexcept:
    return element_count(array_shape(array), array_ndim(array))


cdef inline tuple shape_tuple(const cnp.npy_intp *shape, int ndim):
    return tuple([shape[dim] for dim in range(ndim)])


cdef inline ptrdiff_t stride_from_end(PyArray *array, int back) noexcept:
    """The broadcast stride of the dimension that is `back` before the last."""
    cdef int dim = array_ndim(array) - 1 - back
    return 0 if dim < 0 or array_shape(array)[dim] == 1 else array_strides(array)[dim]


cdef inline object scalar_if_0d(result):
    cdef PyArray *array = <PyArray *>result
    if array_ndim(array) > 0:
        return result
    return PyArray_ToScalar(array_data(array), array)
