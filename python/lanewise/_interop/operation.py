"""A public function with its options bound, so that only the arrays are left to pass."""

import operator
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from lanewise import _core
from lanewise._operation import Kind

# One item for each result. In `outs`, None asks for a new array.
Results = tuple[Any, ...]


class Operation:
    """It looks enough like a ufunc to be given to `__array_ufunc__`, and it pickles."""

    signature = None

    def __init__(self, function: _core.Function, options: dict[str, Any], nin: int) -> None:
        self.function = function
        self.options = options
        self.nin = nin
        self.nout = function.nout
        self.nargs = nin + self.nout
        # Libraries that know a name such as "add" would run their own add, without the options.
        self.__name__ = f"{function.__module__}.{function.__name__}"

    def __repr__(self) -> str:
        return f"<{self.__name__}>"

    def __call__(self, *operands: Any, out: Any = None) -> Any:
        if self.nout == 1 and isinstance(out, tuple):  # as NumPy's protocol passes it
            (out,) = out
        arrays = [operands] if takes_list(self.function) else operands
        return self.function(*arrays, **self.options, out=out)

    def results(self, operands: Sequence[Any], outs: Results | None = None) -> Results:
        return self.unpacked(self(*operands, out=outs))

    def unpacked(self, returned: Any) -> Results:
        return (returned,) if self.nout == 1 else tuple(returned)

    def packed(self, results: Sequence[Any]) -> Any:
        return results[0] if self.nout == 1 else tuple(results)

    def name_of(self, index: int) -> str:
        return f"arrays[{index}]" if takes_list(self.function) else self.function.parameters[index]

    def with_out_dtype(self, dtype: Any) -> "Operation":
        """For a result that is made first and stored in `out` later: affine takes out's dtype."""
        if not self.function.operation.dtype_from_out or self.options["dtype"] is not None:
            return self
        return Operation(self.function, self.options | {"dtype": dtype}, self.nin)

    @property
    def is_roll(self) -> bool:
        return self.function.__name__ == "roll"

    def net_shifts(self, ndim: int) -> int | list[int]:
        """A roll's shift of the flattened array, or its total shift along each axis."""
        self(np.empty((0,) * ndim))  # raises for a bad shift or axis
        shift, axis = self.options["shift"], self.options["axis"]
        shifts, axes = _integers(shift), _integers(() if axis is None else axis)
        if axis is None or (np.ndim(shift) and shifts and not axes):
            return shifts[0]
        totals = [0] * ndim
        for axis, step in zip(axes, cycle(shifts)):
            totals[axis] += step
        return totals


def takes_list(function: _core.Function) -> bool:
    return function.operation.kind is Kind.FOLD


def _integers(given: Any) -> list[int]:
    return [operator.index(item) for item in (given if np.ndim(given) else [given])]


def wrong_type(name: str, given: Any, expected: str) -> TypeError:
    return TypeError(f"{name} is of type {type(given).__name__}, expected {expected}")


def check_out(out: Any, result: Any) -> None:
    """The rule for `out`, where the core cannot apply it because another library does the store."""
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, expected {result.shape}")
    if out.dtype.name != result.dtype.name:
        raise TypeError(f"out has dtype {out.dtype}, expected {result.dtype}")
