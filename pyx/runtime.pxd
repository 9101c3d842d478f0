# The C runtime, as csrc/runtime declares it.
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int64_t, intptr_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "runtime/kernel.h" nogil:
    enum:
        LW_NONE, LW_BOOL, LW_U8, LW_I8, LW_U16, LW_I16, LW_U32, LW_I32, LW_U64, LW_I64
        LW_F16, LW_BF16, LW_F32, LW_F64, LW_TYPE_COUNT
        LW_MAX_INPUTS, LW_MAX_OUTPUTS, LW_MAX_CONSTANTS
        LW_DIVIDED_BY_ZERO, LW_OVERFLOWED
    bint LW_IS_FLOAT(int)
    bint LW_IS_SIGNED(int)
    int LW_SIZE(int)

    ctypedef union lw_scalar:
        uint8_t u8
        uint16_t u16
        uint32_t u32
        uint64_t u64
        int64_t i64
        float f32
        double f64

    ctypedef struct lw_args:
        const void *input[LW_MAX_INPUTS]
        void *output[LW_MAX_OUTPUTS]
        lw_scalar constant[LW_MAX_CONSTANTS]
        unsigned *faults

    ctypedef void (*lw_kernel_fn)(size_t, const lw_args *) noexcept nogil

    ctypedef struct lw_kernel:
        lw_kernel_fn run
        const char *op
        const char *variant
        uint8_t dtype, cost
        uint16_t batch_tile
        uint8_t inputs[LW_MAX_INPUTS]
        uint8_t outputs[LW_MAX_OUTPUTS]
        uint8_t constants[LW_MAX_CONSTANTS]

    const lw_kernel *const *lw_kernels_begin
    const lw_kernel *const *lw_kernels_end


cdef extern from "runtime/program.h" nogil:
    enum:
        LW_MAX_DIMS, LW_MAX_GENERATED_ARRAYS

    ctypedef struct lw_movers:
        lw_kernel_fn copy[4]
        lw_kernel_fn swap[4]
        lw_kernel_fn stream

    ctypedef struct lw_place:
        uint32_t slot, size

    ctypedef struct lw_row_form:
        const lw_kernel *kernel
        int first, count

    ctypedef void (*lw_generated_fn)(size_t, char *const *, const lw_scalar *) noexcept nogil

    ctypedef struct lw_step:
        const lw_kernel *kernel
        lw_generated_fn generated
        const lw_place *arrays
        int inputs, outputs
        size_t first_constant
        lw_row_form row_forms[2]

    ctypedef struct lw_plan:
        const lw_step *steps
        size_t step_count, inputs, outputs, temporaries, buffers, widest, cost
        const uint32_t *buffer_of_operand

    ctypedef struct lw_operand:
        char *data
        ptrdiff_t *strides
        ptrdiff_t *offsets
        uint8_t size
        bint swapped, deferred

    ctypedef struct lw_program:
        const lw_plan *plan
        lw_operand *operands
        const lw_scalar *constants
        const lw_movers *movers
        bint cold_outputs
        unsigned faults
        int ndim
        ptrdiff_t shape[LW_MAX_DIMS]

    size_t lw_work(const lw_program *)
    bint lw_run(lw_program *, size_t work)
    bint lw_is_short(const lw_plan *, size_t n)
    bint lw_run_short(const lw_plan *, char **slots, const lw_scalar *, size_t n, unsigned *faults)


cdef extern from "runtime/reduction.h" nogil:
    enum:
        LW_REDUCTION_KERNELS, LW_ALL_SKIPPED, LW_NO_FREEDOM

    ctypedef enum lw_statistic:
        LW_SUM, LW_MEAN, LW_VAR, LW_STD, LW_MIN, LW_MAX, LW_MINMAX, LW_ARGMIN, LW_ARGMAX
        LW_PARTIAL_SUM, LW_DIVIDED_SUM

    ctypedef struct lw_reduction_kernels:
        const lw_kernel *of[LW_REDUCTION_KERNELS][LW_TYPE_COUNT]
        const lw_kernel *cast[LW_TYPE_COUNT][LW_TYPE_COUNT]

    ctypedef struct lw_reduction:
        const lw_reduction_kernels *kernels
        lw_statistic statistic
        int type, result_type
        bint skips, fills
        lw_scalar skip, fill
        double ddof
        ptrdiff_t plane_step
        unsigned planes, findings, needed_planes

    size_t lw_reduction_work(const lw_reduction *, const lw_program *)
    bint lw_reduce(lw_reduction *, lw_program *, size_t work)

    ctypedef struct lw_plane:
        const char *first
        size_t results, length
        bint by_columns

    bint lw_is_small_plane(const lw_reduction *, const lw_plane *)
    bint lw_reduce_plane(lw_reduction *, const lw_plane *, const lw_movers *, char *results)


cdef extern from "runtime/range.h" nogil:
    ctypedef struct lw_range:
        uint64_t magnitudes
        bint has_negative, has_extreme

    bint lw_is_extreme(double)
    void lw_inspect(lw_range *, int type, bint swapped, const char *data, int ndim,
                    const intptr_t *shape, const intptr_t *strides)


cdef extern from "runtime/roll.h" nogil:
    enum:
        LW_ROLL_DIMS

    ctypedef struct lw_roll_dim:
        ptrdiff_t extent, shift, from_step, to_step

    ctypedef struct lw_roll_kernels:
        lw_kernel_fn roll
        const lw_kernel *copy[4]
        const lw_movers *movers

    ctypedef struct lw_roll:
        const lw_roll_kernels *kernels
        const char *source "from"
        char *target "to"
        bint carries, cold_output
        int ndim
        lw_roll_dim *dims

    bint lw_roll_copy(const lw_roll *, size_t work)
    bint lw_roll_in_place(const lw_roll *)


cdef extern from "runtime/roll_each.h" nogil:
    ctypedef struct lw_line_shifts:
        const char *data
        int type, along
        ptrdiff_t *steps

    bint lw_roll_each(const lw_roll *, const lw_line_shifts *, size_t work)


cdef extern from "runtime/normalise.h" nogil:
    ctypedef enum lw_row_function:
        LW_SOFTMAX, LW_LOG_SOFTMAX, LW_LOGSUMEXP, LW_LAYER_NORM, LW_RMS_NORM

    ctypedef struct lw_row_factor:
        char *data
        ptrdiff_t stride
        bint swapped
        const lw_kernel *cast

    ctypedef struct lw_normalisation:
        lw_row_function function
        const lw_kernel *kernel
        const lw_kernel *narrow
        lw_program *program
        uint64_t axes
        lw_row_factor weight, bias
        double eps

    size_t lw_normalisation_work(const lw_normalisation *)
    bint lw_normalise(const lw_normalisation *, size_t work)


cdef extern from "runtime/pool.h" nogil:
    enum:
        LW_MAX_THREADS, LW_PARALLEL_WORK
    void lw_set_threads(int)
    int lw_get_threads()
    bint lw_set_serial(bint)


cdef extern from "runtime/cpu.h" nogil:
    ctypedef struct lw_x86_registers:
        uint32_t leaf1_ecx, leaf7_ebx, xcr0
    lw_x86_registers lw_read_x86_registers()
    size_t lw_cache_bytes()


cdef extern from "runtime/flags.h" nogil:
    ctypedef unsigned lw_flags
    lw_flags lw_read_flags()
    void lw_restore_flags(lw_flags)
