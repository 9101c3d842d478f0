# An elementwise function: from its arguments to its results.

cdef tuple BOUND_NAMES = ("clamp's lower bound", "clamp's upper bound")


cdef class Elementwise(Function):
    """`lower(variant, arguments, dtype, literals)` makes the CallPlan for a kind of call."""

    def __init__(self, declaration, operation, interop, lower):
        super().__init__(declaration, operation, interop)
        self.plans = PlanCache(lower)
        self.dtype_from_out, self.can_fault = operation.dtype_from_out, operation.can_fault
        self.on_complex = operation.on_complex
        # Without a `where`, `out` is looked at twice.
        self.where_index = self.last
        for index, name in enumerate(self.parameters):
            self.roles[index] = {"clamp": CLAMP, "dtype": DTYPE, "where": WHERE}.get(
                name, LITERAL if name in operation.literals else SCALAR_OPTION
            )
            if name == "where":
                self.where_index = index

    cdef object dispatch(self, PyObject **arguments):
        if not (are_plain(arguments, self.nin) and is_plain(<object>arguments[self.last])
                and is_plain(<object>arguments[self.where_index])):
            return self.delegate(arguments)
        if self.on_complex is not None and is_complex(<object>arguments[0]):
            return self.on_complex(np.asarray(<object>arguments[0]), **{
                self.parameters[index]: <object>arguments[index]
                for index in range(1, self.last + 1)
            })
        return apply(self, arguments, self.nin, arguments)


cdef object apply(Elementwise function, PyObject **operands, size_t count, PyObject **arguments):
    cdef Call call
    cdef Options options
    begin_call(&call, function.parameters, current_variant())
    call.takes_list = operands != arguments
    cdef c.lw_flags flags = c.lw_read_flags()
    try:
        chosen = prepare(function, &call, operands, count, arguments, &options)
        return run_call(function, &call, chosen, &options, <object>arguments[function.last])
    finally:
        c.lw_restore_flags(flags)
        end_call(&call)


cdef inline bint is_optional(Function function, Py_ssize_t operand) noexcept:
    return function.required <= operand < function.nin


cdef CallPlan prepare(Elementwise function, Call *call, PyObject **operands, size_t count,
                      PyObject **arguments, Options *options):
    """Read the arguments, and find their plan."""
    cdef size_t index
    # An option is at most two arguments, and with `where` each output is one too.
    call.arguments = <Argument *>reserve(
        call, (count + function.last - function.nin + 1 + function.nout) * sizeof(Argument)
    )
    for index in range(count):
        if operands[index] == <PyObject *>None and is_optional(function, index):
            add_absent(call, 0)
        else:
            add_operand(call, <object>operands[index])
    options[0] = Options(NULL, c.LW_NONE, <PyObject *>None, NULL)
    for index in range(<size_t>function.nin, <size_t>function.last):
        if arguments[index] != <PyObject *>None:
            add_option(function, call, index, <object>arguments[index], options)
    if function.dtype_from_out and options.dtype == NULL:
        if cnp.PyArray_Check(<object>arguments[function.last]):
            set_dtype(options, "out's dtype", array_dtype(<PyArray *>arguments[function.last]))
    if not call.is_flat:
        mark_repeated(call, count)

    cdef CallPlan chosen = function.plans.find(call, options.type, <object>options.literals)
    while chosen.source_count > 0 and chosen.plan is None:
        for index in range(chosen.source_count):
            inspect(function, &call.arguments[chosen.sources[index]], options.where)
        chosen = function.plans.find(call, options.type, <object>options.literals)
    return chosen


cdef inline int inspect(Elementwise function, Argument *argument, Argument *where) except -1:
    if argument.pending != NULL:
        computed = (<Pending>argument.pending).evaluated()
        argument.array = <PyArray *>computed
    argument.range = range_of(argument)
    if function.can_fault and where != NULL and argument.range & NEGATIVE:
        # What is left out cannot fault.
        if where.array == NULL:
            argument.range = argument.range if is_true(where) else 1
        elif argument.array != NULL:
            chosen = np.where(<object>where.array, <object>argument.array, 0)
            argument.range = range_of_array(<PyArray *>chosen, argument.type)
    return 0


cdef inline int add_option(Elementwise function, Call *call, int index, given,
                           Options *options) except -1:
    cdef Role role = function.roles[index]
    if role == CLAMP:
        if type(given) is not tuple or len(<tuple>given) != 2:
            given = <object>keep(call, as_bounds(given))
        add_scalar(function, call, index, BOUND_NAMES[0], <object>PyTuple_GET_ITEM(given, 0))
        add_scalar(function, call, index, BOUND_NAMES[1], <object>PyTuple_GET_ITEM(given, 1))
    elif role == SCALAR_OPTION:
        add_scalar(function, call, index, function.parameters[index], given)
    elif role == DTYPE:
        dtype = parse_dtype(given)
        set_dtype(options, "dtype", <PyObject *>dtype)
        if dtype is not given and dtype is not dtypes[options.type]:
            keep(call, dtype)
    elif role == LITERAL:
        add_literal(call, function.parameters[index], given, options)
    elif given is not True:
        if isinstance(given, (int, list, tuple)):
            given = <object>keep(call, np.asarray(given, bool))
        add_operand(call, given, index)
        options.where = &call.arguments[call.count - 1]
    return 0


