# softmax, the norms and their relatives: reading their options, and binding the plan of their rows.
from libc.math cimport INFINITY

from numbers import Real

cdef dict row_functions = {
    "softmax": c.LW_SOFTMAX, "log_softmax": c.LW_LOG_SOFTMAX, "logsumexp": c.LW_LOGSUMEXP,
    "layer_norm": c.LW_LAYER_NORM, "rms_norm": c.LW_RMS_NORM,
}
cdef float unit_weight = 1


cdef inline int working_type(int type) noexcept:
    return max(type, <int>c.LW_F32)


cdef inline object as_array(str name, given):
    if given is None:
        raise TypeError(f"{name} is None, expected an array")
    array = given if Py_TYPE(given) == &PyArray_Type else np.asarray(given)
    if type_of_array(<PyArray *>array) == c.LW_NONE:
        raise TypeError(
            f"{name} has dtype {array.dtype}, expected float16, bfloat16, float32, float64, an "
            "integer type or bool"
        )
    return array


cdef inline bint is_number(given) noexcept:
    return type(given) is float or type(given) is int or type(given) is bool


cdef inline int type_of_factor(str name, given) except -1:
    """LW_NONE if it has no say in the result's."""
    if given is None or is_number(given):
        return c.LW_NONE
    array = as_array(name, given)
    return type_of_array(<PyArray *>array)


cdef double eps_of(given) except -1:
    if type(given) is not float:
        if not isinstance(given, Real) and not (
            np.ndim(given) == 0 and type_of(np.asarray(given).dtype) != c.LW_NONE
        ):
            raise TypeError(f"eps is of type {type(given).__name__}, expected a number")
        given = float(given)
    if not 0 <= <double>given < INFINITY:
        raise ValueError(f"eps is {given}, expected a finite number that is not negative")
    return given


cdef object bind_factor(Call *call, str name, given, int type, c.lw_row_factor *factor):
    """Returns the array that it reads."""
    array = as_array(name, float(given) if is_number(given) else given)
    cdef PyArray *raw = <PyArray *>array
    cdef cnp.npy_intp length = call.shape[call.ndim - 1], size = array_size(raw)
    cdef int ndim = array_ndim(raw)
    if ndim > call.ndim or size != 1 and not size == length == array_shape(raw)[ndim - 1]:
        raise ValueError(
            f"{name} has shape {array.shape}, expected ({length},) or a single value"
        )
    factor[0] = c.lw_row_factor(
        array_data(raw), stride_from_end(raw, 0), array_is_swapped(raw),
        casts[call.variant][type_of_array(raw)][type],
    )
    return array


cdef bint would_spoil(out, Plan plan, Binding *binding, bint keeps_shape, tuple factors) except -1:
    """Whether writing `out` could change what is still to be read."""
    cdef size_t index
    cdef Overlap found
    for index in range(plan.plan.inputs):
        if binding.arrays[index] != NULL:
            found = overlap(binding.arrays[index], <PyArray *>out)
            is_rolled = binding.offsets != NULL and binding.offsets[index] != NULL
            if found == PARTIAL or found == SAME_VIEW and (is_rolled or not keeps_shape):
                return True
    for factor in factors:
        if factor is not None and overlap(<PyArray *>factor, <PyArray *>out) != APART:
            return True
    return False


cdef int run_rows(Call *call, Plan plan, Binding *binding, c.lw_normalisation *job,
                  PyArray *result) except -1:
    cdef c.lw_program program
    cdef int dim, back = 0
    call.is_flat, binding.given = False, 0
    binding.arrays[plan.plan.inputs] = result
    bind_program(call, plan, binding, 0, &program)
    cdef c.lw_operand *output = &program.operands[plan.plan.inputs]
    output.size = array_item_size(result)
    for dim in range(call.ndim if array_ndim(result) < call.ndim else 0):
        is_kept = not job.axes >> dim & 1
        output.strides[dim] = stride_from_end(result, back) if is_kept else 0
        back += is_kept
    job.program = &program

    cdef size_t work = c.lw_normalisation_work(job)
    cdef bint done
    if work < c.LW_PARALLEL_WORK:
        done = c.lw_normalise(job, work)
    else:
        watch_signals()
        with nogil:
            done = c.lw_normalise(job, work)
        end_watch()
    if not done:
        raise MemoryError(NO_SCRATCH)
    return 0


