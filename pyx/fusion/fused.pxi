# Calling a function on lazy arrays, and what lanewise._fusion may do with those.
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

cdef enum:
    # The same array is the same lazy one among so many arguments.
    COMPARED_ARGUMENTS = 16


cdef class Fused:
    cdef readonly object function

    def __init__(self, function):
        self.function = function

    def __call__(self, *args, **keywords):
        return call_traced(self.function, args, keywords, None)


cpdef object call_traced(function, tuple args, dict keywords, list log):
    cdef Trace trace = None
    for given in args + tuple(keywords.values()) if keywords else args:
        if type(given) is Lazy and not (<Lazy>given).trace.is_closed:
            trace = (<Lazy>given).trace
    if trace is not None:  # A fused function called by another joins its trace.
        return function(*[as_guest(trace, given) for given in args],
                        **{name: as_guest(trace, given) for name, given in keywords.items()})

    trace = Trace.__new__(Trace, log)
    cdef list containers = []
    cdef tuple lazy_args = PyTuple_New(len(args))
    cdef Py_ssize_t index
    for index in range(len(args)):
        given = as_argument(trace, args[index], containers)
        Py_INCREF(given)
        PyTuple_SET_ITEM(lazy_args, index, given)
    if keywords:
        keywords = {name: as_argument(trace, given, containers) for name, given in keywords.items()}
    result = None
    cdef c.lw_flags flags = c.lw_read_flags()
    cdef bint has_raised = False
    try:
        result = function(*lazy_args, **keywords) if keywords else function(*lazy_args)
    except BaseException as error:
        has_raised = True
        trace.is_abandoned |= isinstance(error, KeyboardInterrupt)
        raise
    finally:
        try:
            if not (has_raised and trace.is_abandoned):
                evaluate_all(trace)
        finally:
            c.lw_restore_flags(flags)
            trace.is_closed = True
            trace.arguments.clear()
            lazy_args = keywords = given = None
            if not trace.is_abandoned:
                result = without_lazies(trace, result)
                if containers or trace.lazy_count > 0:
                    result = hooks.cleaned(trace, result, args, containers)
    return result


cdef inline bint is_scalar(given) noexcept:
    return given is None or type(given) is float or type(given) is int or type(given) is bool


cdef object as_argument(Trace trace, given, list containers):
    cdef Lazy lazy
    cdef Py_ssize_t index
    if type(given) is Lazy:
        given = (<Lazy>given).escape()
    if not is_array(given):
        return given if is_scalar(given) else hooks.as_argument(trace, given, containers)
    cdef int element_type = type_of_array(given)
    if element_type == c.LW_NONE:
        return given
    for index in range(min(len(trace.arguments), COMPARED_ARGUMENTS)):
        if (<Lazy>trace.arguments[index]).node.array is given:
            return trace.arguments[index]
    lazy = new_lazy(trace, new_leaf(given, element_type, trace.recent_shape))
    trace.recent_shape = lazy.node.shape
    trace.arguments.append(lazy)
    return lazy


cdef object as_guest(Trace trace, given):
    with critical_section(trace):
        if not is_array(given) or type_of_array(given) == c.LW_NONE:
            return given
        lazy = new_lazy(trace, new_leaf(given, type_of_array(given), None))
        prepare_to_read(trace, lazy.node)
        lazy.shared_storage().has_escaped = True
        return lazy


cdef object without_lazies(Trace trace, result):
    """The usual kinds of result; `hooks.cleaned` sees to others."""
    if is_ours(trace, result):
        return (<Lazy>result).node.evaluated()
    if type(result) is tuple:
        return tuple([(<Lazy>item).node.evaluated() if is_ours(trace, item) else item
                      for item in <tuple>result])
    for index, item in enumerate(<list>result if type(result) is list else ()):
        if is_ours(trace, item):
            result[index] = (<Lazy>item).node.evaluated()
    return result


def argument(Trace trace not None, given, list containers not None):
    """What the function gets for an argument."""
    return as_argument(trace, given, containers)


def is_open(Trace trace not None):
    return not trace.is_closed


def lazy_count(Trace trace not None):
    return trace.lazy_count


def trace_of(Lazy lazy not None):
    return lazy.trace


def is_pending(Lazy lazy not None):
    return lazy.node.array is None


def read(Lazy lazy not None):
    """The array, to be read now and not kept."""
    return lazy.contents()


def write(Lazy lazy not None):
    """The array, to be changed now and not kept."""
    with critical_section(lazy.trace):
        lazy.contents()
        prepare_to_write(lazy.trace, lazy.node)
        return lazy.node.array


def escape(Lazy lazy not None):
    """The array, for any use."""
    return lazy.escape()


def layout(Lazy lazy not None):
    """The array, whose contents may be out of date: for making views of it."""
    with critical_section(lazy.trace):
        return lazy.node.evaluated()


def touch(Trace trace not None, array, bint writes):
    """Prepare for the use of a plain array, which may be another name for an argument."""
    with critical_section(trace):
        if trace.pending and is_array(array):
            leaf = new_leaf(array, type_of_array(array), None)
            prepare_to_write(trace, leaf) if writes else prepare_to_read(trace, leaf)


def adopt(Trace trace not None, array, Lazy viewed):
    """A lazy array for one that NumPy made: a view of `viewed`, or with None a new one.

    Returns None if it cannot be one.
    """
    with critical_section(trace):
        if trace.is_closed or not is_array(array) or type_of_array(array) == c.LW_NONE:
            return None
        lazy = new_lazy(trace, new_leaf(array, type_of_array(array), trace.recent_shape))
        if viewed is not None:
            lazy.storage = viewed.shared_storage()
        elif trace.pending:
            trace.pinned_bytes += array.nbytes
        return lazy


def apply(Trace trace not None, Function function not None, list arguments not None, str casting):
    """Record a call, with one argument for each parameter. Returns None if that cannot be done."""
    with critical_section(trace):
        if len(arguments) != function.last + 1:
            raise TypeError(f"there are {len(arguments)} arguments, expected {function.last + 1}")
        if trace.is_closed:
            return None
        held = tuple(arguments)
        return record_call(trace, function, PySequence_Fast_ITEMS(held), casting)


def copy(Lazy lazy not None):
    """Returns None if that cannot be recorded."""
    with critical_section(lazy.trace):
        if lazy.trace.is_closed or lazy.has_escaped() or lazy.node.shape.size <= 1:
            return None
        return result_of(lazy.trace, new_copy(lazy.trace, present_value(lazy), lazy.node.shape))


def empty(tuple shape not None, cnp.dtype dtype not None):
    """An array that is to be filled, from the memory that results use."""
    cdef cnp.npy_intp dims[c.LW_MAX_DIMS]
    cdef bint reused
    if len(shape) > c.LW_MAX_DIMS:
        return np.empty(shape, dtype)  # which refuses
    for dim, length in enumerate(shape):
        dims[dim] = length
    return new_result(dtype, len(shape), dims, &reused)
