# What the other compiled modules use of the core.
from arrays cimport PyArray

cimport cython
cimport numpy as cnp
cimport runtime as c
from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef enum:
    MAX_VARIANTS = 8
    MAX_PARAMETERS = 10

# How an input lies to an output.
cdef enum Overlap:
    APART, SAME_VIEW, PARTIAL

# What an argument is, as far as the choice of steps goes.
cpdef enum Form:
    ABSENT
    ARRAY
    REPEATED  # a small array that is broadcast many times, so that it pays to convert it first
    SINGLE    # one value with a dtype, whatever its shape
    NUMBER    # a Python number, which has no dtype of its own

cdef enum:
    INLINE_WORDS = 256

cdef struct Argument:
    PyArray *array    # for ARRAY and REPEATED, else NULL
    PyObject *number  # for NUMBER, else NULL
    PyObject *pending  # for an ARRAY that is not computed yet, else NULL
    c.lw_scalar value  # for SINGLE
    uint8_t type, form
    uint8_t parameter  # for an option, its index; 0 for an operand
    uint8_t range      # 0, until a formula asks for it

cdef struct Call:
    PyObject *names  # of the parameters
    bint takes_list  # of operands, as the first parameter
    int variant
    bint is_flat  # every array is a single value, or C-contiguous and of the call's shape
    Argument *arguments
    size_t count
    PyObject *kept  # a list of the objects that were made for the call
    void **heap     # the last block of a list
    size_t words_used
    int ndim
    cnp.npy_intp shape[c.LW_MAX_DIMS]
    uint64_t words[INLINE_WORDS]

cdef struct Lifetime:
    Py_ssize_t last_step  # the last that reads the value, or else the one that makes it
    Py_ssize_t slot       # or -1, until it has one

cdef struct Port:  # an input or an output
    int type, size
    Py_ssize_t step      # the last that reads an input, or -1; the one that makes an output
    Py_ssize_t constant  # the one that an input is in every lane, or -1 for an array

cdef struct Binding:
    PyArray **arrays
    # NULL, or for each input NULL or the indices that a roll of it starts at, the last axis first.
    const cnp.npy_intp **offsets
    const c.lw_scalar *constants
    size_t first_given, given  # these outputs are the caller's, and may overlap the inputs
    bint cold_outputs

cdef struct Conversion:
    Py_ssize_t argument  # or -1 for a literal
    int type, final_type, reading, side
    c.lw_scalar literal

cdef enum Role:  # of an option
    SCALAR_OPTION, CLAMP, DTYPE, WHERE, LITERAL

cdef struct Options:
    PyObject *dtype     # of a new result, which may have either byte order; or NULL
    int type
    PyObject *literals  # a tuple of pairs of a name and a value, or None
    Argument *where     # or NULL


cdef class Pending:
    cdef int type, ndim
    cdef cnp.npy_intp *dims

    cdef object evaluated(self)


cdef class Tracer:
    cdef object take(self, Function function, PyObject **arguments)


cdef class Kernel:
    cdef const c.lw_kernel *kernel


@cython.final
cdef class Plan:
    cdef c.lw_plan plan
    cdef Port *ports
    cdef c.lw_place *places
    cdef readonly list inputs, steps, results
    cdef readonly size_t constant_count

    cdef int read_steps(self, Lifetime *lifetimes) except -1
    cdef int read_ports(self, Lifetime *lifetimes) except -1
    cdef int place_values(self, Lifetime *lifetimes) except -1
    cdef int give_operands_buffers(self) except -1


@cython.final
cdef class CallPlan:
    cdef readonly Plan plan
    cdef Py_ssize_t *sources
    cdef size_t source_count
    cdef Conversion *conversions
    cdef list constants
    # What it is for, in the words of `describe`.
    cdef bytes signature
    cdef const uint32_t *words  # of the signature
    cdef size_t argument_count
    cdef object literals
    cdef uint64_t serial  # never that of another one

    cdef int read_constants(self, Call *call, c.lw_scalar *constants) except -1
    cdef int read_number(self, Call *call, size_t index, c.lw_scalar *constants) except -1
    cdef int read_inputs(self, Call *call, PyArray **arrays) except -1


@cython.final
cdef class PlanCache:
    cdef list recent
    cdef dict plans
    cdef size_t kept_arguments
    cdef object lower

    cdef CallPlan find(self, Call *call, int dtype, literals)
    cdef CallPlan find_slowly(self, Call *call, uint32_t heading, int dtype, literals)


cdef class Function:
    cdef void *vectorcall
    cdef dict __dict__
    cdef object __weakref__
    cdef object declaration, interop
    cdef readonly object operation
    cdef readonly tuple parameters
    cdef tuple keywords
    cdef Py_ssize_t index_of_keyword[2 * MAX_PARAMETERS]
    cdef Py_ssize_t positional, required, last
    # How many of the first parameters are arrays, and how many results there are.
    cdef readonly Py_ssize_t nin, nout

    cdef object dispatch(self, PyObject **arguments)
    cdef object compute(self, PyObject **arguments)

    @cython.final
    cdef object delegate(self, PyObject **arguments)


cdef class Elementwise(Function):
    cdef PlanCache plans
    cdef Role roles[MAX_PARAMETERS]
    cdef Py_ssize_t where_index
    cdef bint dtype_from_out, can_fault
    cdef object on_complex


@cython.final
cdef class Normalisation(Function):
    cdef c.lw_row_function function
    cdef const c.lw_kernel *kernels[MAX_VARIANTS][2]  # for float32 and float64
    cdef int factors  # how many of weight and bias it takes
    cdef double default_eps
    cdef object promote
    cdef dict result_types

    cdef int result_type(self, int source, PyObject **arguments) except -1
    cdef object run(self, Call *call, Plan plan, Binding *binding, int type, PyObject **arguments)


cdef void begin_call(Call *call, names, int variant) noexcept
cdef void end_call(Call *call) noexcept
cdef void *reserve(Call *call, size_t size) except NULL
cdef CallPlan prepare(Elementwise function, Call *call, PyObject **operands, size_t count,
                      PyObject **arguments, Options *options)
cdef int run_plan(Call *call, Plan plan, Binding *binding) except -1
cdef list bind_program(Call *call, Plan plan, Binding *binding, size_t size, c.lw_program *program)
cdef int run_reduction(c.lw_reduction *reduction, c.lw_program *program) except -1
cdef int reduce_plane(c.lw_reduction *reduction, const c.lw_plane *plane, int variant,
                      char *results) except -1
cdef object new_output(Call *call, dtype, PyArray **inputs, size_t count, bint *reused)
cdef object copied(array)
cdef Kernel copy_kernel(int variant, int type)

cpdef int current_variant() except -1
cdef int type_of(cnp.dtype dtype) except -1
cdef object dtype_of(int type)
cdef bint is_plain(given) noexcept
cdef int read_exactly(name, given, int type, c.lw_scalar *value) except -1

cdef object new_result(dtype, int ndim, cnp.npy_intp *shape, bint *reused)
cdef object new_result_like(PyArray *model, dtype, bint *reused)
cdef int check_out(out, int ndim, cnp.npy_intp *shape) except -1
cdef int check_apart(first, second) except -1
cdef Overlap overlap(PyArray *input, PyArray *out) except *
cdef int run_roll(c.lw_roll *roll, const c.lw_line_shifts *shifts, int variant,
                  size_t work) except -1
