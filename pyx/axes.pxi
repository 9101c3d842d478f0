# Reading `axis` and `keepdims`. A set of axes has a bit for each, counted from the last.
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyIndex_Check, PyNumber_Index


cdef inline uint64_t all_axes(int ndim) noexcept:
    return 0 if ndim == 0 else ~<uint64_t>0 >> (64 - ndim)


cdef uint64_t read_axis(axis, int ndim, str expected) except? 0:
    if type(axis) is not int:
        if isinstance(axis, (bool, np.bool_)) or not PyIndex_Check(axis):
            raise TypeError(f"axis has {axis!r}, expected {expected}")
        axis = PyNumber_Index(axis)
    cdef int overflow
    cdef long long index = PyLong_AsLongLongAndOverflow(axis, &overflow)
    if overflow or not -ndim <= index < ndim:
        raise np.exceptions.AxisError(axis, ndim)
    return <uint64_t>1 << (-1 - index if index < 0 else ndim - 1 - index)


cdef inline uint64_t read_axes(axis, int ndim, bint takes_one) except? 0:
    if axis is None:
        return all_axes(ndim)
    cdef str expected = "an integer or None" if takes_one else "an integer, a tuple of them or None"
    if takes_one or not isinstance(axis, tuple):
        # As in NumPy, a 0-d array counts as having one axis here.
        return read_axis(axis, max(ndim, 1), expected) & all_axes(ndim)
    cdef uint64_t axes = 0, bit
    for item in axis:
        bit = read_axis(item, ndim, expected)
        if axes & bit:
            raise ValueError(f"axis is {axis}, expected each axis at most once")
        axes |= bit
    return axes


cdef inline bint read_keepdims(given) except -1:
    if given is None or isinstance(given, int) or isinstance(given, np.bool_ | np.integer):
        return bool(given)
    raise TypeError(f"keepdims is of type {type(given).__name__}, expected a bool")
