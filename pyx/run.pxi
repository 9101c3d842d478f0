# Binding a plan to arrays, and running it. `arrays` has one item for each of the plan's inputs and
# outputs, which is NULL where an input is a constant.


cdef extern from "numpy/ufuncobject.h":
    int PyUFunc_GiveFloatingpointErrors(const char *name, int errors) except -1
    enum:
        NPY_FPE_DIVIDEBYZERO, NPY_FPE_OVERFLOW

cdef str NO_SCRATCH = "no room for this thread's scratch memory"


cdef object compact(array):
    """What a view repeats by broadcasting, once."""
    return array[tuple([slice(None if stride else 1) for stride in array.strides])]


cdef object copied(array):
    cdef bint reused
    copy = new_result_like(<PyArray *>array, array.dtype, &reused)
    copy_into(copy, array)
    return copy


cdef inline list separate(Call *call, Plan plan, Binding *binding, c.lw_operand *operands):
    """Keep the outputs from changing inputs before they are read.

    Returns None, or pairs of an output and the array that stands in for it.
    """
    cdef list detours = None, images, clashes
    cdef size_t output, input
    cdef PyArray *out
    cdef Span written
    cdef Overlap found
    for output in range(binding.first_given, binding.first_given + binding.given):
        out = binding.arrays[output]
        written = span_of(out)
        images = images_in_mapping(binding.arrays, plan.plan.inputs, out)
        clashes = None
        for input in range(plan.plan.inputs):
            if binding.arrays[input] == NULL:
                continue
            found = overlap_through(
                None if images is None else images[input], binding.arrays[input], out, written
            )
            if found == SAME_VIEW and operands[input].offsets == NULL:
                binding.cold_outputs = False
                operands[output].deferred |= plan.ports[input].step > plan.ports[output].step
            elif found != APART:
                clashes = clashes or []
                clashes.append(input)
        if clashes is not None:
            detours = avoid_clashes(call, binding, clashes, output, detours)
    return detours


cdef list avoid_clashes(Call *call, Binding *binding, list inputs, size_t output, list detours):
    """Copy the inputs or, if that is less, make the result elsewhere."""
    cdef bint reused
    cdef size_t input
    out = <object>binding.arrays[output]
    views = [compact(<object>binding.arrays[input]) for input in inputs]
    if sum([view.nbytes for view in views]) <= out.nbytes:
        for input, view in zip(inputs, views):
            binding.arrays[input] = <PyArray *>keep(call, copied(view))
        return detours
    stand_in = new_result_like(<PyArray *>out, out.dtype, &reused)
    binding.arrays[output] = <PyArray *>stand_in
    return [*(detours or ()), (out, stand_in)]


cdef inline void bind_operand(Call *call, PyArray *array, c.lw_operand *operand) noexcept:
    cdef int dim
    operand.data = array_data(array)
    operand.swapped = array_is_swapped(array)
    if call.is_flat:
        operand.strides[0] = operand.size
    else:
        for dim in range(call.ndim):
            operand.strides[dim] = stride_from_end(array, dim)


cdef inline int run_program(c.lw_program *program) except -1:
    cdef size_t work = c.lw_work(program)
    cdef bint done
    if work < c.LW_PARALLEL_WORK:
        done = c.lw_run(program, work)
    else:
        watch_signals()
        with nogil:
            done = c.lw_run(program, work)
        end_watch()
    if not done:
        raise MemoryError(NO_SCRATCH)
    return 0


cdef int run_plan(Call *call, Plan plan, Binding *binding) except -1:
    """Run it on the call's shape, and return the faults that its kernels report."""
    cdef size_t size = element_count(call.shape, call.ndim)
    cdef unsigned faults = 0
    cdef char **slots
    if size == 0:
        return 0
    if call.is_flat and c.lw_is_short(&plan.plan, size):
        slots = <char **>reserve(
            call, (plan.plan.inputs + plan.plan.outputs + plan.plan.temporaries) * sizeof(char *)
        )
        if are_ready(plan, binding, size, slots):
            if not c.lw_run_short(&plan.plan, slots, binding.constants, size, &faults):
                raise MemoryError(NO_SCRATCH)
            return faults
    return run_tiles(call, plan, binding, size)