cdef inline int add_scalar(Elementwise function, Call *call, int index, name, given) except -1:
    cdef Argument *argument = add_absent(call, index)
    if type(given) is float or type(given) is int:
        set_number(argument, given)
    elif given is not None:
        number = python_number(name, given)
        if number is None:
            number = function.interop.number(name, given)
        set_number(argument, <object>keep(call, number))
    return 0


cdef inline object run_call(Elementwise function, Call *call, CallPlan chosen, Options *options,
                            out):
    cdef Plan plan = chosen.plan
    cdef size_t inputs = plan.plan.inputs
    cdef c.lw_scalar *constants = <c.lw_scalar *>reserve(
        call, (plan.constant_count + c.LW_MAX_CONSTANTS) * sizeof(c.lw_scalar)
        + (inputs + function.nout) * sizeof(PyArray *)
    )
    cdef Binding binding = Binding(
        <PyArray **>(constants + plan.constant_count + c.LW_MAX_CONSTANTS), NULL, constants,
        inputs, 0, True
    )
    chosen.read_constants(call, constants)
    if function.nout == 1:
        first = add_output(call, plan, &binding, inputs, options, out)
        second = other = None
    else:
        other = None
        if out is not None:
            out, other = as_pair(out)
        first = add_output(call, plan, &binding, inputs, options, out)
        second = add_output(call, plan, &binding, inputs + 1, options, other)
        if out is None:
            binding.first_given += 1
        elif other is not None:
            check_apart(out, other)
    chosen.read_inputs(call, binding.arrays)
    cdef int faults = run_plan(call, plan, &binding)
    if faults:
        report_faults(function.operation.name, faults)
    if call.ndim == 0:
        first = scalar_if_0d(first) if out is None else first
        second = scalar_if_0d(second) if other is None and function.nout == 2 else second
    return first if function.nout == 1 else (first, second)


cdef inline object add_output(Call *call, Plan plan, Binding *binding, size_t port,
                              Options *options, out):
    """Return `out`, checked, or a new array."""
    cdef int type = plan.ports[port].type
    cdef Argument *before
    cdef bint reused
    if out is None:
        if options.where != NULL:
            raise TypeError("where is given without out, expected an array for the other elements")
        dtype = <object>options.dtype if options.type == type else dtypes[type]
        out = new_output(
            call, dtype_of(type) if dtype is None else dtype, array_arguments(call), call.count,
            &reused
        )
        binding.cold_outputs &= reused
    else:
        check_out(out, call.ndim, call.shape)
        if type_of_array(<PyArray *>out) != type:
            refuse_out_dtype(out, type)
        call.is_flat &= is_contiguous(<PyArray *>out)
        binding.given += 1
        if options.where != NULL:  # what it holds now is an input
            before = add_absent(call, 0)
            before.array, before.type, before.form = <PyArray *>out, type, ARRAY
    binding.arrays[port] = <PyArray *>out
    return out


cdef inline PyArray **array_arguments(Call *call) except? NULL:
    """Those whose layout the result follows; NULL where that is C order anyway."""
    if call.is_flat or call.ndim == 1:
        return NULL
    cdef PyArray **arrays = <PyArray **>reserve(call, call.count * sizeof(PyArray *))
    cdef size_t index
    for index in range(call.count):
        arrays[index] = call.arguments[index].array
    return arrays


cdef object new_output(Call *call, dtype, PyArray **inputs, size_t count, bint *reused):
    if call.is_flat or call.ndim == 1:
        return new_result(dtype, call.ndim, call.shape, reused)
    result = new_array_like_inputs(dtype, call.ndim, call.shape, inputs, count)
    reused[0] = is_reused(result)
    return result


cdef inline int set_dtype(Options *options, name, PyObject *dtype) except -1:
    options.dtype = dtype
    options.type = type_of(<cnp.dtype>dtype)
    if options.type == c.LW_NONE:
        raise TypeError(
            f"{name} is {<object>dtype}, expected float16, bfloat16, float32, float64, an integer "
            "type or bool"
        )
    return 0


cdef int add_literal(Call *call, name, given, Options *options) except -1:
    if isinstance(given, cnp.generic):
        given = given.item()
    if not isinstance(given, (int, str)):
        raise TypeError(f"{name} is of type {type(given).__name__}, expected an integer or a word")
    options.literals = keep(call, (*(<object>options.literals or ()), (name, given)))
    return 0


cdef bint is_true(Argument *single) except -1:
    return bool(<object>single.number) if single.form == NUMBER else single.value.u8 != 0


cdef bint is_complex(given) except -1:
    if Py_TYPE(given) == &PyArray_Type:
        return cnp.PyArray_ISCOMPLEX(<cnp.ndarray>given)
    return not is_plainly_plain(given) and np.iscomplexobj(given)


cdef tuple as_bounds(clamp):
    if not isinstance(clamp, (tuple, list)) and not getattr(clamp, "ndim", 0):
        raise TypeError(f"clamp is of type {clamp.__class__.__name__}, expected (lo, hi)")
    if len(clamp) != 2:
        raise ValueError(f"clamp has {len(clamp)} items, expected two: (lo, hi)")
    lo, hi = clamp
    return lo, hi


cdef tuple as_pair(out):
    if not isinstance(out, tuple):
        raise TypeError(f"out is of type {type(out).__name__}, expected a tuple of two arrays")
    if len(out) != 2:
        raise ValueError(f"out has {len(out)} items, expected a tuple of two arrays")
    return tuple(out)
