"""What lanewise._fuse calls. An operation of a lazy array and a stand-in is the stand-in's."""

from __future__ import annotations

import sys
from typing import Any

from lanewise._fuse import Lazy, Trace, escape
from lanewise._fusion import hooks
from lanewise._fusion.libraries.adapters import OPERATOR_FUNCTIONS
from lanewise._fusion.libraries.session import Session, items_of
from lanewise._fusion.libraries.stand_in import StandIn

globals().update({name: getattr(hooks, name) for name in hooks.__all__})


def _session(*given: Any) -> Session | None:
    return next((x._lanewise.session for x in items_of(given) if type(x) is StandIn), None)


def operate(trace: Trace, index: int, a: Any, b: Any) -> Any:
    if type(b) is StandIn:
        return b._lanewise.session.operate(OPERATOR_FUNCTIONS[index], a, b)
    return hooks.operate(trace, index, a, b)


def get_attribute(trace: Trace, lazy: Lazy, name: str) -> Any:
    if name == "_baseclass":  # numpy.ma would take its type for that of a result's data
        return lazy.__class__
    # pandas would keep a lazy array as a column, but unpacks what it takes for a Series.
    if name in ("_typ", "_values") and sys._getframe(1).f_code.co_name == "extract_array":
        return "series" if name == "_typ" else escape(lazy)
    return hooks.get_attribute(trace, lazy, name)


def call_ufunc(trace: Trace, ufunc: Any, method: str, inputs: Any, keywords: Any) -> Any:
    if session := _session(inputs, keywords.get("out")):
        return session.call_ufunc(ufunc, method, inputs, keywords)
    return hooks.call_ufunc(trace, ufunc, method, inputs, keywords)


def call_function(trace: Trace, function: Any, args: Any, keywords: Any) -> Any:
    if session := _session(args, *keywords.values()):
        return session.call_function(function, args, keywords)
    return hooks.call_function(trace, function, args, keywords)


def call_ours(trace: Trace, function: Any, arguments: list[Any]) -> Any:
    if session := _session(arguments):
        return session.call_ours(function, arguments)
    return hooks.call_ours(trace, function, arguments)
