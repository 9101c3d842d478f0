# What the dispatcher sets, and the facts about the machine that it decides by.
from contextvars import ContextVar


cdef extern from "Python.h":
    int PyContextVar_Get(object variable, PyObject *default, PyObject **value) except -1
    void Py_DecRef(PyObject *)
    unsigned long PyThread_get_thread_ident()


# An index into BUILT_VARIANTS, and the thread that chose it: new threads may inherit a context.
variant_override = ContextVar("lanewise_variant")
cdef object override = variant_override
cdef int default_variant = -1
cdef object configure = None

MAX_THREADS = c.LW_MAX_THREADS


def on_first_call(callback):
    """Have the first call run `callback`, which returns the index of the default variant."""
    global configure
    configure = callback


cpdef int current_variant() except -1:
    global default_variant
    cdef PyObject *chosen
    if default_variant < 0:
        default_variant = configure()
    PyContextVar_Get(override, NULL, &chosen)
    if chosen == NULL:
        return default_variant
    cdef int variant = (<tuple>chosen)[0]
    cdef unsigned long thread = (<tuple>chosen)[1]
    Py_DecRef(chosen)
    return variant if thread == PyThread_get_thread_ident() else default_variant


def get_threads():
    return c.lw_get_threads()


def set_threads(int count):
    c.lw_set_threads(count)


def set_serial(bint serial):
    return c.lw_set_serial(serial)


def x86_registers():
    return c.lw_read_x86_registers()


def cache_bytes():
    return c.lw_cache_bytes()
