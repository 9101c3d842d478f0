"""What `lanewise bench` times: calls of each public function, and NumPy's way to the same result.

Both are expressions, so that they are timed with no call around them and can be shown as they ran.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import lanewise as lw
from lanewise._core import Function
from lanewise.conformance import find_row, rows
from lanewise.conformance.formats import Array, Arrays, Format

# NumPy's way to the arithmetic that it has no function for.
_FORMULAS = {"squared_difference": "np.square(d := a - b, out=d)"}


@dataclass(frozen=True)
class Workload:
    """`tolerance` is the relative difference from NumPy that still counts as agreement."""

    label: str
    lanewise: str
    numpy: str | None
    operands: dict[str, Any]
    tolerance: float = 0

    def namespace(self) -> dict[str, Any]:
        return {"lw": lw, "np": np, **self.operands}

    def evaluate(self, expression: str) -> Arrays:
        results = eval(expression, self.namespace())
        return results if isinstance(results, tuple) else (results,)

    def agrees(self, ours: Array, theirs: Array) -> bool:
        if not self.tolerance:
            return ours.dtype == theirs.dtype and np.array_equal(ours, theirs)
        wide = ours.astype(np.float64), theirs.astype(np.float64)
        return np.allclose(*wide, rtol=self.tolerance, atol=self.tolerance, equal_nan=True)

    def input_bytes(self) -> int:
        listed = [x if isinstance(x, list) else [x] for x in self.operands.values()]
        return sum(x.nbytes for group in listed for x in group if isinstance(x, np.ndarray))


def _draw(size: int, dtype: np.dtype[Any], low: float, seed: int = 0) -> Array:
    """From `low` to `low + 5`. No integer result wraps, so NumPy need not widen to clamp it."""
    return np.random.default_rng(seed).uniform(low, low + 5, size).astype(dtype)


def _with_bounds(workload: Workload, unclamped: str) -> Workload:
    """Adds bounds that cut off about half of the results."""
    sample = np.sort(workload.evaluate(unclamped)[0][:1000])
    lo, hi = sample[len(sample) // 4], sample[len(sample) * 3 // 4]
    workload.operands.update(lo=lo, hi=hi, bounds=(lo.item(), hi.item()))
    return workload


def _arithmetic(name: str, size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    a, b, ours = _draw(size, dtype, 6), _draw(size, dtype, 1, seed=1), f"lw.{name}(a, b)"
    plain = f"np.{name}(a, b)" if hasattr(np, name) else _FORMULAS.get(name)
    clamped = plain and f"(y := {plain}).clip(lo, hi, out=y)"
    yield Workload(f"{name}(a, b)", ours, plain, {"a": a, "b": b})
    for shown, other in (("b", b), ("3", dtype.type(3))):
        call = f"lw.{name}(a, {shown}, clamp=bounds)"
        label = f"{name}(a, {shown}, clamp)"
        yield _with_bounds(Workload(label, call, clamped, {"a": a, "b": other}), ours)


def _clip(size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    operands = {"a": _draw(size, dtype, 1), "lo": dtype.type(2), "hi": dtype.type(4)}
    numpy = "a.clip(lo, hi, out=np.empty_like(a))"
    yield Workload("clip(a, 2, 4)", "lw.clip(a, 2, 4)", numpy, operands)


def _extremum(name: str, fold: str, size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    arrays = [_draw(size, dtype, 1, seed) for seed in range(8)]
    numpy = f"np.{fold}(arrays[0], arrays[1])"
    for k in range(2, len(arrays)):
        numpy = f"np.{fold}(y := {numpy}, arrays[{k}], out=y)"
    yield Workload(f"{name}(8 arrays)", f"lw.{name}(arrays)", numpy, {"arrays": arrays})


def _roll(size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    columns = next(n for n in range(math.isqrt(size), 0, -1) if size % n == 0)
    a = _draw(size, dtype, 0).reshape(-1, columns)
    for label, arguments in (("flat", "a, 5"), ("both axes", "a, (1, 1), (0, 1)")):
        yield Workload(
            f"roll(a, {label})", f"lw.roll({arguments})", f"np.roll({arguments})", {"a": a}
        )


def _affine(size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    a, call = _draw(size, dtype, 1), "lw.affine(a, 0.5, 3)"
    result = lw.affine(a[:1], 0.5, 3).dtype.type
    numpy = "np.add(y := np.multiply(a, scale, dtype=result), bias, out=y)"
    operands = {"a": a, "scale": result(0.5), "bias": result(3), "result": result}
    yield Workload("affine(a, 0.5, 3)", call, numpy, operands)


def _cast(size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    operands = {"a": _draw(size, dtype, 0)}
    forms = {to: f"a.astype(np.{to})" for to in ("float32", "float16") if to != dtype.name}
    if dtype.kind not in "biu":
        forms["uint8"] = "np.rint(y := a.clip(0, 255), out=y).astype(np.uint8)"
    for to, numpy in forms.items():
        yield Workload(f"cast(a, {to})", f"lw.cast(a, np.{to})", numpy, operands)


def _math(name: str, size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    row = find_row(name, dtype)
    operands: dict[str, Any] = dict(zip("abc", row.sample(size), strict=False))
    arguments = ", ".join(operands)
    keywords = f", dtype={dtype.name!r}" if name == "make_nan" else ""
    peer = row.peer("numpy")
    # NumPy's own errors reach a few ULP.
    ulps = row.bound_for("lanewise").limit + 8
    yield Workload(
        f"{name}({arguments})",
        f"lw.{name}({arguments}{keywords})",
        peer and f"np.{peer.__name__}({arguments})",
        operands,
        ulps * row.format.epsilon,
    )


def _like_numpy(name: str, size: int, dtype: np.dtype[Any]) -> Iterator[Workload]:
    count = getattr(lw, name).nin
    operands = {x: _draw(size, dtype, 1, seed) for seed, x in enumerate("abc"[:count])}
    if name == "where":
        operands["a"] = operands["a"] > 3.5
    call = f"{name}({', '.join(operands)})"
    # NumPy's own errors reach a few ULP. ml_dtypes gives other dtypes for some functions.
    is_exact = dtype.kind in "iuf" and name not in ("power", "float_power")
    tolerance = (
        0 if is_exact else 8 * Format.of(dtype if dtype.kind not in "biu" else "float64").epsilon
    )
    yield Workload(call, f"lw.{call}", f"np.{call}", operands, tolerance)


def makers() -> dict[str, Callable[[int, np.dtype[Any]], Iterator[Workload]]]:
    """For each public function, what gives its workloads at a size and dtype."""
    public = {x.__name__: x for x in vars(lw).values() if isinstance(x, Function)}
    arithmetic = [name for name, x in public.items() if x.parameters[:3] == ("a", "b", "clamp")]
    return {
        **{name: partial(_like_numpy, name) for name in public if hasattr(np, name)},
        **{name: partial(_arithmetic, name) for name in arithmetic},
        "clip": _clip,
        "min_n": partial(_extremum, "min_n", "minimum"),
        "max_n": partial(_extremum, "max_n", "maximum"),
        "roll": _roll,
        "affine": _affine,
        "cast": _cast,
        **{row.name: partial(_math, row.name) for row in rows()},
    }
