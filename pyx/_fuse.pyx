# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: auto_pickle=False, binding=False, c_api_binop_methods=False
# cython: freethreading_compatible=True
"""Lazy arrays. A fused function runs on them, and their operations are done in few passes.

The function runs on every call, so nothing can go stale. What lazy arrays cannot do is left to
lanewise._fusion, which computes their values and calls NumPy.
"""

from arrays cimport (
    PyArray, PyArray_Type, array_base, array_data, array_dtype, array_is_swapped, array_item_size,
    array_ndim, array_shape, array_size, array_strides, element_count, is_contiguous, scalar_if_0d,
    shape_tuple,
)

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject, Py_TYPE
from cpython.ref cimport Py_DECREF, Py_INCREF
from cython cimport critical_section
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from lanewise._core cimport (
    APART, MAX_PARAMETERS, SAME_VIEW, Binding, Call, CallPlan, Elementwise, Function, Kernel,
    Options, Overlap, Pending, Plan, Tracer, begin_call, check_out, copied, copy_kernel,
    current_variant, dtype_of, end_call, is_plain, new_output, new_result, overlap, prepare,
    reserve, run_plan, type_of,
)
from lanewise._core cimport Normalisation
from lanewise._reduce cimport Reduction, Request
from lanewise._roll cimport read_shifts

import numpy as np

cnp.import_array()

# The functions of lanewise._fusion that this module calls.
cdef object hooks = None


def connect(given):
    global hooks
    hooks = given


include "fusion/nodes.pxi"
include "fusion/tables.pxi"
include "fusion/formulas.pxi"
include "fusion/passes.pxi"
include "fusion/trace.pxi"
include "fusion/operations.pxi"
include "fusion/reductions.pxi"
include "fusion/normalisation.pxi"
include "fusion/operators.pxi"
include "fusion/lazy.pxi"
include "fusion/fused.pxi"
