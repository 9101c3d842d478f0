# The memory of new results.


cdef extern from "numpy/arrayobject.h":
    # Takes over a reference to the dtype.
    object PyArray_NewFromDescr(PyTypeObject *, cnp.dtype, int ndim, cnp.npy_intp *shape,
                                cnp.npy_intp *strides, void *data, int flags, PyObject *base)


cdef inline object new_array(dtype, int ndim, cnp.npy_intp *shape, cnp.npy_intp *strides):
    Py_INCREF(dtype)
    try:
        return PyArray_NewFromDescr(
            &PyArray_Type, <cnp.dtype>dtype, ndim, shape, strides, NULL, 0, NULL
        )
    except ValueError:  # NumPy's word for a size that overflows
        raise MemoryError(f"a result of shape {shape_tuple(shape, ndim)} is too large") from None
