from collections.abc import Callable
from typing import Any

from lanewise._core import Elementwise, Function
from lanewise._operation import Operation

class Reduction(Function):
    def __init__(
        self,
        declaration: Callable[..., Any],
        operation: Operation,
        interop: Any,
        statistic: str,
        conversion: Elementwise,
        skips_nan: bool = False,
        tests_truth: bool = False,
    ) -> None: ...
