# Outputs: allocating them as NumPy would, or checking the caller's.
from libc.stdlib cimport llabs


cdef extern from "numpy/arrayobject.h":
    int PyArray_FailUnlessWriteable(PyArray *, const char *name) except -1


cdef object new_result(dtype, int ndim, cnp.npy_intp *shape, bint *reused):
    result = new_array(dtype, ndim, shape, NULL)
    reused[0] = is_reused(result)
    return result


cdef object new_array_in_order(dtype, int ndim, cnp.npy_intp *shape, int *order):
    """`order` lists the dimensions from the innermost on, each counted from the last."""
    cdef cnp.npy_intp strides[c.LW_MAX_DIMS]
    cdef cnp.npy_intp stride = (<cnp.dtype>dtype).itemsize
    cdef int place
    for place in range(ndim):
        strides[ndim - 1 - order[place]] = stride
        stride *= max(shape[ndim - 1 - order[place]], 1)
    return new_array(dtype, ndim, shape, strides)


cdef inline int compare_dims(PyArray **inputs, size_t count, int a, int b) noexcept:
    """1 if every input that has a say steps less along a than b, -1 if one does not, else 0."""
    cdef int verdict = 0
    cdef size_t index
    cdef ptrdiff_t along_a, along_b
    for index in range(count):
        if inputs[index] != NULL:
            along_a = llabs(stride_from_end(inputs[index], a))
            along_b = llabs(stride_from_end(inputs[index], b))
            if along_a != 0 and along_b != 0:
                if along_a >= along_b:
                    return -1
                verdict = 1
    return verdict


cdef inline object new_array_like_inputs(dtype, int ndim, cnp.npy_intp *shape, PyArray **inputs,
                                         size_t count):
    """A ufunc's order "K": the inputs' order in memory, or C order where they disagree."""
    cdef int order[c.LW_MAX_DIMS]
    cdef int back, place, inner, verdict
    cdef bint c_order = True
    for back in range(ndim):
        place = back
        for inner in range(back - 1, -1, -1):
            verdict = compare_dims(inputs, count, back, order[inner])
            if verdict < 0:
                break
            if verdict > 0:
                place = inner
        for inner in range(back, place, -1):
            order[inner] = order[inner - 1]
        order[place] = back
        c_order &= place == back
    if c_order:
        return new_array(dtype, ndim, shape, NULL)
    return new_array_in_order(dtype, ndim, shape, order)


cdef void sort_dims(PyArray *array, int *order) noexcept:
    """The dimensions, counted from the last, from the least stride to the greatest."""
    cdef cnp.npy_intp *last_stride = array_strides(array) + array_ndim(array) - 1
    cdef int back, place
    for back in range(array_ndim(array)):
        place = back
        while place > 0 and llabs(last_stride[-back]) < llabs(last_stride[-order[place - 1]]):
            order[place] = order[place - 1]
            place -= 1
        order[place] = back


cdef object new_result_like(PyArray *model, dtype, bint *reused):
    """As numpy.empty_like lays it out."""
    cdef int order[c.LW_MAX_DIMS]
    if is_contiguous(model):
        return new_result(dtype, array_ndim(model), array_shape(model), reused)
    sort_dims(model, order)
    result = new_array_in_order(dtype, array_ndim(model), array_shape(model), order)
    reused[0] = is_reused(result)
    return result


cdef bint overlaps_itself(out) except -1:
    cdef PyArray *array = <PyArray *>out
    cdef int order[c.LW_MAX_DIMS]
    cdef int ndim = array_ndim(array), place, dim
    cdef cnp.npy_intp reach = array_item_size(array), step
    if reach == 0 or array_size(array) == 0:
        return False
    sort_dims(array, order)
    for place in range(ndim):
        dim = ndim - 1 - order[place]
        step = llabs(array_strides(array)[dim])
        if array_shape(array)[dim] > 1 and step < reach:
            return has_common_elements(np.asarray(out))
        reach += (array_shape(array)[dim] - 1) * step
    return False


cdef bint has_common_elements(array) except -1:
    """For dimensions that interleave. Any two elements first differ along some axis."""
    while array.ndim > 0:
        if np.may_share_memory(array[:1], array[1:], 100_000):
            return True
        array = array[0, ...]
    return False


cdef int check_out(out, int ndim, cnp.npy_intp *shape) except -1:
    """Everything but the dtype."""
    if not cnp.PyArray_Check(out):
        raise TypeError(f"out is of type {type(out).__name__}, expected an array")
    cdef PyArray *array = <PyArray *>out
    cdef bint same = array_ndim(array) == ndim
    cdef int dim
    for dim in range(ndim if same else 0):
        same &= array_shape(array)[dim] == shape[dim]
    if not same:
        raise ValueError(f"out has shape {out.shape}, expected {shape_tuple(shape, ndim)}")
    if not array_flags(array) & cnp.NPY_ARRAY_WRITEABLE:
        raise ValueError("out is read-only, expected a writable array")
    if not is_contiguous(array) and overlaps_itself(out):
        raise ValueError(
            f"out has strides {out.strides}, so that its elements overlap; expected separate ones"
        )
    # A view that NumPy has marked, such as one from broadcast_arrays, warns here.
    return PyArray_FailUnlessWriteable(array, "out")


cdef int refuse_out_dtype(out, int type) except -1:
    raise TypeError(_dtypes.wrong_out_dtype(out.dtype, types[type]))
