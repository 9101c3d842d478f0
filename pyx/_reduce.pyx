# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: auto_pickle=False, binding=False, freethreading_compatible=True
"""Reductions: their options and results. What they reduce is the one output of a plan."""

from arrays cimport (
    PyArray, PyArray_Type, array_data, array_dtype, array_is_swapped, array_ndim, array_shape,
    array_strides, element_count, is_contiguous, scalar_if_0d,
)

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.object cimport PyObject, Py_TYPE
from cython cimport critical_section
from libc.math cimport NAN, isfinite
from libc.stdint cimport uint64_t

from lanewise._core cimport (
    APART, MAX_VARIANTS, Binding, Call, CallPlan, Elementwise, Function, Kernel, Options, Plan,
    begin_call, bind_program, check_apart, check_out, copy_kernel, current_variant, dtype_of,
    end_call, is_plain, new_output, new_result, overlap, prepare, read_exactly, reduce_plane,
    reserve, run_reduction, type_of,
)

import warnings

import numpy as np

from lanewise import _core, _dtypes

cnp.import_array()

include "axes.pxi"
include "reduce/kernels.pxi"
include "reduce/options.pxi"
include "reduce/results.pxi"

cdef dict STATISTICS = {
    "sum": c.LW_SUM, "mean": c.LW_MEAN, "var": c.LW_VAR, "std": c.LW_STD, "min": c.LW_MIN,
    "max": c.LW_MAX, "minmax": c.LW_MINMAX, "argmin": c.LW_ARGMIN, "argmax": c.LW_ARGMAX,
    "partial_sum": c.LW_PARTIAL_SUM, "divided_sum": c.LW_DIVIDED_SUM,
}


@cython.final
cdef class Reduction(Function):
    """(x, axis, ..., out). If it `tests_truth`, the statistic is that of `x != 0`.

    `conversion(x, dtype, skip)` gives the values that the kernels take, where those are not `x`.
    """

    def __init__(self, declaration, operation, interop, str statistic, Elementwise conversion,
                 bint skips_nan=False, bint tests_truth=False):
        super().__init__(declaration, operation, interop)
        self.statistic, self.conversion = STATISTICS[statistic], conversion
        self.skips_nan, self.tests_truth = skips_nan, tests_truth
        self.dtype_index, self.ddof_index, self.keepdims_index, self.skip_index = [
            self.parameters.index(name) if name in self.parameters else -1
            for name in ("dtype", "ddof", "keepdims", "skip")
        ]

    cdef object compute(self, PyObject **arguments):
        x = <object>arguments[0]
        if x is None:
            raise TypeError("x is None, expected an array or a number")
        cdef PyObject *skip = option(arguments, self.skip_index)
        if skip != NULL and not is_plain(<object>skip):
            return self.delegate(arguments)
        if Py_TYPE(x) != &PyArray_Type:
            x = np.asarray(x)
        cdef PyArray *array = <PyArray *>x
        cdef int type = type_of(<cnp.dtype>array_dtype(array)), dim
        if type == c.LW_NONE:
            raise TypeError(f"x has dtype {x.dtype}, expected {NUMERIC}")
        cdef Request request
        cdef Call call
        cdef Options options
        cdef CallPlan chosen
        cdef Plan plan
        cdef c.lw_plane plane
        cdef Results results
        cdef PyArray *arrays[2]
        cdef c.lw_scalar no_constants[c.LW_MAX_CONSTANTS]
        cdef Binding binding = Binding(&arrays[0], NULL, &no_constants[0], 0, 0, False)
        cdef c.lw_flags flags = c.lw_read_flags()
        begin_call(&call, self.conversion.parameters, current_variant())
        try:
            self.read_options(&request, type, array_ndim(array), arguments)
            if <object>arguments[self.last] is None and is_plane(&request, array, &plane, &results):
                return reduced_plane(self, &request.reduction, &plane, &results, call.variant)
            if request.converts:
                request.conversion_arguments[0] = <PyObject *>x
                chosen = prepare(self.conversion, &call, request.conversion_arguments, 1,
                                 request.conversion_arguments, &options)
                plan = chosen.plan
                bind_conversion(&call, chosen, &binding)
            else:
                plan = copy_plan(call.variant, type)
                arrays[0] = array
                call.is_flat, call.ndim = is_contiguous(array), array_ndim(array)
                for dim in range(call.ndim):
                    call.shape[dim] = array_shape(array)[dim]
            return self.run(&request, &call, plan, &binding, <object>arguments[self.last])
        finally:
            c.lw_restore_flags(flags)
            end_call(&call)

    cdef int read_options(self, Request *request, int type, int ndim,
                          PyObject **arguments) except -1:
        cdef c.lw_reduction *reduction = &request.reduction
        cdef c.lw_statistic statistic = self.statistic
        reduction.statistic = statistic
        request.axes = read_axes(<object>arguments[1], ndim, locates(statistic))
        cdef PyObject *keepdims = option(arguments, self.keepdims_index)
        cdef PyObject *ddof = option(arguments, self.ddof_index)
        cdef PyObject *skip = option(arguments, self.skip_index)
        request.keepdims = keepdims != NULL and read_keepdims(<object>keepdims)
        reduction.ddof = 0 if ddof == NULL else read_ddof(<object>ddof)
        cdef int values = c.LW_BOOL if self.tests_truth else type
        reduction.type = kernel_type(statistic, values)
        reduction.result_type = result_type(statistic, values, option(arguments, self.dtype_index))

        reduction.skips = reduction.fills = False
        if skip != NULL:
            read_skip(reduction, <object>skip, type, self.tests_truth)
        elif self.skips_nan and c.LW_IS_FLOAT(type):
            skip_nan(reduction)

        # Any byte but 0 is True, so bools that are to be compared are made 0 or 1 first.
        request.converts = reduction.type != type or (
            type == c.LW_BOOL and (skip != NULL or locates(statistic))
        )
        if request.converts:
            dtype = dtype_of(reduction.type)
            request.conversion_arguments[1] = <PyObject *>dtype
            is_needed = self.tests_truth and skip != NULL
            request.conversion_arguments[2] = skip if is_needed else <PyObject *>None
            request.conversion_arguments[3] = <PyObject *>None
        return 0

    cdef object run(self, Request *request, Call *call, Plan plan, Binding *binding, out):
        cdef c.lw_reduction *reduction = &request.reduction
        cdef Results results
        cdef c.lw_program program
        cdef size_t size = element_count(call.shape, call.ndim)
        find_shape(request, call, &results)
        if reduction.statistic == c.LW_PARTIAL_SUM:
            first, second = out[0, ...], out[1, ...]
            reduction.planes = reduction.needed_planes = len(out)
        elif reduction.statistic == c.LW_DIVIDED_SUM:
            first, second = out, None
        else:
            outs = checked_outs(reduction, &results, out)
            if size == 0:
                return empty_results(self, request, &results, outs)
            if outs is not None and can_write(reduction, outs, binding.arrays, plan.plan.inputs):
                first, second = outs
            elif results.ndim == 0 and outs is None and reduction.result_type != c.LW_BF16:
                first = second = None
            else:
                first = new_results(request, call, &results, binding.arrays, plan.plan.inputs)
                second = None if self.nout == 1 else new_results(
                    request, call, &results, binding.arrays, plan.plan.inputs
                )

        call.is_flat &= request.axes == all_axes(call.ndim)
        binding.arrays[plan.plan.inputs] = NULL
        bind_program(call, plan, binding, size, &program)
        bind_results(request, call, &results, first, second, &program.operands[plan.plan.inputs])
        reduction.kernels = kernels_of(call.variant)
        reduction.findings = 0
        run_reduction(reduction, &program)

        if reduction.statistic >= c.LW_PARTIAL_SUM:
            return reduction.needed_planes
        return finished(self, reduction, &results, first, second, outs)


