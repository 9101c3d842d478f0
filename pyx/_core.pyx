# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: auto_pickle=False, binding=False
"""Turns a call's arguments into operands and a short list of kernel steps, and runs them.

The parts are included into one module so that the C compiler can inline across them. Each part uses
only those above it.
"""

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.object cimport PyObject, PyTypeObject, Py_TYPE
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

cnp.import_array()

include "dtypes.pxi"
include "registry.pxi"
include "settings.pxi"
include "scalars.pxi"
include "operands.pxi"
include "allocation.pxi"
include "results.pxi"
include "plan.pxi"
include "function.pxi"

include "arithmetic.pxi"
include "extrema.pxi"
include "convert.pxi"
include "math.pxi"
include "raw.pxi"
include "roll.pxi"
