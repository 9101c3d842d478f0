"""affine and cast."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from bench.case import Case, values

CASTS = [
    ("uint8", "float32"),
    ("int16", "float32"),
    ("float32", "float16"),
    ("float16", "float32"),
    ("float32", "bfloat16"),
    ("float64", "float32"),
    ("int32", "float64"),
    ("float32", "uint8"),
    ("float32", "int16"),
    ("float64", "int32"),
    ("int32", "uint8"),
]
AFFINES = [
    ("uint8", "float32"),
    ("uint8", "uint8"),
    ("uint8", "float16"),
    ("uint16", "uint8"),
    ("int16", "int16"),
    ("float32", "float32"),
    ("float32", "uint8"),
    ("int32", "float64"),
]
SHAPES = [(64, 64), (256, 256), (1080, 1920)]
SCALE, BIAS = 1.25, 10.0


def data(shape: tuple[int, ...], source: str, target: str) -> dict[str, Any]:
    table = np.arange(256, dtype=np.float32) * SCALE + BIAS
    table = (table if "float" in target else np.rint(table).clip(0, 255)).astype(target)
    x = values(shape, source)
    return {"x": x, "flat": x.ravel(), "target": np.dtype(target), "table": table}


def saturated(library: str, value: str, target: str, rounds: bool) -> str:
    """The expression that rounds, limits and converts `value`, in place where the library can."""
    if "int" in target:
        lo, hi = np.iinfo(target).min, np.iinfo(target).max
        if library == "numpy":
            rounded = f"np.rint({value})" if value == "x" else f"np.rint(t := {value}, out=t)"
            value = f"(t := {rounded}).clip({lo}, {hi}, out=t)" if rounds else f"x.clip({lo}, {hi})"
        elif library == "torch":
            rounded = "x.round()" if value == "x" else f"{value}.round_()"
            value = f"{rounded}.clamp_({lo}, {hi})" if rounds else f"x.clamp({lo}, {hi})"
        else:
            value = f"jnp.clip({f'jnp.rint({value})' if rounds else value}, {lo}, {hi})"
    return (
        f"{value}.to(torch.{target})"
        if library == "torch"
        else f"{value}.astype(target, copy=False)"
    )


def cast_code(source: str, target: str) -> dict[str, str | None]:
    rounds = "float" in source
    return {
        "lanewise": "lw.cast(x, target)",
        **{name: saturated(name, "x", target, rounds) for name in ("numpy", "torch", "jax")},
        "numkong": f"nk.astype(x, '{target}')" if target != "bfloat16" else None,
    }


def affine_code(source: str, target: str) -> dict[str, str | list[str] | None]:
    working = "float64" if target == "float64" else "float32"
    numpy = f"np.add(t := np.multiply(x, {SCALE}, dtype='{working}'), {BIAS}, out=t)"
    torch = f"x.to(torch.{working}).mul_({SCALE})" if source != working else f"x.mul({SCALE})"
    jax = f"(x.astype('{working}') * {SCALE} + {BIAS})"
    has_table, to_bytes = source == "uint8", target == "uint8"
    return {
        "lanewise": f"lw.affine(x, {SCALE}, {BIAS}, dtype=target)",
        "numpy": [saturated("numpy", numpy, target, True)] + ["table.take(x)"] * has_table,
        "torch": saturated("torch", f"{torch}.add_({BIAS})", target, True),
        "jax": saturated("jax", jax, target, True),
        "numkong": f"nk.scale(flat, alpha={SCALE}, beta={BIAS})" if source == target else None,
        "opencv": ["cv2.LUT(x, table)"] * has_table
        + [f"cv2.convertScaleAbs(x, None, {SCALE}, {BIAS})"] * to_bytes,
    }


def cases() -> Iterator[Case]:
    for family, pairs, code in [("cast", CASTS, cast_code), ("affine", AFFINES, affine_code)]:
        for shape, (source, target) in product(SHAPES, pairs):
            # A peer that rounds the product before it adds can be one off.
            tolerance = 0 if family == "cast" else 1 if "int" in target else 1e-5
            label = f"{source} to {target}, {shape[0]} x {shape[1]}"
            make = partial(data, shape, source, target)
            yield Case(family, label, make, code(source, target), tolerance=tolerance)
