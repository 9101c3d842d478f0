# One pass: the pending nodes of one shape that are needed now, run as one plan.
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.list cimport PyList_GET_ITEM
from cpython.time cimport perf_counter

cdef enum:
    # Leaves are compared with so many others, to read the same elements only once.
    COMPARED_LEAVES = 32

# The trace keeps its nodes alive.
cdef struct Nodes:
    PyObject **items
    size_t count

cdef struct Pass:
    Nodes leaves, nodes
    Nodes outputs  # the stores come first
    size_t store_count
    bint leaves_others  # some of the trace's other nodes are still of use


cdef inline void append(Nodes *nodes, PyObject *node) noexcept:
    nodes.items[nodes.count] = node
    nodes.count += 1


cdef list listed(Nodes nodes):
    return [<object>nodes.items[index] for index in range(nodes.count)]


cdef int select_pass(Pass *chosen, Call *call, list pending, Shape shape, uint64_t walk) except -1:
    """The wanted nodes of this shape, and what they need. Gives the call the shape.

    Whatever else is still of use becomes an output too, so that nothing is computed twice.
    """
    cdef Py_ssize_t index
    cdef size_t k, nodes = 0, inputs = 0, stores = 0
    cdef PyObject *item
    cdef PyObject *input
    chosen.leaves_others = False
    for index in range(len(pending) - 1, -1, -1):
        item = PyList_GET_ITEM(pending, index)
        if (<Node>item).is_wanted and same_shape((<Node>item).shape, shape):
            (<Node>item).needed_in = walk
        if (<Node>item).needed_in == walk:
            nodes += 1
            inputs += (<Node>item).input_count
            stores += (<Node>item).target is not None
            for k in range((<Node>item).input_count):
                if (<Node>(<Node>item).inputs[k]).array is None:
                    (<Node>(<Node>item).inputs[k]).needed_in = walk
        elif (<Node>item).owners > 0 or (<Node>item).awaited_in == walk:
            (<Node>item).awaited_in = walk
            chosen.leaves_others = True
            for k in range((<Node>item).input_count):
                (<Node>(<Node>item).inputs[k]).awaited_in = walk

    cdef PyObject **room = <PyObject **>reserve(call, (2 * nodes + inputs) * sizeof(PyObject *))
    chosen.nodes = Nodes(room, 0)
    chosen.outputs = Nodes(room + nodes, stores)
    chosen.leaves = Nodes(room + 2 * nodes, 0)
    chosen.store_count = 0
    for index in range(len(pending)):
        item = PyList_GET_ITEM(pending, index)
        if (<Node>item).needed_in != walk:
            continue
        append(&chosen.nodes, item)
        if (<Node>item).target is not None:
            chosen.outputs.items[chosen.store_count] = item
            chosen.store_count += 1
        elif (<Node>item).is_wanted or (<Node>item).owners > 0 or (<Node>item).awaited_in == walk:
            append(&chosen.outputs, item)
        for k in range((<Node>item).input_count):
            input = (<Node>item).inputs[k]
            if (<Node>input).needed_in != walk:
                (<Node>input).needed_in = walk
                add_leaf(&chosen.leaves, <Node>input)
    for k in range(nodes):
        (<Node>chosen.nodes.items[k]).number = chosen.leaves.count + k
    call.ndim = shape.ndim
    for index in range(shape.ndim):
        call.shape[index] = shape.dims[index]
    return 0


cdef inline int add_leaf(Nodes *leaves, Node leaf) except -1:
    cdef PyArray *array = <PyArray *>leaf.array
    cdef size_t index
    if (not has_dims(leaf.shape, array_shape(array), array_ndim(array))
            or type_of_array(leaf.array) != leaf.type):
        raise RuntimeError("an argument's shape or dtype was changed through another name")
    for index in range(min(leaves.count, <size_t>COMPARED_LEAVES)):
        if read_the_same(leaf, <Node>leaves.items[index]):
            leaf.number = index
            return 0
    leaf.number = leaves.count
    append(leaves, <PyObject *>leaf)
    return 0


