# Recording operations on lazy arrays. Each returns None for what it must leave to NumPy.
from cpython.sequence cimport PySequence_Fast_ITEMS

cdef enum:
    # An array that is no argument is copied up to this size, or this share of the result's.
    # A larger one is read at once.
    COPIED_BYTES = 32 << 10
    COPIED_SHARE = 8

cdef object ndarray = np.ndarray


cdef inline bint is_array(given) noexcept:
    return Py_TYPE(given) == &PyArray_Type or isinstance(given, cnp.ndarray) and is_plain(given)


cdef inline bint is_ours(Trace trace, given) noexcept:
    return type(given) is Lazy and (<Lazy>given).trace is trace


cdef inline Node present_value(Lazy lazy):
    """With the stores that are still pending."""
    cdef Node store = None
    if lazy.node.array is not None and lazy.trace.stores:
        store = store_to(lazy.trace, lazy.node)
    return lazy.node if store is None else store


cdef Node leaf_for_stranger(Trace trace, array, Shape shape):
    """An array that the function may change without our knowing is read as it is now."""
    cdef Node leaf = new_leaf(array, type_of_array(array), shape)
    prepare_to_read(trace, leaf)
    if (leaf.shape.size * array_item_size(<PyArray *>array) <= COPIED_BYTES
            or leaf.shape.size * COPIED_SHARE <= shape.size):
        leaf.array = copied(array)
    else:
        trace.reads_volatile = True
    return leaf


cdef object record(Trace trace, Elementwise function, PyObject **operands, size_t count,
                   PyObject **arguments):
    """The node of the result, or a tuple of two. `arguments` has the options."""
    cdef Call call
    cdef Options options
    cdef CallPlan chosen
    cdef Node node
    cdef size_t index
    cdef object kept = None
    wait_for_turn(trace)
    begin_call(&call, function.parameters, trace.variant)
    try:
        plain = <PyObject **>reserve(&call, 2 * count * sizeof(PyObject *))
        nodes = plain + count
        for index in range(count):
            plain[index], nodes[index] = operands[index], NULL
            given = <object>operands[index]
            if type(given) is float or type(given) is int:
                continue
            if is_ours(trace, given) and not (<Lazy>given).has_escaped():
                node = present_value(<Lazy>given)
                nodes[index] = <PyObject *>node
                plain[index] = <PyObject *>node if node.array is None else <PyObject *>node.array
                if node is (<Lazy>given).node:
                    continue
                given = node  # a store, which the trace lets go of when it is done
            elif type(given) is Lazy:
                given = (<Lazy>given).escape()
                plain[index] = <PyObject *>given
            elif not is_plain(given):
                return None
            if trace.stores and is_array(given) and type_of_array(given) != c.LW_NONE:
                prepare_to_read(trace, new_leaf(given, type_of_array(given), None))
            kept = (given, kept)
        try:
            chosen = prepare(function, &call, plain, count, arguments, &options)
            if chosen.plan is None or options.dtype and not (<object>options.dtype).isnative:
                return None
            node = new_operation(trace, chosen, &call, nodes)
        except (TypeError, ValueError, OverflowError):
            return None  # The plain call says what is wrong, or knows what to do.
    finally:
        end_call(&call)
    return node if function.nout == 1 else (node, second_result(trace, node))


