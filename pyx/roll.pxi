# The planner for roll. It moves bytes, so it takes any dtype and needs no steps.
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from cpython.sequence cimport PySequence_Check


cdef extern from "runtime/roll.h" nogil:
    ctypedef struct lw_roll_dim:
        ptrdiff_t extent, shift, from_step, to_step

    ctypedef struct lw_roll_kernels:
        c.lw_kernel_fn roll
        const c.lw_kernel *copy[4]
        const c.lw_movers *movers

    ctypedef struct lw_roll:
        const lw_roll_kernels *kernels
        const char *source "from"
        char *target "to"
        bint carries, cold_output
        int ndim
        lw_roll_dim *dims

    bint lw_roll_copy(const lw_roll *, size_t work)
    bint lw_roll_in_place(const lw_roll *)


cdef extern from "numpy/arrayobject.h":
    object PyArray_NewLikeArray(PyArray *, cnp.NPY_ORDER, void *dtype, bint keep_subclass)
    bint PyDataType_REFCHK(cnp.dtype)


cdef inline object as_integer(str name, given):
    if type(given) is int:
        return given
    try:
        return PyNumber_Index(given)
    except TypeError:
        nested = is_sequence(given)
    raise (ValueError if nested else TypeError)(
        f"{name} has {given!r}, expected an integer or a flat sequence of integers"
    )


cdef inline bint is_sequence(given) except -1:
    if type(given) is int or type(given) is tuple:
        return type(given) is tuple
    if type(given) is list or isinstance(given, (str, bytes, cnp.generic)):
        return type(given) is list
    return PySequence_Check(given) and getattr(given, "ndim", 1) > 0


cdef inline ptrdiff_t reduced_shift(given, ptrdiff_t extent) except -1:
    """From 0 to extent - 1."""
    number = as_integer("shift", given)
    cdef int overflow
    cdef long long shift = PyLong_AsLongLongAndOverflow(number, &overflow)
    if extent == 0:
        return 0
    if overflow:
        return number % <object>extent
    if not -extent <= shift < extent:
        shift %= extent
    return shift + extent if shift < 0 else shift


cdef inline int add_shift(lw_roll *roll, shift, axis) except -1:
    cdef int ndim = roll.ndim - 1, overflow
    axis = as_integer("axis", axis)
    cdef long long index = PyLong_AsLongLongAndOverflow(axis, &overflow)
    if overflow or not -ndim <= index < ndim:
        raise np.exceptions.AxisError(axis, ndim)
    cdef lw_roll_dim *dim = &roll.dims[-index if index < 0 else ndim - index]
    dim.shift += reduced_shift(shift, dim.extent) - dim.extent
    if dim.shift < 0:
        dim.shift += dim.extent
    return 0


cdef inline int set_flat_shift(lw_roll *roll, given, ptrdiff_t size) except -1:
    cdef ptrdiff_t shift = reduced_shift(given, size)
    cdef lw_roll_dim *dim = &roll.dims[1]
    roll.carries = True
    while shift > 0 and shift >= dim.extent:
        dim.shift = shift % dim.extent
        shift //= dim.extent
        dim += 1
    dim.shift = shift
    return 0


cdef inline int read_shifts(lw_roll *roll, shift, axis, ptrdiff_t size) except -1:
    cdef tuple shifts, axes
    if not is_sequence(shift):
        if axis is None:
            return set_flat_shift(roll, shift, size)
        if not is_sequence(axis):
            return add_shift(roll, shift, axis)
        shift = as_integer("shift", shift)
        for axis in tuple(axis):
            add_shift(roll, shift, axis)
        return 0
    shifts = tuple(shift)
    axes = () if axis is None else tuple(axis) if is_sequence(axis) else (axis,)
    if len(shifts) == 1 and len(axes) == 0:
        return set_flat_shift(roll, shifts[0], size)
    if len(shifts) != len(axes):
        raise ValueError(f"shift is {shift!r} and axis {axis!r}, expected one axis for each shift")
    cdef Py_ssize_t index
    for index in range(len(shifts)):
        add_shift(roll, shifts[index], axes[index])
    return 0


cdef inline bint is_reordered(cnp.dtype given, cnp.dtype expected) except -1:
    """Whether `out` has another byte order. It may differ in nothing else."""
    if given is expected or given == expected:
        return False
    if given.hasobject or given.newbyteorder("=") != expected.newbyteorder("="):
        raise TypeError(f"out has dtype {given}, expected {expected}")
    return True


cdef int reorder_bytes(out, dtype) except -1:
    """Convert an array whose bytes are those of `dtype`. Each field may have its own order."""
    with np.nditer(
        [out.view(dtype), out], ["external_loop", "buffered"], [["readonly"], ["writeonly"]],
        [out.dtype, out.dtype], casting="equiv", buffersize=65536 // out.itemsize + 1,
    ) as pieces:
        for converted, piece in pieces:
            piece[...] = converted
    return 0


