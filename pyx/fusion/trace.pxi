# One call of a fused function: its pending values and stores, and when they are computed.

from time import sleep


cdef extern from "Python.h":
    unsigned long PyThread_get_thread_ident()

cdef enum:
    # These keep a long loop bounded in memory.
    MOST_PENDING_NODES = 1024
    MOST_PENDING_STORES = 32
    MOST_PINNED_ARRAYS = 8
    PINNED_BYTES_THAT_ARE_FREE = 1 << 20


@cython.final
@cython.no_gc
cdef class Trace:
    """`log`, if it is a list, gets a tuple for each pass; see `run_pass`.

    Where Python has no GIL, a critical section on the trace guards its nodes and lazy arrays.
    """
    # In the order of their making. Dropping the list from its end frees them without recursion.
    cdef list pending
    cdef list stores  # pending; they have one shape, and do not overlap
    cdef list arguments  # the lazy ones
    cdef readonly list log
    cdef Shape recent_shape
    cdef size_t pinned_bytes  # of the arrays that were made since nothing was pending
    cdef Py_ssize_t lazy_count
    cdef uint64_t walks
    cdef int variant
    cdef bint is_closed
    cdef bint is_abandoned  # after an interruption, so that no update is made twice
    cdef bint reads_volatile  # the newest node reads memory that could change unseen
    cdef unsigned long busy  # the thread that is computing, or 0

    def __cinit__(self, list log=None):
        self.pending, self.stores, self.arguments, self.log = [], [], [], log
        self.variant = current_variant()


cdef inline uint64_t new_walk(Trace trace) noexcept:
    trace.walks += 1
    return trace.walks


cdef inline int wait_for_turn(Trace trace) except -1:
    """A fused function may hand its arrays to other threads, and a pass releases the GIL."""
    while trace.busy != 0 and trace.busy != PyThread_get_thread_ident():
        sleep(1e-5)
    return 0


cdef inline int add_pending(Trace trace, Node node) except -1:
    wait_for_turn(trace)
    node.trace = <PyObject *>trace
    trace.pending.append(node)
    return 0


cdef Node new_copy(Trace trace, Node value, Shape shape):
    if not same_shape(value.shape, shape):
        value.evaluated()
    cdef Node copy = new_node(shape, value.type)
    make_room(copy, 1, 0)
    add_input(copy, value)
    add_pending(trace, copy)
    return copy


cdef int evaluate(Trace trace, Node node) except -1:
    node.is_wanted = True
    return evaluate_wanted(trace)


cdef int evaluate_all(Trace trace) except -1:
    cdef Py_ssize_t index
    cdef PyObject *item
    with critical_section(trace):
        for index in range(len(trace.pending)):
            item = PyList_GET_ITEM(trace.pending, index)
            (<Node>item).is_wanted |= (<Node>item).owners > 0
        return evaluate_wanted(trace)


cdef int evaluate_stores(Trace trace) except -1:
    return evaluate(trace, <Node>trace.stores[0]) if trace.stores else 0


cdef int evaluate_wanted(Trace trace) except -1:
    if trace.is_abandoned:
        raise RuntimeError("the fused function was interrupted before it had computed this")
    wait_for_turn(trace)
    cdef unsigned long busy_before = trace.busy
    cdef Shape shape, last = None
    cdef Py_ssize_t index
    cdef Node node
    trace.busy = PyThread_get_thread_ident()
    try:
        if trace.stores and needs_a_store(trace):
            # The stores go together, and last, since others may read what they overwrite.
            last = (<Node>trace.stores[0]).shape
            want_readers(trace, None)
            for node in trace.stores:
                node.is_wanted = True
        while True:
            shape = None
            for index in range(len(trace.pending) - 1, -1, -1):
                if (<Node>PyList_GET_ITEM(trace.pending, index)).is_wanted:
                    shape = (<Node>trace.pending[index]).shape
                    if last is None or not same_shape(shape, last):
                        break
            if shape is None:
                return 0
            evaluate_shape(trace, shape)
    finally:
        trace.busy = busy_before


cdef int evaluate_shape(Trace trace, Shape shape) except -1:
    cdef uint64_t walk = new_walk(trace)
    cdef Pass chosen
    cdef Call call
    cdef Node node
    cdef size_t index
    begin_call(&call, None, trace.variant)
    try:
        select_pass(&chosen, &call, trace.pending, shape, walk)
        run_pass(&chosen, &call, trace.log)
        for index in range(chosen.store_count, chosen.outputs.count):
            node = <Node>chosen.outputs.items[index]
            trace.pinned_bytes += shape.size * array_item_size(<PyArray *>node.array)
    except BaseException as error:
        trace.is_abandoned = not isinstance(error, MemoryError)
        raise
    finally:
        end_call(&call)
    if chosen.store_count > 0:
        trace.stores.clear()
    if chosen.leaves_others:
        trace.pending = [
            node for node in trace.pending if node.awaited_in == walk and node.needed_in != walk
        ]
    else:
        trace.pending.clear()
        trace.pinned_bytes = 0
    return 0


