"""Sums, spreads and extremes along axes, plain and fused; and sums of data that is hard to sum."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from math import prod
from typing import Any

import lanewise as lw
import numpy as np

from bench.case import HALVES, HUGE, Case, Ki, Mi, count, values

Shape = tuple[int, ...]
Axis = int | tuple[int, ...] | None

FAMILIES = {
    "sums and means": ["sum", "mean"],
    "variances": ["var", "std"],
    "extremes": ["min", "max"],
    "positions": ["argmin", "argmax"],
    "nan forms": ["nansum", "nanmean", "nanstd", "nanmax", "nanargmin"],
}
# A shape, an axis, and a view to take first.
SHAPES: list[tuple[Shape, Axis, str]] = [
    *(((n,), None, "") for n in (64, 1000, 20_000, 300_000, 3 * Mi, 32 * Mi)),
    *(((200_000 // n, n), 1, "") for n in (2, 3, 7, 16, 50)),
    ((700, 768), 1, ""),
    ((3, 2 * Mi), 1, ""),
    ((40, 50), 0, ""),
    ((500, 1000), 0, ""),
    ((20_000, 20), 0, ""),
    ((12, 1000, 1000), 0, ""),
    ((480, 640, 3), (0, 1), ""),
    ((16, 64, 28, 28), (0, 2, 3), ""),
    ((900, 1100), 1, "x = x.T"),
    ((900, 1100), 1, "x = x[:, ::2]"),
]
OTHER_DTYPES = {
    "sum": ["uint8", "int32", "int64", "float16"],
    "mean": ["uint8", "bfloat16"],
    "std": ["uint8", "int64"],
    "max": ["uint8", "int16", "int64", "float16"],
    "argmax": ["uint8", "int32"],
}
OTHER_SHAPES: list[tuple[Shape, Axis]] = [((600, 700), None), ((600, 700), 0), ((140_000, 3), 1)]
TORCH = {
    "var": "torch.var(x, {axis}, correction=0)",
    "std": "torch.std(x, {axis}, correction=0)",
    "min": "torch.amin(x, {axes})",
    "max": "torch.amax(x, {axes})",
    **{name: f"torch.{name}(x, {{axis}})" for name in ("sum", "mean", "nansum", "nanmean")},
    **{name: f"torch.{name}(x, {{axis}})" for name in ("argmin", "argmax", "any", "count_nonzero")},
}


def code(name: str, dtype: str, axis: Axis) -> dict[str, Any]:
    is_float = "float" in dtype
    is_sum = name in ("sum", "mean", "var", "std")
    # NumPy would add 16-bit floats in their own type.
    x = "x.astype('float32')" if dtype in HALVES and is_sum else "x"
    contenders = {
        "lanewise": f"lw.{name}(x, {axis})",
        "numpy": f"{x}.{name}({axis})" if hasattr(np.ndarray, name) else f"np.{name}(x, {axis})",
        "jax": f"jnp.{name}(x, {axis})",
    }
    if name in TORCH and (is_float or name not in ("mean", "var", "std")):
        contenders["torch"] = TORCH[name].format(axis=axis, axes=() if axis is None else axis)
    # These two only skip NaN, which comes to the same where there is none.
    skipping = "nan" + name.removeprefix("nan")
    if dtype in ("float32", "float64", "int32", "int64") and hasattr(np, skipping):
        ddof = ", ddof=0" if skipping in ("nanvar", "nanstd") else ""
        contenders["numbagg"] = f"numbagg.{skipping}(x, axis={axis}{ddof})"
        if not isinstance(axis, tuple):
            contenders["bottleneck"] = f"bn.{skipping}(x, {axis})"
    return contenders


def data(shape: Shape, dtype: str, has_nan: bool = False) -> dict[str, Any]:
    x = values(shape, dtype)
    if has_nan:
        x.reshape(-1)[::23] = np.nan
    return {"x": x}


def label(shape: Shape) -> str:
    return " x ".join(map(count, shape))


def case(family: str, name: str, shape: Shape, axis: Axis, dtype: str, views: str = "") -> Case:
    # The peers' sums drift, Bottleneck's float32 ones by a tenth.
    is_sum = "max" not in name and "min" not in name
    drift = {"float64": 1e-9}.get(dtype, 0.3 if prod(shape) > Mi else 0.02) * is_sum
    return Case(
        family,
        f"{name}, {label(shape)} {dtype}, axis {axis}{views and ', ' + views[4:]}",
        partial(data, shape, dtype, name.startswith("nan")),
        code(name, dtype, axis),
        views,
        tolerance=drift,
        rounding=drift,
        huge=prod(shape) >= HUGE,
    )


def functions() -> Iterator[Case]:
    """A family's functions take turns, so that each meets both types and many shapes."""
    for family, names in FAMILIES.items():
        for first, dtype in enumerate(["float32", "float64"]):
            for name, (shape, axis, views) in zip(cycle(names[first:] + names[:first]), SHAPES):
                if "arg" not in name or not isinstance(axis, tuple):
                    yield case(family, name, shape, axis, dtype, views)
    for name, dtypes in OTHER_DTYPES.items():
        for dtype in dtypes:
            for shape, axis in OTHER_SHAPES:
                yield case("integers and 16-bit floats", name, shape, axis, dtype)


