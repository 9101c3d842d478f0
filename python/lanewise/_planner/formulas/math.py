"""Functions of floats that are one kernel, whose own description says what its operands are."""

from __future__ import annotations

from collections.abc import Callable

from lanewise._core import Side
from lanewise._dtypes import Type
from lanewise._planner.promotion import refusal
from lanewise._planner.steps import Kernels, cast, derived
from lanewise._planner.values import Argument, Value

_KEEP_PARITY = Kernels("exponent_i64")


class Math:
    """The 16-bit floats go through float32, unless they have a kernel of their own."""

    is_approximate = True

    def __init__(self, name: str) -> None:
        self.kernels = Kernels(name)

    def __call__(self, type: Type, *operands: Value) -> Value | tuple[Value, ...]:
        working = type if self.kernels.has(type) else Type.F32
        kernel = self.kernels.table.find(working)
        assert kernel is not None
        inputs = [
            cast(cast(x, type), wanted) if wanted.is_float else _as_integers(x, wanted)
            for x, wanted in zip(operands, kernel.input_types, strict=True)
        ]
        results = tuple(
            cast(result, type) if result.type.is_float else result
            for result in self.kernels.results(*inputs, type=working)
        )
        return results if len(results) > 1 else results[0]


class Exact(Math):
    """Its results are exact or correctly rounded."""

    is_approximate = False


class FloatsOr(Exact):
    """With another formula for integers and bools."""

    def __init__(self, name: str, of_integers: Callable[..., Value]) -> None:
        super().__init__(name)
        self.of_integers = of_integers

    def __call__(self, type: Type, *operands: Value) -> Value | tuple[Value, ...]:
        return (super().__call__ if type.is_float else self.of_integers)(type, *operands)


def _as_integers(n: Value, type: Type) -> Value:
    """An exponent too large for the type acts as the largest one, of the same parity."""
    assert isinstance(n, Argument)
    if n.type.is_float:
        raise refusal([n], n.type, "integers")
    if n.is_number and type.is_signed and not n.fits(type):
        even = type.lowest if n.is_negative else type.highest - 1
        return derived(n, type, lambda number: even + number % 2)
    if n.type is Type.U64 and type is Type.I64:
        return _KEEP_PARITY(n)
    return cast(n, type, Side.ABOVE)
