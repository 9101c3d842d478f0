# Putting the loops of csrc/runtime/ufunc.h into ufuncs, and the cache of memory before NumPy's
# allocator. lanewise._patching decides which, and when.
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_SetPointer
from libc.string cimport memcpy


cdef extern from "runtime/ufunc.h":
    enum:
        LW_MAX_UFUNC_LOOPS, LW_MAX_UFUNC_ARRAYS, LW_MAX_UFUNC_TEMPORARIES

    ctypedef void (*lw_ufunc_fn)(char **, const intptr_t *, const intptr_t *, void *) noexcept

    ctypedef struct lw_ufunc_plans:
        const c.lw_plan *of_arrays
        const c.lw_plan *with_constant
        c.lw_kernel_fn to_constant, copy, screen

    ctypedef struct lw_ufunc_loop:
        lw_ufunc_fn original
        const lw_ufunc_plans *plans
        int inputs, outputs
        uint8_t sizes[LW_MAX_UFUNC_ARRAYS]
        bint is_math, was_called

    lw_ufunc_loop lw_ufunc_loops[]
    const lw_ufunc_fn lw_ufunc_functions[]


cdef extern from "runtime/borrowed_memory.h":
    ctypedef struct lw_allocator:
        pass

    lw_allocator lw_in_front_of(const lw_allocator *)
    void lw_set_borrowing(bint)
    bint lw_has_borrowed()
    bint lw_is_in_use()


cdef extern from "numpy/ufuncobject.h":
    ctypedef struct PyUFuncObject:
        pass

    ctypedef struct PyDataMem_Handler:
        char allocator  # only its address is used

    int PyUFunc_ReplaceLoopBySignature(PyUFuncObject *, lw_ufunc_fn, const int *, lw_ufunc_fn *)


cdef int loops_made = 0


@cython.final
cdef class UfuncLoop:
    """UfuncLoop(ufunc, dtypes, is_math): our stand-in for the ufunc's loop on these dtypes.

    That of a math function needs plans to `compute_with`. It is never freed, because a thread may
    be inside it at any time.
    """
    cdef readonly cnp.ufunc ufunc
    cdef readonly tuple dtypes
    cdef int signature[LW_MAX_UFUNC_ARRAYS]
    cdef int position  # among the ufunc's loops
    cdef lw_ufunc_loop *loop
    cdef lw_ufunc_fn function
    cdef lw_ufunc_plans plans[MAX_VARIANTS]
    cdef list kept

    def __cinit__(self, cnp.ufunc ufunc not None, tuple dtypes not None, bint is_math):
        global loops_made
        if not len(dtypes) == ufunc.nargs <= LW_MAX_UFUNC_ARRAYS:
            raise ValueError(f"dtypes is {dtypes}, expected one for each array of {ufunc}")
        if loops_made == LW_MAX_UFUNC_LOOPS:
            raise RuntimeError(f"there are more than {LW_MAX_UFUNC_LOOPS} loops to replace")
        codes = "".join([dtype.char for dtype in dtypes])
        self.position = (<object>ufunc).types.index(f"{codes[:ufunc.nin]}->{codes[ufunc.nin:]}")
        self.ufunc, self.dtypes, self.kept = ufunc, dtypes, []
        self.loop, self.function = &lw_ufunc_loops[loops_made], lw_ufunc_functions[loops_made]
        loops_made += 1
        self.loop.inputs, self.loop.outputs = ufunc.nin, ufunc.nout
        for index, dtype in enumerate(dtypes):
            self.signature[index], self.loop.sizes[index] = dtype.num, dtype.itemsize
        self.loop.is_math = is_math
        self.note_original()
        Py_INCREF(self)

    def compute_with(self, int variant, CallPlan of_arrays not None, CallPlan with_constant):
        """For operands of the result's type. `with_constant` is for a single second operand.

        Returns whether the loop can run the plan, which must take nothing but those operands.
        """
        cdef lw_ufunc_plans *plans = &self.plans[variant]
        cdef int type = type_of(self.dtypes[0]), log_size = self.dtypes[0].itemsize.bit_length() - 1
        cdef Conversion constant
        if not takes_only(of_arrays, self.loop.inputs, 0):
            return False
        self.kept += [of_arrays, with_constant]
        plans.of_arrays = &of_arrays.plan.plan
        if with_constant is not None and takes_only(with_constant, 1, 1):
            plans.with_constant = &with_constant.plan.plan
            constant = with_constant.conversions[0]
            plans.to_constant = casts[variant][type][constant.final_type].run
        plans.copy = movers[variant].copy[log_size]
        if c.LW_IS_FLOAT(type):
            bits = _dtypes.Type.integer(size_of[type], signed=True)
            plans.screen = listed("screen", variant, bits).run
        return True

    @property
    def was_called(self):
        return self.loop.was_called

    cdef void note_original(self) noexcept:
        """Ahead of the swap, since without a GIL another thread may call ours at once."""
        cdef lw_ufunc_fn current = <lw_ufunc_fn>self.ufunc.functions[self.position]
        if current != self.function:
            self.loop.original = current

    cdef int swap_in(self, lw_ufunc_fn function) except -1:
        cdef lw_ufunc_fn replaced
        cdef PyUFuncObject *ufunc = <PyUFuncObject *>self.ufunc
        if PyUFunc_ReplaceLoopBySignature(ufunc, function, self.signature, &replaced) < 0:
            raise RuntimeError(f"NumPy refuses to replace a loop of {self.ufunc.__name__}")
        return 0


