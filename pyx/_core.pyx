# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: auto_pickle=False, binding=False, freethreading_compatible=True
"""Reads a call's arguments, finds the plan for their types, binds it to the arrays and runs it.

The parts are included into one module so that the C compiler can inline across them. Each part uses
only those above it.
"""

from arrays cimport (
    PyArray, PyArray_Type, array_base, array_data, array_dtype, array_flags, array_is_swapped,
    array_item_size, array_ndim, array_shape, array_size, array_strides, element_count,
    is_contiguous, scalar_if_0d, shape_tuple, stride_from_end,
)

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject, PyTypeObject, Py_TYPE
from cpython.ref cimport Py_INCREF
from cython cimport critical_section
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int64_t, intptr_t, uint8_t, uint32_t, uint64_t

import numpy as np

cnp.import_array()
cnp.import_umath()

include "dtypes.pxi"
include "registry.pxi"
include "settings.pxi"
include "scalars.pxi"
include "allocation.pxi"
include "results.pxi"
include "overlap.pxi"
include "plan.pxi"
include "arguments.pxi"
include "signals.pxi"
include "run.pxi"
include "call_plan.pxi"
include "function.pxi"
include "elementwise.pxi"
include "fold.pxi"
include "axes.pxi"
include "normalisation.pxi"
include "patch.pxi"
