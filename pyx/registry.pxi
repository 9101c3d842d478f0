# The list of kernels, by name, variant and type.
from libc.string cimport strcmp

cdef enum:
    SCALAR = 0


cdef tuple type_tuple(const uint8_t *listed, int limit):
    return tuple([types[listed[k]] for k in range(limit) if listed[k] != c.LW_NONE])


cdef class Kernel:
    """What one micro-kernel says of itself."""

    def __init__(self):
        raise TypeError("kernels come from lanewise.kernels()")

    @property
    def op(self):
        return self.kernel.op.decode()

    @property
    def variant(self):
        return self.kernel.variant.decode()

    @property
    def type(self):
        return types[self.kernel.dtype]

    @property
    def batch_tile(self):
        return self.kernel.batch_tile

    @property
    def cost(self):
        return self.kernel.cost

    @property
    def input_types(self):
        return type_tuple(self.kernel.inputs, c.LW_MAX_INPUTS)

    @property
    def constant_types(self):
        return type_tuple(self.kernel.constants, c.LW_MAX_CONSTANTS)

    @property
    def output_types(self):
        return type_tuple(self.kernel.outputs, c.LW_MAX_OUTPUTS)


@cython.final
cdef class KernelTable:
    """The kernels of one name."""
    cdef const c.lw_kernel *kernels[MAX_VARIANTS][c.LW_TYPE_COUNT]

    def find(self, size_t type, size_t variant=SCALAR):
        """The kernel for a type, or None."""
        if type >= c.LW_TYPE_COUNT or variant >= MAX_VARIANTS or not self.kernels[variant][type]:
            return None
        return wrapped(self.kernels[variant][type])


cdef dict tables = {}
cdef list variant_names = ["scalar"]
cdef c.lw_movers movers[MAX_VARIANTS]
cdef c.lw_roll_kernels roll_kernels[MAX_VARIANTS]
cdef const c.lw_kernel *casts[MAX_VARIANTS][c.LW_TYPE_COUNT][c.LW_TYPE_COUNT]


cdef void list_kernels() except *:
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
        name = kernel.op.decode()
        if name not in tables:
            tables[name] = KernelTable()
        (<KernelTable>tables[name]).kernels[variant][kernel.dtype] = kernel


cdef const c.lw_kernel *listed(str name, int variant, int type) except NULL:
    return (<KernelTable>tables[name]).kernels[variant][type]


cdef Kernel wrapped(const c.lw_kernel *kernel):
    cdef Kernel made = Kernel.__new__(Kernel)
    made.kernel = kernel
    return made


cdef Kernel copy_kernel(int variant, int type):
    """It keeps the bits, those of a bool too."""
    type = max(type, <int>c.LW_U8)
    return wrapped(casts[variant][type][type])


cdef void note_the_runtimes_kernels(int variant) except *:
    cdef int log_size, source, target
    for target in range(c.LW_BOOL, c.LW_TYPE_COUNT):
        name = f"cast_{types[target].short_name}"
        for source in range(c.LW_BOOL, c.LW_TYPE_COUNT):
            casts[variant][source][target] = listed(name, variant, source)
    movers[variant].stream = listed("stream", variant, c.LW_U8).run
    roll_kernels[variant].roll = listed("roll", variant, c.LW_U8).run
    roll_kernels[variant].movers = &movers[variant]
    for log_size, source in enumerate([c.LW_U8, c.LW_U16, c.LW_U32, c.LW_U64]):
        movers[variant].copy[log_size] = listed("copy", variant, source).run
        movers[variant].swap[log_size] = listed("swap", variant, source).run
        roll_kernels[variant].copy[log_size] = casts[variant][source][source]


list_kernels()
for built in range(len(variant_names)):
    note_the_runtimes_kernels(built)

BUILT_VARIANTS = tuple(variant_names)
KERNEL_TABLES = tables
MAX_KERNEL_INPUTS = c.LW_MAX_INPUTS