cdef Node new_operation(Trace trace, CallPlan chosen, Call *call, PyObject **nodes):
    cdef Plan plan = chosen.plan
    if trace.recent_shape is None or not has_dims(trace.recent_shape, call.shape, call.ndim):
        trace.recent_shape = new_shape(call.shape, call.ndim)
    cdef Shape shape = trace.recent_shape
    cdef Node node = new_node(shape, plan.ports[plan.plan.inputs].type), input
    node.call_plan = chosen
    make_room(node, plan.plan.inputs, plan.constant_count)
    chosen.read_constants(call, node.constants)

    cdef PyArray **arrays = <PyArray **>reserve(call, plan.plan.inputs * sizeof(PyArray *))
    chosen.read_inputs(call, arrays)
    cdef Py_ssize_t source
    cdef size_t index
    for index in range(plan.plan.inputs):
        source = chosen.sources[index]
        if source < 0:
            continue
        if arrays[index] != call.arguments[source].array:  # converted, and so our own
            input = new_leaf(<object>arrays[index], plan.ports[index].type, None)
        elif nodes[source] == NULL:
            input = leaf_for_stranger(trace, <object>arrays[index], shape)
        else:
            input = <Node>nodes[source]
            # What is broadcast is computed at its own size.
            if input.array is None and not same_shape(input.shape, shape):
                input.evaluated()
        add_input(node, input)
    add_pending(trace, node)
    return node


cdef Node second_result(Trace trace, Node first):
    """The steps that the two share are joined again when a pass is planned."""
    cdef Plan plan = first.call_plan.plan
    cdef Node second = new_node(first.shape, plan.ports[plan.plan.inputs + 1].type)
    cdef size_t index
    second.call_plan, second.result = first.call_plan, 1
    make_room(second, first.input_count, plan.constant_count)
    for index in range(first.input_count):
        add_input(second, <Node>first.inputs[index])
    memcpy(second.constants, first.constants, plan.constant_count * sizeof(c.lw_scalar))
    add_pending(trace, second)
    return second


cdef object result_of(Trace trace, recorded):
    """What the function sees of a node or two."""
    cdef Lazy first, second
    if type(recorded) is Node:
        first = new_lazy(trace, <Node>recorded)
        evaluate_if_due(trace, first.node)
        return first if first.node.ndim > 0 else scalar_if_0d(first.node.array)
    first, second = [new_lazy(trace, node) for node in <tuple>recorded]
    second.node.is_wanted = trace.reads_volatile or second.node.shape.size <= 1
    evaluate_if_due(trace, first.node)
    if first.node.ndim > 0:
        return first, second
    return scalar_if_0d(first.node.array), scalar_if_0d(second.node.array)


cdef PyObject *no_options[MAX_PARAMETERS]
for parameter in range(<int>MAX_PARAMETERS):
    no_options[<int>parameter] = <PyObject *>None


cdef inline object record_positional(Trace trace, Elementwise function, PyObject **operands,
                                     size_t count):
    return record(trace, function, operands, count, no_options)


cdef Node record_cast(Trace trace, Node value, dtype):
    """As astype converts."""
    cdef Lazy owner = new_lazy(trace, value)
    cdef PyObject *arguments[3]
    arguments[:] = [<PyObject *>owner, <PyObject *>dtype, <PyObject *>None]
    return record(trace, <Elementwise>hooks.astype, arguments, 1, arguments)


cdef bint broadcasts_to(Shape shape, Shape whole) noexcept:
    cdef int back
    for back in range(1, min(shape.ndim, whole.ndim) + 1):
        if shape.dims[shape.ndim - back] not in (1, whole.dims[whole.ndim - back]):
            return False
    return shape.ndim <= whole.ndim


cdef object assign(Trace trace, out, Node value, str casting):
    """Make `out`, a lazy array of this trace or a plain array, hold the value. Returns `out`."""
    cdef Lazy lazy = <Lazy>out if type(out) is Lazy else None
    if lazy is None and type_of_array(out) == c.LW_NONE:
        return None
    cdef Node held = new_leaf(out, type_of_array(out), value.shape) if lazy is None else lazy.node
    if not (same_shape(value.shape, held.shape)
            or casting != "no" and broadcasts_to(value.shape, held.shape)):
        return None
    if held.array is not None:
        try:
            check_out(held.array, held.ndim, held.dims)
        except ValueError:
            return None
    if value.type != held.type:
        if not np.can_cast(dtype_of(value.type), dtype_of(held.type), casting):
            return None
        value = record_cast(trace, value, dtype_of(held.type))
        if value is None:
            return None
    if held.array is None:
        # Nothing is a view of a pending value, so the name can simply stand for another.
        value = new_copy(trace, value, held.shape)
    if held.array is None:
        lazy.become(value)
    else:
        value = add_store(trace, held, value)
        trace.reads_volatile |= lazy is None or lazy.has_escaped()
    evaluate_if_due(trace, value)
    return out


