# A call's outputs: allocating them as NumPy would, or checking the caller's.
from libc.stdlib cimport labs


cdef inline ptrdiff_t stride_from_end(PyArray *array, int back) noexcept:
    """The broadcast stride of the dimension that is `back` before the last."""
    cdef int dim = array_ndim(array) - 1 - back
    return 0 if dim < 0 or array_shape(array)[dim] == 1 else array_strides(array)[dim]


cdef inline int compare_dims(Call *call, int a, int b) noexcept:
    """1 if every input that has a say steps less along a than b, -1 if one does not, else 0."""
    cdef int verdict = 0
    cdef size_t index
    cdef ptrdiff_t along_a, along_b
    for index in range(call.program.inputs):
        if not call.arguments[index].is_single:
            along_a = labs(stride_from_end(call.arguments[index].array, a))
            along_b = labs(stride_from_end(call.arguments[index].array, b))
            if along_a != 0 and along_b != 0:
                if along_a >= along_b:
                    return -1
                verdict = 1
    return verdict


cdef inline object new_array_like_inputs(Call *call, dtype, int type):
    """NumPy's order "K": the inputs' order in memory, or C order where they disagree."""
    cdef int order[c.LW_MAX_DIMS]
    cdef cnp.npy_intp strides[c.LW_MAX_DIMS]
    cdef int back, place, inner, verdict
    cdef bint c_order = True
    for back in range(call.ndim):
        place = back
        for inner in range(back - 1, -1, -1):
            verdict = compare_dims(call, back, order[inner])
            if verdict < 0:
                break
            if verdict > 0:
                place = inner
        for inner in range(back, place, -1):
            order[inner] = order[inner - 1]
        order[place] = back
        c_order &= place == back
    if c_order:
        return new_array(dtype, call.ndim, call.shape, NULL)
    cdef cnp.npy_intp stride = c.LW_SIZE(type)
    for place in range(call.ndim):
        strides[call.ndim - 1 - order[place]] = stride
        stride *= max(call.shape[call.ndim - 1 - order[place]], 1)
    return new_array(dtype, call.ndim, call.shape, strides)


cdef inline int check_out(out, int ndim, cnp.npy_intp *shape) except -1:
    """Everything but the dtype."""
    if not cnp.PyArray_Check(out):
        raise TypeError(f"out is of type {type(out).__name__}, expected an array")
    cdef PyArray *array = <PyArray *>out
    cdef bint same = array_ndim(array) == ndim, repeats = False, empty = False
    cdef int dim
    for dim in range(ndim if same else 0):
        same &= array_shape(array)[dim] == shape[dim]
        repeats |= shape[dim] > 1 and array_strides(array)[dim] == 0
        empty |= shape[dim] == 0
    if not same:
        raise ValueError(f"out has shape {out.shape}, expected {shape_tuple(shape, ndim)}")
    if not array_flags(array) & cnp.NPY_ARRAY_WRITEABLE:
        raise ValueError("out is read-only, expected a writable array")
    if repeats and not empty:
        raise ValueError(f"out has strides {out.strides}, expected none of 0 on a longer axis")
    return 0


cdef inline object add_output(Call *call, int type, out, dtype=None):
    """Return `out`, checked, or a new array. `dtype` may give a new one another byte order."""
    if out is not None:
        check_out(out, call.ndim, call.shape)
        if type_of(<cnp.dtype>array_dtype(<PyArray *>out)) != type:
            raise TypeError(f"out has dtype {out.dtype}, expected {TYPE_NAMES[type]}")
        call.is_flat &= array_flags(<PyArray *>out) & cnp.NPY_ARRAY_C_CONTIGUOUS != 0
        result = out
    else:
        if dtype is None:
            dtype = dtypes[type]
        if call.is_flat:
            result = new_array(dtype, call.ndim, call.shape, NULL)
        else:
            result = new_array_like_inputs(call, dtype, type)
    cdef size_t index = call.program.inputs + call.program.outputs
    call.program.cold_outputs = out is not None
    call.program.outputs += 1
    call.program.operands[index].size = c.LW_SIZE(type)
    call.arguments[index].array = <PyArray *>result
    call.arguments[index].type = type
    call.arguments[index].is_single = False
    return result


cdef struct Span:
    char *begin
    char *end


cdef inline Span span_of(PyArray *array, ptrdiff_t item_size) noexcept:
    """The bytes from a non-empty array's lowest to its highest."""
    cdef Span span = Span(array_data(array), array_data(array) + item_size)
    cdef ptrdiff_t reach
    cdef int dim
    for dim in range(array_ndim(array)):
        reach = (array_shape(array)[dim] - 1) * array_strides(array)[dim]
        if reach < 0:
            span.begin += reach
        else:
            span.end += reach
    return span


cdef inline bint spans_meet(Span a, Span b) noexcept:
    return a.begin < b.end and b.begin < a.end


cdef bint is_same_view(PyArray *a, PyArray *out) noexcept:
    cdef int back
    for back in range(array_ndim(out)):
        if stride_from_end(a, back) != stride_from_end(out, back):
            return False
    return array_data(a) == array_data(out)


cdef bint share_memory(a, b) except -1:
    # Interleaved views, such as two channels of one image, are told apart in a few steps.
    return np.may_share_memory(a, b, 1000)


cdef object compact_copy(array):
    """What a view repeats by broadcasting is copied once."""
    return array[tuple([slice(None if stride else 1) for stride in array.strides])].copy("K")


cdef inline int separate_from_inputs(Call *call, size_t output) except -1:
    """Copy the inputs that writing this output would change before they are read."""
    cdef Argument *out = &call.arguments[output]
    cdef Argument *argument
    cdef Span written = span_of(out.array, c.LW_SIZE(out.type))
    cdef size_t index
    for index in range(call.program.inputs):
        argument = &call.arguments[index]
        if argument.is_single:
            continue
        if not spans_meet(written, span_of(argument.array, c.LW_SIZE(argument.type))):
            continue
        if (c.LW_SIZE(argument.type) == c.LW_SIZE(out.type)
                and is_same_view(argument.array, out.array)):
            call.program.cold_outputs = False
        elif share_memory(<object>argument.array, <object>out.array):
            argument.array = keep(call, compact_copy(<object>argument.array))
    return 0
