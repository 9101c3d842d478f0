# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: auto_pickle=False, binding=False
"""roll. It moves bytes, so it takes any dtype and needs no plan."""

from arrays cimport (
    PyArray, PyArray_Type, array_data, array_dtype, array_ndim, array_shape, scalar_if_0d,
    stride_from_end,
)

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject, Py_TYPE
from cpython.sequence cimport PySequence_Check
from libc.stddef cimport ptrdiff_t

from lanewise._core cimport (
    APART, PARTIAL, Function, Overlap, check_out, current_variant, is_plain, new_result,
    new_result_like, overlap, run_roll,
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


cdef inline int add_shift(c.lw_roll *roll, shift, axis) except -1:
    cdef int ndim = roll.ndim - 1, overflow
    axis = as_integer("axis", axis)
    cdef long long index = PyLong_AsLongLongAndOverflow(axis, &overflow)
    if overflow or not -ndim <= index < ndim:
        raise np.exceptions.AxisError(axis, ndim)
    cdef c.lw_roll_dim *dim = &roll.dims[-index if index < 0 else ndim - index]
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


cdef inline int read_shifts(c.lw_roll *roll, shift, axis, ptrdiff_t size) except -1:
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


cdef inline int move_bytes(c.lw_roll *roll, PyArray *x, PyArray *result, bint in_place,
                           ptrdiff_t size, ptrdiff_t start, ptrdiff_t stop) except -1:
    """Roll the bytes from `start` to `stop` of each item."""
    cdef int back
    roll.source = array_data(x) + start
    roll.target = array_data(result) + start
    roll.dims[0] = c.lw_roll_dim(stop - start, 0, 1, 1)
    for back in range(roll.ndim - 1):
        roll.dims[back + 1].from_step = stride_from_end(x, back)
        roll.dims[back + 1].to_step = stride_from_end(result, back)
    return run_roll(roll, current_variant(), in_place, 2 * size * (stop - start))


cdef object bytes_copied(x):
    """NumPy would copy a record field by field."""
    cdef bint reused
    items = x.view(f"V{x.itemsize}")
    copy = new_result_like(<PyArray *>items, items.dtype, &reused)
    copy[...] = items
    return copy


cdef int roll_into(c.lw_roll *roll, x, out, ptrdiff_t size) except -1:
    cdef cnp.dtype dtype = <cnp.dtype>array_dtype(<PyArray *>x)
    cdef bint reordered = is_reordered(<cnp.dtype>array_dtype(<PyArray *>out), dtype)
    if size == 0 or dtype.itemsize == 0:
        return 0
    cdef Overlap found = overlap(<PyArray *>x, <PyArray *>out)
    cdef bint in_place = found != APART and found != PARTIAL
    if found != APART:
        x = out if in_place else bytes_copied(x)
    roll.cold_output = not in_place
    if PyDataType_HASFIELDS(dtype):
        # The bytes between the fields may be other fields of the array that `out` is a view of.
        for start, stop in _records.covered_bytes(dtype):
            move_bytes(roll, <PyArray *>x, <PyArray *>out, in_place, size, start, stop)
    else:
        move_bytes(roll, <PyArray *>x, <PyArray *>out, in_place, size, 0, dtype.itemsize)
    if reordered:
        _records.reorder_bytes(np.asarray(out), dtype)
    return 0


@cython.final
cdef class Roll(Function):
    """(x, shift, axis, out)"""

    cdef object compute(self, PyObject **arguments):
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
        cdef c.lw_roll roll
        roll.carries = False
        roll.ndim = ndim + 1
        for back in range(ndim):
            roll.dims[back + 1] = c.lw_roll_dim(array_shape(array)[ndim - 1 - back], 0, 0, 0)
            size *= roll.dims[back + 1].extent
        read_shifts(&roll, <object>arguments[1], <object>arguments[2], size)
        if out is not None:
            check_out(out, ndim, array_shape(array))
            roll_into(&roll, x, out, size)
            return out

        cdef bint reused = False
        if item_size == 0:  # NumPy's other constructors would widen an empty string
            result = np.ndarray(x.shape, dtype)
        elif roll.carries:
            result = new_result(dtype, ndim, array_shape(array), &reused)
        else:
            result = new_result_like(array, dtype, &reused)
        roll.cold_output = reused
        if size > 0 and item_size > 0:
            move_bytes(&roll, array, <PyArray *>result, False, size, 0, item_size)
        return scalar_if_0d(result)
