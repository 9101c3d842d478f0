# Building a call's steps, and running them. A step names its arrays by operand index or as
# LW_TEMPORARY; an input that has to be cast gets the temporary of its place in the step.

cdef enum:
    FIRST_RESULT_TEMPORARY = c.LW_MAX_INPUTS


cdef inline c.lw_step *add_step(Call *call, const c.lw_kernel *kernel, ptrdiff_t first_input,
                                ptrdiff_t output) noexcept:
    cdef c.lw_step *step = &call.program.steps[call.program.step_count]
    call.program.step_count += 1
    step.kernel = kernel
    step.forms[0].kernel = step.forms[1].kernel = NULL
    step.input[0] = first_input
    step.output[0] = output
    return step


cdef inline const c.lw_kernel *kernel_of(Call *call, Operation op, int type) noexcept:
    return op.kernels[call.variant][type]


cdef inline void add_cast(Call *call, ptrdiff_t source, int source_type, ptrdiff_t target,
                          int target_type) noexcept:
    add_step(call, casts[call.variant][source_type][target_type], source, target)


cdef inline ptrdiff_t output_index(Call *call) noexcept:
    return call.program.inputs


cdef inline int as_constant(Call *call, Py_ssize_t index, int type, int allowed_outside,
                            c.lw_scalar *value) except -1:
    """Convert an input that is a single value."""
    cdef Argument *argument = &call.arguments[index]
    if argument.number == NULL:
        value[0] = converted(argument.value, argument.type, type)
    elif fit(<object>argument.number, type, value) & ~allowed_outside:
        out_of_range(name_of(call, index), <object>argument.number, type)
    return 0


cdef inline ptrdiff_t as_array(Call *call, Py_ssize_t index, int type, int temporary,
                               int allowed_outside=INSIDE) except? -1:
    """Where a step finds an input in the type that it wants."""
    cdef Argument *argument = &call.arguments[index]
    if argument.is_single:
        as_constant(call, index, type, allowed_outside, &argument.value)
        argument.type = type
        argument.number = NULL
    elif argument.type != type and not call.is_flat and is_much_repeated(call, argument.array):
        argument.array = keep(call, cast_array(call.variant, argument.array, type))
        argument.type = type
    call.program.operands[index].size = c.LW_SIZE(argument.type)
    if argument.type == type:
        return index
    add_cast(call, index, argument.type, c.LW_TEMPORARY(temporary), type)
    return c.LW_TEMPORARY(temporary)


cdef bint is_much_repeated(Call *call, PyArray *array) noexcept:
    """Whether casting it once, in little memory, beats casting it for every tile."""
    cdef double size = cnp.PyArray_SIZE(<cnp.ndarray>array), total = 1
    cdef int dim
    for dim in range(call.ndim):
        total *= call.shape[dim]
    return call.program.inputs <= 3 and size <= 16384 and total >= 4 * size + 4096


cdef object cast_array(int variant, PyArray *array, int type):
    cdef Call call
    begin_call(&call, None, variant)
    try:
        add_input(&call, np.asarray(<object>array))
        add_cast(&call, as_array(&call, 0, call.arguments[0].type, 0), call.arguments[0].type,
                 output_index(&call), type)
        return finish(&call, type, None)
    finally:
        end_call(&call)


cdef inline void bind_operand(Call *call, size_t index, ptrdiff_t *strides) noexcept:
    cdef Argument *argument = &call.arguments[index]
    cdef c.lw_operand *operand = &call.program.operands[index]
    cdef int dim
    operand.strides = strides
    operand.data = <char *>&argument.value if argument.is_single else array_data(argument.array)
    operand.swapped = not argument.is_single and array_is_swapped(argument.array)
    if call.is_flat:
        strides[0] = 0 if argument.is_single else operand.size
    else:
        for dim in range(call.ndim):
            strides[dim] = 0 if argument.is_single else stride_from_end(argument.array, dim)


cdef inline int run(Call *call, bint has_out) except -1:
    cdef c.lw_program *program = &call.program
    cdef size_t count = program.inputs + program.outputs, index
    cdef ptrdiff_t size = 1
    cdef int dim
    for dim in range(call.ndim):
        program.shape[dim] = call.shape[call.ndim - 1 - dim]
        size *= program.shape[dim]
    if size == 0:
        return 0
    program.ndim = call.ndim
    if call.is_flat:
        program.ndim = 1
        program.shape[0] = size
    if has_out:
        for index in range(program.inputs, count):
            separate_from_inputs(call, index)

    cdef ptrdiff_t inline_strides[INLINE_STRIDES]
    cdef ptrdiff_t *strides = inline_strides
    if count * program.ndim > INLINE_STRIDES:
        strides = <ptrdiff_t *>array_data(keep(call, np.empty((count, program.ndim), np.intp)))
    for index in range(count):
        bind_operand(call, index, strides + index * program.ndim)

    cdef size_t work = c.lw_work(program)
    cdef bint done
    if work < c.LW_PARALLEL_WORK:
        done = c.lw_run(program, work)
    else:
        with nogil:
            done = c.lw_run(program, work)
    if not done:
        raise MemoryError("no room for this thread's scratch memory")
    return 0


cdef inline object finish(Call *call, int type, out, dtype=None):
    """Run a program that has one output, and return that."""
    result = add_output(call, type, out, dtype)
    run(call, out is not None)
    return result
