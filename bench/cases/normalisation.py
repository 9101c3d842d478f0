"""softmax, the norms and their relatives, and the recipes of docs/normalisation.md."""

import re
from collections.abc import Iterator
from functools import partial
from math import prod
from pathlib import Path
from typing import Any

import lanewise as lw
import numpy as np

from bench.case import HALVES, HUGE, Case, values

PAGE = Path(__file__).parents[2] / "docs/normalisation.md"
RECIPES: dict[str, Any] = {"lw": lw, "np": np}
exec("".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)), RECIPES)

SOFTMAXES = ["softmax", "log_softmax", "logsumexp"]
NORMS = ["layer_norm", "rms_norm"]
# Shapes, for rows along the last axis.
ROWS = {
    "float32": [
        *((4, 16), (50_000, 4), (20_000, 10), (3000, 50), (100, 197), (512, 768), (1, 32_000)),
        *((3, 100_000), (4096, 4096), (320, 100_000)),
    ],
    "float64": [(30_000, 6), (500, 100), (256, 1000), (40, 50_257)],
    "float16": [(128, 4096)],
    "bfloat16": [(512, 768)],
}
# Shapes and axes, in float32.
OTHER_AXES = [((1000, 1000), 0), ((8, 21, 128, 128), 1), ((50_000, 40), 0)]
VIEWS = {"transposed": "x = x.T", "strided": "x = x[:, ::2]"}


def layer_norm(module: str, x: str) -> str:
    centred = f"(y := (y := {x}) - y.mean(-1, keepdims=True))"
    return f"{centred} * (1 / {module}.sqrt((y * y).mean(-1, keepdims=True) + 1e-5)) * w + b"


def rms_norm(module: str, x: str) -> str:
    return f"(y := {x}) * (1 / {module}.sqrt((y * y).mean(-1, keepdims=True) + 1e-6)) * w"


def code(name: str, dtype: str, axis: int = -1) -> dict[str, Any]:
    # Only PyTorch widens 16-bit floats by itself.
    x, back = ("x.astype('float32')", ".astype(x.dtype)") if dtype in HALVES else ("x", "")
    if name in SOFTMAXES:
        return {
            "lanewise": f"lw.{name}(x, {axis})",
            "scipy": f"special.{name}({x}, {axis}){back}",
            "torch": f"torch.{name}(x, {axis})",
            "jax": f"nn.{name}({x}, {axis}){back}",
        }
    formula, factors, eps = (
        (layer_norm, "w, b", 1e-5) if name == "layer_norm" else (rms_norm, "w", 1e-6)
    )
    return {
        "lanewise": f"lw.{name}(x, {factors})",
        "numpy": f"({formula('np', x)}){back}",
        "torch": f"torch.nn.functional.{name}(x, w.shape, {factors}, {eps})",
        "jax": f"({formula('jnp', x)}){back}",
    }


def data(shape: tuple[int, ...], dtype: str, length: int = 0) -> dict[str, Any]:
    from jax import nn

    w, b = (values(length or shape[-1], dtype, seed) for seed in (1, 2))
    return {"x": values(shape, dtype), "w": w, "b": b, "nn": nn}


def label(shape: tuple[int, ...]) -> str:
    return " x ".join(map(str, shape))


def case(family: str, name: str, shape: tuple[int, ...], dtype: str, **options: Any) -> Case:
    # The peers' errors are many ULP of a small result.
    tolerance = {"float64": 1e-11, "float32": 2e-4}.get(dtype, 0.2)
    options.setdefault("data", partial(data, shape, dtype))
    return Case(family, name, tolerance=tolerance, huge=prod(shape) >= HUGE, **options)


