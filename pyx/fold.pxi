# A function of any number of arrays, such as min_n.
from collections import deque

from lanewise import _iterables

# Their items are all there already, so they can be read in one pass.
cdef tuple COLLECTIONS = (list, tuple, deque, type({}.values()), np.ndarray)


cdef bint yields_values(given) except -1:
    """A dict or a DataFrame would yield its labels."""
    return np.iterable(given) and (not hasattr(given, "keys") or getattr(given, "ndim", 0) == 1)


cdef bint stands_for_missing(skip) except -1:
    return not is_plainly_plain(skip) and type(skip).__name__ in ("MaskedConstant", "NAType")


cdef bint is_stack(given) except -1:
    """Whether it is one plain array, whose first axis counts the operands."""
    if Py_TYPE(given) != &PyArray_Type and type(given) is not memmap:
        return False
    cdef PyArray *array = <PyArray *>given
    return array_ndim(array) > 0 and array_shape(array)[0] > 0 and type_of_array(array) != c.LW_NONE


@cython.final
cdef class Fold(Elementwise):
    """(arrays, skip, clamp, out)"""

    cdef object dispatch(self, PyObject **arguments):
        given = <object>arguments[0]
        if is_stack(given) and is_plain(<object>arguments[1]):
            reduce, out = self.operation.along_axis, <object>arguments[self.last]
            if <object>arguments[2] is None and is_plain(out):
                return reduce(given, 0, skip=<object>arguments[1], out=out)
            given = (reduce(given, 0, skip=<object>arguments[1]),)
        if type(given) is not list and type(given) is not tuple:
            if not yields_values(given):
                raise TypeError(
                    f"arrays is of type {type(given).__name__}, expected an iterable of arrays"
                )
            if not isinstance(given, COLLECTIONS):
                options = [<object>arguments[index] for index in range(1, self.last + 1)]
                return _iterables.folded(self, given, dict(zip(self.parameters[1:], options)))
        # A tuple of our own keeps the arrays alive, whatever other threads do to a list.
        arrays = tuple(given)
        if not arrays:
            raise ValueError("arrays is empty, expected at least one array")
        arguments[0] = <PyObject *>arrays
        cdef PyObject **operands = PySequence_Fast_ITEMS(arrays)
        if (are_plain(operands, len(arrays)) and is_plain(<object>arguments[self.last])
                and not stands_for_missing(<object>arguments[1])):
            return apply(self, operands, len(arrays), arguments)
        return self.delegate(arguments)
