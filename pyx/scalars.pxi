# Python numbers as kernel constants.
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.math cimport INFINITY, NAN, ceil, floor, isinf, isnan

# On which sides a number may lie outside the type, and then counts as the end of its range.
cpdef enum Side:
    INSIDE = 0
    BELOW = 1
    ABOVE = 2
    EITHER = 3


cdef inline c.lw_scalar converted(c.lw_scalar value, int source, int target) noexcept:
    cdef c.lw_scalar result
    cdef c.lw_args args
    if source == target:
        return value
    args.input[0] = &value
    args.output[0] = &result
    casts[SCALAR][source][target].run(1, &args)
    return result


cdef inline c.lw_scalar from_double(double number, int type) noexcept:
    cdef c.lw_scalar value
    if type == c.LW_F32:
        value.f32 = <float>number
        return value
    value.f64 = number
    return converted(value, c.LW_F64, type)


cdef inline c.lw_scalar from_bits(uint64_t bits, int type) noexcept:
    cdef c.lw_scalar value
    value.u64 = bits
    if size_of[type] == 1:
        value.u8 = bits
    elif size_of[type] == 2:
        value.u16 = bits
    elif size_of[type] == 4:
        value.u32 = bits
    return value


cdef inline c.lw_scalar end_of_range(int type, int side) noexcept:
    if c.LW_IS_FLOAT(type):
        return from_double(INFINITY if side == ABOVE else -INFINITY, type)
    return from_bits(highest_integer(type) if side == ABOVE else lowest_integer(type), type)


cdef inline bint is_infinite(c.lw_scalar value, int type) noexcept:
    if size_of[type] == 2:
        return value.u16 & 0x7fff == (0x7c00 if type == c.LW_F16 else 0x7f80)
    return isinf(value.f32) if type == c.LW_F32 else isinf(value.f64)


cdef inline int fit(number, int type, c.lw_scalar *value) except -1:
    """Convert an int, or for a float type a float. Returns the side that it is out on, if any."""
    cdef int overflow = 0, side
    cdef int64_t whole = 0
    cdef double real
    cdef bint is_int = isinstance(number, int)
    if is_int:
        whole = PyLong_AsLongLongAndOverflow(number, &overflow)
    if c.LW_IS_FLOAT(type):
        if not is_int:
            real = PyFloat_AS_DOUBLE(number)
        elif not overflow:
            real = whole
        elif abs(number) < FLOAT64_OVERFLOW:
            real = number
        else:
            real = overflow * INFINITY
        value[0] = from_double(real, type)
        if is_infinite(value[0], type) and (overflow or not isinf(real)):
            return ABOVE if real > 0 else BELOW
        return INSIDE
    if overflow > 0 and type == c.LW_U64 and number.bit_length() == 64:
        value.u64 = number
        return INSIDE
    if overflow < 0 or not overflow and whole < lowest_integer(type):
        side = BELOW
    elif overflow or whole > 0 and <uint64_t>whole > highest_integer(type):
        side = ABOVE
    else:
        value[0] = from_bits(whole, type)
        return INSIDE
    value[0] = end_of_range(type, side)
    return side


cdef object FLOAT64_OVERFLOW = (<object>1 << 1024) - (<object>1 << 970)


cdef int out_of_range(name, number, int type) except -1:
    huge = isinstance(number, int) and number.bit_length() > 256
    shown = f"an integer of {number.bit_length()} bits" if huge else number
    raise OverflowError(f"{name} is {shown}, expected a value that {types[type]} can hold")


cdef inline object python_number(name, given):
    """A scalar as an int or a float, or None if it is another library's object."""
    if type(given) is float or type(given) is int:
        return given
    if isinstance(given, cnp.generic) or type(given) is cnp.ndarray and given.ndim == 0:
        if type_of(given.dtype) != c.LW_NONE:
            return given.item()
    elif isinstance(given, (int, float)):
        return given
    elif getattr(given, "ndim", 0) == 0 and not isinstance(given, (str, bytes, list, tuple)):
        return None
    raise not_a_number(name, given)


cdef object not_a_number(name, given):
    return TypeError(f"{name} is of type {type(given).__name__}, expected a real scalar")


cdef inline bint holds(int type, number, c.lw_scalar *value) except -1:
    """Whether the number is within the type's range and, for an integer type, whole."""
    if not c.LW_IS_FLOAT(type) and isinstance(number, float):
        if not number.is_integer():
            return False
        number = int(number)
    return fit(number, type, value) == INSIDE


cdef int read_exactly(name, given, int type, c.lw_scalar *value) except -1:
    number = python_number(name, given)
    if number is None:
        raise not_a_number(name, given)
    if not holds(type, number, value):
        out_of_range(name, number, type)
    return 0


cdef inline int read_bound(name, number, int type, int side, bint rounds,
                           c.lw_scalar *value) except -1:
    """`side` is where the bound limits nothing. If it `rounds`, it does so away from there."""
    cdef double real, whole
    if not c.LW_IS_FLOAT(type) and not isinstance(number, int):
        real = PyFloat_AS_DOUBLE(number)
        if isinf(real):
            value[0] = end_of_range(type, ABOVE if real > 0 else BELOW)
            return 0
        whole = ceil(real) if side == BELOW else floor(real)
        if isnan(real) or whole != real and not rounds:
            raise TypeError(
                f"{name} is {number}, expected a whole number for a result of {types[type]}"
            )
        number = int(whole)
    if fit(number, type, value) & ~side:
        out_of_range(name, number, type)
    return 0