def functions() -> Iterator[Case]:
    for name in SOFTMAXES + NORMS:
        for dtype, shapes in ROWS.items():
            for shape in shapes:
                yield case(name, f"{label(shape)} {dtype}", shape, dtype, code=code(name, dtype))
        for shape, axis in OTHER_AXES if name in SOFTMAXES else []:
            title = f"{label(shape)} float32, axis {axis}"
            yield case(name, title, shape, "float32", code=code(name, "float32", axis))
        for view, statement in VIEWS.items():
            shape = (600, 1200)
            yield case(
                name,
                f"{label(shape)} float32, {view}",
                shape,
                "float32",
                data=partial(data, shape, "float32", 600),
                code=code(name, "float32"),
                views=statement,
            )


def layer(batch: int, tokens: int, heads: int, width: int, bias: float) -> dict[str, Any]:
    shape = (batch, tokens, width)
    return {
        **data(shape, "float32"),
        **{name: RECIPES[name] for name in ("attention_weights", "add_and_norm", "activate")},
        "scores": values((batch, heads, tokens, tokens), "float32"),
        "mask": np.triu(np.full((tokens, tokens), -np.inf, np.float32), 1),
        "residual": values(shape, "float32", 3),
        "hidden": values((batch, tokens, 4 * width), "float32"),
        "hidden_bias": values(4 * width, "float32", 4) * (bias / 8),
    }


STEPS = {
    "scaled and masked softmax": {
        "lanewise": "attention_weights(scores, 0.125, mask)",
        "torch": "torch.softmax(torch.add(mask, scores, alpha=0.125), -1)",
        "jax": "nn.softmax(scores * 0.125 + mask, -1)",
    },
    "residual and layer norm": {
        "lanewise": "add_and_norm(x, residual, w, b)",
        "torch": "torch.nn.functional.layer_norm(x + residual, w.shape, w, b)",
        "jax": layer_norm("jnp", "x + residual"),
    },
    "bias and GELU": {
        "lanewise": "activate(hidden, hidden_bias)",
        "torch": "torch.nn.functional.gelu(hidden + hidden_bias)",
        "jax": "nn.gelu(hidden + hidden_bias, approximate=False)",
    },
}
SOFTMAX_STEP, NORM_STEP, GELU_STEP = STEPS.values()
# A layer has two norms.
WHOLE_LAYER = {
    name: f"({SOFTMAX_STEP[name]}, {NORM_STEP[name]}, {GELU_STEP[name]}, {NORM_STEP[name]})"
    for name in ("lanewise", "torch")
}
QUANTISE = {
    "lanewise": "quantise(x)",
    "numpy": "(np.rint(x / (s := np.maximum(np.abs(x).max(-1, keepdims=True), 1e-30) / 127))"
    ".astype(np.int8), s)",
    "torch": "((x / (s := x.abs().amax(-1, keepdim=True).clamp_(min=1e-30) / 127))"
    ".round_().to(torch.int8), s)",
}


def weights(shape: tuple[int, int]) -> dict[str, Any]:
    return {"x": values(shape, "float32"), "quantise": RECIPES["quantise"]}


def recipes() -> Iterator[Case]:
    # The large biases reach GELU's far tail, which takes lanewise longer.
    for sizes in [(1, 128, 12, 768, 1), (1, 128, 12, 768, 8), (4, 512, 12, 768, 8)]:
        size = "batch {}, {} tokens, {} heads, width {}, biases to {}".format(*sizes)
        options = {"data": partial(layer, *sizes), "tolerance": 2e-4, "huge": sizes[0] > 1}
        for name, contenders in STEPS.items():
            yield Case("transformer steps", f"{name}, {size}", code=contenders, **options)
        yield Case("transformer layer, against PyTorch", size, code=WHOLE_LAYER, **options)
    for shape in [(768, 768), (4096, 4096)]:
        yield case(
            "int8 quantisation",
            label(shape),
            shape,
            "float32",
            data=partial(weights, shape),
            code=QUANTISE,
        )


def cases() -> Iterator[Case]:
    yield from functions()
    yield from recipes()
