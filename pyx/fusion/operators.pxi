# Python's operators on lazy arrays.
from cpython.object cimport Py_LT

# In the order of hooks.OPERATORS. The comparisons are in that of Py_LT and the rest.
cdef enum:
    LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, GREATER, GREATER_EQUAL
    ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, REMAINDER, POWER, DIVMOD, MATMUL
    LEFT_SHIFT, RIGHT_SHIFT, AND, OR, XOR
    NEGATIVE, POSITIVE, ABSOLUTE, INVERT, SQUARE, SQRT, RECIPROCAL
    OPERATOR_COUNT

cdef list operator_twins = [False] * OPERATOR_COUNT


cdef inline object record_operator(Lazy lazy, int operator, a, b):
    """`b` is NotImplemented for an operator of one operand."""
    cdef PyObject *operands[2]
    if operator == POWER and a is lazy:
        operator = power_shortcut(lazy, b)
        b = b if operator == POWER else NotImplemented
    twin = operator_twins[operator]
    if twin is False:
        twin = operator_twins[operator] = hooks.twin_of_operator(operator)
    if twin is None or lazy.trace.is_closed:
        return None
    operands[0], operands[1] = <PyObject *>a, <PyObject *>b
    return record_positional(lazy.trace, <Elementwise>twin, operands, 2 - (b is NotImplemented))


cdef inline int power_shortcut(Lazy base, exponent) except -1:
    """NumPy computes these powers exactly."""
    if type(exponent) is not int and type(exponent) is not float:
        return POWER
    if not c.LW_IS_FLOAT(base.node.type):
        return SQUARE if type(exponent) is int and exponent == 2 else POWER
    if base.node.type == c.LW_BF16:
        return POWER
    return (SQUARE if exponent == 2 else SQRT if exponent == 0.5 else RECIPROCAL if exponent == -1
            else POWER)


cdef object binary(lazy, int operator, a, b):
    with critical_section((<Lazy>lazy).trace):
        recorded = record_operator(<Lazy>lazy, operator, a, b)
        if recorded is None:
            return hooks.operate((<Lazy>lazy).trace, operator, a, b)
        return result_of((<Lazy>lazy).trace, recorded)


cdef object unary(lazy, int operator):
    return binary(lazy, operator, lazy, NotImplemented)


cdef object update(lazy, int operator, other):
    cdef Trace trace = (<Lazy>lazy).trace
    with critical_section(trace):
        recorded = record_operator(<Lazy>lazy, operator, lazy, other)
        if finish(trace, recorded, lazy, "same_kind") is None:
            return hooks.update(trace, operator, lazy, other)
        return lazy


@cython.no_gc
cdef class Operators(Tracer):
    def __richcmp__(self, other, int comparison):
        return binary(self, LESS + comparison - Py_LT, self, other)

    def __add__(self, other):
        return binary(self, ADD, self, other)

    def __radd__(self, other):
        return binary(self, ADD, other, self)

    def __iadd__(self, other):
        return update(self, ADD, other)

    def __sub__(self, other):
        return binary(self, SUBTRACT, self, other)

    def __rsub__(self, other):
        return binary(self, SUBTRACT, other, self)

    def __isub__(self, other):
        return update(self, SUBTRACT, other)

    def __mul__(self, other):
        return binary(self, MULTIPLY, self, other)

    def __rmul__(self, other):
        return binary(self, MULTIPLY, other, self)

    def __imul__(self, other):
        return update(self, MULTIPLY, other)

    def __truediv__(self, other):
        return binary(self, DIVIDE, self, other)

    def __rtruediv__(self, other):
        return binary(self, DIVIDE, other, self)

    def __itruediv__(self, other):
        return update(self, DIVIDE, other)

    def __floordiv__(self, other):
        return binary(self, FLOOR_DIVIDE, self, other)

    def __rfloordiv__(self, other):
        return binary(self, FLOOR_DIVIDE, other, self)

    def __ifloordiv__(self, other):
        return update(self, FLOOR_DIVIDE, other)

    def __mod__(self, other):
        return binary(self, REMAINDER, self, other)

    def __rmod__(self, other):
        return binary(self, REMAINDER, other, self)

    def __imod__(self, other):
        return update(self, REMAINDER, other)

    def __lshift__(self, other):
        return binary(self, LEFT_SHIFT, self, other)

    def __rlshift__(self, other):
        return binary(self, LEFT_SHIFT, other, self)

    def __ilshift__(self, other):
        return update(self, LEFT_SHIFT, other)

    def __rshift__(self, other):
        return binary(self, RIGHT_SHIFT, self, other)

    def __rrshift__(self, other):
        return binary(self, RIGHT_SHIFT, other, self)

    def __irshift__(self, other):
        return update(self, RIGHT_SHIFT, other)

    def __and__(self, other):
        return binary(self, AND, self, other)

    def __rand__(self, other):
        return binary(self, AND, other, self)

    def __iand__(self, other):
        return update(self, AND, other)

    def __or__(self, other):
        return binary(self, OR, self, other)

    def __ror__(self, other):
        return binary(self, OR, other, self)

    def __ior__(self, other):
        return update(self, OR, other)

    def __xor__(self, other):
        return binary(self, XOR, self, other)

    def __rxor__(self, other):
        return binary(self, XOR, other, self)

    def __ixor__(self, other):
        return update(self, XOR, other)

    def __pow__(self, other, modulus):
        return binary(self, POWER, self, other) if modulus is None else NotImplemented

    def __rpow__(self, other, modulus):
        return binary(self, POWER, other, self) if modulus is None else NotImplemented

    def __ipow__(self, other):
        return update(self, POWER, other)

    def __matmul__(self, other):
        return binary(self, MATMUL, self, other)

    def __rmatmul__(self, other):
        return binary(self, MATMUL, other, self)

    def __imatmul__(self, other):
        return update(self, MATMUL, other)

    def __divmod__(self, other):
        return binary(self, DIVMOD, self, other)

    def __rdivmod__(self, other):
        return binary(self, DIVMOD, other, self)

    def __neg__(self):
        return unary(self, NEGATIVE)

    def __pos__(self):
        return unary(self, POSITIVE)

    def __abs__(self):
        return unary(self, ABSOLUTE)

    def __invert__(self):
        return unary(self, INVERT)
