"""A call with its options bound, so that only the arrays are left to pass."""

from collections.abc import Sequence
from typing import Any

from lanewise import _core
from lanewise._interop.libraries import is_missing_marker
from lanewise._operation import Kind

# One item for each result. In `outs`, None asks for a new array.
Results = tuple[Any, ...]


class BoundCall:
    """It looks enough like a ufunc to be given to `__array_ufunc__`, and it pickles.

    `where` aligns and broadcasts as an input does, so it travels as the last of the `nin` operands.
    """

    __slots__ = ("function", "has_where", "is_fold", "nin", "nout", "operation", "options")
    signature = None

    def __init__(
        self, function: _core.Function, options: dict[str, Any], nin: int, has_where: bool = False
    ) -> None:
        self.function = function
        self.options = options
        self.operation = function.operation
        self.nin = nin
        self.nout = function.nout
        self.has_where = has_where
        self.is_fold = self.operation.kind is Kind.FOLD

    @property
    def nargs(self) -> int:
        return self.nin + self.nout

    @property
    def __name__(self) -> str:
        # Libraries that know a name such as "add" would run their own add, without the options.
        return f"{self.function.__module__}.{self.function.__name__}"

    def __reduce__(self) -> tuple[Any, ...]:
        return BoundCall, (self.function, self.options, self.nin, self.has_where)

    def __repr__(self) -> str:
        return f"<{self.__name__}>"

    def __call__(self, *operands: Any, out: Any = None) -> Any:
        if self.nout == 1 and isinstance(out, tuple):  # as NumPy's protocol passes it
            (out,) = out
        if self.is_fold:
            return self.function(operands, out=out, **self.options)
        if self.has_where:
            return self.function(*operands[:-1], where=operands[-1], out=out, **self.options)
        return self.function(*operands, out=out, **self.options)

    def results(self, operands: Sequence[Any], outs: Results | None = None) -> Results:
        return self.unpacked(self(*operands, out=outs))

    def unpacked(self, returned: Any) -> Results:
        return (returned,) if self.nout == 1 else tuple(returned)

    def packed(self, results: Sequence[Any]) -> Any:
        return results[0] if self.nout == 1 else tuple(results)

    def name_of(self, index: int) -> str:
        """What messages call an operand. The outs come after the inputs."""
        if index >= self.nin - self.has_where:
            return "where" if index < self.nin else "out"
        return f"arrays[{index}]" if self.is_fold else self.function.parameters[index]

    def with_options(self, **changes: Any) -> "BoundCall":
        return BoundCall(self.function, self.options | changes, self.nin, self.has_where)

    def with_out_dtype(self, dtype: Any) -> "BoundCall":
        """For a result that is made first and stored in `out` later: affine takes out's dtype."""
        if self.operation.dtype_from_out and "dtype" not in self.options:
            return self.with_options(dtype=dtype)
        return self

    @property
    def skips_missing(self) -> bool:
        return self.is_fold and is_missing_marker(self.options.get("skip"))
