# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: auto_pickle=False, binding=False, freethreading_compatible=True
"""roll and roll_each. They move bytes, so they take any dtype and need no plan."""

from arrays cimport (
    PyArray, PyArray_Type, array_data, array_dtype, array_is_swapped, array_ndim, array_shape,
    array_size, scalar_if_0d, stride_from_end,
)

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport PyObject, Py_TYPE
from cpython.sequence cimport PySequence_Check
from libc.stddef cimport ptrdiff_t

from lanewise._core cimport (
    APART, PARTIAL, Function, Overlap, check_out, current_variant, is_plain, new_result,
    new_result_like, overlap, run_roll, type_of,
)

import numpy as np

from lanewise import _dtypes, _records

cnp.import_array()


cdef extern from "numpy/arrayobject.h":
    bint PyDataType_REFCHK(cnp.dtype)
    bint PyDataType_HASFIELDS(cnp.dtype)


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


cdef inline int dimension_of(const c.lw_roll *roll, axis) except -1:
    cdef int ndim = roll.ndim - 1, overflow
    axis = as_integer("axis", axis)
    cdef long long index = PyLong_AsLongLongAndOverflow(axis, &overflow)
    if overflow or not -ndim <= index < ndim:
        raise np.exceptions.AxisError(axis, ndim)
    return -index if index < 0 else ndim - index


cdef inline int add_shift(c.lw_roll *roll, shift, axis) except -1:
    cdef c.lw_roll_dim *dim = &roll.dims[dimension_of(roll, axis)]
    dim.shift += reduced_shift(shift, dim.extent) - dim.extent
    if dim.shift < 0:
        dim.shift += dim.extent
    return 0


cdef inline int set_flat_shift(c.lw_roll *roll, given, ptrdiff_t size) except -1:
    cdef ptrdiff_t shift = reduced_shift(given, size)
    cdef c.lw_roll_dim *dim = &roll.dims[1]
    roll.carries = True
    while shift > 0 and shift >= dim.extent:
        dim.shift = shift % dim.extent
        shift //= dim.extent
        dim += 1
    dim.shift = shift
    return 0


cdef int read_shifts(c.lw_roll *roll, shift, axis, ptrdiff_t size) except -1:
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
        raise TypeError(_dtypes.wrong_out_dtype(given, expected))
    return True


cdef inline int move_bytes(c.lw_roll *roll, const c.lw_line_shifts *shifts, PyArray *x,
                           PyArray *result, ptrdiff_t start, ptrdiff_t stop) except -1:
    """Roll the bytes from `start` to `stop` of each item."""
    cdef int back
    roll.source = array_data(x) + start
    roll.target = array_data(result) + start
    roll.dims[0] = c.lw_roll_dim(stop - start, 0, 1, 1)
    for back in range(roll.ndim - 1):
        roll.dims[back + 1].from_step = stride_from_end(x, back)
        roll.dims[back + 1].to_step = stride_from_end(result, back)
    return run_roll(roll, shifts, current_variant(), 2 * <size_t>array_size(x) * (stop - start))


cdef object bytes_copied(x):
    """NumPy would copy a record field by field."""
    cdef bint reused
    items = x.view(f"V{x.itemsize}")
    copy = new_result_like(<PyArray *>items, items.dtype, &reused)
    copy[...] = items
    return copy


cdef object roll_into(c.lw_roll *roll, const c.lw_line_shifts *shifts, x, out):
    cdef cnp.dtype dtype = <cnp.dtype>array_dtype(<PyArray *>x)
    cdef bint reordered = is_reordered(<cnp.dtype>array_dtype(<PyArray *>out), dtype)
    if array_size(<PyArray *>x) == 0 or dtype.itemsize == 0:
        return out
    cdef Overlap found = overlap(<PyArray *>x, <PyArray *>out)
    if found != APART:
        x = bytes_copied(x) if found == PARTIAL else out
    roll.cold_output = x is not out
    if PyDataType_HASFIELDS(dtype):
        # The bytes between the fields may be other fields of the array that `out` is a view of.
        for start, stop in _records.covered_bytes(dtype):
            move_bytes(roll, shifts, <PyArray *>x, <PyArray *>out, start, stop)
    else:
        move_bytes(roll, shifts, <PyArray *>x, <PyArray *>out, 0, dtype.itemsize)
    if reordered:
        _records.reorder_bytes(np.asarray(out), dtype)
    return out


cdef inline object roll_into_new(c.lw_roll *roll, const c.lw_line_shifts *shifts, x):
    cdef PyArray *array = <PyArray *>x
    cdef cnp.dtype dtype = <cnp.dtype>array_dtype(array)
    cdef bint reused = False
    if dtype.itemsize == 0:  # NumPy's other constructors would widen an empty string
        return scalar_if_0d(np.ndarray(x.shape, dtype))
    if roll.carries:
        result = new_result(dtype, array_ndim(array), array_shape(array), &reused)
    else:
        result = new_result_like(array, dtype, &reused)
    roll.cold_output = reused
    if array_size(array) > 0:
        move_bytes(roll, shifts, array, <PyArray *>result, 0, dtype.itemsize)
    return scalar_if_0d(result)


