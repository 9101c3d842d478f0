# The planner for min_n and max_n: the inputs are folded into a tile, up to nine at a time.

cdef enum:
    BEST = FIRST_RESULT_TEMPORARY
    ANY_KEPT


cdef bint yields_values(given) except -1:
    """A dict or a DataFrame would yield its labels."""
    return np.iterable(given) and (not hasattr(given, "keys") or getattr(given, "ndim", 0) == 1)


@cython.final
cdef class Extremum(Function):
    """(arrays, skip, clamp, out)"""
    # By the number of inputs; a lone one is taken twice.
    cdef list plain, skipping
    cdef Operation two, clamp, kept, where, either
    cdef int harmless

    def __init__(self, declaration, foreign, str op):
        super().__init__(declaration, foreign)
        self.two = operation(op)
        counts = [max(count, 2) for count in range(c.LW_MAX_INPUTS + 1)]
        self.plain = [self.two if count == 2 else operation(f"{op}{count}") for count in counts]
        self.skipping = [operation(f"{op}{count}_skip") for count in counts]
        self.clamp = operation("clamp")
        self.kept = operation("kept")
        self.where = operation("where_kept")
        self.either = operation("max")
        self.harmless = harmless_side(op)

    cdef object dispatch(self, PyObject **arguments):
        given = <object>arguments[0]
        if type(given) is not list and type(given) is not tuple and not yields_values(given):
            raise TypeError(
                f"arrays is of type {type(given).__name__}, expected an iterable of arrays"
            )
        # A tuple of our own keeps the arrays alive, whatever other threads do to a list.
        arrays = tuple(given)
        if not arrays:
            raise ValueError("arrays is empty, expected at least one array")
        arguments[0] = <PyObject *>arrays
        if is_plain(arrays) and is_plain(<object>arguments[3]):
            return self.compute(arguments)
        return self.delegate(arguments)

    cdef object plan(self, Call *call, PyObject **arguments):
        cdef Py_ssize_t count = len(<tuple>arguments[0]), index
        call.names = <PyObject *>None
        reserve_operands(call, count + 1)
        for index in range(count):
            add_input(call, <object>PySequence_Fast_ITEMS(<object>arguments[0])[index])
        cdef int result_type = common_type(call), type = working_type(call, result_type)
        cdef c.lw_scalar bounds[2]
        cdef c.lw_scalar *clamp = NULL
        if <object>arguments[2] is not None:
            read_result_clamp(<object>arguments[2], result_type, bounds)
            clamp = bounds

        if <object>arguments[1] is None:
            self.add_clamp(call, self.fold(call, type, NULL), type, clamp)
        else:
            self.add_skipping(call, python_number("skip", <object>arguments[1]), result_type, clamp)
        call.program.steps[call.program.step_count - 1].output[0] = output_index(call)
        return finish(call, result_type, <object>arguments[3])

    cdef ptrdiff_t fold(self, Call *call, int type, c.lw_scalar *skip) except? -1:
        cdef ptrdiff_t group[c.LW_MAX_INPUTS]
        cdef size_t index
        cdef int filled = 0, k, outside = allowed_side(call, type, self.harmless)
        cdef c.lw_step *step
        for index in range(call.program.inputs):
            group[filled] = as_array(call, index, type, filled, outside)
            filled += 1
            if filled < c.LW_MAX_INPUTS and index + 1 < call.program.inputs:
                continue
            op = <Operation>(self.plain if skip == NULL else self.skipping)[filled]
            step = add_step(call, kernel_of(call, op, type), group[0], c.LW_TEMPORARY(BEST))
            for k in range(1, max(filled, 2)):
                step.input[k] = group[min(k, filled - 1)]
            if skip != NULL:
                step.constant[0] = skip[0]
            group[0] = c.LW_TEMPORARY(BEST)
            filled = 1
        return c.LW_TEMPORARY(BEST)

    cdef void add_clamp(self, Call *call, ptrdiff_t best, int type, c.lw_scalar *clamp) noexcept:
        if clamp != NULL:
            memcpy(add_step(call, kernel_of(call, self.clamp, type), best, best).constant, clamp,
                   2 * sizeof(c.lw_scalar))

    cdef int add_skipping(self, Call *call, number, int result_type, c.lw_scalar *clamp) except -1:
        cdef int type = kernel_type(result_type)
        cdef ptrdiff_t best = c.LW_TEMPORARY(BEST), any_kept = c.LW_TEMPORARY(ANY_KEPT)
        cdef c.lw_scalar skip
        if not holds(result_type, number, &skip):
            out_of_range("skip", number, result_type)
        cdef bint mixed = False
        cdef size_t index
        for index in range(call.program.inputs):
            mixed |= call.arguments[index].number != NULL or call.arguments[index].type != type
        if mixed:
            self.fold_mixed(call, number, type)
        else:
            self.fold(call, type, &skip)
            if clamp == NULL:
                return 0
            add_step(call, kernel_of(call, self.kept, type), best, any_kept).constant[0] = skip
        self.add_clamp(call, best, type, clamp)
        self.add_where(call, any_kept, best, skip, best, type)
        return 0

    cdef int fold_mixed(self, Call *call, number, int type) except -1:
        """Compare each input in its own type, since promotion can make unequal values equal."""
        cdef c.lw_scalar identity = end_of_range(type, self.harmless), skip
        cdef ptrdiff_t best = c.LW_TEMPORARY(BEST), any_kept = c.LW_TEMPORARY(ANY_KEPT)
        cdef ptrdiff_t x, kept, chosen
        cdef Argument *argument
        cdef c.lw_step *step
        cdef size_t index
        cdef int own_type
        cdef bint comparable
        for index in range(call.program.inputs):
            argument = &call.arguments[index]
            own_type = argument.type if argument.number == NULL else type
            comparable = holds(own_type, number, &skip)
            # Any input may be the only one that is kept, so none may lie outside the type.
            x = as_array(call, index, kernel_type(own_type), 0)
            own_type = kernel_type(own_type)

            kept = any_kept if index == 0 else c.LW_TEMPORARY(2)
            self.add_kept(call, x, own_type, &skip if comparable else NULL, c.LW_TEMPORARY(1))
            add_cast(call, c.LW_TEMPORARY(1), own_type, kept, type)
            add_cast(call, x, own_type, c.LW_TEMPORARY(3), type)
            chosen = best if index == 0 else c.LW_TEMPORARY(3)
            self.add_where(call, kept, c.LW_TEMPORARY(3), identity, chosen, type)
            if index > 0:
                step = add_step(call, kernel_of(call, self.two, type), best, best)
                step.input[1] = chosen
                step = add_step(call, kernel_of(call, self.either, type), any_kept, any_kept)
                step.input[1] = kept
        return 0

    cdef void add_kept(self, Call *call, ptrdiff_t x, int type, c.lw_scalar *skip,
                       ptrdiff_t result) noexcept:
        """Without a value to skip, a clamp to [1, 1] keeps everything; so does its NaN."""
        cdef c.lw_step *step = add_step(
            call, kernel_of(call, self.clamp if skip == NULL else self.kept, type), x, result
        )
        step.constant[0] = step.constant[1] = from_double(1, type) if skip == NULL else skip[0]

    cdef void add_where(self, Call *call, ptrdiff_t condition, ptrdiff_t x, c.lw_scalar otherwise,
                        ptrdiff_t result, int type) noexcept:
        cdef c.lw_step *step = add_step(call, kernel_of(call, self.where, type), condition, result)
        step.input[1] = x
        step.constant[0] = otherwise


cdef bint holds(int type, number, c.lw_scalar *value) except -1:
    """Whether the number is within the type's range and, for an integer type, whole."""
    if isinstance(number, float) and not c.LW_IS_FLOAT(type):
        if not number.is_integer():
            return False
        number = int(number)
    return fit(number, kernel_type(type), value) == INSIDE and (type != c.LW_BOOL or value.u8 <= 1)
