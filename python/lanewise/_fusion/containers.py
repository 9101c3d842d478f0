"""Lazy arrays inside other objects: putting them in for a call, and taking them out after it."""

from __future__ import annotations

from itertools import islice
from typing import Any

import numpy as np

from lanewise import _fuse
from lanewise._fuse import Lazy, Trace
from lanewise._fusion.libraries.adapters import adapter_of
from lanewise._fusion.libraries.session import Session
from lanewise._fusion.libraries.stand_in import StandIn
from lanewise._interop.libraries import library_of

# A long list is taken to hold arrays only if one of its first items does.
_SAMPLED_ITEMS = 8
_DEEPEST = 4

# The caller's list or dict, the function's copy of it, and that copy's items at the start.
Copied = tuple[Any, Any, list[Any]]
# All that a call must undo. If it has stand-ins, their session comes first.
Changes = list[Any]


class NeedsPlainArraysError(Exception):
    """Polars and Arrow take no lazy array, so a function of their objects runs as it is."""


def _holds_arrays(given: Any, depth: int = 0) -> bool:
    if isinstance(given, np.ndarray) or adapter_of(given):
        return True
    if depth == _DEEPEST or not (type(given) in (list, dict) or isinstance(given, tuple)):
        return False
    items = given.values() if type(given) is dict else islice(given, _SAMPLED_ITEMS)
    return any(_holds_arrays(item, depth + 1) for item in items)


def _items(container: Any) -> list[Any]:
    return [*container, *container.values()] if type(container) is dict else list(container)


def _like(model: tuple[Any, ...], items: list[Any]) -> Any:
    return model._make(items) if hasattr(model, "_make") else tuple(items)


def _is_rebuildable(given: Any) -> bool:
    return type(given) is tuple or (isinstance(given, tuple) and hasattr(given, "_make"))


def _sessions(changes: Changes) -> list[Session]:
    return [x for x in changes[:1] if type(x) is Session]


def _copied(changes: Changes) -> list[Copied]:
    return changes[len(_sessions(changes)) :]


def as_argument(trace: Trace, given: Any, copies: Changes) -> Any:
    """Other libraries' arrays are arguments too, and so are those in a tuple, a list or a dict."""
    if library_of(given) in ("polars", "arrow"):
        raise NeedsPlainArraysError
    if adapter := adapter_of(given):
        if not _sessions(copies):
            copies.insert(0, Session(trace))
        return copies[0].argument(given, adapter)
    if not (type(given) in (list, dict) or _is_rebuildable(given)) or not _holds_arrays(given):
        return given
    if isinstance(given, tuple):
        return _like(given, [_fuse.argument(trace, item, copies) for item in given])
    for original, copy, _ in _copied(copies):
        if original is given:
            return copy
    copy = type(given)()
    copies.append((given, copy, at_start := []))
    if type(given) is dict:
        copy.update({key: _fuse.argument(trace, item, copies) for key, item in given.items()})
    else:
        copy.extend([_fuse.argument(trace, item, copies) for item in given])
    at_start += _items(copy)
    return copy


def cleaned(trace: Trace, result: Any, args: tuple[Any, ...], changes: Changes) -> Any:
    """Put plain arrays in place of the lazy ones that the result and the arguments hold."""
    copies = _copied(changes)
    cleaner = _Cleaner(trace, {id(copy): original for original, copy, _ in copies})
    for session in _sessions(changes):
        session.arguments.clear()
    for original, copy, at_start in copies:
        if len(_items(copy)) != len(at_start) or not all(map(_same, _items(copy), at_start)):
            original.clear()
            if type(original) is dict:
                original.update({key: cleaner.clean(item) for key, item in copy.items()})
            else:
                original.extend([cleaner.clean(item) for item in copy])
    result = cleaner.clean(result)
    for _, _, at_start in copies:
        at_start.clear()
    if _fuse.lazy_count(trace) > 0:
        for given in args:
            cleaner.clean(given)
    return result


class _Cleaner:
    def __init__(self, trace: Trace, done: dict[int, Any]) -> None:
        self.trace, self.done = trace, done

    def clean(self, given: Any, depth: int = 0) -> Any:
        if type(given) is Lazy:
            return _fuse.escape(given) if _fuse.trace_of(given) is self.trace else given
        if type(given) is StandIn:
            value = given._lanewise
            return self.clean(value.computed()) if value.session.trace is self.trace else given
        if id(given) in self.done or depth > _DEEPEST:
            return self.done.get(id(given), given)
        if _is_rebuildable(given):
            items = [self.clean(item, depth + 1) for item in given]
            return given if all(map(_same, items, given)) else _like(given, items)
        self.done[id(given)] = given
        if (library := library_of(given)) == "xarray":
            self._clean_variables(given)
        elif library in ("pandas", "dask", "masked"):
            pass  # They take only real arrays, and have much to look through.
        elif isinstance(given, list):
            self._clean_in_place(given, enumerate(given), depth)
        elif isinstance(given, dict):
            self._clean_in_place(given, given.items(), depth)
        elif type(getattr(given, "__dict__", None)) is dict and not callable(given):
            self._clean_in_place(vars(given), vars(given).items(), depth)
        return given

    def _clean_variables(self, given: Any) -> None:
        """xarray keeps any object that behaves as an array."""
        coordinates = given._coords.values() if hasattr(type(given), "variable") else ()
        own = given.variables.values() if hasattr(type(given), "variables") else [given]
        for variable in [*own, *coordinates]:
            variable = getattr(variable, "variable", variable)
            if type(variable._data) in (Lazy, StandIn):
                variable._data = self.clean(variable._data)

    def _clean_in_place(self, container: Any, pairs: Any, depth: int) -> None:
        for key, item in list(pairs):
            if (plain := self.clean(item, depth + 1)) is not item:
                container[key] = plain


def _same(a: Any, b: Any) -> bool:
    return a is b
