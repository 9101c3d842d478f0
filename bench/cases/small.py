"""Calls on at most 64 elements, where the cost of the call is all there is."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from bench.case import Case, family, values
from bench.cases.roll import roll_loop

CLAMPED = "np.minimum(np.maximum(t := np.add(a, b{0}), lo, out=t), hi, out=t)"


def data(n: int, dtype: str, constant: bool, into: bool) -> dict[str, Any]:
    a, c = values(n, dtype), values(n, dtype, 2)
    b = 1.5 if constant else values(n, dtype, 1)
    return {"a": a, "b": b, "c": c, "lo": 0.0, "hi": 6.0} | ({"out": a.copy()} if into else {})


def calls() -> Iterator[Case]:
    for n, dtype in [(16, "float32"), (64, "float32"), (37, "float64")]:
        for into in (False, True):
            out, result = (", out=out", "out") if into else ("", "np.empty_like(a)")
            label, kind = f"{n} {dtype}", family("small calls", into)
            for constant in (False, True):
                make = partial(data, n, dtype, constant, into)
                second = "a constant" if constant else "an array"
                xnnpack = "add" if into and dtype == "float32" else None
                yield Case(kind, f"add {second}, {label}", make, {
                    "lanewise": f"lw.add(a, b{out})",
                    "numpy": f"np.add(a, b{out})",
                    "torch": f"torch.add(a, b{out})",
                    "numkong": f"nk.add(a, b{out}) or out" if into else "nk.add(a, b)",
                    "numba": "a + b",
                })  # fmt: skip
                yield Case(kind, f"add {second} and clamp, {label}", make, {
                    "lanewise": f"lw.add(a, b, clamp=(0.0, 6.0){out})",
                    "numpy": [CLAMPED.format(out), f"(t := np.add(a, b{out})).clip(lo, hi, out=t)"],
                    "torch": f"torch.add(a, b{out}).clamp_(lo, hi)",
                    "jax": None if into else "jnp.clip(a + b, lo, hi)",
                    "numba": "min(max(a + b, lo), hi)",
                    "xnnpack": xnnpack,
                })  # fmt: skip
            make = partial(data, n, dtype, False, into)
            yield Case(kind, f"min_n of 3, {label}", make, {
                "lanewise": f"lw.min_n((a, b, c){out})",
                "numpy": f"np.minimum(t := np.minimum(a, b{out}), c, out=t)",
                "torch": f"torch.minimum(t := torch.minimum(a, b{out}), c, out=t)",
                "numba": "min(a, b, c)",
            })  # fmt: skip
            yield Case(kind, f"roll, {label}", make, {
                "lanewise": f"lw.roll(a, 5{out})",
                "numpy": f"np.concatenate((a[-5:], a[:-5]){out})",  # quicker than np.roll
                "torch": "torch.cat((a[-5:], a[:-5]), out=out)" if into else "torch.roll(a, 5)",
                "numba": roll_loop((n,), {0: 5}) + f"\nf(a, y := {result}) or y",
            })  # fmt: skip


def cases() -> Iterator[Case]:
    return (replace(case, threads=1) for case in calls())
