"""Libraries that take NumPy arrays as they are. The code is an expression."""

from importlib import import_module
from typing import Any

import lanewise as lw
import numpy as np

from bench.case import ONE_THREAD, Case
from bench.peers import Prepared, with_views

ALIASES = {
    "bottleneck": ("bn", "bottleneck"),
    "mkl_umath": ("mkl_umath", "mkl_umath"),
    "numbagg": ("numbagg", "numbagg"),
    "numexpr": ("ne", "numexpr"),
    "numkong": ("nk", "numkong"),
    "opencv": ("cv2", "cv2"),
    "scipy": ("special", "scipy.special"),
}
DEFAULT_THREADS = lw.get_num_threads()


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    lw.set_num_threads(1 if contender == ONE_THREAD else case.threads or DEFAULT_THREADS)
    variables = with_views(case, data) | {"lw": lw, "np": np}
    if contender in ALIASES:
        alias, module = ALIASES[contender]
        variables[alias] = import_module(module)
    return code, variables
