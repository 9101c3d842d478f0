# The values of a trace.

cdef enum:
    INLINE_CONSTANTS = 4


@cython.final
@cython.freelist(16)
cdef class Shape:
    cdef int ndim
    cdef cnp.npy_intp size
    cdef cnp.npy_intp dims[c.LW_MAX_DIMS]


cdef Shape new_shape(const cnp.npy_intp *dims, int ndim):
    cdef Shape shape = Shape.__new__(Shape)
    cdef int dim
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
    cdef tuple inputs  # one for each input of the plan; None for a constant
    cdef c.lw_scalar *constants
    cdef c.lw_scalar inline_constants[INLINE_CONSTANTS]
    cdef object target  # the array that a pending store writes
    cdef Py_ssize_t owners  # lazy arrays and stores, which need the value itself
    cdef PyObject *trace    # borrowed; only looked at while it is pending
    cdef bint is_wanted

    # Each is the number of the last walk over the trace that found it so.
    cdef uint64_t needed_in, awaited_in, reads_in
    cdef uint32_t number  # in the pass that needs it

    def __dealloc__(self):
        if self.constants != self.inline_constants:
            PyMem_Free(self.constants)

    cdef object evaluated(self):
        if self.array is None:
            evaluate(<Trace>self.trace, self)
        return self.array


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


cdef bint read_the_same(Node a, Node b) noexcept:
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
