# A formula of one 8-bit input has only 256 results. Those of a costly one are looked up.
from libc.stdint cimport uint8_t, uint16_t

from lanewise import _dtypes
from lanewise._core import GeneratedKernel

cdef enum:
    TABLE_SIZE = 256
    FEWEST_LOOKUPS = 8 * TABLE_SIZE

cdef object every_byte = np.arange(TABLE_SIZE, dtype=np.uint8)

ctypedef fused Entry:
    uint8_t
    uint16_t
    uint32_t
    uint64_t


cdef inline void look_up(size_t n, char *const *arrays, const Entry *table) noexcept nogil:
    cdef const uint8_t *indices = <const uint8_t *>arrays[0]
    cdef char *results = arrays[1]
    cdef size_t i
    for i in range(n):
        memcpy(results + i * sizeof(Entry), &table[indices[i]], sizeof(Entry))


cdef void look_up_any(size_t n, char *const *arrays, const c.lw_scalar *constants) noexcept nogil:
    """An lw_generated_fn. The constants are the table's address, and the size of its entries."""
    cdef const void *table = <const void *><size_t>constants[0].u64
    if constants[1].u64 == 1:
        look_up(n, arrays, <const uint8_t *>table)
    elif constants[1].u64 == 2:
        look_up(n, arrays, <const uint16_t *>table)
    elif constants[1].u64 == 4:
        look_up(n, arrays, <const uint32_t *>table)
    else:
        look_up(n, arrays, <const uint64_t *>table)


cdef Plan lookup_plan(Plan steps, size_t arrays):
    """None, unless the steps have a math function, one array of bytes to read, and one result."""
    if arrays != 1 or steps.ports[0].size != 1 or steps.plan.outputs != 1 or steps.plan.cost == 0:
        return None
    source, target = [
        _dtypes.Type(steps.ports[port].type) for port in (0, steps.plan.inputs)
    ]
    kernel = GeneratedKernel(<size_t>look_up_any, (source,), (target,), 8, None)
    return Plan([(source, -1)], [(kernel, (0,), (1,), 0, ())], [(target, 1)], 2)


cdef int run_by_table(Call *call, Plan steps, Plan lookup, Binding *binding) except -1:
    """`binding` is for the steps."""
    cdef size_t output = steps.plan.inputs
    cdef PyArray *arrays[2]
    cdef c.lw_scalar constants[2 + c.LW_MAX_CONSTANTS]
    arrays[:] = [binding.arrays[0], binding.arrays[output]]

    table = np.empty(TABLE_SIZE, dtype_of(steps.ports[output].type))
    binding.arrays[0], binding.arrays[output] = <PyArray *>every_byte, <PyArray *>table
    cdef Binding of_table = Binding(binding.arrays, NULL, binding.constants, 0, 0, False)
    cdef Call small
    begin_call(&small, None, call.variant)
    small.ndim, small.shape[0] = 1, TABLE_SIZE
    try:
        run_plan(&small, steps, &of_table)
    finally:
        end_call(&small)

    constants[0].u64, constants[1].u64 = <size_t>array_data(<PyArray *>table), table.itemsize
    cdef Binding whole = Binding(
        &arrays[0], binding.offsets, &constants[0], 1, binding.given, binding.cold_outputs
    )
    return run_plan(call, lookup, &whole)
