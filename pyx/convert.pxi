# Planners for cast and affine.


cdef inline int numeric_type(name, dtype) except -1:
    cdef int type = type_of(<cnp.dtype>dtype)
    if type <= c.LW_BOOL:
        raise TypeError(
            f"{name} is {dtype}, expected float16, bfloat16, float32, float64 or an integer type"
        )
    return type


cdef inline int own_type(Call *call, Py_ssize_t index) except -1:
    """An input's type. A Python integer is int64, else uint64, else float64."""
    cdef Argument *argument = &call.arguments[index]
    cdef c.lw_scalar unused
    if argument.number == NULL:
        return argument.type
    if argument.type == c.LW_I64 and fit(<object>argument.number, c.LW_I64, &unused) != INSIDE:
        return c.LW_F64 if fit(<object>argument.number, c.LW_U64, &unused) else c.LW_U64
    return max(argument.type, <int>c.LW_U8)


@cython.final
cdef class Cast(Function):
    """(x, dtype, out)"""

    def __init__(self, declaration, foreign):
        super().__init__(declaration, foreign)
        self.nin = 1

    cdef object plan(self, Call *call, PyObject **arguments):
        add_input(call, <object>arguments[0])
        dtype = parse_dtype(<object>arguments[1])
        cdef int target = numeric_type("dtype", dtype), source = own_type(call, 0)
        add_cast(call, as_array(call, 0, source, 0), source, output_index(call), target)
        return finish(call, target, <object>arguments[2], dtype)


cdef inline bint fits_f32(int type) noexcept:
    return float_holding(type) != c.LW_F64


@cython.final
cdef class Affine(Function):
    """(x, scale, bias, clamp, dtype, out)"""
    # By the result's type: the kernels for arrays of scale and bias, and those for constants.
    cdef list with_arrays, with_constants

    def __init__(self, declaration, foreign):
        super().__init__(declaration, foreign)
        self.with_arrays = [operation(f"affine_{name}") for name in SHORT_TYPE_NAMES]
        self.with_constants = [operation(f"affinec_{name}") for name in SHORT_TYPE_NAMES]

    cdef object plan(self, Call *call, PyObject **arguments):
        cdef int index
        for index in range(3):
            add_input(call, <object>arguments[index])
        dtype, out = <object>arguments[4], <object>arguments[5]
        cdef int source = own_type(call, 0), target = float_holding(source)
        if dtype is not None:
            dtype = parse_dtype(dtype)
            target = numeric_type("dtype", dtype)
        elif cnp.PyArray_Check(out):
            target = numeric_type("out's dtype", <object>array_dtype(<PyArray *>out))
        if c.LW_U64 <= source <= c.LW_I64 and c.LW_U64 <= target <= c.LW_I64:
            raise TypeError(
                f"x has dtype {TYPE_NAMES[source]} and the result {TYPE_NAMES[target]}, expected "
                "at most one 64-bit integer type: computing in float64 would lose digits"
            )

        # The types of the kernel's own input and output, and the one that it computes in.
        cdef int read = source, written = target, working = c.LW_F32
        if not fits_f32(source) or not fits_f32(target):
            read = written = working = c.LW_F64
        elif source == c.LW_BOOL:
            read = c.LW_U8
        cdef ptrdiff_t x = as_array(call, 0, read, 0), scale, bias
        cdef ptrdiff_t result = (output_index(call) if written == target
                                 else c.LW_TEMPORARY(FIRST_RESULT_TEMPORARY))
        cdef c.lw_step *step
        if call.arguments[1].is_single and call.arguments[2].is_single:
            step = add_step(call, kernel_of(call, self.with_constants[written], read), x, result)
            as_constant(call, 1, working, INSIDE, &step.constant[0])
            as_constant(call, 2, working, INSIDE, &step.constant[1])
            read_clamp(<object>arguments[3], working, &step.constant[2])
        else:
            scale = as_array(call, 1, working, 1)
            bias = as_array(call, 2, working, 2)
            step = add_step(call, kernel_of(call, self.with_arrays[written], read), x, result)
            step.input[1] = scale
            step.input[2] = bias
            step.forms[0] = c.lw_form(kernel_of(call, self.with_constants[written], read), 1, 2)
            read_clamp(<object>arguments[3], working, &step.constant[0])
        if written != target:
            add_cast(call, result, written, output_index(call), target)
        return finish(call, target, out, dtype)
