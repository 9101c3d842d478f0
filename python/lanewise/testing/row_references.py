"""The definitions of the reductions, softmax and the norms, and how far a result is from them."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, TypeAlias

import numpy as np

from lanewise._extras import require
from lanewise.conformance.formats import Array
from lanewise.testing.numbers import exact, format_of, is_float
from lanewise.testing.references import maximum, minimum

# The exact results of a row, and for each the least size whose ULP its error is measured in.
Definition: TypeAlias = tuple[list[Any], list[Any]]

# Enough to add any float64 values with no rounding.
_SUM_PRECISION = 2300
_PRECISION = 192
_MOST_ULPS = 4


def _numbers(mp: Any, array: Any) -> list[Any]:
    return [mp.mpfr(value) for value in exact(np.asarray(array)).ravel().tolist()]


def _sum(mp: Any, x: list[Any]) -> Definition:
    return [mp.fsum(x)], [0]


def _mean(mp: Any, x: list[Any]) -> Definition:
    return [mp.fsum(x) / len(x)], [0]


def _var(mp: Any, x: list[Any]) -> Definition:
    mean = mp.fsum(x) / len(x)
    return [mp.fsum([(value - mean) ** 2 for value in x]) / len(x)], [0]


def _std(mp: Any, x: list[Any]) -> Definition:
    return [mp.sqrt(_var(mp, x)[0][0])], [0]


def _logarithm_below_peak(mp: Any, x: list[Any]) -> tuple[Any, Any]:
    """The greatest value, and the logarithm of the sum of the exponentials' ratios to its own."""
    peak = max(x)
    others = [mp.exp(value - peak) for value in x]
    del others[x.index(peak)]
    return peak, mp.log1p(mp.fsum(others))


def _logsumexp(mp: Any, x: list[Any]) -> Definition:
    peak, logarithm = _logarithm_below_peak(mp, x)
    return [peak + logarithm], [abs(peak)]


def _log_softmax(mp: Any, x: list[Any]) -> Definition:
    peak, logarithm = _logarithm_below_peak(mp, x)
    return [(value - peak) - logarithm for value in x], [0] * len(x)


def _softmax(mp: Any, x: list[Any]) -> Definition:
    logarithms, sizes = _log_softmax(mp, x)
    return list(map(mp.exp, logarithms)), sizes


def _rms_norm(
    mp: Any, x: list[Any], weight: Any = 1, bias: Any = 0, eps: float = 1e-6
) -> Definition:
    slope = mp.rec_sqrt(mp.fsum([value**2 for value in x]) / len(x) + eps)
    weight, bias = (_numbers(mp, np.broadcast_to(factor, len(x))) for factor in (weight, bias))
    results = [value * slope * w + b for value, w, b in zip(x, weight, bias, strict=True)]
    return results, [max(abs(w), abs(b)) for w, b in zip(weight, bias, strict=True)]


def _layer_norm(mp: Any, x: list[Any], eps: float = 1e-5, **factors: Any) -> Definition:
    mean = mp.fsum(x) / len(x)
    return _rms_norm(mp, [value - mean for value in x], eps=eps, **factors)


_SUMS = {"sum": _sum, "mean": _mean}
_SPREADS = {"var": _var, "std": _std}
NORMALISATIONS: dict[str, Callable[..., Definition]] = {
    "logsumexp": _logsumexp,
    "log_softmax": _log_softmax,
    "softmax": _softmax,
    "rms_norm": _rms_norm,
    "layer_norm": _layer_norm,
}
_EXACT: dict[str, Callable[[Array], Any]] = {
    "min": partial(reduce, minimum),
    "max": partial(reduce, maximum),
    "minmax": lambda row: [reduce(minimum, row), reduce(maximum, row)],
    "argmin": np.argmin,
    "argmax": np.argmax,
    "any": np.any,
    "all": np.all,
    "count_nonzero": np.count_nonzero,
}


def worst_error(op: str, row: Array, results: Array, **options: Any) -> Any:
    """In ULP of the exact value, or of the size that the function's bound names.

    It is one of MPFR's numbers, since a float could not tell a near tie from a tie.
    """
    mp, fmt, worst = require("gmpy2", "conform"), format_of(results.dtype), 0.0
    with mp.context(precision=_PRECISION if op in NORMALISATIONS else _SUM_PRECISION):
        define = (_SUMS | _SPREADS | NORMALISATIONS)[op]
        values, sizes = define(mp, _numbers(mp, row), **options)
        overflow, tiny = mp.exp2(math.frexp(fmt.largest)[1]), mp.exp2(fmt.min_exp)
        for ours, value, size in zip(_numbers(mp, results), values, sizes, strict=True):
            if mp.is_nan(ours) or mp.is_nan(value):
                worst = worst if mp.is_nan(ours) == mp.is_nan(value) else math.inf
                continue
            ours, value = (max(-overflow, min(x, overflow)) for x in (ours, value))
            exponent = mp.get_exp(max(abs(value), size, tiny)) - fmt.precision
            worst = max(worst, abs(ours - value) / mp.exp2(exponent))
    return worst


def row_fault(op: str, row: Array, results: Array) -> str | None:
    """What is wrong with the results of one row, if anything is."""
    places = np.arange(len(row))
    if op.startswith("nan"):
        op, places = op.removeprefix("nan"), np.flatnonzero(row == row)
    values = row[places] != 0 if row.dtype.kind == "b" else row[places]
    if op in _EXACT or not is_float(results.dtype):
        right = _EXACT.get(op, np.sum)(exact(values) if is_float(values.dtype) else values)
        right = np.array(places[right] if op.startswith("arg") else right, results.dtype, ndmin=1)
        if repr(right.tolist()) == repr(results.tolist()):  # which tells -0.0 from 0.0
            return None
        return f"{results.tolist()}, expected {right.tolist()}"

    if op in _SPREADS and np.isinf(results[0]) and abs(exact(values)).max() > 2.0**511:
        return None  # squares of float64 may overflow
    error, bound = worst_error(op, values, results), 0.5 if op in _SUMS else _MOST_ULPS
    is_odd = results.view(f"u{results.itemsize}")[0] % 2
    if error > bound or (error == 0.5 == bound and is_odd):
        expected = "the nearest value, and of two the even one" if op in _SUMS else "4 at most"
        return f"an error of {float(error):.3g} ULP, expected {expected}"
    return None
