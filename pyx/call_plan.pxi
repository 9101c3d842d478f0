# A plan, and how a call's arguments become its inputs and constants.
from cpython.list cimport PyList_GET_ITEM

import itertools


cdef extern from *:
    int __builtin_clzll(uint64_t)

# How a Python number becomes a constant.
cpdef enum Reading:
    OPERAND        # as in NumPy, but outside the type only where that is allowed
    EXACTLY        # the type must hold it; a whole float counts as an integer
    EXACTLY_OR_NAN
    BOUND          # for an integer type it must be whole, or infinite
    INWARD_BOUND   # for an integer type it is rounded towards the other bound
    DERIVED        # a Python function of it

# A range is the bits that integers need, rounded up to where a type's range ends, or one of these.
cpdef enum Range:
    HUGE = 65  # more than 64 bits
    FRACTIONAL
    NOT_A_NUMBER
    EXTREME    # finite, and too large or too small to be a normal float32
    NEGATIVE = 128  # added if an integer is

cdef object serials = itertools.count(1)
cdef tuple RANGE_ENDS = (1, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64)
cdef uint8_t rounded_bits[65]
for length in range(65):
    rounded_bits[length] = min([end for end in RANGE_ENDS if end >= length])


cdef inline int summarised(c.lw_range *found, int type) noexcept:
    if c.LW_IS_FLOAT(type):
        return EXTREME if found.has_extreme else FRACTIONAL
    return rounded_bits[64 - __builtin_clzll(found.magnitudes | 1)] + NEGATIVE * found.has_negative


cdef int range_of_number(number) except -1:
    cdef c.lw_range found = c.lw_range(0, False, False)
    cdef double real
    cdef int64_t whole
    cdef int overflow
    if isinstance(number, int):
        whole = PyLong_AsLongLongAndOverflow(number, &overflow)
        if overflow:
            return (64 if number.bit_length() == 64 else <int>HUGE) + NEGATIVE * (overflow < 0)
    else:
        real = PyFloat_AS_DOUBLE(number)
        if isnan(real):
            return NOT_A_NUMBER
        if 2.0**63 <= real < 2.0**64:
            return 64
        if not -2.0**63 <= real < 2.0**63 or <int64_t>real != real:
            return EXTREME if c.lw_is_extreme(real) else FRACTIONAL
        whole = <int64_t>real
    found = c.lw_range(~whole if whole < 0 else whole, whole < 0, False)
    return summarised(&found, c.LW_I64)


cdef int range_of_array(PyArray *array, int type) except -1:
    cdef c.lw_range found = c.lw_range(0, False, False)
    cdef intptr_t size = array_size(array), step = size_of[type]
    cdef bint swapped = array_is_swapped(array)
    if array_flags(array) & (cnp.NPY_ARRAY_C_CONTIGUOUS | cnp.NPY_ARRAY_F_CONTIGUOUS):
        c.lw_inspect(&found, type, swapped, array_data(array), 1, &size, &step)
    else:
        c.lw_inspect(&found, type, swapped, array_data(array), array_ndim(array),
                     <intptr_t *>array_shape(array), <intptr_t *>array_strides(array))
    return summarised(&found, type)


cdef int range_of(Argument *argument) except -1:
    cdef c.lw_range found = c.lw_range(0, False, False)
    if argument.form == NUMBER:
        return range_of_number(<object>argument.number)
    if c.LW_IS_FLOAT(argument.type) and argument.type != c.LW_F64:
        return FRACTIONAL
    if argument.form != SINGLE:
        return range_of_array(argument.array, argument.type)
    c.lw_inspect(&found, argument.type, False, <char *>&argument.value, 0, NULL, NULL)
    return summarised(&found, argument.type)