cdef inline bint are_ready(Plan plan, Binding *binding, size_t size, char **slots) noexcept:
    """Whether kernels can work on the contiguous arrays as they are. Notes their addresses."""
    cdef size_t index, output
    cdef PyArray *array
    for index in range(plan.plan.inputs + plan.plan.outputs):
        array = binding.arrays[index]
        if array == NULL:
            if size > 1 and plan.ports[index].step >= 0:
                return False
            slots[index] = <char *>&binding.constants[plan.ports[index].constant]
        elif array_is_swapped(array):
            return False
        else:
            slots[index] = array_data(array)
    cdef Port *read
    cdef Port *written
    for output in range(binding.first_given, binding.first_given + binding.given):
        written = &plan.ports[output]
        if lender_of(binding.arrays[output]) != NULL and has_lent_input(plan, binding):
            return False
        for index in range(plan.plan.inputs):
            read = &plan.ports[index]
            if slots[index] == slots[output]:
                if read.size != written.size or read.step > written.step:
                    return False
            elif (slots[index] < slots[output] + size * written.size
                  and slots[output] < slots[index] + size * read.size):
                return False
    return True


cdef bint has_lent_input(Plan plan, Binding *binding) noexcept:
    cdef size_t index
    for index in range(plan.plan.inputs):
        if binding.arrays[index] != NULL and lender_of(binding.arrays[index]) != NULL:
            return True
    return False


cdef list bind_program(Call *call, Plan plan, Binding *binding, size_t size, c.lw_program *program):
    """Returns what `separate` does."""
    cdef size_t count = plan.plan.inputs + plan.plan.outputs, index
    cdef int dim
    for dim in range(call.ndim):
        program.shape[dim] = call.shape[call.ndim - 1 - dim]
    program.ndim = call.ndim
    if call.is_flat:
        program.ndim = 1
        program.shape[0] = size

    cdef size_t room = program.ndim + 2  # a walk over rows may add dimensions of extent 1
    cdef c.lw_operand *operands = <c.lw_operand *>reserve(
        call, count * (sizeof(c.lw_operand) + room * sizeof(ptrdiff_t))
    )
    cdef ptrdiff_t *strides = <ptrdiff_t *>(operands + count)
    for index in range(count):
        operands[index].strides = strides + index * room
        operands[index].size = plan.ports[index].size
        operands[index].deferred = False
        operands[index].offsets = NULL
        if binding.offsets != NULL and index < plan.plan.inputs and binding.offsets[index] != NULL:
            operands[index].offsets = <ptrdiff_t *>reserve(call, room * sizeof(ptrdiff_t))
            for dim in range(call.ndim):
                operands[index].offsets[dim] = binding.offsets[index][dim]
    cdef list detours = separate(call, plan, binding, operands) if binding.given else None
    for index in range(count):
        if binding.arrays[index] != NULL:
            bind_operand(call, binding.arrays[index], &operands[index])
        else:
            operands[index].data = <char *>&binding.constants[plan.ports[index].constant]
            operands[index].swapped = False
            for dim in range(program.ndim):
                operands[index].strides[dim] = 0

    program.plan = &plan.plan
    program.operands = operands
    program.constants = binding.constants
    program.movers = &movers[call.variant]
    program.cold_outputs = binding.cold_outputs
    program.faults = 0
    return detours


cdef int run_tiles(Call *call, Plan plan, Binding *binding, size_t size) except -1:
    cdef c.lw_program program
    cdef list detours = bind_program(call, plan, binding, size, &program)
    run_program(&program)
    if detours is not None:
        for out, stand_in in detours:
            copy_into(out, stand_in)
    return program.faults