cdef Formula formula_of(Pass *chosen, Call *call):
    """It is found by the pass's structure, which holds neither arrays nor constants."""
    cdef size_t length = 3 + chosen.leaves.count + chosen.outputs.count, at = 3, index, k
    cdef PyObject *item
    for index in range(chosen.nodes.count):
        length += 2 + (<Node>chosen.nodes.items[index]).input_count
    cdef uint32_t *words = <uint32_t *>reserve(call, length * sizeof(uint32_t))
    cdef uint64_t name, digest = 0
    words[0], words[1], words[2] = call.variant, chosen.leaves.count, chosen.nodes.count
    for index in range(chosen.leaves.count):
        words[at] = (<Node>chosen.leaves.items[index]).type
        at += 1
    for index in range(chosen.nodes.count):
        item, name = chosen.nodes.items[index], 0
        if (<Node>item).call_plan is not None:
            name = (<Node>item).call_plan.serial * 2 + (<Node>item).result
        digest = 31 * digest + name
        words[at], words[at + 1] = <uint32_t>name, name >> 32
        at += 2
        for k in range((<Node>item).input_count):
            words[at] = (<Node>(<Node>item).inputs[k]).number
            at += 1
    for index in range(chosen.outputs.count):
        words[at] = (<Node>chosen.outputs.items[index]).number
        at += 1

    length *= sizeof(uint32_t)
    digest = ((digest + length) * 0x9e3779b97f4a7c15ull >> 32) % RECENT_FORMULAS
    cdef Formula found
    with critical_section(recent_formulas):
        found = <Formula>PyList_GET_ITEM(recent_formulas, digest)
    if (found is not None and <size_t>len(found.structure) == length
            and memcmp(<char *>found.structure, words, length) == 0):
        return found
    key = PyBytes_FromStringAndSize(<char *>words, length)
    with critical_section(formulas):  # Cython's `get` borrows its result
        found = formulas.get(key)
    if found is None:
        plan = joined(
            listed(chosen.leaves), listed(chosen.nodes), listed(chosen.outputs), call.variant
        )
        found = keep_formula(key, plan, chosen.leaves.count, call.variant)
    with critical_section(recent_formulas):
        recent_formulas[digest] = found
    return found


cdef int bind_inputs(Pass *chosen, Plan plan, Call *call, Binding *binding) except -1:
    """`binding.arrays` has room for the outputs too."""
    cdef size_t index, k, count = 0, inputs = plan.plan.inputs
    cdef cnp.npy_intp size = element_count(call.shape, call.ndim)
    cdef PyObject *item
    cdef c.lw_scalar *constants = <c.lw_scalar *>reserve(
        call, (plan.constant_count + c.LW_MAX_CONSTANTS) * sizeof(c.lw_scalar)
    )
    for index in range(chosen.nodes.count):
        item = chosen.nodes.items[index]
        if (<Node>item).call_plan is not None:
            for k in range((<Node>item).call_plan.plan.constant_count):
                constants[count] = (<Node>item).constants[k]
                count += 1
    cdef PyArray **arrays = <PyArray **>reserve(
        call, (2 * inputs + plan.plan.outputs) * sizeof(void *)
    )
    cdef const cnp.npy_intp **offsets = <const cnp.npy_intp **>(arrays + inputs + plan.plan.outputs)
    for index in range(inputs):
        arrays[index], offsets[index] = NULL, NULL
    for index in range(chosen.leaves.count):
        item = chosen.leaves.items[index]
        arrays[index] = <PyArray *>(<Node>item).array
        call.is_flat &= is_contiguous(arrays[index]) and (<Node>item).shape.size == size
        if (<Node>item).offsets is not None:
            offsets[index] = (<Node>item).offsets.dims
            call.is_flat = False
    binding[0] = Binding(arrays, offsets, constants, inputs, chosen.store_count, True)
    return 0


cdef inline Plan plan_to_run(Formula formula):
    if not formula.is_final and formula.has_earned_code():
        formula.generate()
    return formula.plan


cdef int run_pass(Pass *chosen, Call *call, list log) except -1:
    """Each output becomes a leaf. Integer faults go unreported, like those of floats."""
    cdef Binding binding
    cdef Node node
    cdef size_t index
    cdef bint reused
    cdef double began
    cdef Formula formula = formula_of(chosen, call)
    cdef Plan plan = plan_to_run(formula)
    bind_inputs(chosen, plan, call, &binding)
    for index in range(chosen.outputs.count):
        node = <Node>chosen.outputs.items[index]
        if node.target is None:
            node.destination = new_output(
                call, dtype_of(node.type), binding.arrays, chosen.leaves.count, &reused
            )
            binding.cold_outputs &= reused
        else:
            node.destination = node.target
            check_out(node.target, call.ndim, call.shape)
            if type_of_array(node.target) != node.type:
                raise RuntimeError("an argument's dtype was changed through another name")
            call.is_flat &= is_contiguous(<PyArray *>node.target)
        binding.arrays[plan.plan.inputs + index] = <PyArray *>node.destination
    cdef bint looks_up = (
        formula.lookup is not None and element_count(call.shape, call.ndim) >= FEWEST_LOOKUPS
    )
    if looks_up:
        run_by_table(call, formula.steps, formula.lookup, &binding)
    elif formula.is_final:
        run_plan(call, plan, &binding)
    else:
        began = perf_counter()
        run_plan(call, plan, &binding)
        formula.seconds += perf_counter() - began
    if log is not None:
        shape = shape_tuple(call.shape, call.ndim)
        log.append((formula, shape, chosen.leaves.count, chosen.store_count, looks_up))
    for index in range(chosen.outputs.count):
        node = <Node>chosen.outputs.items[index]
        node.array = node.destination
        node.owners -= node.target is not None
        node.call_plan = node.target = node.destination = None
        drop_inputs(node)
    return 0
