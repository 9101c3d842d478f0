# One pass: the pending nodes of one shape that are needed now, run as one plan.
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.time cimport perf_counter

cdef enum:
    # Leaves are compared with so many others, to read the same elements only once.
    COMPARED_LEAVES = 32


@cython.final
@cython.no_gc
cdef class Pass:
    cdef Shape shape
    cdef list leaves, nodes
    cdef list outputs  # the stores come first
    cdef Py_ssize_t store_count
    cdef list waiting  # the trace's other nodes that are still of use


cdef Pass select_pass(list pending, Shape shape, uint64_t walk):
    """The wanted nodes of this shape, and what they need.

    Whatever else is still of use becomes an output too, so that nothing is computed twice.
    """
    cdef Pass chosen = Pass.__new__(Pass)
    cdef Node node, input
    cdef Py_ssize_t index
    chosen.shape = shape
    chosen.leaves, chosen.nodes, chosen.outputs, chosen.waiting = [], [], [], []
    for index in range(len(pending) - 1, -1, -1):
        node = <Node>pending[index]
        if node.is_wanted and same_shape(node.shape, shape):
            node.needed_in = walk
        if node.needed_in == walk:
            for item in node.inputs:
                if item is not None and (<Node>item).array is None:
                    (<Node>item).needed_in = walk
        elif node.owners > 0 or node.awaited_in == walk:
            node.awaited_in = walk
            for item in node.inputs:
                if item is not None:
                    (<Node>item).awaited_in = walk

    for node in pending:
        if node.needed_in != walk:
            if node.awaited_in == walk:
                chosen.waiting.append(node)
            continue
        chosen.nodes.append(node)
        if node.target is not None:
            chosen.outputs.insert(chosen.store_count, node)
            chosen.store_count += 1
        elif node.is_wanted or node.owners > 0 or node.awaited_in == walk:
            chosen.outputs.append(node)
        for input in node.inputs:
            if input is not None and input.array is not None and input.needed_in != walk:
                input.needed_in = walk
                add_leaf(chosen.leaves, input)
    for index in range(len(chosen.nodes)):
        (<Node>chosen.nodes[index]).number = len(chosen.leaves) + index
    return chosen


cdef int add_leaf(list leaves, Node leaf) except -1:
    cdef PyArray *array = <PyArray *>leaf.array
    cdef Py_ssize_t index
    if (not has_dims(leaf.shape, array_shape(array), array_ndim(array))
            or type_of_array(leaf.array) != leaf.type):
        raise RuntimeError("an argument's shape or dtype was changed through another name")
    for index in range(min(len(leaves), COMPARED_LEAVES)):
        if read_the_same(leaf, <Node>leaves[index]):
            leaf.number = index
            return 0
    leaf.number = len(leaves)
    leaves.append(leaf)
    return 0


cdef Formula formula_of(Pass chosen, Call *call):
    """It is found by the pass's structure, which holds neither arrays nor constants."""
    cdef Node node
    cdef size_t length = 3 + len(chosen.leaves) + len(chosen.outputs), at = 3
    for node in chosen.nodes:
        length += 2 + len(node.inputs)
    cdef uint32_t *words = <uint32_t *>reserve(call, length * sizeof(uint32_t))
    cdef uint64_t name
    words[0], words[1], words[2] = call.variant, len(chosen.leaves), len(chosen.nodes)
    for node in chosen.leaves:
        words[at] = node.type
        at += 1
    for node in chosen.nodes:
        name = 0 if node.call_plan is None else node.call_plan.serial * 2 + node.result
        words[at], words[at + 1] = <uint32_t>name, name >> 32
        at += 2
        for input in node.inputs:
            words[at] = 0 if input is None else (<Node>input).number
            at += 1
    for node in chosen.outputs:
        words[at] = node.number
        at += 1
    key = PyBytes_FromStringAndSize(<char *>words, length * sizeof(uint32_t))
    found = formulas.get(key)
    if found is not None:
        return <Formula>found
    return keep_formula(
        key, joined(chosen.leaves, chosen.nodes, chosen.outputs, call.variant), call.variant
    )


cdef int bind_inputs(Pass chosen, Plan plan, Call *call, Binding *binding) except -1:
    """Gives the call the pass's shape. `binding.arrays` has room for the outputs too."""
    cdef Node node
    cdef size_t index, count = 0
    cdef c.lw_scalar *constants = <c.lw_scalar *>reserve(
        call, (plan.constant_count + c.LW_MAX_CONSTANTS) * sizeof(c.lw_scalar)
    )
    for node in chosen.nodes:
        if node.call_plan is not None:
            for index in range(node.call_plan.plan.constant_count):
                constants[count] = node.constants[index]
                count += 1
    cdef PyArray **arrays = <PyArray **>reserve(
        call, (2 * plan.plan.inputs + plan.plan.outputs) * sizeof(void *)
    )
    cdef const cnp.npy_intp **offsets = <const cnp.npy_intp **>(
        arrays + plan.plan.inputs + plan.plan.outputs
    )
    call.ndim = chosen.shape.ndim
    memcpy(call.shape, chosen.shape.dims, call.ndim * sizeof(cnp.npy_intp))
    for index in range(plan.plan.inputs):
        arrays[index], offsets[index] = NULL, NULL
    for node in chosen.leaves:
        arrays[node.number] = <PyArray *>node.array
        call.is_flat &= is_contiguous(arrays[node.number]) and node.shape.size == chosen.shape.size
        if node.offsets is not None:
            offsets[node.number] = node.offsets.dims
            call.is_flat = False
    binding[0] = Binding(arrays, offsets, constants, plan.plan.inputs, chosen.store_count, True)
    return 0


cdef inline Plan plan_to_run(Formula formula):
    if not formula.is_final and formula.has_earned_code():
        formula.generate()
    return formula.plan


cdef int run_pass(Pass chosen, list log) except -1:
    """Each output becomes a leaf. Integer faults go unreported, like those of floats."""
    cdef Call call
    cdef Binding binding
    cdef Node node
    cdef Py_ssize_t index
    cdef bint reused
    cdef double began
    cdef list results = []
    cdef c.lw_flags flags = c.lw_read_flags()
    begin_call(&call, None, current_variant())
    try:
        formula = formula_of(chosen, &call)
        plan = plan_to_run(formula)
        bind_inputs(chosen, plan, &call, &binding)
        for index in range(len(chosen.outputs)):
            node = <Node>chosen.outputs[index]
            if node.target is None:
                result = new_output(
                    &call, dtype_of(node.type), binding.arrays, len(chosen.leaves), &reused
                )
                binding.cold_outputs &= reused
            else:
                result = node.target
                check_out(result, call.ndim, call.shape)
                if type_of_array(result) != node.type:
                    raise RuntimeError("an argument's dtype was changed through another name")
                call.is_flat &= is_contiguous(<PyArray *>result)
            results.append(result)
            binding.arrays[plan.plan.inputs + index] = <PyArray *>result
        if formula.is_final:
            run_plan(&call, plan, &binding)
        else:
            began = perf_counter()
            run_plan(&call, plan, &binding)
            formula.seconds += perf_counter() - began
    finally:
        c.lw_restore_flags(flags)
        end_call(&call)
    if log is not None:
        log.append((formula, shape_tuple(chosen.shape.dims, chosen.shape.ndim), len(chosen.leaves),
                    chosen.store_count))
    for index in range(len(results)):
        node = <Node>chosen.outputs[index]
        node.array = results[index]
        node.owners -= node.target is not None
        node.inputs = node.call_plan = node.target = None
    return 0
