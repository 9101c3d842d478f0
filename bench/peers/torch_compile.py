"""torch.compile, with its default compiler.

The code's first line is an expression for the function, and the second is what follows the
function's name in the timed expression, in which the arrays are tensors on the same memory.
"""

import os
from functools import cache
from typing import Any

import numpy as np

from bench.case import Case
from bench.peers import CACHE, Prepared

os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(CACHE / "torch")
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"  # A pool of workers would disturb the timing.

import torch

from bench.peers import torch as eager

# Past the limit, a function would silently run uncompiled.
torch._dynamo.config.fail_on_recompile_limit_hit = True


@cache
def compiled(function: Any) -> Any:
    return torch.compile(function, fullgraph=True, dynamic=False)


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    function, call = code.split("\n")
    _, variables = eager.prepare(contender, call, case, data)
    for name, value in variables.items():
        if isinstance(value, np.dtype):
            variables[name] = getattr(torch, value.name)
        elif isinstance(value, torch.Tensor) and value.ndim == 1 and len(value) > 1024:
            # A long flat loop gains nothing from a known length, so the sizes share one.
            torch._dynamo.mark_dynamic(value, 0)
    return f"compiled{call}", variables | {"compiled": compiled(eval(function, variables))}
