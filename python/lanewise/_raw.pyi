from typing import Any

import numpy as np

from lanewise._core import Kernel

class RawKernel(Kernel):
    name: str
    dtype: np.dtype[Any]
    inputs: tuple[np.dtype[Any], ...]
    constants: tuple[np.dtype[Any], ...]
    outputs: tuple[np.dtype[Any], ...]
    def __init__(self, described: Kernel) -> None: ...
    def __call__(self, *operands: Any, out: Any = None) -> Any: ...

class RollKernel(RawKernel): ...
