# softmax and the norms of a pending value. They take its formula's tiles, so it stays pending.


cdef object normalise_lazily(Lazy x, Normalisation function, PyObject **given):
    """Returns None for what it must leave to a plain call."""
    cdef Trace trace = x.trace
    cdef PyObject *arguments[MAX_PARAMETERS]
    cdef Py_ssize_t index
    cdef list kept = []
    if <object>given[0] is not x or x.node.array is not None:
        return None
    wait_for_turn(trace)
    evaluate_stores(trace)
    for index in range(1, function.last + 1):
        argument = <object>given[index]
        if is_ours(trace, argument):
            argument = (<Lazy>argument).contents()
        elif not is_plain(argument):
            return None
        kept.append(argument)
        arguments[index] = <PyObject *>argument
    out = <object>arguments[function.last]
    if is_array(out) and type_of_array(out) != c.LW_NONE:
        prepare_to_write(trace, new_leaf(out, type_of_array(out), None))

    cdef Node value = x.node
    cdef int type = function.result_type(value.type, arguments)
    cdef int working = max(type, <int>c.LW_F32)
    if value.array is None and value.type != working:
        value = record_cast(trace, value, dtype_of(working))
    if value is None or value.array is not None:
        return None
    result = run_normalisation(trace, value, function, type, arguments)
    return as_lazy(trace, result) if out is None else <object>given[function.last]


cdef object run_normalisation(Trace trace, Node value, Normalisation function, int type,
                              PyObject **arguments):
    cdef unsigned long busy_before = trace.busy
    cdef Pass chosen
    cdef Call call
    cdef Binding binding
    cdef Formula formula
    cdef double began
    begin_call(&call, None, trace.variant)
    trace.busy, value.is_wanted = PyThread_get_thread_ident(), True
    try:
        select_pass(&chosen, &call, trace.pending, value.shape, new_walk(trace))
        chosen.outputs.items[0], chosen.outputs.count = <PyObject *>value, 1
        formula = formula_of(&chosen, &call)
        plan = plan_to_run(formula)
        bind_inputs(&chosen, plan, &call, &binding)
        began = perf_counter()
        result = function.run(&call, plan, &binding, type, arguments)
        formula.seconds += perf_counter() - began
        if trace.log is not None:
            shape = shape_tuple(call.shape, call.ndim)
            trace.log.append((formula, shape, chosen.leaves.count, 0, False, function.__name__))
        return result
    finally:
        trace.busy, value.is_wanted = busy_before, False
        end_call(&call)