@cython.final
cdef class CallPlan:
    """CallPlan(plan, sources, constants), or CallPlan(None, inspected, []).

    `sources` has the index of the argument behind each input, or -1. A constant is `(argument,
    name, type, final type, reading, side, detail)`, where `detail` is the number if there is no
    argument, or the function that derives it. With no plan, the steps depend on the ranges of the
    `inspected` arguments; with neither, there are no steps for such a call.
    """

    def __cinit__(self, Plan plan, list sources, list constants):
        self.serial = next(serials)
        self.plan, self.constants, self.source_count = plan, constants, len(sources)
        self.sources = <Py_ssize_t *>allocate(len(sources), sizeof(Py_ssize_t))
        self.conversions = <Conversion *>allocate(len(constants), sizeof(Conversion))
        cdef Py_ssize_t index
        cdef Conversion *to
        for index in range(len(sources)):
            self.sources[index] = sources[index]
        for index in range(len(constants)):
            to = &self.conversions[index]
            entry = constants[index]
            to.argument, name, to.type, to.final_type, to.reading, to.side, detail = entry
            if to.argument < 0:
                read_exactly(name, detail, to.type, &to.literal)
                to.literal = converted(to.literal, to.type, to.final_type)

    def __dealloc__(self):
        PyMem_Free(self.sources)
        PyMem_Free(self.conversions)

    cdef int read_constants(self, Call *call, c.lw_scalar *constants) except -1:
        cdef Conversion *conversion
        cdef Argument *argument
        cdef c.lw_scalar *value
        cdef size_t index
        for index in range(self.plan.constant_count):
            conversion, value = &self.conversions[index], &constants[index]
            if conversion.argument < 0:
                value[0] = conversion.literal
                continue
            argument = &call.arguments[conversion.argument]
            if argument.form == SINGLE:
                value[0] = converted(argument.value, argument.type, conversion.type)
            elif conversion.reading == DERIVED or not fits(argument, conversion.type, value):
                self.read_number(call, index, constants)
            value[0] = converted(value[0], conversion.type, conversion.final_type)
        return 0

    cdef int read_number(self, Call *call, size_t index, c.lw_scalar *constants) except -1:
        cdef Conversion *conversion = &self.conversions[index]
        cdef c.lw_scalar *value = &constants[index]
        cdef int type = conversion.type, reading = conversion.reading
        number = <object>call.arguments[conversion.argument].number
        name = (<tuple>self.constants[index])[1]
        if reading == DERIVED:
            read_exactly(name, (<tuple>self.constants[index])[6](number), type, value)
        elif reading == OPERAND:
            if fit(number, type, value) & ~conversion.side:
                out_of_range(name, number, type)
        elif reading == BOUND or reading == INWARD_BOUND:
            read_bound(name, number, type, conversion.side, reading == INWARD_BOUND, value)
            if reading == INWARD_BOUND and conversion.side == ABOVE:
                check_room_between(&call.arguments[conversion.argument - 1], number, type)
        elif not holds(type, number, value):
            if reading == EXACTLY:
                out_of_range(name, number, type)
            value[0] = from_double(NAN, type)
        return 0

    cdef int read_inputs(self, Call *call, PyArray **arrays) except -1:
        cdef Argument *argument
        cdef size_t index
        for index in range(self.source_count):
            if self.sources[index] < 0:
                arrays[index] = NULL
                continue
            argument = &call.arguments[self.sources[index]]
            arrays[index] = argument.array
            if argument.form == REPEATED and argument.type != self.plan.ports[index].type:
                arrays[index] = <PyArray *>keep(call, cast_array(
                    call.variant, argument.array, self.plan.ports[index].type
                ))
        return 0


cdef inline bint fits(Argument *argument, int type, c.lw_scalar *value) except -1:
    """The usual case of every reading: a number of the type's kind or a lower one, inside it."""
    if argument.type == c.LW_F64 and not c.LW_IS_FLOAT(type):
        return False
    return fit(<object>argument.number, type, value) == INSIDE


cdef int check_room_between(Argument *lower, hi, int type) except -1:
    if lower.form == NUMBER and isinstance(hi, float) and not c.LW_IS_FLOAT(type):
        lo = <object>lower.number
        if floor(hi) < lo <= hi:
            raise ValueError(
                f"clamp is {(lo, hi)}, expected bounds with a value of {types[type]} between them"
            )
    return 0


cdef inline uint32_t describe(Argument *argument) noexcept:
    return argument.type | argument.form << 8 | argument.parameter << 16 | argument.range << 24


cdef enum:
    RECENT_PLANS = 64
    # The arguments of all the plans that one function keeps.
    MOST_KEPT_ARGUMENTS = 30_000


@cython.final
cdef class PlanCache:
    """One function's plans. `lower` makes one from a call's description."""

    def __cinit__(self, lower):
        self.recent = [None] * RECENT_PLANS
        self.plans = {}
        self.lower = lower

    cdef CallPlan find(self, Call *call, int dtype, literals):
        cdef uint32_t heading = call.variant | dtype << 8, digest = heading
        cdef size_t index
        for index in range(call.count):
            digest = (digest ^ describe(&call.arguments[index])) * 0x9e3779b1u
        digest = (digest >> 24) % RECENT_PLANS
        cdef CallPlan found
        with critical_section(self):
            found = <CallPlan>PyList_GET_ITEM(self.recent, digest)
        if found is None or not is_for(found, call, heading) or (
            found.literals is not literals and found.literals != literals
        ):
            with critical_section(self):
                self.recent[digest] = found = self.find_slowly(call, heading, dtype, literals)
        return found

    cdef CallPlan find_slowly(self, Call *call, uint32_t heading, int dtype, literals):
        cdef uint32_t *words = <uint32_t *>reserve(call, (call.count + 1) * sizeof(uint32_t))
        cdef Argument *argument
        cdef size_t index
        words[0] = heading
        for index in range(call.count):
            words[index + 1] = describe(&call.arguments[index])
        signature = (<char *>words)[:(call.count + 1) * sizeof(uint32_t)]
        cdef CallPlan found = self.plans.get((signature, literals))
        if found is not None:
            return found
        described = []
        for index in range(call.count):
            argument = &call.arguments[index]
            described.append((name_of(call, index), types[argument.type], argument.form,
                              argument.parameter != 0, argument.range))
        found = self.lower(call.variant, described, types[dtype], literals)
        found.signature, found.literals = signature, literals
        found.words = <const uint32_t *><const char *>found.signature
        found.argument_count = call.count
        self.kept_arguments += call.count + 20
        if self.kept_arguments > MOST_KEPT_ARGUMENTS:
            self.plans.clear()
            self.recent[:], self.kept_arguments = [None] * RECENT_PLANS, call.count
        self.plans[signature, literals] = found
        return found


cdef inline bint is_for(CallPlan plan, Call *call, uint32_t heading) noexcept:
    cdef size_t index
    if plan.argument_count != call.count or plan.words[0] != heading:
        return False
    for index in range(call.count):
        if plan.words[index + 1] != describe(&call.arguments[index]):
            return False
    return True
