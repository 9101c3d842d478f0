"""Far beyond the caches, into out=, where a plain copy is the limit."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bench.case import Case, Mi, count, values

# lanewise's code, and how many arrays it reads or writes.
CALLS = {
    "add a constant and clamp": ("lw.add(a, 1.5, clamp=(0, 6), out=out)", 2),
    "min_n of 3": ("lw.min_n((a, b, c), out=out)", 4),
    "roll": ("lw.roll(a, 12_345, out=out)", 2),
    "affine": ("lw.affine(a, 2, 1, out=out)", 2),
}


def data(n: int, arrays: int) -> dict[str, Any]:
    names = ["out", "a", "b", "c"][:arrays]
    return {name: values(n, "float32", k) for k, name in enumerate(names)}


def cases() -> Iterator[Case]:
    for name, (code, arrays) in CALLS.items():
        for n in (32 * Mi, 320 * Mi):
            contenders = {"lanewise": code, "copy": f"a.nbytes * {arrays}"}
            label = f"{name}, {count(n)} float32"
            yield Case("scaling", label, partial(data, n, arrays), contenders, huge=True)
