"""Numba, serial or parallel.

The code is the formula for one element, which is put in a loop nest over the broadcast arrays; a
result of another dtype than the formula's is written `dtype: formula`. Code that starts with `def`
is a whole function `f` instead, whose parameters are variables of the case.
"""

import inspect
import re
from functools import cache
from typing import Any

import numba
import numpy as np

from bench.case import Case
from bench.peers import Prepared, with_views


@cache
def compiled(source: str, parallel: bool) -> Any:
    scope = {"np": np, "prange": numba.prange}
    exec(source, scope)
    return numba.njit(parallel=parallel, error_model="numpy")(scope["f"])


def loop_nest(code: str, variables: dict[str, Any]) -> str:
    dtype, _, formula = code.rpartition(": ")
    used = [name for name in variables if re.search(rf"\b{name}\b", formula)]
    arrays = [name for name in used if isinstance(variables[name], np.ndarray)]
    shape = np.broadcast_shapes(*(variables[name].shape for name in arrays))
    # A short axis, such as the channels, is a literal, so that the compiler unrolls it.
    variables |= {f"n{axis}": length for axis, length in enumerate(shape)}
    lengths = [str(n) if n <= 4 else f"n{axis}" for axis, n in enumerate(shape)]
    for name in arrays:
        own = list(enumerate(variables[name].shape, len(shape) - variables[name].ndim))
        index = ", ".join("0" if length == 1 else f"i{axis}" for axis, length in own)
        formula = re.sub(rf"\b{name}\b", f"{name}[{index}]", formula)

    parameters = [*used, *(n for n in lengths if n in variables), *({"out"} & set(variables))]
    dtype = dtype or np.result_type(*(variables[name] for name in arrays)).name
    lines = [] if "out" in variables else [f"out = np.empty(({', '.join(lengths)},), np.{dtype})"]
    for axis, length in enumerate(lengths):
        lines.append(" " * axis + f"for i{axis} in {'range' if axis else 'prange'}({length}):")
    index = ", ".join(f"i{axis}" for axis in range(len(shape)))
    lines += [" " * len(shape) + f"out[{index}] = {formula}", "return out"]
    return "\n ".join([f"def f({', '.join(parameters)}):", *lines])


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    variables = with_views(case, data)
    source = code if code.startswith("def ") else loop_nest(code, variables)
    function = compiled(source, contender == "numba-parallel")
    parameters = inspect.signature(function.py_func).parameters
    return f"f({', '.join(parameters)})", variables | {"f": function}
