# The list of kernels, indexed by operation, variant and type.
from libc.string cimport strcmp

cdef enum:
    MAX_VARIANTS = 8


@cython.final
cdef class Operation:
    """The kernels of one name."""
    cdef const c.lw_kernel *kernels[MAX_VARIANTS][c.LW_TYPE_COUNT]


cdef dict operations = {}
cdef list variant_names = ["scalar"]
cdef c.lw_movers movers[MAX_VARIANTS]
cdef const c.lw_kernel *casts[MAX_VARIANTS][c.LW_TYPE_COUNT][c.LW_TYPE_COUNT]
cdef enum:
    SCALAR = 0


cdef Operation operation(str name):
    """An unknown name gives an operation that has no kernel for any type."""
    if name not in operations:
        operations[name] = Operation()
    return operations[name]


cdef void index_kernels():
    cdef const c.lw_kernel *kernel
    cdef const char *last_variant = "scalar"
    cdef int variant = SCALAR, i
    for i in range(c.lw_kernels_end - c.lw_kernels_begin):
        kernel = c.lw_kernels_begin[i]
        if strcmp(kernel.variant, last_variant) != 0:
            last_variant = kernel.variant
            name = last_variant.decode()
            if name not in variant_names:
                variant_names.append(name)
            variant = variant_names.index(name)
        operation(kernel.op.decode()).kernels[variant][kernel.dtype] = kernel

    cdef int size, source, target
    for variant in range(len(variant_names)):
        movers[variant].stream = operation("stream").kernels[variant][c.LW_U8].run
        for size in range(4):
            source = integer_type(1 << size, False)
            movers[variant].copy[size] = operation("copy").kernels[variant][source].run
            movers[variant].swap[size] = operation("swap").kernels[variant][source].run
        for target in range(c.LW_U8, c.LW_TYPE_COUNT):
            cast = operation("cast_" + SHORT_TYPE_NAMES[target])
            for source in range(c.LW_TYPE_COUNT):
                casts[variant][source][target] = cast.kernels[variant][source]


index_kernels()
BUILT_VARIANTS = tuple(variant_names)
