# Planners for arithmetic with a clamp, and for clip.


@cython.final
cdef class Forms:
    """An operation's kernels: on two arrays, with a constant second, with a constant first."""
    cdef const c.lw_kernel *kernels[3][2][MAX_VARIANTS][c.LW_TYPE_COUNT]

    def __init__(self, str op):
        reverse = f"r{op}c" if f"r{op}c" in operations else f"{op}c"
        cdef int form, clamped
        for form, name in enumerate([op, f"{op}c", reverse]):
            for clamped, suffix in enumerate(["", "_minmax"]):
                memcpy(self.kernels[form][clamped], operation(name + suffix).kernels,
                       sizeof(self.kernels[0][0]))

    cdef inline const c.lw_kernel *find(self, Call *call, int form, bint clamped,
                                        int type) noexcept:
        return self.kernels[form][clamped][call.variant][type]


cdef enum:
    ARRAYS, CONSTANT_SECOND, CONSTANT_FIRST


cdef inline int harmless_side(str op) noexcept:
    return ABOVE if op == "min" else BELOW if op == "max" else INSIDE


cdef inline int allowed_side(Call *call, int type, int harmless) except -1:
    """A number outside the type limits nothing only if some other input is inside."""
    cdef c.lw_scalar unused
    cdef size_t index
    for index in range(call.program.inputs):
        if call.arguments[index].number == NULL:
            return harmless
        if fit(<object>call.arguments[index].number, type, &unused) == INSIDE:
            return harmless
    return INSIDE


cdef inline int kernel_type(int type) noexcept:
    """Bools are ordered as their bytes are."""
    return c.LW_U8 if type == c.LW_BOOL else type


cdef inline int working_type(Call *call, int result_type) noexcept:
    """The kernels' type for a result. If that is bool, the inputs are read as bytes too."""
    cdef size_t index
    for index in range(call.program.inputs if result_type == c.LW_BOOL else 0):
        call.arguments[index].type = c.LW_U8
    return kernel_type(result_type)


cdef inline int read_result_clamp(clamp, int type, c.lw_scalar *bounds) except -1:
    read_clamp(clamp, kernel_type(type), bounds)
    if type == c.LW_BOOL and bounds[0].u8 > 1:
        out_of_range("clamp's lower bound", clamp[0], type)
    return 0


@cython.final
cdef class Arithmetic(Function):
    """(a, b, clamp, out)"""
    cdef str op
    cdef Forms forms
    cdef int harmless
    cdef bint only_floats

    def __init__(self, declaration, foreign, str op):
        super().__init__(declaration, foreign)
        self.op = op
        self.forms = Forms(op)
        self.harmless = harmless_side(op)
        self.only_floats = operation(op).kernels[SCALAR][c.LW_I64] == NULL

    cdef object plan(self, Call *call, PyObject **arguments):
        add_input(call, <object>arguments[0])
        add_input(call, <object>arguments[1])
        cdef int result_type = common_type(call)
        if self.only_floats and not c.LW_IS_FLOAT(result_type):
            result_type = c.LW_F64
        if result_type == c.LW_BOOL and self.harmless == INSIDE:
            raise TypeError("a and b have dtype bool, expected a float or an integer type")
        cdef int type = working_type(call, result_type)
        cdef bint clamped = <object>arguments[2] is not None
        cdef c.lw_scalar bounds[2]
        if clamped:
            read_result_clamp(<object>arguments[2], result_type, bounds)

        cdef int form = self.form_of(call, type)
        cdef int outside = self.harmless and allowed_side(call, type, self.harmless)
        cdef ptrdiff_t second, first = as_array(call, form == CONSTANT_FIRST, type, 0, outside)
        cdef const c.lw_kernel *kernel = self.forms.find(call, form, clamped, type)
        cdef c.lw_step *step
        if form == ARRAYS:
            second = as_array(call, 1, type, 1)
            step = add_step(call, kernel, first, output_index(call))
            step.input[1] = second
            step.forms[0] = c.lw_form(self.forms.find(call, CONSTANT_FIRST, clamped, type), 0, 1)
            step.forms[1] = c.lw_form(self.forms.find(call, CONSTANT_SECOND, clamped, type), 1, 1)
        else:
            step = add_step(call, kernel, first, output_index(call))
            if clamped and not c.LW_IS_FLOAT(type):
                step = self.add_saturating_constant(call, step, form, type)
            else:
                as_constant(call, form == CONSTANT_SECOND, type, outside, step.constant)
        if clamped:
            memcpy(&step.constant[step.kernel.inputs[1] == c.LW_NONE], bounds, sizeof(bounds))
        return finish(call, result_type, <object>arguments[3])

    cdef inline int form_of(self, Call *call, int type) except -1:
        cdef Argument *a = &call.arguments[0]
        cdef c.lw_scalar unused
        if not call.arguments[1].is_single:
            return CONSTANT_FIRST if a.is_single else ARRAYS
        # Of two single values, only the constant may lie outside the type.
        if a.number != NULL and fit(<object>a.number, type, &unused) != INSIDE:
            return CONSTANT_FIRST
        return CONSTANT_SECOND

    cdef c.lw_step *add_saturating_constant(self, Call *call, c.lw_step *step, int form,
                                            int type) except NULL:
        """Give the step its constant, and return the step that is to take the bounds.

        A constant outside the type is applied in parts that all push the same way, each of them
        saturating, which is exact.
        """
        cdef Py_ssize_t index = form == CONSTANT_SECOND
        if call.arguments[index].number == NULL:
            as_constant(call, index, type, INSIDE, step.constant)
            return step
        number = <object>call.arguments[index].number
        cdef int side = fit(number, type, step.constant)
        if side == INSIDE or side == self.harmless:
            return step
        parts = saturating_parts(self.op, form == CONSTANT_FIRST, number,
                                 lowest_integer(type), highest_integer(type))
        if not parts or number.bit_length() > 64:
            out_of_range(name_of(call, index), number, type)

        cdef ptrdiff_t source = step.input[0], result = c.LW_TEMPORARY(FIRST_RESULT_TEMPORARY)
        call.program.step_count -= 1
        for name, part in parts:
            step = add_step(call, kernel_of(call, operation(name), type), source, result)
            source = step.input[1] = result
            read_clamp(None, type, &step.constant[part is not None])
            if part is not None:
                fit(part, type, step.constant)
        step.output[0] = output_index(call)
        return step


