"""XNNPACK's binary operators, set up once and then run through ctypes.

The code is the operator's name. It works on `a` and `b` into `out`, clamped to `lo` and `hi`.
"""

import ctypes
from ctypes import byref, c_float, c_size_t, c_void_p
from ctypes.util import find_library
from typing import Any

import numpy as np
import pytest

from bench.case import Case
from bench.peers import Prepared

if not find_library("XNNPACK"):
    pytest.skip("needs Debian's libxnnpack-dev", allow_module_level=True)

pthreadpool = ctypes.CDLL(find_library("pthreadpool"), ctypes.RTLD_GLOBAL)
pthreadpool.pthreadpool_create.restype = c_void_p
xnnpack = ctypes.CDLL(find_library("XNNPACK"))
POOL = c_void_p(pthreadpool.pthreadpool_create(c_size_t(0)))


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"XNNPACK's status is {status}")


check(xnnpack.xnn_initialize(None))


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    out = data["out"]
    a, b = (np.atleast_1d(np.asarray(data[name], out.dtype)) for name in "ab")
    suffix = f"{code}_nd_f{8 * out.itemsize}"
    operator, pool = c_void_p(), None if case.threads == 1 else POOL
    create = getattr(xnnpack, f"xnn_create_{suffix}")
    check(create(c_float(data["lo"]), c_float(data["hi"]), 0, byref(operator)))
    shapes = [part for x in (a, b) for part in (c_size_t(x.ndim), x.ctypes.shape)]
    pointers = [c_void_p(x.ctypes.data) for x in (a, b, out)]
    check(getattr(xnnpack, f"xnn_setup_{suffix}")(operator, *shapes, *pointers, pool))
    variables = {"run": xnnpack.xnn_run_operator, "operator": operator, "pool": pool}
    return "run(operator, pool) or out", variables | {"out": out, "alive": (a, b)}
