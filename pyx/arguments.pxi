# Reading a call's arguments, and their common shape.
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS


cdef extern from "numpy/arrayobject.h":
    void PyArray_ScalarAsCtype(object scalar, void *value)

cdef object memmap = np.memmap


cdef class Pending:
    """An operand of more than one element that has a type and a shape, but no data yet."""

    cdef object evaluated(self):
        raise NotImplementedError


cdef bint is_plain(given) noexcept:
    """Whether the core reads it directly; other libraries' objects go through Python first."""
    return is_plainly_plain(given) or is_otherwise_plain(given, 0)


cdef inline bint is_plainly_plain(given) noexcept:
    return (Py_TYPE(given) == &PyArray_Type or given is None or type(given) is float
            or type(given) is int)


cdef bint is_otherwise_plain(given, int depth) noexcept:
    cdef Py_ssize_t index = 0
    if type(given) is not list and type(given) is not tuple:
        return type(given) is bool or type(given) is memmap or isinstance(given, cnp.generic)
    # A list may hide masked arrays, or hold itself.
    if depth > c.LW_MAX_DIMS:
        return False
    # Another thread may change the list whenever this one waits for an inner list.
    with critical_section(given):
        while index < PySequence_Fast_GET_SIZE(given):
            item = <object>PySequence_Fast_ITEMS(given)[index]
            if not (is_plainly_plain(item) or is_otherwise_plain(item, depth + 1)):
                return False
            index += 1
    return True


cdef void begin_call(Call *call, names, int variant) noexcept:
    call.names = <PyObject *>names
    call.takes_list = False
    call.variant = variant
    call.is_flat = True
    call.kept = NULL
    call.heap = NULL
    call.count = call.words_used = call.ndim = 0


cdef void end_call(Call *call) noexcept:
    cdef void **block
    if call.kept != NULL:
        Py_DecRef(call.kept)
    while call.heap != NULL:
        block, call.heap = call.heap, <void **>call.heap[0]
        PyMem_Free(block)


cdef void *reserve(Call *call, size_t size) except NULL:
    """Memory that lasts until the call ends."""
    cdef size_t first = call.words_used, words = (size + 7) // 8
    if first + words > INLINE_WORDS:
        return reserve_on_heap(call, size)
    call.words_used += words
    return &call.words[first]


cdef void *reserve_on_heap(Call *call, size_t size) except NULL:
    cdef uint64_t *block = <uint64_t *>PyMem_Malloc(sizeof(uint64_t) + size)
    if block == NULL:
        raise MemoryError("no room for so many operands")
    (<void **>block)[0] = call.heap
    call.heap = <void **>block
    return block + 1


cdef PyObject *keep(Call *call, made) except NULL:
    if call.kept == NULL:
        kept = []
        Py_INCREF(kept)
        call.kept = <PyObject *>kept
    (<list>call.kept).append(made)
    return <PyObject *>made


cdef str name_of(Call *call, size_t index):
    if call.arguments[index].parameter != 0:
        index = call.arguments[index].parameter
    elif call.takes_list:
        return f"arrays[{index}]"
    return (<tuple>call.names)[index]


cdef inline Argument *add_absent(Call *call, int parameter) noexcept:
    cdef Argument *argument = &call.arguments[call.count]
    call.count += 1
    argument.array = NULL
    argument.number = argument.pending = NULL
    argument.type = c.LW_NONE
    argument.form = ABSENT
    argument.parameter = parameter
    argument.range = 0
    return argument


cdef inline void set_number(Argument *argument, number) noexcept:
    argument.number = <PyObject *>number
    argument.form = NUMBER
    argument.type = (c.LW_BOOL if type(number) is bool else c.LW_I64 if isinstance(number, int)
                     else c.LW_F64)