cdef list saturating_parts(str op, bint constant_first, number, lowest, highest):
    """The kernels and their constants, for a number outside [lowest, highest]."""
    edge = highest if number > 0 else lowest
    if op == "add":
        return saturating_sum(number, lowest, highest)
    if op == "sub" and not constant_first:
        return saturating_sum(-number, lowest, highest)
    if op == "sub":
        return [("rsubc_minmax", edge)] + saturating_sum(number - edge, lowest, highest)
    if op == "mul":
        return [("mulc_minmax", edge), ("mulc_minmax", 2)]
    if op == "sqrdiff":
        return saturating_parts("sub", number > 0, number, lowest, highest) + [("mul_minmax", None)]
    return [(f"{op}c_minmax", edge)] if op in ("min", "max") else []


cdef list saturating_sum(number, lowest, highest):
    if lowest == 0 and number < 0:
        return [("subc_minmax", min(-number, highest))]
    parts = []
    number = max(lowest - highest, min(number, highest - lowest))
    while number:
        parts.append(("addc_minmax", max(lowest, min(number, highest))))
        number -= parts[len(parts) - 1][1]
    return parts


@cython.final
cdef class Clip(Function):
    """(x, lo, hi, out)"""
    cdef Operation both
    cdef Forms at_least, at_most

    def __init__(self, declaration, foreign):
        super().__init__(declaration, foreign)
        self.both = operation("clamp")
        self.at_least = Forms("max")
        self.at_most = Forms("min")

    cdef object plan(self, Call *call, PyObject **arguments):
        cdef int index
        add_input(call, <object>arguments[0])
        for index in range(1, 3):
            # False promotes with everything and changes nothing.
            add_input(call, False if <object>arguments[index] is None else <object>arguments[index])
        cdef int result_type = common_type(call), type = working_type(call, result_type)
        cdef c.lw_scalar bounds[2]
        for index in range(1, 3):
            if <object>arguments[index] is None:
                bounds[index - 1] = end_of_range(type, BELOW if index == 1 else ABOVE)
            elif call.arguments[index].is_single:
                as_constant(call, index, type, BELOW if index == 1 else ABOVE, &bounds[index - 1])

        cdef ptrdiff_t x = as_array(call, 0, type, 0)
        cdef ptrdiff_t raised = c.LW_TEMPORARY(FIRST_RESULT_TEMPORARY)
        cdef c.lw_step *step
        if call.arguments[1].is_single and call.arguments[2].is_single:
            step = add_step(call, kernel_of(call, self.both, type), x, output_index(call))
            memcpy(step.constant, bounds, sizeof(bounds))
        else:
            self.add_bound(call, self.at_least, x, 1, bounds[0], raised, type)
            self.add_bound(call, self.at_most, raised, 2, bounds[1], output_index(call), type)
        return finish(call, result_type, <object>arguments[3])

    cdef int add_bound(self, Call *call, Forms forms, ptrdiff_t x, int index, c.lw_scalar constant,
                       ptrdiff_t result, int type) except -1:
        cdef int form = CONSTANT_SECOND if call.arguments[index].is_single else ARRAYS
        cdef ptrdiff_t bound = as_array(call, index, type, 1) if form == ARRAYS else 0
        cdef c.lw_step *step = add_step(call, forms.find(call, form, False, type), x, result)
        step.input[1] = bound
        step.constant[0] = constant
        return 0