cdef bint needs_a_store(Trace trace) except -1:
    cdef uint64_t walk = new_walk(trace)
    cdef Node node
    cdef size_t k
    for node in reversed(trace.pending):
        if node.is_wanted or node.needed_in == walk:
            if node.target is not None:
                return True
            for k in range(node.input_count):
                (<Node>node.inputs[k]).needed_in = walk
    return False


cdef int want_readers(Trace trace, array) except -1:
    """Want every value that is still of use, and depends on the present contents of the array.

    With None, that is all that the pending stores write.
    """
    cdef uint64_t walk = new_walk(trace)
    cdef Node node, input
    cdef size_t k
    cdef bint has_others = False
    for node in trace.pending:
        has_others |= node.owners > 0 and not node.is_wanted and node.target is None
    if not has_others:
        return 0
    arrays = [(<Node>store).target for store in trace.stores] if array is None else [array]
    for node in trace.pending:
        for k in range(node.input_count):
            input = <Node>node.inputs[k]
            if input.array is not None and input.needed_in != walk:
                input.needed_in = walk
                if meets_any(input.array, arrays):
                    input.reads_in = walk
            if input.reads_in == walk:
                node.reads_in = walk
                node.is_wanted |= node.owners > 0
    return 0


cdef inline Overlap overlap_of(array, written) except *:
    if array_size(<PyArray *>array) == 0 or array_size(<PyArray *>written) == 0:
        return APART
    return overlap(<PyArray *>array, <PyArray *>written)


cdef bint meets_any(array, list written) except -1:
    for other in written:
        if overlap_of(array, other) != APART:
            return True
    return False


cdef Node store_to(Trace trace, Node leaf):
    """The pending store to exactly the leaf's elements, or None. One to some of them is done."""
    cdef Node store
    cdef Overlap found
    for store in trace.stores:
        found = overlap_of(leaf.array, store.target)
        if found == APART:
            continue
        if (found == SAME_VIEW and store.type == leaf.type and same_shape(store.shape, leaf.shape)
                and array_data(<PyArray *>leaf.array) == array_data(<PyArray *>store.target)
                and array_is_swapped(<PyArray *>leaf.array)
                == array_is_swapped(<PyArray *>store.target)):
            return store
        evaluate_stores(trace)
        break
    return None


cdef int prepare_to_read(Trace trace, Node leaf) except -1:
    """Make the memory hold what the function has stored there."""
    wait_for_turn(trace)
    if trace.stores and store_to(trace, leaf) is not None:
        evaluate_stores(trace)
    return 0


cdef int prepare_to_write(Trace trace, Node leaf) except -1:
    """Compute all that a change of the memory would spoil."""
    if trace.pending:
        evaluate_stores(trace)
        want_readers(trace, leaf.array)
        evaluate_wanted(trace)
    return 0


cdef Node add_store(Trace trace, Node leaf, Node value):
    """The value has the leaf's type, and a shape that broadcasts to it."""
    cdef Node earlier = None
    value.owners += 1
    try:
        if trace.stores:
            earlier = store_to(trace, leaf)
        if earlier is None and trace.stores and (
            len(trace.stores) >= MOST_PENDING_STORES
            or not same_shape((<Node>trace.stores[0]).shape, leaf.shape)
        ):
            evaluate_stores(trace)
        store = new_copy(trace, value, leaf.shape)
    finally:
        value.owners -= 1
    if earlier is not None and earlier.target is not None:
        del trace.stores[trace.stores.index(earlier)]
        earlier.target = None
        earlier.owners -= 1
    store.target = leaf.array
    store.owners += 1
    trace.stores.append(store)
    return store


cdef inline int evaluate_if_due(Trace trace, Node newest) except -1:
    """The newest node has its owner by now."""
    if trace.reads_volatile or newest.shape.size <= 1:
        trace.reads_volatile = False
        if newest.array is None:
            evaluate(trace, newest)
    elif len(trace.pending) >= MOST_PENDING_NODES or trace.pinned_bytes > (
        <size_t>newest.shape.size * sizeof(double) * MOST_PINNED_ARRAYS + PINNED_BYTES_THAT_ARE_FREE
    ):
        evaluate_all(trace)
    return 0
