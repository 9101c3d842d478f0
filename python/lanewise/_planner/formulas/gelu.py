"""gelu, whose option chooses between two kernels."""

from __future__ import annotations

from lanewise._dtypes import Type
from lanewise._planner.formulas.math import Math
from lanewise._planner.values import Value

_TANH_FORM = Math("gelu_tanh")


class Gelu(Math):
    def __init__(self) -> None:
        super().__init__("gelu")

    def __call__(
        self, type: Type, *operands: Value, approximate: str = "none"
    ) -> Value | tuple[Value, ...]:
        if approximate == "tanh":
            return _TANH_FORM(type, *operands)
        if approximate != "none":
            raise ValueError(f"approximate is {approximate!r}, expected 'none' or 'tanh'")
        return super().__call__(type, *operands)
