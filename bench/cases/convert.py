"""affine and cast."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from bench.case import Case, Ki, count, values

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


def cases() -> Iterator[Case]:
    for shape in SHAPES:
        size = count(shape[0] * shape[1]) if shape[0] < Ki else "1080 x 1920"
        for source, target in CASTS:
            rounds = "float" in source
            code = {"lanewise": "lw.cast(x, target)"}
            code |= {
                name: saturated(name, "x", target, rounds) for name in ("numpy", "torch", "jax")
            }
            if target != "bfloat16":
                code["numkong"] = f"nk.astype(x, '{target}')"
            yield Case(
                "cast", f"{source} to {target}, {size}", partial(data, shape, source, target), code
            )

        for source, target in AFFINES:
            working = "float64" if target == "float64" else "float32"
            numpy = f"np.add(t := np.multiply(x, {SCALE}, dtype='{working}'), {BIAS}, out=t)"
            torch = (
                f"x.to(torch.{working}).mul_({SCALE})" if source != working else f"x.mul({SCALE})"
            )
            opencv = ["cv2.LUT(x, table)"] if source == "uint8" else []
            opencv += (
                [f"cv2.convertScaleAbs(x, None, {SCALE}, {BIAS})"] if target == "uint8" else []
            )
            yield Case("affine", f"{source} to {target}, {size}", partial(data, shape, source, target), {
                "lanewise": f"lw.affine(x, {SCALE}, {BIAS}, dtype=target)",
                "numpy": [saturated("numpy", numpy, target, True), *["table.take(x)"][: source == "uint8"]],
                "torch": saturated("torch", f"{torch}.add_({BIAS})", target, True),
                "jax": saturated("jax", f"(x.astype('{working}') * {SCALE} + {BIAS})", target, True),
                "numkong": f"nk.scale(flat, alpha={SCALE}, beta={BIAS})" if source == target else None,
                "opencv": opencv,
            }, tolerance=1 if "int" in target else 1e-5)  # fmt: skip
