# A call's inputs: reading them, their common shape and their common type.
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS


cdef extern from "numpy/arrayobject.h":
    # The raw accessors, which cost no reference counting.
    int array_ndim "PyArray_NDIM"(PyArray *) nogil
    cnp.npy_intp *array_shape "PyArray_DIMS"(PyArray *) nogil
    cnp.npy_intp *array_strides "PyArray_STRIDES"(PyArray *) nogil
    char *array_data "PyArray_BYTES"(PyArray *) nogil
    int array_flags "PyArray_FLAGS"(PyArray *) nogil
    bint array_is_swapped "PyArray_ISBYTESWAPPED"(PyArray *) nogil
    PyObject *array_dtype "(PyObject *)PyArray_DESCR"(PyArray *) nogil
    ctypedef struct PyArray "PyArrayObject":
        pass
    PyTypeObject PyArray_Type
    void PyArray_ScalarAsCtype(object scalar, void *value)

cdef enum:
    INLINE_OPERANDS = 12
    INLINE_STRIDES = 96
    # The most steps that a planner takes for each operand.
    STEPS_PER_OPERAND = 7

cdef struct Argument:
    PyArray *array    # NULL for a scalar
    PyObject *number  # a Python scalar, which has no type of its own; else NULL
    int type
    bint is_single    # one value, whatever its shape
    c.lw_scalar value

cdef struct Call:
    PyObject *names  # of the parameters; for a list of inputs, None
    int variant
    int ndim
    cnp.npy_intp shape[c.LW_MAX_DIMS]
    bint is_flat  # every array is a single value, or C-contiguous and of the call's shape
    Argument *arguments  # one for each operand of the program
    c.lw_program program
    PyObject *kept  # a list of the arrays that were made for the call
    void *heap
    Argument inline_arguments[INLINE_OPERANDS]
    c.lw_operand inline_operands[INLINE_OPERANDS]
    c.lw_step inline_steps[INLINE_OPERANDS * STEPS_PER_OPERAND]

cdef object memmap = np.memmap


cdef inline bint is_plain(given, int depth=0) noexcept:
    """Whether the core reads it directly; other libraries' objects go through Python first."""
    if Py_TYPE(given) == &PyArray_Type or type(given) is float or type(given) is int:
        return True
    return given is None or is_otherwise_plain(given, depth)


cdef bint is_otherwise_plain(given, int depth) noexcept:
    cdef Py_ssize_t index
    if type(given) is not list and type(given) is not tuple:
        return type(given) is bool or type(given) is memmap or isinstance(given, cnp.generic)
    # A list may hide masked arrays, or hold itself.
    if depth > c.LW_MAX_DIMS:
        return False
    for index in range(PySequence_Fast_GET_SIZE(given)):
        if not is_plain(<object>PySequence_Fast_ITEMS(given)[index], depth + 1):
            return False
    return True


cdef inline void begin_call(Call *call, names, int variant) noexcept:
    call.names = <PyObject *>names
    call.variant = variant
    call.ndim = 0
    call.is_flat = True
    call.kept = NULL
    call.heap = NULL
    call.arguments = call.inline_arguments
    call.program.operands = call.inline_operands
    call.program.steps = call.inline_steps
    call.program.inputs = call.program.outputs = call.program.step_count = 0
    call.program.movers = &movers[variant]


cdef inline void end_call(Call *call) noexcept:
    if call.kept != NULL:
        Py_DecRef(call.kept)
    if call.heap != NULL:
        PyMem_Free(call.heap)


cdef int reserve_operands(Call *call, size_t count) except -1:
    if count <= INLINE_OPERANDS:
        return 0
    call.heap = PyMem_Malloc(
        count * (sizeof(Argument) + sizeof(c.lw_operand) + STEPS_PER_OPERAND * sizeof(c.lw_step))
    )
    if call.heap == NULL:
        raise MemoryError(f"no room for {count} operands")
    call.arguments = <Argument *>call.heap
    call.program.operands = <c.lw_operand *>(call.arguments + count)
    call.program.steps = <c.lw_step *>(call.program.operands + count)
    return 0


cdef PyArray *keep(Call *call, array) except NULL:
    if call.kept == NULL:
        kept = []
        Py_INCREF(kept)
        call.kept = <PyObject *>kept
    (<list>call.kept).append(array)
    return <PyArray *>array


cdef str name_of(Call *call, Py_ssize_t index):
    return f"arrays[{index}]" if <object>call.names is None else (<tuple>call.names)[index]


