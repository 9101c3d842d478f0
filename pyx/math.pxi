# Planners for the math functions. The kernel's own description says what its operands are.


cdef class Math(Function):
    """(one to three arrays, out)"""
    cdef Operation op, exponent
    cdef const c.lw_kernel *example
    cdef bint only_f32

    def __init__(self, declaration, foreign, str op):
        super().__init__(declaration, foreign)
        self.op = operation(op)
        self.exponent = operation("exponent_i64")
        self.only_f32 = self.op.kernels[SCALAR][c.LW_F64] == NULL
        self.example = self.op.kernels[SCALAR][c.LW_F32]
        if self.example == NULL:
            raise ValueError(f"op is {op!r}, expected the name of a float32 kernel")
        self.nout = 1 + (self.example.outputs[1] != c.LW_NONE)

    cdef object plan(self, Call *call, PyObject **arguments):
        cdef Py_ssize_t index
        for index in range(self.nin):
            add_input(call, <object>arguments[index])
        return self.apply(call, self.float_type(call), <object>arguments[self.nin])

    @cython.final
    cdef inline int float_type(self, Call *call) except -1:
        cdef unsigned types = 0
        cdef Argument *argument
        cdef Py_ssize_t index
        for index in range(self.nin):
            argument = &call.arguments[index]
            if argument.number != NULL or self.example.inputs[index] != c.LW_F32:
                continue
            types |= 1u << float_holding(argument.type)
            if self.only_f32 and types != 1u << c.LW_F32:
                given = TYPE_NAMES[argument.type]
                raise TypeError(f"{name_of(call, index)} has dtype {given}, expected float32")
        return promote_all(types) if types else c.LW_F32 if self.only_f32 else c.LW_F64

    @cython.final
    cdef inline object apply(self, Call *call, int type, out, dtype=None):
        # The 16-bit floats go through float32, unless they have a kernel of their own.
        cdef const c.lw_kernel *kernel = kernel_of(call, self.op, type)
        if kernel == NULL:
            kernel = kernel_of(call, self.op, c.LW_F32)
        cdef ptrdiff_t inputs[c.LW_MAX_INPUTS]
        cdef int k
        for k in range(self.nin):
            if c.LW_IS_FLOAT(kernel.inputs[k]):
                if call.arguments[k].number != NULL:
                    as_array(call, k, type, k)  # a Python scalar is rounded to the result's type
                inputs[k] = as_array(call, k, kernel.inputs[k], k)
            else:
                inputs[k] = self.as_integers(call, k, kernel.inputs[k])

        cdef c.lw_step *step = add_step(call, kernel, inputs[0], 0)
        cdef int result_types[c.LW_MAX_OUTPUTS]
        for k in range(self.nin):
            step.input[k] = inputs[k]
        for k in range(self.nout):
            result_types[k] = type if c.LW_IS_FLOAT(kernel.outputs[k]) else kernel.outputs[k]
            step.output[k] = output_index(call) + k
            if kernel.outputs[k] != result_types[k]:
                step.output[k] = c.LW_TEMPORARY(FIRST_RESULT_TEMPORARY + k)
                add_cast(call, step.output[k], kernel.outputs[k], output_index(call) + k, type)
        if self.nout == 1:
            return finish(call, result_types[0], out, dtype)
        return finish_pair(call, result_types, out)

    @cython.final
    cdef ptrdiff_t as_integers(self, Call *call, int index, int type) except? -1:
        """An exponent too large for the type acts as the largest one, of the same parity."""
        cdef Argument *argument = &call.arguments[index]
        if c.LW_IS_FLOAT(argument.type):
            raise TypeError(
                f"{name_of(call, index)} has dtype {TYPE_NAMES[argument.type]}, expected integers"
            )
        cdef int side
        if argument.number != NULL and c.LW_IS_SIGNED(type):
            side = fit(<object>argument.number, type, &argument.value)
            if side != INSIDE and type == c.LW_I64:
                argument.value.i64 = argument.value.i64 & ~1 | <int>(<object>argument.number & 1)
            argument.number = NULL
            argument.type = type
        elif argument.type == c.LW_U64 and type == c.LW_I64:
            add_step(call, kernel_of(call, self.exponent, c.LW_U64),
                     as_array(call, index, c.LW_U64, index), c.LW_TEMPORARY(index))
            return c.LW_TEMPORARY(index)
        return as_array(call, index, type, index, ABOVE)


cdef tuple finish_pair(Call *call, int *types, out):
    if out is None:
        first, second = add_output(call, types[0], None), add_output(call, types[1], None)
        run(call, False)
        return first, second
    if not isinstance(out, tuple):
        raise TypeError(f"out is of type {type(out).__name__}, expected a tuple of two arrays")
    if len(out) != 2:
        raise ValueError(f"out has {len(out)} items, expected a tuple of two arrays")
    first, second = add_output(call, types[0], out[0]), add_output(call, types[1], out[1])
    if first.size and spans_meet(span_of(<PyArray *>first, c.LW_SIZE(types[0])),
                                 span_of(<PyArray *>second, c.LW_SIZE(types[1]))):
        if share_memory(first, second):
            raise ValueError("out's two arrays overlap, expected separate memory")
    run(call, True)
    return first, second


@cython.final
cdef class MakeNan(Math):
    """(code, dtype, out)"""

    cdef object plan(self, Call *call, PyObject **arguments):
        add_input(call, <object>arguments[0])
        cdef int type = c.LW_F32
        dtype = None
        if <object>arguments[1] is not None:
            dtype = parse_dtype(<object>arguments[1])
            type = type_of(dtype)
            if not c.LW_IS_FLOAT(type):
                raise TypeError(f"dtype is {dtype}, expected float16, bfloat16, float32 or float64")
        return self.apply(call, type, <object>arguments[2], dtype)
