# The values of a trace.

cdef enum:
    INLINE_DIMS = 6
    INLINE_INPUTS = 3
    INLINE_CONSTANTS = 2


cdef inline void *room_for(size_t count, size_t size, void *at_hand, size_t fits) except NULL:
    cdef void *room = at_hand if count <= fits else PyMem_Malloc(count * size)
    if room == NULL:
        raise MemoryError("no room for a lazy operation")
    return room


@cython.final
@cython.freelist(16)
cdef class Shape:
    cdef int ndim
    cdef cnp.npy_intp size
    cdef cnp.npy_intp *dims
    cdef cnp.npy_intp inline_dims[INLINE_DIMS]

    def __dealloc__(self):
        if self.dims != self.inline_dims:
            PyMem_Free(self.dims)


cdef Shape new_shape(const cnp.npy_intp *dims, int ndim):
    cdef Shape shape = Shape.__new__(Shape)
    cdef int dim
    shape.dims = <cnp.npy_intp *>room_for(
        ndim, sizeof(cnp.npy_intp), &shape.inline_dims[0], INLINE_DIMS
    )
    shape.ndim, shape.size = ndim, element_count(dims, ndim)
    for dim in range(ndim):
        shape.dims[dim] = dims[dim]
    return shape


cdef inline bint has_dims(Shape shape, const cnp.npy_intp *dims, int ndim) noexcept:
    cdef int dim
    if shape.ndim != ndim:
        return False
    for dim in range(ndim):
        if shape.dims[dim] != dims[dim]:
            return False
    return True


cdef inline bint same_shape(Shape a, Shape b) noexcept:
    return a is b or has_dims(a, b.dims, b.ndim)


@cython.final
@cython.no_gc
cdef class Node(Pending):
    """A leaf, which reads an array; or else a pending value, which becomes a leaf when computed.

    A pending value is a result of `call_plan`, or with no plan a copy of its one input. Its pending
    inputs have its shape. A value never changes: whatever reads an array is computed before, or
    along with, a store to that array.
    """
    cdef Shape shape
    cdef object array
    cdef Shape offsets  # of a leaf that is rolled: where each axis starts, the last axis first

    cdef CallPlan call_plan
    cdef int result
    cdef PyObject **inputs  # the nodes for the plan's inputs, without those that are constants
    cdef size_t input_count
    cdef PyObject *inline_inputs[INLINE_INPUTS]
    cdef c.lw_scalar *constants
    cdef c.lw_scalar inline_constants[INLINE_CONSTANTS]
    cdef object target  # the array that a pending store writes
    cdef object destination  # the array that a pass is writing it to
    cdef Py_ssize_t owners  # lazy arrays and stores, which need the value itself
    cdef PyObject *trace    # borrowed; only looked at while it is pending
    cdef bint is_wanted
    cdef bint was_reduced  # a reduction has computed it, and not kept it

    # Each is the number of the last walk over the trace that found it so.
    cdef uint64_t needed_in, awaited_in, reads_in
    cdef uint32_t number  # in the pass that needs it

    def __dealloc__(self):
        if self.constants != self.inline_constants:
            PyMem_Free(self.constants)
        drop_inputs(self)
        if self.inputs != self.inline_inputs:
            PyMem_Free(self.inputs)

    cdef object evaluated(self):
        if self.array is None:
            evaluate(<Trace>self.trace, self)
        return self.array


cdef inline int make_room(Node node, size_t inputs, size_t constants) except -1:
    node.inputs = <PyObject **>room_for(
        inputs, sizeof(PyObject *), &node.inline_inputs[0], INLINE_INPUTS
    )
    node.constants = <c.lw_scalar *>room_for(
        constants, sizeof(c.lw_scalar), &node.inline_constants[0], INLINE_CONSTANTS
    )
    return 0


cdef inline void add_input(Node node, Node input) noexcept:
    Py_INCREF(input)
    node.inputs[node.input_count] = <PyObject *>input
    node.input_count += 1


cdef inline void drop_inputs(Node node) noexcept:
    while node.input_count > 0:
        node.input_count -= 1
        Py_DECREF(<object>node.inputs[node.input_count])


cdef inline Node new_node(Shape shape, int type):
    cdef Node node = Node.__new__(Node)
    node.shape, node.type = shape, type
    node.ndim, node.dims = shape.ndim, shape.dims
    return node


cdef Node new_leaf(array, int type, Shape likely):
    cdef PyArray *raw = <PyArray *>array
    if likely is None or not has_dims(likely, array_shape(raw), array_ndim(raw)):
        likely = new_shape(array_shape(raw), array_ndim(raw))
    cdef Node leaf = new_node(likely, type)
    leaf.array = array
    return leaf


cdef inline int type_of_array(array) except -1:
    return type_of(<cnp.dtype>array_dtype(<PyArray *>array))


cdef inline bint read_the_same(Node a, Node b) noexcept:
    """Of two leaves."""
    cdef PyArray *first = <PyArray *>a.array
    cdef PyArray *second = <PyArray *>b.array
    if array_data(first) != array_data(second) or a.type != b.type:
        return False
    if a.offsets is not b.offsets and (a.offsets is None or b.offsets is None
                                       or not same_shape(a.offsets, b.offsets)):
        return False
    return (
        same_shape(a.shape, b.shape) and array_is_swapped(first) == array_is_swapped(second)
        and memcmp(array_strides(first), array_strides(second), a.ndim * sizeof(cnp.npy_intp)) == 0
    )
