"""The stand-ins of one call: which operations are recorded, and which are left to a library."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from lanewise import _core, _fuse
from lanewise._fuse import Lazy, Trace
from lanewise._fusion.libraries import names
from lanewise._fusion.libraries.adapters import UFUNC_OF, Adapter, Method, adapter_of
from lanewise._fusion.libraries.stand_in import StandIn
from lanewise._fusion.libraries.values import Value
from lanewise._fusion.twins import twin_of
from lanewise._interop.bound import BoundCall
from lanewise._interop.libraries import library_of
from lanewise._operation import Kind
from lanewise._planner.formulas.math import Math

# Results that cannot lead to an array's memory.
_PLAIN = (type(None), bool, int, float, complex, str, bytes, type, np.dtype, np.generic)
_NO_MEMORY = np.empty(0)


def items_of(given: Any) -> Iterator[Any]:
    """All that is in nested lists and tuples."""
    for item in given:
        if type(item) in (list, tuple):
            yield from items_of(item)
        else:
            yield item


def _mapped(replace: Callable[[Any], Any], given: Any) -> Any:
    if type(given) in (list, tuple):
        return type(given)([_mapped(replace, item) for item in given])
    if type(given) is dict:
        return {key: _mapped(replace, item) for key, item in given.items()}
    if type(given) is slice:
        return slice(*_mapped(replace, (given.start, given.stop, given.step)))
    return replace(given)


class Session:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.arguments: dict[int, StandIn] = {}
        # A library's objects may share memory in any way, so all count as views of this one.
        self._anchor: Any = _fuse.adopt(trace, _NO_MEMORY, None)

    def argument(self, given: Any, adapter: Adapter) -> StandIn:
        if id(given) not in self.arguments:
            self.arguments[id(given)] = StandIn(Value(self, adapter, real=given))
        return self.arguments[id(given)]

    def leaf(self, array: Any) -> Any:
        """What stands for an array inside an argument, or None."""
        if isinstance(array, np.ndarray):
            return _fuse.adopt(self.trace, np.asarray(array), self._anchor)
        return self._strangers_leaf(array)

    def _strangers_leaf(self, array: Any) -> Any:
        """An array of an object that is no argument stays plain, and so is read at once."""
        if isinstance(array, np.ndarray):
            return np.asarray(array)
        adapter = adapter_of(array)
        return adapter and StandIn(Value(self, adapter, real=array))

    def distrust_memory(self) -> None:
        _fuse.escape(self._anchor)

    # Operations, which are recorded if they can be.

    def operate(self, function: Any, *operands: Any) -> Any:
        is_elementwise = UFUNC_OF[function].nout == 1 and UFUNC_OF[function].signature is None
        if is_elementwise and (result := self._record(function, operands, {})) is not None:
            return result
        return self.leave(function, operands, {}, False, function.__name__)

    def call_ufunc(self, ufunc: Any, method: str, inputs: Any, keywords: dict[str, Any]) -> Any:
        twin = twin_of(ufunc) if method == "__call__" and not keywords else None
        if twin and twin.nout == 1 and (result := self._record(ufunc, inputs, {})) is not None:
            return result
        function = getattr(ufunc, method)
        if twin and isinstance(twin.operation.formula, Math) and _fuse.is_open(self.trace):
            function = partial(_math, ufunc, twin)
        writes = method == "at" or "out" in keywords
        return self.leave(function, inputs, keywords, writes, ufunc.__name__)

    def call_function(self, function: Any, args: Any, keywords: dict[str, Any]) -> Any:
        name = function.__name__
        if function in (np.shape, np.ndim) and args:
            return getattr(args[0], name)
        if function in names.ELEMENTWISE_FUNCTIONS:
            result = self._record(function, args, keywords)
            if result is None and function in (np.where, np.select):
                result = self._on_arrays(function, args, keywords)
            if result is not None:
                return result
        return self.leave(function, args, keywords, names.may_write(name, args, keywords), name)

    def call_method(self, name: str, /, *args: Any, **keywords: Any) -> Any:
        method = Method(name)
        is_elementwise = name in names.ELEMENTWISE_METHODS and args[0]._lanewise.parent is None
        if is_elementwise and (result := self._record(method, args, keywords)) is not None:
            return result
        if name in names.LEADING_TO_DATA:
            return self._leading_to_data(method, args, keywords)
        return self.leave(method, args, keywords, names.may_write(name, args, keywords), name)

    def call_ours(self, function: _core.Function, arguments: list[Any]) -> Any:
        kind, inputs = function.operation.kind, arguments[: function.nin]
        pairs = zip(function.parameters[function.nin :], arguments[function.nin :], strict=True)
        options = {name: given for name, given in pairs if given is not None}
        has_lazy_option = not {StandIn, Lazy}.isdisjoint(map(type, items_of(options.values())))
        is_simple = function.nout == 1 and options.keys().isdisjoint(("out", "where"))
        if kind in (Kind.ELEMENTWISE, Kind.FOLD) and is_simple and not has_lazy_option:
            operands = inputs[0] if kind is Kind.FOLD else inputs
            call = BoundCall(function, options, len(operands))
            if not call.skips_missing and (result := self._record(call, operands, {})) is not None:
                return result
        return self.leave(function, inputs, options, "out" in options, function.__name__)

    def _record(self, function: Any, operands: Sequence[Any], keywords: dict[str, Any]) -> Any:
        """Returns None if it cannot be recorded."""
        values = [x._lanewise for x in operands if type(x) is StandIn]
        if not values or not _fuse.is_open(self.trace) or "out" in keywords:
            return None
        adapter = values[0].adapter
        if any(value.adapter is not adapter or value.session is not self for value in values):
            return None

        def opened(x: Any) -> Any:
            if type(x) in (float, int, Lazy):
                return x
            if type(x) is StandIn:
                state = x._lanewise.state() if x._lanewise.adapter is adapter else None
            elif adapter_of(x) is adapter:
                state = adapter.state_of(x, self._strangers_leaf)
            else:
                is_other = library_of(x) is not None
                is_call = callable(x) and not isinstance(x, type)
                if not (is_other or is_call or isinstance(x, list | tuple | dict)):
                    return x
                state = None
            if state is None:
                raise NotImplementedError
            return state

        # Recording changes nothing. If it fails, the library does the work, or says what is wrong.
        with suppress(Exception), np.errstate(all="ignore"):
            options = {name: opened(x) for name, x in keywords.items()}
            state = adapter.record(function, [*map(opened, operands)], options)
            if state is not None:
                return StandIn(Value(self, adapter, pending=state))
        return None

    def _on_arrays(self, function: Any, args: Any, keywords: dict[str, Any]) -> Any:
        """A function that drops labels and masks. Returns None if it needs the real objects."""
        arrays = {}
        for x in items_of([args, *keywords.values()]):
            if type(x) is StandIn:
                value = x._lanewise
                state = value.state() if _fuse.is_open(value.session.trace) else None
                arrays[id(x)] = None if state is None else value.adapter.as_array(state)
        if any(array is None for array in arrays.values()):
            return None
        args, keywords = _mapped(lambda x: arrays.get(id(x), x), (args, keywords))
        return function(*args, **keywords)

    # What is left to the library.

    def attribute(self, holder: StandIn, name: str) -> Any:
        if name in names.LEADING_TO_DATA:
            return self._leading_to_data(getattr, (holder, name), {})
        if name in names.LABELS:
            return getattr(holder._lanewise.computed(), name)
        return self.leave(getattr, (holder, name), {}, writes=False)

    def bare_attribute(self, holder: StandIn, name: str) -> Any:
        holder._lanewise.prepare(writes=False)
        found = getattr(holder._lanewise.computed(), name)
        if not isinstance(found, _PLAIN) and name not in names.LABELS:
            holder._lanewise.expose()
        return found

    def _leading_to_data(self, function: Any, args: Any, keywords: dict[str, Any]) -> Any:
        real, (first, *_) = self._call(function, args, keywords, writes=False)
        if not _fuse.is_open(self.trace):
            return real
        return StandIn(Value(self, first._lanewise.adapter, real=real, parent=first._lanewise))

    def leave(
        self, function: Any, args: Any, keywords: Mapping[str, Any], writes: bool, name: str = ""
    ) -> Any:
        """A call that has a name is work, which `explain` tells of. Others only look or index."""
        result, used = self._call(function, args, keywords, writes)
        if name and used and _fuse.is_open(self.trace):
            if self.trace.log is not None:
                self.trace.log.append(f"{name}: {used[0]._lanewise.adapter.NAME} does it")
            # The trace counts new arrays, so that a long loop cannot pin very many.
            adapter = adapter_of(result)
            for array in adapter.arrays(result) if adapter else ():
                _fuse.adopt(self.trace, array, None)
        return self.returned(result, used)

    def _call(
        self, function: Any, args: Any, keywords: Mapping[str, Any], writes: bool
    ) -> tuple[Any, list[StandIn]]:
        used: list[StandIn] = []

        def real(x: Any) -> Any:
            if type(x) is StandIn:
                used.append(x)
                x._lanewise.prepare(writes)
                return x._lanewise.computed()
            is_array = type(x) is Lazy or isinstance(x, np.ndarray) or library_of(x)
            if is_array and writes and used and used[0]._lanewise.adapter.KEEPS_OPERANDS:
                used[0]._lanewise.expose()
            if type(x) is Lazy:
                return _fuse.escape(x)
            _fuse.touch(self.trace, x, writes)
            return x

        args, keywords = _mapped(real, (list(args), dict(keywords)))
        with np.errstate(all="ignore" if _fuse.is_open(self.trace) else None):
            return function(*args, **keywords), used

    def returned(self, result: Any, used: list[StandIn]) -> Any:
        """What the function gets for a result of the library's."""
        if isinstance(result, _PLAIN) or not _fuse.is_open(self.trace):
            return result
        if type(result) in (list, tuple):
            return type(result)([self.returned(item, used) for item in result])
        for x in used:
            if result is x._lanewise.real:
                return x
        if adapter := adapter_of(result):
            return StandIn(Value(self, adapter, real=result))
        if type(result) is np.ndarray and (lazy := self.leaf(result)) is not None:
            return lazy
        for x in used:
            x._lanewise.expose()
        return result


def _math(ufunc: Any, twin: _core.Function, *operands: Any) -> Any:
    """Our functions align labels and keep NA as pandas does, so they can give it their bits."""
    if set(map(library_of, operands)) - {None} == {"pandas"}:
        with suppress(TypeError, ValueError):
            return twin(*operands)
    return ufunc(*operands)