cdef object assign_any(Trace trace, out, given):
    """`out[...] = given`."""
    if is_ours(trace, given) and not (<Lazy>given).has_escaped():
        return assign(trace, out, present_value(<Lazy>given), "unsafe")
    return None


cdef object finish(Trace trace, recorded, out, str casting):
    """Give the result of `record` to the function, or to `out`."""
    if recorded is None:
        return None
    if out is None:
        return result_of(trace, recorded)
    if type(recorded) is Node and (is_ours(trace, out) or is_array(out)):
        return assign(trace, out, <Node>recorded, casting)
    return None


cdef object record_roll(Lazy lazy, shift, axis):
    cdef Trace trace = lazy.trace
    cdef Node source = lazy.node
    cdef c.lw_roll roll
    cdef c.lw_roll_dim dims[c.LW_ROLL_DIMS]
    roll.dims = dims
    cdef int back, ndim = source.ndim
    if source.shape.size <= 1:
        return None
    roll.carries, roll.ndim = False, ndim + 1
    for back in range(ndim):
        roll.dims[back + 1] = c.lw_roll_dim(source.dims[ndim - 1 - back], 0, 0, 0)
    try:
        read_shifts(&roll, shift, axis, source.shape.size)
    except (TypeError, ValueError):
        return None
    if roll.carries and ndim > 1:
        return None

    source = lazy.node
    if is_copy_of_leaf(source):
        source = <Node>source.inputs[0]  # a copy or a roll, which need not be made
    else:
        lazy.contents()
        trace.reads_volatile |= lazy.has_escaped()
    cdef Node rolled = new_leaf(source.array, source.type, source.shape)
    rolled.offsets = new_shape(source.dims, ndim)
    for back in range(ndim):
        rolled.offsets.dims[back] = (
            (0 if source.offsets is None else source.offsets.dims[back])
            + roll.dims[back + 1].extent - roll.dims[back + 1].shift
        ) % roll.dims[back + 1].extent
    return result_of(trace, new_copy(trace, rolled, source.shape))


cdef inline bint is_copy_of_leaf(Node node) except -1:
    if node.array is not None or node.call_plan is not None:
        return False
    cdef Node input = <Node>node.inputs[0]
    return input.array is not None and same_shape(input.shape, node.shape)


cdef object record_call(Trace trace, Function function, PyObject **arguments, str casting):
    """A call of one of our own functions, or of its twin that has NumPy's dtypes."""
    out = <object>arguments[function.last]
    if type(function) is Reduction:
        return record_reduction(trace, <Reduction>function, arguments)
    if not isinstance(function, Elementwise):
        return None
    cdef Elementwise elementwise = <Elementwise>function
    cdef Py_ssize_t index = elementwise.where_index
    if index != function.last and <object>arguments[index] is not None:
        return None
    cdef PyObject *options[MAX_PARAMETERS]
    for index in range(function.last + 1):
        options[index] = arguments[index]
    if elementwise.dtype_from_out and type(out) is Lazy:
        of_its_dtype = np.empty(0, out.dtype)
        options[function.last] = <PyObject *>of_its_dtype
    first = <object>arguments[0]
    if type(first) is tuple and function.parameters[0] == "arrays":
        recorded = record(trace, elementwise, PySequence_Fast_ITEMS(first), len(first), options)
    else:
        recorded = record(trace, elementwise, arguments, function.nin, options)
    return finish(trace, recorded, out, casting)
