# Reducing a pending value box by box, so that it is never stored.


cdef object record_reduction(Trace trace, Reduction function, PyObject **arguments):
    """The results, or None for a call that must go through Python."""
    x = <object>arguments[0]
    if not is_ours(trace, x) or <object>arguments[function.last] is not None:
        return None
    if function.skip_index >= 0 and not is_plain(<object>arguments[function.skip_index]):
        return None
    wait_for_turn(trace)
    results = reduce_pending(<Lazy>x, function, arguments)
    if results is None:
        results = reduce_computed(<Lazy>x, function, arguments)
    if function.nout == 1:
        return as_lazy(trace, results)
    return tuple([as_lazy(trace, result) for result in results])


cdef object reduce_computed(Lazy x, Reduction function, PyObject **arguments):
    cdef PyObject *plain[MAX_PARAMETERS]
    memcpy(plain, arguments, (function.last + 1) * sizeof(PyObject *))
    array = x.contents()
    plain[0] = <PyObject *>array
    if x.trace.log is not None:
        x.trace.log.append(f"{function.__name__}: its argument is in memory")
    return function.compute(plain)


cdef object reduce_pending(Lazy x, Reduction function, PyObject **arguments):
    """Returns None if the value had better be computed first."""
    cdef Trace trace = x.trace
    cdef Node value = x.node
    cdef Request request
    if value.array is not None:
        return None
    function.read_options(&request, value.type, value.ndim, arguments)
    if request.converts:
        request.conversion_arguments[0] = <PyObject *>x
        value = record(trace, function.conversion, request.conversion_arguments, 1,
                       request.conversion_arguments)
    if value is None or x.node.array is not None:
        return None

    cdef unsigned long busy_before = trace.busy
    cdef Pass chosen
    cdef Call call
    begin_call(&call, None, trace.variant)
    trace.busy, value.is_wanted = PyThread_get_thread_ident(), True
    try:
        if trace.stores and needs_a_store(trace):
            return None
        select_pass(&chosen, &call, trace.pending, value.shape, new_walk(trace))
        if is_needed_again(&chosen):
            return None
        chosen.outputs.items[0], chosen.outputs.count = <PyObject *>value, 1
        return reduce_pass(&chosen, &call, function, &request, trace.log)
    finally:
        trace.busy, value.is_wanted = busy_before, False
        end_call(&call)


cdef bint is_needed_again(Pass *chosen) noexcept:
    """A value that has a name stays pending through one reduction, since the name may never be
    used again. When a second reduction needs it, it is stored.
    """
    cdef bint again = False
    cdef size_t index
    for index in range(chosen.outputs.count):
        again |= (<Node>chosen.outputs.items[index]).was_reduced
        (<Node>chosen.outputs.items[index]).was_reduced = True
    return again


cdef object reduce_pass(Pass *chosen, Call *call, Reduction function, Request *request, list log):
    cdef Binding binding
    cdef Formula formula = formula_of(chosen, call)
    cdef Plan plan = plan_to_run(formula)
    bind_inputs(chosen, plan, call, &binding)
    cdef double began = perf_counter()
    results = function.run(request, call, plan, &binding, None)
    formula.seconds += perf_counter() - began
    if log is not None:
        shape = shape_tuple(call.shape, call.ndim)
        log.append((formula, shape, chosen.leaves.count, 0, False, function.__name__))
    return results


cdef object as_lazy(Trace trace, result):
    if not is_array(result):
        return result
    trace.pinned_bytes += array_size(<PyArray *>result) * array_item_size(<PyArray *>result)
    return new_lazy(trace, new_leaf(result, type_of_array(result), None))