@cython.final
cdef class Normalisation(Function):
    """(x, axis, [keepdims], out), or (x, weight, [bias], eps, out).

    `promote` gives the result's type from those of the arrays.
    """

    def __init__(self, declaration, operation, interop, promote):
        Function.__init__(self, declaration, operation, interop)
        self.function = row_functions[operation.name]
        for variant in range(len(variant_names)):
            self.kernels[variant][0] = listed(operation.name, variant, c.LW_F32)
            self.kernels[variant][1] = listed(operation.name, variant, c.LW_F64)
        self.factors = ("weight" in self.parameters) + ("bias" in self.parameters)
        self.default_eps = declaration.__kwdefaults__.get("eps", 0)
        self.promote, self.result_types = promote, {}

    cdef object dispatch(self, PyObject **arguments):
        if are_plain(arguments + 1, self.factors):
            return Function.dispatch(self, arguments)
        return self.delegate(arguments)

    cdef int result_type(self, int source, PyObject **arguments) except -1:
        cdef int weight = c.LW_NONE, bias = c.LW_NONE
        if self.factors > 0:
            weight = type_of_factor("weight", <object>arguments[1])
        if self.factors > 1:
            bias = type_of_factor("bias", <object>arguments[2])
        key = (bias * c.LW_TYPE_COUNT + weight) * c.LW_TYPE_COUNT + source
        found = self.result_types.get(key)
        if found is None:
            given = [types[type] for type in (source, weight, bias) if type != c.LW_NONE]
            found = self.result_types[key] = int(self.promote(given))
        return found

    cdef object compute(self, PyObject **arguments):
        x = as_array("x", <object>arguments[0])
        if not are_plain(arguments + 1, self.last - 1):
            x = x.view()  # an option's __index__ could reshape the caller's array
        cdef PyArray *array = <PyArray *>x
        cdef int source = type_of_array(array), type = self.result_type(source, arguments)
        cdef c.lw_scalar no_constants[c.LW_MAX_CONSTANTS]
        cdef PyArray *arrays[2]
        arrays[0] = array
        cdef Binding binding = Binding(&arrays[0], NULL, &no_constants[0], 0, 0, False)
        cdef Call call
        begin_call(&call, self.parameters, current_variant())
        try:
            add_shape(&call, array_shape(array), array_ndim(array))
            plan = cast_plan(call.variant, source, working_type(type))
            return self.run(&call, plan, &binding, type, arguments)
        finally:
            end_call(&call)

    cdef object run(self, Call *call, Plan plan, Binding *binding, int type, PyObject **arguments):
        """The plan makes x in the call's shape, as float32 or else float64, and the binding has
        room for its output. `type` is the result's.
        """
        cdef c.lw_normalisation job
        cdef int working = working_type(type)
        job.function, job.kernel = self.function, self.kernels[call.variant][working == c.LW_F64]
        job.narrow = NULL
        if type != working:
            job.narrow = casts[call.variant][working][type]
        job.weight.data = job.bias.data = NULL
        job.axes, job.eps = 1, self.default_eps
        weight = bias = None
        if self.factors == 0:
            job.axes = read_axes(<object>arguments[1], call.ndim, False)
        elif call.ndim == 0:
            raise ValueError("x has shape (), expected at least one axis")
        else:
            if <object>arguments[self.last - 1] is not None:
                job.eps = eps_of(<object>arguments[self.last - 1])
            if self.factors > 1 and <object>arguments[2] is not None:
                bias = bind_factor(call, "bias", <object>arguments[2], working, &job.bias)
                job.weight = c.lw_row_factor(
                    <char *>&unit_weight, 0, False, casts[call.variant][c.LW_F32][working]
                )
            if <object>arguments[1] is not None:
                weight = bind_factor(call, "weight", <object>arguments[1], working, &job.weight)

        cdef bint keeps_shape = self.function != c.LW_LOGSUMEXP, reused
        cdef bint keepdims = keeps_shape or read_keepdims(<object>arguments[2])
        cdef cnp.npy_intp shape[c.LW_MAX_DIMS]
        cdef int ndim = 0, dim
        for dim in range(call.ndim):
            is_reduced = not keeps_shape and job.axes >> (call.ndim - 1 - dim) & 1
            shape[ndim] = 1 if is_reduced else call.shape[dim]
            ndim += keepdims or not is_reduced

        out = result = <object>arguments[self.last]
        if out is not None:
            check_out(out, ndim, &shape[0])
            if type_of_array(<PyArray *>out) != type:
                refuse_out_dtype(out, type)
        elif keeps_shape:
            call.is_flat = False
            result = new_output(call, dtype_of(type), binding.arrays, plan.plan.inputs, &reused)
        else:
            result = new_result(dtype_of(type), ndim, &shape[0], &reused)

        if element_count(call.shape, call.ndim) == 0:
            result[...] = -INFINITY  # the logarithm of an empty sum; other results are empty
        elif out is not None and would_spoil(out, plan, binding, keeps_shape, (weight, bias)):
            stand_in = new_result_like(<PyArray *>out, dtype_of(type), &reused)
            run_rows(call, plan, binding, &job, <PyArray *>stand_in)
            copy_into(out, stand_in)
        else:
            run_rows(call, plan, binding, &job, <PyArray *>result)
        return scalar_if_0d(result) if out is None else out