cdef inline bint is_plane(Request *request, PyArray *array, c.lw_plane *plane,
                          Results *results) noexcept:
    """Whether the kernels can take the whole array as it is."""
    cdef int ndim = array_ndim(array), dim
    cdef uint64_t reduced = request.axes, kept = all_axes(ndim) ^ reduced
    if not is_contiguous(array) or request.converts or array_is_swapped(array):
        return False
    # Either the reduced axes or the kept ones must be the last.
    plane.by_columns = reduced & (reduced + 1) != 0
    if plane.by_columns and kept & (kept + 1) != 0:
        return False
    plane.first, plane.results, plane.length, results.ndim = array_data(array), 1, 1, 0
    for dim in range(ndim):
        if kept >> (ndim - 1 - dim) & 1:
            plane.results *= array_shape(array)[dim]
            results.shape[results.ndim] = array_shape(array)[dim]
            results.ndim += 1
        else:
            plane.length *= array_shape(array)[dim]
            results.shape[results.ndim] = 1
            results.ndim += request.keepdims
    return c.lw_is_small_plane(&request.reduction, plane)


cdef inline object reduced_plane(Reduction function, c.lw_reduction *reduction, c.lw_plane *plane,
                                 Results *results, int variant):
    cdef char *data = <char *>&results.scalars[0]
    cdef bint reused
    first = second = None
    reduction.plane_step = sizeof(c.lw_scalar)
    if results.ndim > 0 or reduction.result_type == c.LW_BF16:
        dtype = dtype_of(reduction.result_type)
        first = new_result(dtype, results.ndim, results.shape, &reused)
        data = array_data(<PyArray *>first)
        if function.nout == 2:
            second = new_result(dtype, results.ndim, results.shape, &reused)
            reduction.plane_step = array_data(<PyArray *>second) - data
    reduction.kernels, reduction.findings = kernels_of(variant), 0
    reduce_plane(reduction, plane, variant, data)
    return finished(function, reduction, results, first, second, None)


cdef inline object finished(Reduction function, c.lw_reduction *reduction, Results *results, first,
                            second, tuple outs):
    if reduction.findings:
        report_findings(function, reduction)
    first = handed_over(reduction, &results.scalars[0], first, outs, 0)
    if function.nout == 1:
        return first
    return first, handed_over(reduction, &results.scalars[1], second, outs, 1)


cdef int bind_conversion(Call *call, CallPlan chosen, Binding *binding) except -1:
    cdef size_t count = chosen.plan.constant_count + c.LW_MAX_CONSTANTS
    cdef c.lw_scalar *constants = <c.lw_scalar *>reserve(call, count * sizeof(c.lw_scalar))
    binding.constants = constants
    binding.arrays = <PyArray **>reserve(call, (chosen.plan.plan.inputs + 1) * sizeof(PyArray *))
    chosen.read_constants(call, constants)
    return chosen.read_inputs(call, binding.arrays)
