# Reading a reduction's options, and the types that follow from them.

cdef str FLOATS = "float16, bfloat16, float32 or float64"
cdef str NUMERIC = "float16, bfloat16, float32, float64, an integer type or bool"
cdef int INDEX_TYPE = c.LW_I64 if sizeof(cnp.npy_intp) == 8 else c.LW_I32


cdef inline PyObject *option(PyObject **arguments, Py_ssize_t index) noexcept:
    """NULL for None. Counting references to that would take a tenth of a small call."""
    return NULL if index < 0 or arguments[index] == <PyObject *>None else arguments[index]


cdef inline bint locates(c.lw_statistic statistic) noexcept:
    return statistic == c.LW_ARGMIN or statistic == c.LW_ARGMAX


cdef inline bint is_extreme(c.lw_statistic statistic) noexcept:
    return c.LW_MIN <= statistic <= c.LW_MINMAX


cdef inline double read_ddof(given) except? -1:
    cdef c.lw_scalar value
    read_exactly("ddof", given, c.LW_F64, &value)
    if not isfinite(value.f64):
        raise ValueError(f"ddof is {given}, expected a finite number")
    return value.f64


cdef inline int kernel_type(c.lw_statistic statistic, int type) noexcept:
    """It holds every value of the type."""
    if type == c.LW_F16 or type == c.LW_BF16:
        return c.LW_F32
    if (statistic == c.LW_VAR or statistic == c.LW_STD) and type < c.LW_U64:
        return c.LW_F32 if type < c.LW_U32 else c.LW_F64
    return type


cdef inline int result_type(c.lw_statistic statistic, int type, PyObject *dtype) except -1:
    if dtype != NULL:
        return chosen_type(<object>dtype, statistic == c.LW_SUM and not c.LW_IS_FLOAT(type))
    if locates(statistic):
        return INDEX_TYPE
    if statistic == c.LW_PARTIAL_SUM:
        return c.LW_F64
    if c.LW_IS_FLOAT(type) or is_extreme(statistic):
        return type
    if statistic != c.LW_SUM:
        return c.LW_F64
    # NumPy sums in its default integer, or in the unsigned one of that size.
    return max(type, INDEX_TYPE - (type != c.LW_BOOL and not c.LW_IS_SIGNED(type)))


cdef int chosen_type(spec, bint may_be_integer) except -1:
    dtype = spec if cnp.PyArray_DescrCheck(spec) else _dtypes.parse_dtype(spec)
    cdef int type = type_of(dtype)
    if not (c.LW_IS_FLOAT(type) or may_be_integer and type > c.LW_BOOL):
        expected = f"an integer type, {FLOATS}" if may_be_integer else FLOATS
        raise TypeError(f"dtype is {dtype}, expected {expected}")
    return type


cdef int read_skip(c.lw_reduction *reduction, skip, int type, bint tests_truth) except -1:
    """It is compared in the elements' own type. A test of truth leaves that to its conversion."""
    cdef c.lw_scalar own
    read_exactly("skip", skip, type, &own)
    if not tests_truth:
        reduction.skips = True
        reduction.skip = converted(own, type, reduction.type)
        reduction.fills = reduction.statistic <= c.LW_MINMAX
        reduction.fill = converted(own, type, reduction.result_type)
    return 0


cdef inline int skip_nan(c.lw_reduction *reduction) except -1:
    reduction.skips = True
    if reduction.type == c.LW_F32:
        reduction.skip.f32 = NAN
    else:
        reduction.skip.f64 = NAN
    # A sum of nothing is 0, and a mean of nothing is NaN by itself.
    reduction.fills = is_extreme(reduction.statistic)
    reduction.fill = reduction.skip
    if reduction.fills and reduction.result_type != reduction.type:
        reduction.fill = converted(reduction.skip, reduction.type, reduction.result_type)
    return 0