cdef bint takes_only(CallPlan plan, size_t arrays, size_t constants) except -1:
    """Whether it takes the arguments in order, first as arrays and then as constants."""
    if plan.plan is None or plan.plan.plan.temporaries > LW_MAX_UFUNC_TEMPORARIES:
        return False
    sources = [plan.sources[index] for index in range(plan.source_count)]
    sources += [constant[0] for constant in plan.constants]
    return plan.source_count == arrays and sources == list(range(arrays + constants))


def install_loops(list loops, int variant):
    cdef UfuncLoop each
    for each in loops:
        if each.plans[variant].of_arrays != NULL:
            each.loop.plans = &each.plans[variant]
        each.note_original()
        each.swap_in(each.function)


def withdraw_loops(list loops):
    cdef UfuncLoop each
    for each in loops:
        each.swap_in(each.loop.original)


# A handler that is set for a context would not reach other threads. So NumPy's default handler,
# which they all start with, is pointed at a copy of itself with our allocator in front.
cdef PyDataMem_Handler *numpys_handler = NULL
cdef PyDataMem_Handler handler_in_front


def install_allocator():
    """It borrows nothing until it is told to."""
    global numpys_handler, handler_in_front
    cdef lw_allocator in_front
    if numpys_handler == NULL:
        numpys_handler = <PyDataMem_Handler *>PyCapsule_GetPointer(
            <object>PyDataMem_DefaultHandler, "mem_handler"
        )
        handler_in_front = numpys_handler[0]
        in_front = lw_in_front_of(<lw_allocator *>&numpys_handler.allocator)
        memcpy(&handler_in_front.allocator, &in_front, sizeof(lw_allocator))
    PyCapsule_SetPointer(<object>PyDataMem_DefaultHandler, &handler_in_front)


def start_borrowing():
    """Only once NumPy is seen to free and resize through us. Returns whether it has been."""
    lw_set_borrowing(lw_is_in_use())
    return lw_is_in_use()


def withdraw_allocator():
    """While arrays have memory from the cache, it stays in place to take that back."""
    lw_set_borrowing(False)
    if numpys_handler != NULL and not lw_has_borrowed():
        PyCapsule_SetPointer(<object>PyDataMem_DefaultHandler, numpys_handler)
