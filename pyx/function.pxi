# The public functions' common type: it binds the arguments and hands them to a planner.
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE


cdef extern from "Python.h":
    """
    // Cython has no syntax for a vectorcall slot. A call through tp_call would pack a tuple.
    static void enable_vectorcall(PyObject *instance, void *slot) {
      Py_TYPE(instance)->tp_vectorcall_offset = (char *)slot - (char *)instance;
      Py_TYPE(instance)->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    }
    """
    void enable_vectorcall(object instance, void *slot)
    Py_ssize_t PyVectorcall_NARGS(size_t)
    object PyObject_Vectorcall(object callable, PyObject **args, size_t count, PyObject *names)
    object PyVectorcall_Call(object callable, object args, object keywords)

cdef enum:
    MAX_PARAMETERS = 6


cdef class Function:
    """A public function. It takes its name and parameters from `declaration`, a Python function
    whose defaults are None and whose last parameter is `out`. A call with objects of other
    libraries goes to `foreign(function, arguments)`, with one argument for each parameter.
    """
    cdef void *vectorcall
    cdef dict __dict__
    cdef object __weakref__
    cdef object declaration, foreign
    cdef readonly tuple parameters
    cdef Py_ssize_t positional_only, positional, required
    # How many of the first parameters are arrays, and how many results there are.
    cdef readonly Py_ssize_t nin, nout

    def __init__(self, declaration, foreign):
        code = declaration.__code__
        self.declaration = declaration
        self.foreign = foreign
        self.parameters = code.co_varnames[:code.co_argcount + code.co_kwonlyargcount]
        self.positional_only = code.co_posonlyargcount
        self.positional = code.co_argcount
        self.nin = self.required = self.positional - len(declaration.__defaults__ or ())
        self.nout = 1
        self.vectorcall = <void *>call_function
        enable_vectorcall(self, &self.vectorcall)

    def __call__(self, *args, **keywords):
        return PyVectorcall_Call(self, args, keywords)

    def __get__(self, instance, owner):
        # Makes help() and inspect treat it as a routine. Like a built-in, it does not bind.
        return self

    def __reduce__(self):
        return self.__name__

    def __repr__(self):
        return f"<function {self.__module__}.{self.__name__}>"

    cdef object plan(self, Call *call, PyObject **arguments):
        """Add the steps, run them and return the result."""
        raise NotImplementedError

    cdef object dispatch(self, PyObject **arguments):
        cdef Py_ssize_t index
        for index in range(self.nin):
            if not is_plain(<object>arguments[index]):
                return self.delegate(arguments)
        if not is_plain(<object>arguments[len(self.parameters) - 1]):
            return self.delegate(arguments)
        return self.compute(arguments)

    @cython.final
    cdef inline object compute(self, PyObject **arguments):
        cdef Call call
        begin_call(&call, self.parameters, current_variant())
        cdef c.lw_flags flags = c.lw_read_flags()
        try:
            return self.plan(&call, arguments)
        finally:
            c.lw_restore_flags(flags)
            end_call(&call)

    @cython.final
    cdef object delegate(self, PyObject **arguments):
        return self.foreign(self, [<object>arguments[i] for i in range(len(self.parameters))])


cdef inline Py_ssize_t find_keyword(Function function, name) except -2:
    cdef Py_ssize_t index, count = len(function.parameters)
    for index in range(count - 1, function.positional_only - 1, -1):
        if PyTuple_GET_ITEM(function.parameters, index) == <PyObject *>name:
            return index
    for index in range(function.positional_only, count):
        if function.parameters[index] == name:
            return index
    return -1


cdef object call_function(Function function, PyObject **args, size_t flagged, PyObject *names):
    cdef PyObject *arguments[MAX_PARAMETERS]
    cdef Py_ssize_t count = PyVectorcall_NARGS(flagged), index, keyword
    cdef Py_ssize_t missing = max(function.required - count, 0)
    cdef bint valid = count <= function.positional
    for index in range(MAX_PARAMETERS):
        arguments[index] = args[index] if index < count else <PyObject *>None
    for keyword in range(0 if names == NULL else PyTuple_GET_SIZE(<object>names)):
        index = find_keyword(function, <object>PyTuple_GET_ITEM(<object>names, keyword))
        if index < count:
            valid = False
            break
        arguments[index] = args[count + keyword]
        missing -= index < function.required
    if not valid or missing:
        # The declaration refuses the same arguments, in Python's own words.
        return PyObject_Vectorcall(function.declaration, args, flagged, names)
    cdef PyObject **out = &arguments[len(function.parameters) - 1]
    if function.nout == 1 and type(<object>out[0]) is tuple and len(<tuple>out[0]) == 1:
        out[0] = PyTuple_GET_ITEM(<object>out[0], 0)  # as NumPy's ufuncs allow
    return function.dispatch(arguments)