cdef inline int run_roll(lw_roll *roll, PyArray *x, PyArray *result, bint in_place,
                         size_t work) except -1:
    cdef int back
    roll.source = array_data(x)
    roll.target = array_data(result)
    for back in range(roll.ndim - 1):
        roll.dims[back + 1].from_step = stride_from_end(x, back)
        roll.dims[back + 1].to_step = stride_from_end(result, back)
    cdef bint done
    if work < c.LW_PARALLEL_WORK:
        done = lw_roll_in_place(roll) if in_place else lw_roll_copy(roll, work)
    else:
        with nogil:
            done = lw_roll_in_place(roll) if in_place else lw_roll_copy(roll, work)
    if not done:
        raise MemoryError("no room for this thread's scratch memory")
    return 0


@cython.final
cdef class Roll(Function):
    """(x, shift, axis, out)"""
    cdef lw_roll_kernels kernels[MAX_VARIANTS]

    def __init__(self, declaration, foreign):
        super().__init__(declaration, foreign)
        self.nin = 1
        cdef int variant, size, type
        for variant in range(len(variant_names)):
            self.kernels[variant].roll = operation("roll").kernels[variant][c.LW_U8].run
            self.kernels[variant].movers = &movers[variant]
            for size in range(4):
                type = integer_type(1 << size, False)
                self.kernels[variant].copy[size] = casts[variant][type][type]

    cdef object plan(self, Call *call, PyObject **arguments):
        x, out = <object>arguments[0], <object>arguments[3]
        if x is None:
            raise TypeError("x is None, expected an array")
        if Py_TYPE(x) != &PyArray_Type:
            x = np.asarray(x)
        if not (is_plain(<object>arguments[1]) and is_plain(<object>arguments[2])):
            x = x.view()  # their __index__ runs Python, which could reshape the caller's array
        cdef PyArray *array = <PyArray *>x
        cdef cnp.dtype dtype = <cnp.dtype>array_dtype(array)
        if PyDataType_REFCHK(dtype):
            raise TypeError(f"x has dtype {dtype}, expected one that holds no references")

        cdef int ndim = array_ndim(array), back
        cdef ptrdiff_t item_size = dtype.itemsize, size = 1
        cdef lw_roll roll
        roll.kernels = &self.kernels[call.variant]
        roll.carries = False
        roll.ndim = ndim + 1
        roll.dims[0] = lw_roll_dim(item_size, 0, 1, 1)
        for back in range(ndim):
            roll.dims[back + 1] = lw_roll_dim(array_shape(array)[ndim - 1 - back], 0, 0, 0)
            size *= roll.dims[back + 1].extent
        read_shifts(&roll, <object>arguments[1], <object>arguments[2], size)

        cdef bint reordered = False, in_place = False
        if out is not None:
            check_out(out, ndim, array_shape(array))
            reordered = is_reordered(<cnp.dtype>array_dtype(<PyArray *>out), dtype)
            result = out
        elif item_size == 0:  # NumPy's other constructors would widen an empty string
            result = np.ndarray(x.shape, dtype)
        elif roll.carries or array_flags(array) & cnp.NPY_ARRAY_C_CONTIGUOUS:
            result = new_array(dtype, ndim, array_shape(array), NULL)
        else:
            result = PyArray_NewLikeArray(array, cnp.NPY_KEEPORDER, NULL, False)
        if size == 0 or item_size == 0:
            return result

        if out is not None and spans_meet(span_of(array, item_size),
                                          span_of(<PyArray *>out, item_size)):
            in_place = is_same_view(array, <PyArray *>out)
            if not in_place and share_memory(x, out):
                x = bytes_copied(x)
        roll.cold_output = out is not None and not in_place
        run_roll(&roll, <PyArray *>x, <PyArray *>result, in_place, 2 * size * item_size)
        if reordered:
            reorder_bytes(out, dtype)
        return result


cdef object bytes_copied(x):
    """A copy that keeps a record's padding too."""
    return x.view(f"V{x.itemsize}").copy("K")


cdef class RollKernel(Kernel):
    """`kernel(x, row, shift, out=None)` rolls each `row` bytes of x by `shift` bytes."""

    cdef int check_overlap(self, result, other) except -1:
        if np.may_share_memory(result, other):
            raise ValueError("out overlaps the input, expected separate memory")
        return 0

    cdef int check(self, size_t size, const c.lw_args *args) except -1:
        cdef uint64_t row = args.constant[0].u64, shift = args.constant[1].u64
        if row == 0 or size % row != 0:
            raise ValueError(f"row is {row}, expected a divisor of the input's size, {size}")
        if shift >= row:
            raise ValueError(f"shift is {shift}, expected less than row, {row}")
        return 0


kernel_classes["roll"] = RollKernel
