"""A function that works along axes, with its options."""

import operator
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

import lanewise as lw
from lanewise import _core
from lanewise._interop.bound import Results

EXTREMES = ("min", "max", "minmax")
POSITIONS = ("argmin", "argmax")
SPREADS = ("var", "std")
# The result of these for no elements is a number.
OF_NOTHING = {"sum": 0, "any": False, "all": True, "count_nonzero": 0}


@dataclass(frozen=True)
class AxisCall:
    """`nan_is_missing` is None until a library says how it marks what is missing."""

    function: _core.Function
    axis: Any
    keepdims: bool
    options: dict[str, Any]
    nan_is_missing: bool | None = None

    @property
    def name(self) -> str:
        return self.function.operation.name

    @property
    def statistic(self) -> str:
        """Its name, or that of the function that it is the nan form of."""
        return self.name.removeprefix("nan")

    @property
    def skips_nan(self) -> bool:
        return bool(self.nan_is_missing) or self.name.startswith("nan")

    @property
    def keeps_shape(self) -> bool:
        return "keepdims" not in self.function.parameters

    def axes(self, ndim: int) -> tuple[int, ...]:
        replace(self, options={}).plain(np.ones((1,) * ndim))  # raises for a bad axis
        if "axis" not in self.function.parameters:
            return (ndim - 1,)
        if self.axis is None or ndim == 0:
            return tuple(range(ndim))
        axis = self.axis if isinstance(self.axis, tuple) else operator.index(self.axis)
        return tuple(sorted(normalize_axis_tuple(axis, ndim)))

    def dtype(self, ndim: int, dtype: np.dtype[Any]) -> np.dtype[Any]:
        """The result's. It raises for a bad dtype or option."""
        options = {
            name: np.ones((), x.dtype) if name in ("weight", "bias") and hasattr(x, "dtype") else x
            for name, x in self.options.items()
        }
        sample = np.ones((1,) * ndim, dtype)
        if "skip" in options:
            lw.count_nonzero(sample, skip=options.pop("skip"))
        if isinstance(options.get("ddof"), int | float | np.number) and np.isfinite(
            options["ddof"]
        ):
            del options["ddof"]  # which would warn, for one element
        result: np.dtype[Any] = replace(self, options=options).plain(sample)[0].dtype
        return result

    def plain(self, x: Any, **changes: Any) -> Results:
        """The results for a plain array."""
        given = {"axis": self.axis, "keepdims": self.keepdims} | self.options | changes
        if given.get("out") is not None and self.function.nout == 1:
            (given["out"],) = given["out"]
        known = {name: x for name, x in given.items() if name in self.function.parameters}
        returned = self.function(x, **known)
        return (returned,) if self.function.nout == 1 else tuple(returned)

    def quietly(self, x: Any, **changes: Any) -> Results:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return self.plain(x, **changes)

    def calling(self, name: str) -> "AxisCall":
        return replace(self, function=getattr(lw, name))

    def without_keepdims(self, library: str) -> None:
        if self.keepdims:
            raise ValueError(
                f"keepdims is True, expected False: {library} has no label for that axis"
            )
