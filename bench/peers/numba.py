"""Numba, serial or parallel.

The code is the formula for one element, which is put in a loop nest over the broadcast arrays; a
result of another dtype than the arrays' is written `dtype: formula`. Scalars are compiled in, and a
Python float takes the result's dtype, so that nothing is widened. NumPy allocates a new result:
that is quicker than handing one over from Numba, and it asks for huge pages.

Code that starts with `def` is a whole function `f` instead. A last line that is not indented calls
it; by default, its parameters are variables of the case.
"""

import hashlib
import inspect
import re
import sys
from importlib import import_module
from typing import Any

import numpy as np

from bench.case import Case
from bench.nest import Nest, indented
from bench.peers import CACHE, Prepared, with_views

# Numba caches only functions that stand in files.
SOURCES = CACHE / "numba"
SOURCES.mkdir(parents=True, exist_ok=True)
sys.path.append(str(SOURCES))
HEADER = """import math
import numpy as np
from numba import njit, prange

inline = njit(inline="always", error_model="numpy")

"""


def compiled(source: str, parallel: bool) -> Any:
    decorator = f"@njit(parallel={parallel}, error_model='numpy', cache=True)\n"
    text = HEADER + source.replace("def f(", f"{decorator}def f(") + "\n"
    path = SOURCES / f"loop_{hashlib.sha256(text.encode()).hexdigest()[:20]}.py"
    if not path.exists():
        path.write_text(text)
        sys.path_importer_cache.pop(str(SOURCES), None)
    return import_module(path.stem).f


def literal(scalar: Any, dtype: np.dtype[Any]) -> str:
    if type(scalar) is float:
        scalar = dtype.type(scalar)
    return f"np.{scalar.dtype}({scalar.item()})" if isinstance(scalar, np.generic) else str(scalar)


def loop_nest(code: str, variables: dict[str, Any]) -> str:
    named_dtype, _, formula = code.rpartition(": ")
    used = {name: x for name, x in variables.items() if re.search(rf"(?<!\.)\b{name}\b", formula)}
    arrays = {name: x for name, x in used.items() if isinstance(x, np.ndarray)}
    nest = Nest(arrays, ["out"])
    dtype = np.dtype(named_dtype) if named_dtype else np.result_type(*arrays.values())
    for name, x in used.items():
        element = nest.element(name) if name in arrays else literal(x, dtype)
        formula = re.sub(rf"(?<!\.)\b{name}\b", element, formula)

    inputs, shape = ", ".join(arrays), nest.shape
    loops = nest.around([f"{nest.element('out')} = {formula}"])
    lines = [f"def f({inputs}, out):", *indented(loops)]
    if "out" in variables:
        variables["out"] = variables["out"].reshape(shape)
        return "\n".join([*lines, f"f({inputs}, out) or out"])
    variables["result_dtype"] = dtype
    size = shape if len(shape) > 1 else shape[0]
    return "\n".join([*lines, f"f({inputs}, y := np.empty({size}, result_dtype)) or y"])


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    variables = with_views(case, data)
    source = code if code.startswith("def ") else loop_nest(code, variables)
    definition, _, call = source.rpartition("\n")
    if call.startswith(" "):
        definition, call = source, ""
    function = compiled(definition, contender == "numba-parallel")
    call = call or f"f({', '.join(inspect.signature(function.py_func).parameters)})"
    return call, variables | {"f": function, "np": np}
