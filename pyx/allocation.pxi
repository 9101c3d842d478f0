# The memory of new results. Large ones get theirs from the cache in csrc/runtime/memory.c.
from cpython.exc cimport PyErr_Clear
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uintptr_t


cdef extern from "runtime/memory.h" nogil:
    enum: LW_LARGE_BYTES
    void *lw_allocate(size_t)
    void *lw_reallocate(void *, size_t)
    void lw_free(void *)
    bint lw_is_reused(const void *)
    size_t lw_kept_bytes()
    size_t lw_get_cache_limit()
    void lw_set_cache_limit(size_t)
    void lw_release_kept()
    void lw_set_huge_pages(bint)


cdef extern from "Python.h":
    int PyTraceMalloc_Track(unsigned int domain, uintptr_t data, size_t size)
    # A cast: Cython takes over the reference, and raises the pending error for NULL.
    object take_reference "(PyObject *)" (PyObject *)


cdef extern from "numpy/arrayobject.h":
    # Takes over a reference to the dtype.
    PyObject *PyArray_NewFromDescr(PyTypeObject *, cnp.dtype, int ndim, cnp.npy_intp *shape,
                                   cnp.npy_intp *strides, void *data, int flags, PyObject *base)
    object PyDataMem_GetHandler()
    PyObject *PyDataMem_DefaultHandler

    ctypedef struct PyArrayObject_fields:
        PyObject *mem_handler


cdef extern from *:
    """
    static void *handler_malloc(void *context, size_t bytes) { return lw_allocate(bytes); }

    static void *handler_calloc(void *context, size_t count, size_t size) {
      size_t bytes;
      return __builtin_mul_overflow(count, size, &bytes) ? NULL : lw_reallocate(NULL, bytes);
    }

    static void *handler_realloc(void *context, void *data, size_t bytes) {
      return lw_reallocate(data, bytes);
    }

    static void handler_free(void *context, void *data, size_t bytes) { lw_free(data); }

    static PyDataMem_Handler cache_handler = {
        "lanewise", 1, {NULL, handler_malloc, handler_calloc, handler_realloc, handler_free}};
    """
    char cache_handler  # only its address is used


# Each array holds a reference, and Python never unloads a module's code.
cdef object cache_capsule = PyCapsule_New(&cache_handler, "mem_handler", NULL)
cdef unsigned int tracemalloc_domain = np.lib.tracemalloc_domain
cdef object configure_cache = None
cdef bint cache_is_configured = False


def on_first_large_result(callback):
    """Have `callback` run before a large result is made, unless the cache's limit is set."""
    global configure_cache
    configure_cache = callback


def get_cache_limit():
    return lw_get_cache_limit() if cache_is_configured else None


def set_cache_limit(size_t size, bint huge_pages):
    global cache_is_configured
    lw_set_huge_pages(huge_pages)
    lw_set_cache_limit(size)
    cache_is_configured = True


def kept_bytes():
    return lw_kept_bytes()


cdef bint has_padding(cnp.dtype dtype) except -1:
    """Whether an element may have bytes that belong to no field."""
    if dtype.type_num != cnp.NPY_VOID:
        return False
    if (<object>dtype).subdtype is not None:
        return has_padding((<object>dtype).base)
    if (<object>dtype).names is None:
        return False
    end = 0
    for name in (<object>dtype).names:
        field, offset = (<object>dtype).fields[name][:2]
        if offset != end or has_padding(field):
            return True
        end += field.itemsize
    return end != dtype.itemsize


cdef inline PyObject *try_array(void *data, dtype, int ndim, cnp.npy_intp *shape,
                                cnp.npy_intp *strides) noexcept:
    """An array on `data`, or on memory from NumPy if that is NULL. NULL on an error."""
    Py_INCREF(dtype)
    return PyArray_NewFromDescr(&PyArray_Type, <cnp.dtype>dtype, ndim, shape, strides, data,
                                cnp.NPY_ARRAY_WRITEABLE if data else 0, NULL)


cdef object retry_array(dtype, int ndim, cnp.npy_intp *shape, cnp.npy_intp *strides):
    """The last try, after memory has run out. NumPy words the error."""
    PyErr_Clear()
    lw_release_kept()
    try:
        return take_reference(try_array(NULL, dtype, ndim, shape, strides))
    except ValueError:  # NumPy's word for a size that overflows
        raise MemoryError(f"a result of shape {shape_tuple(shape, ndim)} is too large") from None


cdef object new_cached_array(dtype, int ndim, cnp.npy_intp *shape, cnp.npy_intp *strides,
                             size_t size):
    if not cache_is_configured:
        configure_cache()
    cdef bint is_padded = has_padding(dtype)
    cdef void *data = lw_reallocate(NULL, size) if is_padded else lw_allocate(size)
    cdef PyObject *made = try_array(data, dtype, ndim, shape, strides) if data else NULL
    if made == NULL:
        lw_free(data)
        return retry_array(dtype, ndim, shape, strides)
    array = take_reference(made)
    # As NumPy does under PyDataMem_SetHandler, which would change the caller's context twice.
    Py_INCREF(cache_capsule)
    (<PyArrayObject_fields *><PyObject *>array).mem_handler = <PyObject *>cache_capsule
    cnp.PyArray_ENABLEFLAGS(<cnp.ndarray>array, cnp.NPY_ARRAY_OWNDATA)
    PyTraceMalloc_Track(tracemalloc_domain, <uintptr_t>data, size)
    return array


cdef inline bint program_has_own_handler() except -1:
    handler = PyDataMem_GetHandler()
    return <PyObject *>handler != PyDataMem_DefaultHandler


cdef inline object new_array(dtype, int ndim, cnp.npy_intp *shape, cnp.npy_intp *strides):
    """An array to be filled. `strides` leave no gaps, and are C order's if NULL."""
    cdef double size = (<cnp.dtype>dtype).itemsize  # cannot overflow, and is exact where it is used
    cdef int dim
    for dim in range(ndim):
        size *= shape[dim]
    if LW_LARGE_BYTES <= size < min(2.0**53, <size_t>-1) and not program_has_own_handler():
        return new_cached_array(dtype, ndim, shape, strides, <size_t>size)
    # A try statement would slow the smallest calls by several percent.
    cdef PyObject *made = try_array(NULL, dtype, ndim, shape, strides)
    return take_reference(made) if made else retry_array(dtype, ndim, shape, strides)


cdef inline bint is_reused(array) noexcept:
    """Whether an array that new_array has just made has its pages already."""
    return (
        (<PyArrayObject_fields *><PyObject *>array).mem_handler == <PyObject *>cache_capsule
        and lw_is_reused(cnp.PyArray_DATA(<cnp.ndarray>array))
    )
