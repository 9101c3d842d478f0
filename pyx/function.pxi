# The public functions' common type: it matches the arguments with the parameters.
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


cdef class Tracer:
    """An object that takes over any call that it is an argument of."""

    cdef object take(self, Function function, PyObject **arguments):
        raise NotImplementedError


cdef class Function:
    """A public function. It takes its parameters from `declaration`, a Python function whose last
    one is `out`, and whose arrays are the positional-only ones, or else the first. An argument that
    is not given counts as None. A call with objects of other libraries goes to
    `interop.call(function, arguments)`, with one argument for each parameter.
    """

    def __init__(self, declaration, operation, interop):
        code = declaration.__code__
        declared = code.co_varnames[:code.co_argcount + code.co_kwonlyargcount]
        self.declaration, self.operation, self.interop = declaration, operation, interop
        self.parameters = tuple([name for name in declared if name not in operation.synonyms])
        if len(self.parameters) > MAX_PARAMETERS or len(declared) > 2 * MAX_PARAMETERS:
            raise ValueError(f"{operation.name} has more than {MAX_PARAMETERS} parameters")
        self.keywords = declared[code.co_posonlyargcount:][::-1]
        for index, name in enumerate(self.keywords):
            self.index_of_keyword[index] = self.parameters.index(operation.synonyms.get(name, name))
        self.positional = code.co_argcount
        self.required = self.positional - len(declaration.__defaults__ or ())
        self.last = len(self.parameters) - 1
        self.nin, self.nout = max(code.co_posonlyargcount, 1), operation.nout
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

    cdef object dispatch(self, PyObject **arguments):
        if are_plain(arguments, self.nin) and is_plain(<object>arguments[self.last]):
            return self.compute(arguments)
        return self.delegate(arguments)

    cdef object compute(self, PyObject **arguments):
        raise NotImplementedError

    @cython.final
    cdef object delegate(self, PyObject **arguments):
        cdef Py_ssize_t index
        for index in range(self.last + 1):
            given = <object>arguments[index]
            for item in <tuple>given if type(given) is tuple else (given,):
                if isinstance(item, Tracer):
                    return (<Tracer>item).take(self, arguments)
        return self.interop.call(self, [<object>arguments[i] for i in range(self.last + 1)])


cdef inline bint are_plain(PyObject **given, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index
    for index in range(count):
        if not is_plain(<object>given[index]):
            return False
    return True


cdef inline Py_ssize_t find_keyword(Function function, name) except -2:
    cdef Py_ssize_t index
    for index in range(len(function.keywords)):
        if PyTuple_GET_ITEM(function.keywords, index) == <PyObject *>name:
            return function.index_of_keyword[index]
    if name in function.keywords:
        return function.index_of_keyword[function.keywords.index(name)]
    return -1


cdef object call_function(Function function, PyObject **args, size_t flagged, PyObject *names):
    cdef PyObject *arguments[MAX_PARAMETERS]
    cdef Py_ssize_t count = PyVectorcall_NARGS(flagged), index, keyword
    cdef Py_ssize_t missing = max(function.required - count, 0)
    cdef bint valid = count <= function.positional
    cdef unsigned named = 0
    for index in range(MAX_PARAMETERS):
        arguments[index] = <PyObject *>None
    for index in range(count if valid else 0):
        arguments[index] = args[index]
    for keyword in range(0 if names == NULL else PyTuple_GET_SIZE(<object>names)):
        index = find_keyword(function, <object>PyTuple_GET_ITEM(<object>names, keyword))
        if index < count or named >> index & 1:
            valid = False
            break
        arguments[index] = args[count + keyword]
        named |= 1u << index
        missing -= index < function.required
    if not valid or missing:
        # The declaration refuses the same arguments in Python's own words, synonyms aside.
        PyObject_Vectorcall(function.declaration, args, flagged, names)
        raise TypeError(
            f"{function.__name__}() got {function.parameters[index]} under more than one name"
        )
    cdef PyObject **out = &arguments[function.last]
    if function.nout == 1 and type(<object>out[0]) is tuple and len(<tuple>out[0]) == 1:
        out[0] = PyTuple_GET_ITEM(<object>out[0], 0)  # as NumPy's ufuncs allow
    return function.dispatch(arguments)
