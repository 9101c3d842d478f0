# Micro-kernels as Python objects, which check their buffers and then make the one C call.


cdef tuple dtype_tuple(const uint8_t *types, int limit):
    return tuple([dtypes[types[k]] for k in range(limit) if types[k] != c.LW_NONE])


cdef PyArray *check_buffer(name, given, int type, cnp.npy_intp size) except NULL:
    if not (is_plain(given) and cnp.PyArray_Check(given)):
        raise TypeError(f"{name} is of type {given.__class__.__name__}, expected a plain array")
    if type_of(given.dtype) != type or array_is_swapped(<PyArray *>given):
        raise TypeError(f"{name} has dtype {given.dtype}, expected native {TYPE_NAMES[type]}")
    if not array_flags(<PyArray *>given) & cnp.NPY_ARRAY_C_CONTIGUOUS:
        raise ValueError(f"{name} has strides {given.strides}, expected a contiguous array")
    if size >= 0 and given.size != size:
        raise ValueError(f"{name} has {given.size} elements, expected {size} like input 0")
    return <PyArray *>given


cdef class Kernel:
    """One micro-kernel: `kernel(*inputs, *constants, out=None)`.

    The inputs and `out` are contiguous arrays of one size, with exactly the dtypes in `inputs` and
    `outputs`; two results are a tuple. `out` may be one of the inputs, but may not otherwise
    overlap them. `batch_tile` is the number of elements in one turn of the main loop.
    """
    cdef const c.lw_kernel *kernel
    cdef readonly str name, op, variant
    cdef readonly object dtype
    cdef readonly int batch_tile
    cdef readonly tuple inputs, constants, outputs

    def __init__(self):
        raise TypeError("kernels come from lanewise.kernels()")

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
            number = python_number(f"constant {k}", operands[arrays + k])
            if not holds(self.kernel.constants[k], number, &args.constant[k]):
                out_of_range(f"constant {k}", number, self.kernel.constants[k])

        if out is None:
            results = tuple([np.empty(operands[0].shape, dtype) for dtype in self.outputs])
        else:
            results = out if isinstance(out, tuple) else (out,)
        if len(results) != len(self.outputs):
            raise ValueError(f"out has {len(results)} arrays, expected {len(self.outputs)}")
        for k, result in enumerate(results):
            args.output[k] = array_data(check_buffer("out", result, self.kernel.outputs[k], size))
            check_out(result, array_ndim(<PyArray *>result), array_shape(<PyArray *>result))
            for other in operands[:arrays]:
                self.check_overlap(result, other)
        if len(results) == 2 and np.may_share_memory(*results):
            raise ValueError("out's two arrays overlap, expected separate memory")
        self.check(size, &args)
        with nogil:
            self.kernel.run(size, &args)
        c.lw_restore_flags(flags)
        return results if len(results) > 1 else results[0]

    cdef int check_overlap(self, result, other) except -1:
        in_place = (array_data(<PyArray *>result) == array_data(<PyArray *>other)
                    and result.itemsize == other.itemsize)
        if not in_place and np.may_share_memory(result, other):
            raise ValueError("out overlaps an input in part, expected the same memory or none")
        return 0

    cdef int check(self, size_t size, const c.lw_args *args) except -1:
        """What a kernel that is not elementwise needs besides."""
        return 0


# The subclasses of Kernel that some operations need.
cdef dict kernel_classes = {}


def list_kernels(int variant, bfloat16):
    """The variant's kernels; without the dtype `bfloat16`, those that do not need it."""
    if bfloat16 is not None:
        type_of(bfloat16)
    cdef const c.lw_kernel *kernel
    cdef Kernel wrapped
    cdef int type
    found = []
    for op, kernels in operations.items():
        for type in range(c.LW_TYPE_COUNT):
            kernel = (<Operation>kernels).kernels[variant][type]
            if kernel == NULL or kernel.inputs[0] == c.LW_NONE:
                continue
            if bfloat16 is None and c.LW_BF16 in (type, kernel.outputs[0]):
                continue
            kind = kernel_classes.get(op, Kernel)
            wrapped = kind.__new__(kind)
            wrapped.kernel = kernel
            wrapped.op = op
            wrapped.variant = variant_names[variant]
            wrapped.dtype = dtypes[type]
            wrapped.batch_tile = kernel.batch_tile
            wrapped.name = f"{SHORT_TYPE_NAMES[type]}_v{op}__{wrapped.variant}_u{kernel.batch_tile}"
            wrapped.inputs = dtype_tuple(kernel.inputs, c.LW_MAX_INPUTS)
            wrapped.constants = dtype_tuple(kernel.constants, c.LW_MAX_CONSTANTS)
            wrapped.outputs = dtype_tuple(kernel.outputs, c.LW_MAX_OUTPUTS)
            found.append(wrapped)
    return found