cdef inline object begin_roll(c.lw_roll *roll, x, bint runs_python):
    """Returns `x` as an array, and gives the roll its shape."""
    if x is None:
        raise TypeError("x is None, expected an array")
    if Py_TYPE(x) != &PyArray_Type:
        x = np.asarray(x)
    if runs_python:
        x = x.view()  # an argument's __index__ could reshape the caller's array
    cdef PyArray *array = <PyArray *>x
    if PyDataType_REFCHK(<cnp.dtype>array_dtype(array)):
        raise TypeError(f"x has dtype {x.dtype}, expected one that holds no references")
    cdef int ndim = array_ndim(array), back
    roll.carries = False
    roll.ndim = ndim + 1
    for back in range(ndim):
        roll.dims[back + 1] = c.lw_roll_dim(array_shape(array)[ndim - 1 - back], 0, 0, 0)
    return x


@cython.final
cdef class Roll(Function):
    """(x, shift, axis, out)"""

    cdef object compute(self, PyObject **arguments):
        shift, axis, out = <object>arguments[1], <object>arguments[2], <object>arguments[3]
        cdef c.lw_roll roll
        cdef c.lw_roll_dim dims[c.LW_ROLL_DIMS]
        roll.dims = dims
        x = begin_roll(&roll, <object>arguments[0], not (is_plain(shift) and is_plain(axis)))
        read_shifts(&roll, shift, axis, array_size(<PyArray *>x))
        if out is None:
            return roll_into_new(&roll, NULL, x)
        check_out(out, array_ndim(<PyArray *>x), array_shape(<PyArray *>x))
        return roll_into(&roll, NULL, x, out)


cdef object as_shifts(given, ptrdiff_t extent):
    """An array of integers in the machine's byte order."""
    shifts = np.asarray(given)
    if cnp.PyArray_ISINTEGER(shifts):
        if array_is_swapped(<PyArray *>shifts):
            return shifts.astype(shifts.dtype.newbyteorder())
        return shifts
    if isinstance(given, (cnp.ndarray, cnp.generic)) and shifts.dtype != object:
        raise TypeError(f"shifts has dtype {shifts.dtype}, expected integers")
    # Python's integers may fit no dtype, or no one dtype together.
    numbers = []
    for shift in np.asarray(given, object).flat:
        if not PyIndex_Check(shift):
            raise TypeError(f"shifts has {shift!r}, expected integers")
        numbers.append(reduced_shift(shift, extent))
    return np.array(numbers, np.intp).reshape(shifts.shape)


cdef int broadcast_shifts(c.lw_line_shifts *lines, const c.lw_roll *roll, shifts) except -1:
    cdef PyArray *array = <PyArray *>shifts
    cdef int ndim = array_ndim(array), back, dim
    cdef bint fits = ndim <= roll.ndim - 2
    lines.data = array_data(array)
    lines.type = type_of(<cnp.dtype>array_dtype(array))
    lines.steps[lines.along] = 0
    for back in range(roll.ndim - 2):
        dim = back + 1 + (back + 1 >= lines.along)
        lines.steps[dim] = stride_from_end(array, back)
        if back < ndim:
            fits &= array_shape(array)[ndim - 1 - back] in (1, roll.dims[dim].extent)
    if fits:
        return 0
    others = [roll.dims[dim].extent for dim in range(roll.ndim - 1, 0, -1) if dim != lines.along]
    raise ValueError(
        f"shifts has shape {shifts.shape}, expected one that broadcasts to {tuple(others)}, "
        "the shape of x without the axis"
    )


@cython.final
cdef class RollEach(Function):
    """(x, shifts, axis, out)"""

    cdef object dispatch(self, PyObject **arguments):
        if is_plain(<object>arguments[1]):
            return Function.dispatch(self, arguments)
        return self.delegate(arguments)

    cdef object compute(self, PyObject **arguments):
        axis, out = <object>arguments[2], <object>arguments[3]
        cdef c.lw_roll roll
        cdef c.lw_roll_dim dims[c.LW_ROLL_DIMS]
        roll.dims = dims
        cdef c.lw_line_shifts lines
        x = begin_roll(&roll, <object>arguments[0], True)
        if axis is not None and not PyIndex_Check(axis):
            raise TypeError(f"axis is {axis!r}, expected an integer")
        lines.along = dimension_of(&roll, -1 if axis is None else axis)
        shifts = as_shifts(<object>arguments[1], roll.dims[lines.along].extent)
        broadcast_shifts(&lines, &roll, shifts)
        if out is None:
            return roll_into_new(&roll, &lines, x)
        check_out(out, array_ndim(<PyArray *>x), array_shape(<PyArray *>x))
        if array_size(<PyArray *>x) > 0 and overlap(<PyArray *>shifts, <PyArray *>out) != APART:
            shifts = shifts.copy()
            broadcast_shifts(&lines, &roll, shifts)
        return roll_into(&roll, &lines, x, out)