cdef int report_faults(str name, int faults) except -1:
    """Warn or raise, as numpy.errstate says."""
    return PyUFunc_GiveFloatingpointErrors(
        name.encode(),
        (NPY_FPE_DIVIDEBYZERO if faults & c.LW_DIVIDED_BY_ZERO else 0)
        | (NPY_FPE_OVERFLOW if faults & c.LW_OVERFLOWED else 0),
    )


cdef dict cast_plans = {}


cdef Plan cast_plan(int variant, int source, int target):
    key = (variant * c.LW_TYPE_COUNT + source) * c.LW_TYPE_COUNT + target
    found = cast_plans.get(key)
    if found is None:
        kernel = (copy_kernel(variant, source) if source == target
                  else wrapped(casts[variant][source][target]))
        found = Plan([(source, -1)], [(kernel, (0,), (1,), 0, ())], [(target, 1)], 0)
        found = cast_plans.setdefault(key, found)
    return <Plan>found


cdef int convert_into(int variant, PyArray *result, PyArray *array) except -1:
    """For arrays of one shape that do not overlap."""
    cdef Plan plan = cast_plan(variant, type_of_array(array), type_of_array(result))
    cdef PyArray *arrays[2]
    cdef c.lw_scalar no_constants[c.LW_MAX_CONSTANTS]
    arrays[:] = [array, result]
    cdef Binding binding = Binding(&arrays[0], NULL, &no_constants[0], 0, 0, False)
    cdef Call call
    begin_call(&call, None, variant)
    try:
        add_shape(&call, array_shape(array), array_ndim(array))
        call.is_flat = is_contiguous(array) and is_contiguous(result)
        return run_plan(&call, plan, &binding)
    finally:
        end_call(&call)


cdef int copy_into(result, array) except -1:
    return convert_into(current_variant(), <PyArray *>result, <PyArray *>array)


cdef object cast_array(int variant, PyArray *array, int type):
    cdef bint reused
    result = new_result_like(array, dtype_of(type), &reused)
    convert_into(variant, <PyArray *>result, array)
    return result


cdef inline bint rolled(c.lw_roll *roll, const c.lw_line_shifts *shifts,
                        size_t work) noexcept nogil:
    if shifts != NULL:
        return c.lw_roll_each(roll, shifts, work)
    return c.lw_roll_in_place(roll) if roll.source == roll.target else c.lw_roll_copy(roll, work)


cdef int run_roll(c.lw_roll *roll, const c.lw_line_shifts *shifts, int variant,
                  size_t work) except -1:
    """The C runtime is linked into this module only."""
    cdef bint done
    roll.kernels = &roll_kernels[variant]
    if work < c.LW_PARALLEL_WORK:
        done = rolled(roll, shifts, work)
    else:
        # Stopped halfway, a roll in place would have lost elements.
        if roll.source != roll.target:
            watch_signals()
        with nogil:
            done = rolled(roll, shifts, work)
        end_watch()
    if not done:
        raise MemoryError(NO_SCRATCH)
    return 0


cdef int run_reduction(c.lw_reduction *reduction, c.lw_program *program) except -1:
    cdef size_t work = c.lw_reduction_work(reduction, program)
    cdef bint done
    if work < c.LW_PARALLEL_WORK:
        done = c.lw_reduce(reduction, program, work)
    else:
        watch_signals()
        with nogil:
            done = c.lw_reduce(reduction, program, work)
        end_watch()
    if not done:
        raise MemoryError(NO_SCRATCH)
    return 0


cdef int reduce_plane(c.lw_reduction *reduction, const c.lw_plane *plane, int variant,
                      char *results) except -1:
    if not c.lw_reduce_plane(reduction, plane, &movers[variant], results):
        raise MemoryError(NO_SCRATCH)
    return 0
