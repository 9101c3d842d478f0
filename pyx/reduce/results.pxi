# A reduction's results: their shape, where they are written, and what NumPy warns of.


cdef extern from "numpy/arrayobject.h":
    object PyArray_Scalar(void *data, cnp.dtype dtype, PyObject *base)

cdef str EMPTY_MEAN = "Mean of empty slice", NO_FREEDOM = "Degrees of freedom <= 0 for slice"

cdef struct Results:
    int ndim
    cnp.npy_intp shape[c.LW_MAX_DIMS]
    cnp.npy_intp length  # how many elements go into each
    c.lw_scalar scalars[2]  # in place of 0-d arrays


cdef inline bint is_reduced(Request *request, Call *call, int dim) noexcept:
    return request.axes >> (call.ndim - 1 - dim) & 1


cdef inline void find_shape(Request *request, Call *call, Results *results) noexcept:
    cdef int dim
    results.ndim, results.length = 0, 1
    for dim in range(call.ndim):
        if is_reduced(request, call, dim):
            results.length *= call.shape[dim]
            if not request.keepdims:
                continue
        results.shape[results.ndim] = 1 if is_reduced(request, call, dim) else call.shape[dim]
        results.ndim += 1


cdef inline tuple checked_outs(c.lw_reduction *reduction, Results *results, out):
    """None, or a pair whose items are arrays or None."""
    if out is None:
        return None
    if reduction.statistic != c.LW_MINMAX:
        out = out, None
    elif not isinstance(out, tuple):
        raise TypeError(f"out is of type {type(out).__name__}, expected a tuple of two arrays")
    elif len(out) != 2:
        raise ValueError(f"out has {len(out)} items, expected a tuple of two arrays")
    for array in out:
        if array is not None:
            check_out(array, results.ndim, results.shape)
            if type_of(<cnp.dtype>array_dtype(<PyArray *>array)) != reduction.result_type:
                raise TypeError(_dtypes.wrong_out_dtype(array.dtype, TYPES[reduction.result_type]))
    if out[0] is not None and out[1] is not None:
        check_apart(out[0], out[1])
    return tuple(out)


cdef bint can_write(c.lw_reduction *reduction, tuple outs, PyArray **inputs,
                    size_t count) except -1:
    """Whether the results can go straight to the outs, while the inputs are still being read."""
    cdef size_t index
    first, second = outs
    if locates(reduction.statistic) and reduction.skips:  # it may fail
        return False
    if reduction.statistic == c.LW_MINMAX and (
        first is None or second is None or first.strides != second.strides
        or first.dtype != second.dtype
    ):
        return False
    for out in outs:
        for index in range(0 if out is None else count):
            if inputs[index] != NULL and overlap(inputs[index], <PyArray *>out) != APART:
                return False
    return True


cdef object new_results(Request *request, Call *call, Results *results, PyArray **inputs,
                        size_t count):
    """In the inputs' order in memory, as NumPy's are."""
    cdef bint reused
    cdef int dim
    dtype = dtype_of(request.reduction.result_type)
    if results.ndim <= 1 or call.is_flat:
        return new_result(dtype, results.ndim, results.shape, &reused)
    cdef cnp.npy_intp whole[c.LW_MAX_DIMS]
    for dim in range(call.ndim):
        whole[dim] = call.shape[dim]
        call.shape[dim] = 1 if is_reduced(request, call, dim) else whole[dim]
    made = new_output(call, dtype, inputs, count, &reused)
    for dim in range(call.ndim):
        call.shape[dim] = whole[dim]
    cdef cnp.PyArray_Dims shape = cnp.PyArray_Dims(&results.shape[0], results.ndim)
    if request.keepdims:
        return made
    if is_contiguous(<PyArray *>made):
        return new_result(dtype, results.ndim, results.shape, &reused)
    return cnp.PyArray_Newshape(made, &shape, cnp.NPY_CORDER)


cdef inline void bind_results(Request *request, Call *call, Results *results, first, second,
                              c.lw_operand *operand) noexcept:
    """The operand's strides are 0 so far. Without `first`, the results are scalars."""
    cdef PyArray *array = <PyArray *>first
    cdef int dim, own = 0, type = request.reduction.result_type
    operand.size = 8 if request.reduction.statistic >= c.LW_PARTIAL_SUM else c.LW_SIZE(type)
    if first is None:
        operand.data = <char *>&results.scalars[0]
        request.reduction.plane_step = sizeof(c.lw_scalar)
        return
    operand.data, operand.swapped = array_data(array), array_is_swapped(array)
    second = first if second is None else second
    request.reduction.plane_step = array_data(<PyArray *>second) - operand.data
    for dim in range(call.ndim):
        if not is_reduced(request, call, dim) and call.shape[dim] > 1:
            operand.strides[call.ndim - 1 - dim] = array_strides(array)[own]
        own += request.keepdims or not is_reduced(request, call, dim)


cdef inline object handed_over(c.lw_reduction *reduction, c.lw_scalar *scalar, made, tuple outs,
                               int index):
    if made is None:
        return PyArray_Scalar(scalar, <cnp.dtype>dtype_of(reduction.result_type), NULL)
    out = None if outs is None else outs[index]
    if out is None:
        return scalar_if_0d(made)
    if out is not made:
        out[...] = made
    return out


cdef int warn(str message) except -1:
    warnings.warn(message, RuntimeWarning, 1)
    return 0


cdef object empty_results(Reduction function, Request *request, Results *results, tuple outs):
    """Of an array with no elements."""
    cdef c.lw_statistic statistic = function.statistic
    cdef bint reused
    value = statistic == c.LW_MIN  # for `all`; else 0
    if results.length > 0 or statistic == c.LW_SUM or function.tests_truth:
        pass
    elif statistic <= c.LW_STD:
        warn(EMPTY_MEAN if statistic == c.LW_MEAN else NO_FREEDOM)
        value = NAN
    else:
        raise ValueError(f"x has no elements along axis, expected some for {function.__name__}")
    returned = []
    dtype = dtype_of(request.reduction.result_type)
    for index in range(function.nout):
        made = new_result(dtype, results.ndim, results.shape, &reused)
        made.fill(value)
        returned.append(handed_over(&request.reduction, NULL, made, outs, index))
    return returned[0] if function.nout == 1 else tuple(returned)


cdef int report_findings(Reduction function, c.lw_reduction *reduction) except -1:
    """As NumPy does. With `skip`, a result of no elements is nothing unusual."""
    cdef c.lw_statistic statistic = function.statistic
    cdef bint is_empty = reduction.findings & c.LW_ALL_SKIPPED
    if is_empty and locates(statistic):
        raise ValueError(
            f"x has a slice that is all {'NaN' if function.skips_nan else 'skipped'}, expected an "
            "element in each"
        )
    is_empty &= function.skips_nan
    if is_empty and is_extreme(statistic):
        warn("All-NaN slice encountered")
    elif is_empty and statistic == c.LW_MEAN:
        warn(EMPTY_MEAN)
    elif is_empty and statistic != c.LW_SUM or reduction.findings & c.LW_NO_FREEDOM:
        warn(NO_FREEDOM)
    return 0
