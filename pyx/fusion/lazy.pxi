# What a fused function gets in place of an array.
from cpython.buffer cimport PyObject_GetBuffer
from cpython.number cimport PyNumber_Index

cdef object numpy_roll = np.roll, numpy_where = np.where
# The twin of each NumPy function that has been asked for and has one.
cdef dict twins = {}


@cython.final
cdef class Storage:
    """Shared by lazy arrays that are views of one another."""
    cdef bint has_escaped  # as a plain array, through which it may change without our knowing


@cython.final
@cython.no_gc
cdef class Lazy(Operators):
    """Stands for an array, whose value may be pending. All its own names are ndarray's.

    After its trace has closed it is always computed, and operations on it give plain arrays.
    """
    cdef Trace trace
    cdef Node node
    cdef Storage storage  # or None, while it is the only one on its memory
    cdef object __weakref__

    def __init__(self):
        raise TypeError("lazy arrays come from lanewise.fuse")

    def __dealloc__(self):
        if self.node is not None:
            with critical_section(self.trace):
                self.node.owners -= 1
                self.trace.lazy_count -= 1

    cdef inline void become(self, Node node) noexcept:
        node.owners += 1
        self.node.owners -= 1
        self.node = node

    cdef inline bint has_escaped(self) noexcept:
        return self.storage is not None and self.storage.has_escaped

    cdef inline Storage shared_storage(self):
        if self.storage is None:
            self.storage = Storage.__new__(Storage)
        return self.storage

    cdef object contents(self):
        """The array, to be read now and not kept."""
        with critical_section(self.trace):
            self.node.evaluated()
            prepare_to_read(self.trace, self.node)
            return self.node.array

    cdef object escape(self):
        """The array, for any use."""
        cdef Lazy other
        with critical_section(self.trace):
            self.node.evaluated()
            if not self.has_escaped():
                # A view reaches the whole of its base.
                evaluate_stores(self.trace)
                whole = new_leaf(base_array(self.node.array), self.node.type, None)
                prepare_to_write(self.trace, whole)
                self.shared_storage().has_escaped = True
                for other in self.trace.arguments:
                    if overlap_of(other.node.array, whole.array) != APART:
                        other.shared_storage().has_escaped = True
            return self.node.array

    cdef object view(self, array):
        """What indexing or a method made of the array."""
        if not is_array(array):
            return array
        leaf = new_leaf(array, self.node.type, self.trace.recent_shape)
        cdef Lazy made = new_lazy(self.trace, leaf)
        made.storage = self.shared_storage()
        return made

    cdef object take(self, Function function, PyObject **arguments):
        with critical_section(self.trace):
            result = None
            if not self.trace.is_closed:
                if function is hooks.roll and <object>arguments[0] is self:
                    result = record_roll(self, <object>arguments[1], <object>arguments[2])
                    if result is not None and <object>arguments[3] is not None:
                        result = finish(self.trace, (<Lazy>result).node, <object>arguments[3], "no")
                elif type(function) is Normalisation:
                    result = normalise_lazily(self, <Normalisation>function, arguments)
                else:
                    result = record_call(self.trace, function, arguments, "no")
            if result is not None:
                return result
            given = [<object>arguments[index] for index in range(function.last + 1)]
            return hooks.call_ours(self.trace, function, given)

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        with critical_section(self.trace):
            twin = twin_of(ufunc) if method == "__call__" and not self.trace.is_closed else None
            if twin is not None and (not keywords or len(keywords) == 1 and "out" in keywords):
                out = keywords["out"] if keywords else None
                recorded = record_positional(
                    self.trace, <Elementwise>twin, PySequence_Fast_ITEMS(inputs), len(inputs)
                )
                result = finish(self.trace, recorded, None if out is None else out[0], "same_kind")
                if result is not None and (out is None or len(out) == 1):
                    return result
            return hooks.call_ufunc(self.trace, ufunc, method, inputs, keywords)

    def __array_function__(self, function, types, tuple args, dict keywords):
        with critical_section(self.trace):
            result = None
            if self.trace.is_closed:
                pass
            elif function is numpy_where and len(args) == 3:
                recorded = record_positional(
                    self.trace, <Elementwise>twin_of(function), PySequence_Fast_ITEMS(args), 3
                )
                result = finish(self.trace, recorded, None, "no")
            elif function is numpy_roll and args and args[0] is self:
                result = record_roll(
                    self, args[1] if len(args) > 1 else keywords["shift"],
                    args[2] if len(args) > 2 else keywords.get("axis"),
                )
            if result is None:
                return hooks.call_function(self.trace, function, args, keywords)
            return result

    def __getitem__(self, key):
        with critical_section(self.trace):
            if self.trace.is_closed or not is_basic(key):
                return hooks.get_items(self.trace, self, key)
            array = self.node.evaluated()
            part = array[key]
            if is_array(part):
                return self.view(part)
            return self.contents()[key] if self.trace.stores else part

    def __setitem__(self, key, value):
        with critical_section(self.trace):
            if not self.trace.is_closed and is_basic(key) and is_ours(self.trace, value):
                if key is Ellipsis:
                    part = self
                else:
                    part = self.view(self.node.evaluated()[key])
                if type(part) is Lazy and assign_any(self.trace, part, value) is not None:
                    return
            elif is_basic(key) and is_number(value) and self.trace.log is None:
                # A loop over single elements would spend all its time in the hook.
                array = self.contents()
                prepare_to_write(self.trace, self.node)
                array[key] = value
                return
            hooks.set_items(self.trace, self, key, value)

    def __delitem__(self, key):
        with critical_section(self.trace):
            del self.node.evaluated()[key]

    @property
    def __class__(self):
        return ndarray if self.node.array is None else type(self.node.array)

    @property
    def shape(self):
        return shape_tuple(self.node.dims, self.node.ndim)

    @property
    def ndim(self):
        return self.node.ndim

    @property
    def size(self):
        return self.node.shape.size

    @property
    def dtype(self):
        return dtype_of(self.node.type) if self.node.array is None else self.node.array.dtype

    def __len__(self):
        return self.node.dims[0] if self.node.ndim > 0 else len(self.node.array)

    def __getattr__(self, name):
        return hooks.get_attribute(self.trace, self, name)

    def __setattr__(self, name, value):
        with critical_section(self.trace):
            array = self.escape()
            setattr(array, name, hooks.unwrapped(value))
            if type_of_array(array) != c.LW_NONE:
                self.become(new_leaf(array, type_of_array(array), None))

    def __dir__(self):
        return dir(ndarray)

    def __iter__(self):
        if self.node.ndim > 1 and not self.trace.is_closed:
            return map(self.__getitem__, range(self.node.dims[0]))
        return iter(self.escape())

    def __contains__(self, value):
        return hooks.unwrapped(value) in self.contents()

    def __bool__(self):
        return bool(self.contents())

    def __int__(self):
        return int(self.contents())

    def __float__(self):
        return float(self.contents())

    def __complex__(self):
        return complex(self.contents())

    def __index__(self):
        return PyNumber_Index(self.contents())

    def __repr__(self):
        return repr(self.contents())

    def __str__(self):
        return str(self.contents())

    def __format__(self, spec):
        return format(self.contents(), spec)

    def __copy__(self):
        return self.copy("K")

    def __deepcopy__(self, memo):
        return self.copy("K")

    def __reduce_ex__(self, protocol):
        return self.escape().__reduce_ex__(protocol)

    def __array__(self, dtype=None, copy=None):
        return np.array(self.contents() if copy else self.escape(), dtype, copy=copy)

    def __dlpack__(self, **options):
        return self.escape().__dlpack__(**options)

    def __getbuffer__(self, Py_buffer *buffer, int flags):
        PyObject_GetBuffer(self.escape(), buffer, flags)
        if self.trace.log is not None:
            self.trace.log.append("asarray or the like: it gives a plain array")


cdef inline Lazy new_lazy(Trace trace, Node node):
    cdef Lazy lazy = Lazy.__new__(Lazy)
    lazy.trace, lazy.node = trace, node
    node.owners += 1
    trace.lazy_count += 1
    return lazy


cdef object twin_of(function):
    twin = twins.get(function)
    if twin is None:
        twin = hooks.twin_of(function)
        if twin is not None:
            twin = twins.setdefault(function, twin)
    return twin


cdef object base_array(array):
    while array_base(<PyArray *>array) != NULL and cnp.PyArray_Check(array.base):
        array = array.base
    return array


cdef inline bint is_number(given) noexcept:
    return type(given) is float or type(given) is int or isinstance(given, cnp.number)


cdef bint is_basic(key) noexcept:
    """Whether indexing by it gives a view, or one element."""
    for item in <tuple>key if type(key) is tuple else (key,):
        if not (type(item) is slice or type(item) is int or item is None or item is Ellipsis
                or isinstance(item, cnp.integer)):
            return False
    return True