def rarely_true(shape: Shape, dtype: str) -> dict[str, Any]:
    return {"x": (values(shape, "float32") > 7.9999).astype(dtype)}


def truth() -> Iterator[Case]:
    for name in ("any", "count_nonzero"):
        for dtype in ("bool", "float32"):
            for shape, axis in OTHER_SHAPES:
                title = f"{name}, {label(shape)} {dtype}, axis {axis}"
                yield Case(
                    "truth", title, partial(rarely_true, shape, dtype), code(name, dtype, axis)
                )


FORMULAS = {
    "mean squared error": "{}.mean((a - b) ** 2)",
    "greatest size in a row": "{0}.amax({0}.abs(a), -1)",
}


def operands(shape: Shape, formula: str) -> dict[str, Any]:
    fused = lw.fuse(eval(f"lambda a, b: {formula.format('np')}"))
    return {"a": values(shape, "float32"), "b": values(shape, "float32", 1), "fused": fused}


def fused() -> Iterator[Case]:
    modules = {"numpy": "np", "torch": "torch", "jax": "jnp"}
    for name, formula in FORMULAS.items():
        for shape in [(64, 256), (700, 768), (4 * Ki, 2 * Ki)]:
            peers = {peer: formula.format(module) for peer, module in modules.items()}
            yield Case(
                "fused reductions",
                f"{name}, {label(shape)} float32",
                partial(operands, shape, formula),
                {"lanewise": "fused(a, b)", **peers},
                rounding=1e-3,
                huge=prod(shape) >= HUGE,
            )


def hard(kind: str, shape: Shape, axis: int, dtype: str) -> dict[str, Any]:
    random, info = np.random.default_rng(0), np.finfo(dtype)
    x = random.standard_normal(shape)
    if kind == "centred":
        x -= x.mean(axis, keepdims=True)
    elif kind == "ties":
        x = random.choice([1, info.eps / 2, float(info.eps) ** 3], shape)
    elif kind != "ordinary":
        x = np.ldexp(x / 8, random.integers(info.minexp, info.maxexp, shape))
    if kind == "whole range, cancelling":
        half = np.split(x, 2, axis)[0]
        x = random.permuted(np.concatenate([half, -half], axis), axis=axis)
    return {"x": x.astype(dtype, order="C")}


def hard_sums() -> Iterator[Case]:
    """No peer gets these right, so they are only compared with each other."""
    for shape, axis in [((60_000,), 0), ((10_000, 6), 1), ((300, 200), 0)]:
        for dtype in ("float32", "float64"):
            for kind in ("ordinary", "centred", "ties", "whole range", "whole range, cancelling"):
                title = f"{label(shape)} {dtype}, axis {axis}, {kind}"
                made = partial(hard, kind, shape, axis, dtype)
                yield Case("hard sums", title, made, {"lanewise": f"lw.sum(x, {axis})"})


def cases() -> Iterator[Case]:
    yield from functions()
    yield from truth()
    yield from fused()
    yield from hard_sums()
