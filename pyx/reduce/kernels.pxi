# The kernels of reductions, and the plans that read an array as it is.

# In the order of lw_reduction_kernel.
cdef tuple KERNEL_NAMES = (
    "sum_rows", "sum_columns", "sum_merge", "sum_round", "moments_rows", "moments_columns",
    "moments_merge", "moments_round", "least_rows", "least_columns", "least_merge", "drop",
    "deviate", "sqrt",
)
cdef tuple TYPES = (None, *_dtypes.Type)

cdef c.lw_reduction_kernels kernels[MAX_VARIANTS]
cdef bint has_kernels[MAX_VARIANTS]
cdef list copy_plans = [None] * (MAX_VARIANTS * c.LW_TYPE_COUNT)


cdef const c.lw_kernel *first_kernel(str name, types, int variant) except? NULL:
    table = _core.KERNEL_TABLES[name]
    for type in types:
        found = table.find(type, variant)
        if found is not None:
            return (<Kernel>found).kernel
    return NULL


cdef int list_kernels(int variant) except -1:
    cdef int index, source
    for source in range(c.LW_BOOL, c.LW_TYPE_COUNT):
        type = TYPES[source]
        # The totals of float32 are float64, and integers of one size share their kernels.
        choices = (type, c.LW_F64) if type.is_float else (type.unsigned, type.unsigned + 1)
        for index, name in enumerate(KERNEL_NAMES):
            kernels[variant].of[index][source] = first_kernel(name, choices, variant)
        for index in range(c.LW_BOOL, c.LW_TYPE_COUNT):
            name = f"cast_{TYPES[index].short_name}"
            kernels[variant].cast[source][index] = first_kernel(name, (type,), variant)
    has_kernels[variant] = True
    return 0


cdef inline const c.lw_reduction_kernels *kernels_of(int variant) except NULL:
    with critical_section(KERNEL_NAMES):
        if not has_kernels[variant]:
            list_kernels(variant)
    return &kernels[variant]


cdef inline Plan copy_plan(int variant, int type):
    cdef int index = variant * c.LW_TYPE_COUNT + type
    with critical_section(copy_plans):
        if copy_plans[index] is None:
            step = copy_kernel(variant, type), (0,), (1,), 0, ()
            copy_plans[index] = Plan([(type, -1)], [step], [(type, 1)], 0)
        return <Plan>copy_plans[index]


cdef c.lw_scalar converted(c.lw_scalar value, int source, int target) except *:
    cdef c.lw_scalar result
    cdef c.lw_args args
    args.input[0], args.output[0] = &value, &result
    kernels_of(0).cast[source][target].run(1, &args)
    return result
