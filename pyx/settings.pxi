# What the dispatcher sets, and the facts about the machine that it decides by.
from contextvars import ContextVar


cdef extern from "Python.h":
    int PyContextVar_Get(object variable, PyObject *default, PyObject **value) except -1
    void Py_DecRef(PyObject *)


# An index into BUILT_VARIANTS, for this thread or task.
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
    cdef int variant = <object>chosen
    Py_DecRef(chosen)
    return variant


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