cdef inline int add_operand(Call *call, given, int parameter=0) except -1:
    cdef Argument *argument = add_absent(call, parameter)
    if Py_TYPE(given) == &PyArray_Type:
        return set_array(call, argument, <PyArray *>given)
    if type(given) is float or type(given) is int or type(given) is bool:
        set_number(argument, given)
        return 0
    if Py_TYPE(given).tp_base == <PyTypeObject *>Pending:
        argument.pending = <PyObject *>given
        argument.type, argument.form = (<Pending>given).type, ARRAY
        add_shape(call, (<Pending>given).dims, (<Pending>given).ndim)
        return 0
    return set_other(call, argument, given)


cdef int set_other(Call *call, Argument *argument, given) except -1:
    if given is None:
        raise TypeError(f"{name_of(call, call.count - 1)} is None, expected an array or a number")
    if isinstance(given, cnp.generic):
        argument.type = builtin_type_of(cnp.PyArray_DescrFromScalar(given))
        if argument.type != c.LW_NONE:
            argument.form = SINGLE
            PyArray_ScalarAsCtype(given, &argument.value)
            return 0
    return set_array(call, argument, <PyArray *>keep(call, np.asarray(given)))


cdef int unsupported(Call *call, dtype) except -1:
    raise TypeError(
        f"{name_of(call, call.count - 1)} has dtype {dtype}, expected float16, bfloat16, float32, "
        "float64, an integer type or bool"
    )


cdef inline int set_array(Call *call, Argument *argument, PyArray *array) except -1:
    argument.type = type_of_array(array)
    if argument.type == c.LW_NONE:
        unsupported(call, <object>array_dtype(array))
    if add_shape(call, array_shape(array), array_ndim(array)):
        read_single(argument, array)
    else:
        argument.form = ARRAY
        argument.array = array
        call.is_flat &= is_contiguous(array)
    return 0


cdef inline bint add_shape(Call *call, cnp.npy_intp *shape, int ndim) except -1:
    """Broadcast the last argument's shape with the call's. Returns whether it has one element."""
    cdef bint same = ndim == call.ndim, is_single = True
    cdef int dim
    for dim in range(ndim):
        is_single &= shape[dim] == 1
        same = same and shape[dim] == call.shape[dim]
    if call.ndim == 0:
        call.ndim = ndim
        for dim in range(ndim):
            call.shape[dim] = shape[dim]
    elif not same and ndim > 0:
        call.is_flat = False
        broadcast(call, shape, ndim)
    return is_single


cdef void read_single(Argument *argument, PyArray *array) noexcept:
    cdef int size = size_of[argument.type], byte
    cdef bint swapped = array_is_swapped(array)
    cdef char *data = array_data(array)
    argument.form = SINGLE
    for byte in range(size):
        (<char *>&argument.value)[byte] = data[size - 1 - byte if swapped else byte]
    if argument.type == c.LW_BOOL:
        argument.value.u8 = argument.value.u8 != 0


cdef int broadcast(Call *call, cnp.npy_intp *shape, int ndim) except -1:
    cdef int common = max(ndim, call.ndim), back
    cdef cnp.npy_intp ours, theirs
    for back in range(1, min(ndim, call.ndim) + 1):
        ours, theirs = call.shape[call.ndim - back], shape[ndim - back]
        if ours != theirs and ours != 1 and theirs != 1:
            raise ValueError(
                f"{name_of(call, call.count - 1)} has shape {shape_tuple(shape, ndim)}, expected "
                f"one that broadcasts with {shape_tuple(call.shape, call.ndim)}"
            )
    for back in range(1, common + 1):
        ours = call.shape[call.ndim - back] if back <= call.ndim else 1
        call.shape[common - back] = shape[ndim - back] if ours == 1 and back <= ndim else ours
    call.ndim = common
    return 0


cdef inline void mark_repeated(Call *call, size_t operands) noexcept:
    """Only a few arrays of a few pages, so that their copies take little memory."""
    cdef double total = 1, size
    cdef size_t index
    cdef int dim
    for dim in range(call.ndim):
        total *= call.shape[dim]
    for index in range(operands if operands <= 3 and total > 4096 else 0):
        if call.arguments[index].array != NULL:
            size = array_size(call.arguments[index].array)
            if size <= 16384 and total >= 4 * size + 4096:
                call.arguments[index].form = REPEATED
