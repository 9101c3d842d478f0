# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: auto_pickle=False, binding=False, freethreading_compatible=True
"""Micro-kernels as Python objects, which check their buffers and then make the one C call."""

from arrays cimport PyArray, array_data, array_is_swapped, array_ndim, array_shape, is_contiguous

cimport numpy as cnp
cimport runtime as c
from libc.stdint cimport uint64_t

from lanewise._core cimport (
    APART, PARTIAL, Kernel, check_apart, check_out, dtype_of, is_plain, overlap, read_exactly,
    type_of,
)

import numpy as np

cnp.import_array()


cdef PyArray *check_buffer(name, given, int type, cnp.npy_intp size) except NULL:
    if not (is_plain(given) and cnp.PyArray_Check(given)):
        raise TypeError(f"{name} is of type {given.__class__.__name__}, expected a plain array")
    if type_of(given.dtype) != type or array_is_swapped(<PyArray *>given):
        raise TypeError(f"{name} has dtype {given.dtype}, expected native {dtype_of(type)}")
    if not is_contiguous(<PyArray *>given):
        raise ValueError(f"{name} has strides {given.strides}, expected a contiguous array")
    if size >= 0 and given.size != size:
        raise ValueError(f"{name} has {given.size} elements, expected {size} like input 0")
    return <PyArray *>given


cdef class RawKernel(Kernel):
    """One micro-kernel: `kernel(*inputs, *constants, out=None)`.

    The inputs and `out` are contiguous arrays of one size, with exactly the dtypes in `inputs` and
    `outputs`; two results are a tuple. `out` may be one of the inputs, but may not otherwise
    overlap them. `batch_tile` is the number of elements in one turn of the main loop.
    """
    cdef readonly str name
    cdef readonly object dtype
    cdef readonly tuple inputs, constants, outputs

    def __cinit__(self, Kernel described not None):
        self.kernel = described.kernel
        self.name = f"{self.type.short_name}_v{self.op}__{self.variant}_u{self.batch_tile}"
        self.dtype = dtype_of(self.type)
        self.inputs = tuple([dtype_of(type) for type in self.input_types])
        self.constants = tuple([dtype_of(type) for type in self.constant_types])
        self.outputs = tuple([dtype_of(type) for type in self.output_types])

    def __init__(self, described):
        pass

    def __repr__(self):
        return f"<kernel {self.name}>"

    def __call__(self, *operands, out=None):
        cdef Py_ssize_t arrays = len(self.inputs), k
        if len(operands) != arrays + len(self.constants):
            raise TypeError(
                f"{self.name} got {len(operands)} operands, expected {arrays} arrays and "
                f"{len(self.constants)} constants"
            )
        cdef c.lw_args args
        cdef unsigned ignored_faults = 0
        args.faults = &ignored_faults
        cdef c.lw_flags flags = c.lw_read_flags()
        cdef cnp.npy_intp size = -1
        for k in range(arrays):
            args.input[k] = array_data(
                check_buffer(f"input {k}", operands[k], self.kernel.inputs[k], size)
            )
            size = operands[0].size
        for k in range(len(self.constants)):
            read_exactly(
                f"constant {k}", operands[arrays + k], self.kernel.constants[k], &args.constant[k]
            )

        if out is None:
            results = tuple([np.empty(operands[0].shape, dtype) for dtype in self.outputs])
        else:
            results = out if isinstance(out, tuple) else (out,)
        if len(results) != len(self.outputs):
            raise ValueError(f"out has {len(results)} arrays, expected {len(self.outputs)}")
        for k, result in enumerate(results):
            args.output[k] = array_data(check_buffer("out", result, self.kernel.outputs[k], size))
            check_out(result, array_ndim(<PyArray *>result), array_shape(<PyArray *>result))
            for other in operands[:arrays if size else 0]:
                self.check_overlap(other.ravel(), result.ravel())
        if len(results) == 2:
            check_apart(results[0], results[1])
        self.check(size, &args)
        with nogil:
            self.kernel.run(size, &args)
        c.lw_restore_flags(flags)
        return results if len(results) > 1 else results[0]

    cdef int check_overlap(self, input, result) except -1:
        if overlap(<PyArray *>input, <PyArray *>result) == PARTIAL:
            raise ValueError("out overlaps an input in part, expected the same memory or none")
        return 0

    cdef int check(self, size_t size, const c.lw_args *args) except -1:
        """What a kernel that is not elementwise needs besides."""
        return 0


cdef class RollKernel(RawKernel):
    """`kernel(x, row, shift, out=None)` rolls each `row` bytes of x by `shift` bytes."""

    cdef int check_overlap(self, input, result) except -1:
        if overlap(<PyArray *>input, <PyArray *>result) != APART:
            raise ValueError("out overlaps the input, expected separate memory")
        return 0

    cdef int check(self, size_t size, const c.lw_args *args) except -1:
        cdef uint64_t row = args.constant[0].u64, shift = args.constant[1].u64
        if row == 0 or size % row != 0:
            raise ValueError(f"row is {row}, expected a divisor of the input's size, {size}")
        if shift >= row:
            raise ValueError(f"shift is {shift}, expected less than row, {row}")
        return 0
