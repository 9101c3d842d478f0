"""affine and cast."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from bench.case import HALVES, Case, family, values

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

Code = dict[str, Any]


def data(shape: tuple[int, ...], source: str, target: str, into: bool) -> dict[str, Any]:
    table = np.arange(256, dtype=np.float32) * SCALE + BIAS
    table = (table if "float" in target else np.rint(table).clip(0, 255)).astype(target)
    x = values(shape, source)
    variables = {"x": x, "flat": x.ravel(), "target": np.dtype(target), "table": table}
    return variables | (
        {"out": (out := np.ones(shape, target)), "line": out.ravel()} if into else {}
    )


def saturated(library: str, value: str, target: str, rounds: bool) -> str:
    """The expression that rounds and limits `value`, in place where the library can."""
    if "int" not in target:
        return value
    lo, hi = np.iinfo(target).min, np.iinfo(target).max
    if library == "numpy":
        rounded = f"np.rint({value})" if value == "x" else f"np.rint(t := {value}, out=t)"
        return f"(t := {rounded}).clip({lo}, {hi}, out=t)" if rounds else f"x.clip({lo}, {hi})"
    if library == "torch":
        rounded = "x.round()" if value == "x" else f"{value}.round_()"
        return f"{rounded}.clamp_({lo}, {hi})" if rounds else f"x.clamp({lo}, {hi})"
    return f"jnp.clip({f'jnp.rint({value})' if rounds else value}, {lo}, {hi})"


def converted(formulas: dict[str, str], target: str, rounds: bool, into: bool) -> Code:
    """Each library's formula, saturated and stored as the target dtype."""
    numpy, torch, jax = (saturated(*pair, target, rounds) for pair in formulas.items())
    if into:
        return {
            "numpy": f"np.copyto(out, {numpy}, 'unsafe') or out",
            "torch": f"out.copy_({torch})",
        }
    return {
        "numpy": f"{numpy}.astype(target, copy=False)",
        "torch": f"{torch}.to(torch.{target})",
        "jax": f"{jax}.astype(target)",
    }


def loop(value: str, working: str, source: str, target: str) -> str | None:
    """Numba's formula, for a `value` of the dtype `working`. Numba has no 16-bit floats."""
    if source in HALVES or target in HALVES:
        return None
    if "int" in target:
        lo, hi = np.iinfo(target).min, np.iinfo(target).max
        value = f"min(max({value}, np.{working}({lo})), np.{working}({hi}))"
        value = f"np.int32(np.rint({value}))" if "float" in working else value
    return f"{target}: {value}"


def cast_code(source: str, target: str, into: bool) -> Code:
    formulas = dict.fromkeys(("numpy", "torch", "jax"), "x")
    return {
        "lanewise": f"lw.cast(x, target{', out=out' * into})",
        **converted(formulas, target, "float" in source, into),
        "numba": loop("flat", source, source, target),
        "numkong": f"nk.astype(x, '{target}')" if target != "bfloat16" and not into else None,
    }


def affine_code(source: str, target: str, into: bool) -> Code:
    working, out = "float64" if target == "float64" else "float32", ", out=out" * into
    torch = f"x.to(torch.{working}).mul_({SCALE})" if source != working else f"x.mul({SCALE})"
    formulas = {
        "numpy": f"np.add(t := np.multiply(x, {SCALE}, dtype='{working}'), {BIAS}, out=t)",
        "torch": f"{torch}.add_({BIAS})",
        "jax": f"(x.astype('{working}') * {SCALE} + {BIAS})",
    }
    code = converted(formulas, target, True, into)
    if into and target == working:
        code["numpy"] = formulas["numpy"].replace("dtype=", "out=out, dtype=")
        scaled = f"torch.mul(x, {SCALE}, out=out)" if source == working else None
        code["torch"] = f"{scaled or f'out.copy_(x).mul_({SCALE})'}.add_({BIAS})"
    has_table, to_bytes, dst = source == "uint8", target == "uint8", "out" if into else None
    numkong = f"nk.scale(flat, alpha={SCALE}, beta={BIAS}{', out=line) or line' if into else ')'}"
    element = f"np.{working}(flat) * np.{working}({SCALE}) + np.{working}({BIAS})"
    return {
        "lanewise": f"lw.affine(x, {SCALE}, {BIAS}, dtype=target{out})",
        **code,
        "numpy": [code["numpy"]] + [f"table.take(x{out}, mode='wrap')"] * has_table,
        "numba": loop(element, working, source, target),
        "numkong": numkong if source == target else None,
        "opencv": [f"cv2.LUT(x, table, {dst})"] * has_table
        + [f"cv2.convertScaleAbs(x, {dst}, {SCALE}, {BIAS})"] * to_bytes,
    }


def cases() -> Iterator[Case]:
    for work, pairs, code in [("cast", CASTS, cast_code), ("affine", AFFINES, affine_code)]:
        for shape, pair, into in product(SHAPES, pairs, (False, True)):
            # A peer that fuses the product and the sum can be one off.
            tolerance = 0 if work == "cast" else 1 if "int" in pair[1] else 1e-5
            label = f"{' to '.join(pair)}, {shape[0]} x {shape[1]}"
            make = partial(data, shape, *pair, into)
            yield Case(
                family(work, into, *pair), label, make, code(*pair, into), tolerance=tolerance
            )