cdef tuple shape_tuple(cnp.npy_intp *shape, int ndim):
    return tuple([shape[dim] for dim in range(ndim)])


cdef int unsupported(Call *call, Py_ssize_t index, dtype) except -1:
    raise TypeError(
        f"{name_of(call, index)} has dtype {dtype}, expected float16, bfloat16, float32, float64, "
        "an integer type or bool"
    )


cdef inline int add_input(Call *call, given) except -1:
    cdef Py_ssize_t index = call.program.inputs
    cdef Argument *argument = &call.arguments[index]
    call.program.inputs += 1
    call.program.operands[index].size = 0
    argument.array = NULL
    argument.number = NULL
    argument.is_single = True
    if Py_TYPE(given) == &PyArray_Type:
        return add_array(call, index, <PyArray *>given)
    if type(given) is float or type(given) is int or type(given) is bool:
        argument.number = <PyObject *>given
        argument.type = (c.LW_F64 if type(given) is float else c.LW_I64 if type(given) is int
                         else c.LW_BOOL)
        return 0
    return add_other(call, index, given)


cdef int add_other(Call *call, Py_ssize_t index, given) except -1:
    cdef Argument *argument = &call.arguments[index]
    if given is None:
        raise TypeError(f"{name_of(call, index)} is None, expected an array or a number")
    if isinstance(given, cnp.generic):
        argument.type = builtin_type_of(cnp.PyArray_DescrFromScalar(given))
        if argument.type != c.LW_NONE:
            PyArray_ScalarAsCtype(given, &argument.value)
            return 0
    return add_array(call, index, keep(call, np.asarray(given)))


cdef inline int add_array(Call *call, Py_ssize_t index, PyArray *array) except -1:
    cdef Argument *argument = &call.arguments[index]
    cdef int ndim = array_ndim(array), dim
    cdef cnp.npy_intp *shape = array_shape(array)
    cdef bint same = ndim == call.ndim
    argument.type = type_of(<cnp.dtype>array_dtype(array))
    if argument.type == c.LW_NONE:
        unsupported(call, index, <object>array_dtype(array))
    argument.array = array
    for dim in range(ndim):
        argument.is_single &= shape[dim] == 1
        same = same and shape[dim] == call.shape[dim]
    if argument.is_single:
        read_single(argument)
    elif not array_flags(array) & cnp.NPY_ARRAY_C_CONTIGUOUS:
        call.is_flat = False
    if call.ndim == 0:
        call.ndim = ndim
        for dim in range(ndim):
            call.shape[dim] = shape[dim]
    elif not same and ndim > 0:
        call.is_flat = False
        broadcast(call, index, shape, ndim)
    return 0


cdef void read_single(Argument *argument) noexcept:
    cdef int size = c.LW_SIZE(argument.type), byte
    cdef bint swapped = array_is_swapped(argument.array)
    cdef char *data = array_data(argument.array)
    for byte in range(size):
        (<char *>&argument.value)[byte] = data[size - 1 - byte if swapped else byte]


cdef int broadcast(Call *call, Py_ssize_t index, cnp.npy_intp *shape, int ndim) except -1:
    cdef int common = max(ndim, call.ndim), back
    cdef cnp.npy_intp ours, theirs
    for back in range(1, min(ndim, call.ndim) + 1):
        ours, theirs = call.shape[call.ndim - back], shape[ndim - back]
        if ours != theirs and ours != 1 and theirs != 1:
            raise ValueError(
                f"{name_of(call, index)} has shape {shape_tuple(shape, ndim)}, expected one that "
                f"broadcasts with {shape_tuple(call.shape, call.ndim)}"
            )
    for back in range(1, common + 1):
        ours = call.shape[call.ndim - back] if back <= call.ndim else 1
        call.shape[common - back] = shape[ndim - back] if ours == 1 and back <= ndim else ours
    call.ndim = common
    return 0


cdef inline int common_type(Call *call) noexcept:
    """The inputs' promoted type. A Python scalar counts only if it is of a higher kind."""
    cdef unsigned types = 0
    cdef int weak = c.LW_NONE, strong
    cdef size_t index
    for index in range(call.program.inputs):
        if call.arguments[index].number == NULL:
            types |= 1u << call.arguments[index].type
        else:
            weak = max(weak, call.arguments[index].type)
    strong = promote_all(types)
    if strong <= c.LW_BOOL or weak == c.LW_F64 and not c.LW_IS_FLOAT(strong):
        return max(strong, weak)
    return strong
