"""min_n and max_n of 3 to 32 inputs."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

from bench.case import HALVES, HUGE, Case, Ki, Mi, count, family, values

CASES = [
    ("min", 3, 4 * Ki, "float32"),
    ("max", 3, 300_007, "float64"),
    ("min", 3, 32 * Mi, "float32"),
    ("max", 4, 64 * Ki, "uint8"),
    ("min", 4, Mi, "float16"),
    ("max", 5, 100_003, "bfloat16"),
    ("min", 5, 20_000, "int64"),
    ("max", 8, 1000, "float32"),
    ("min", 8, 64 * Ki, "float32"),
    ("min", 8, 4 * Mi, "float32"),
    ("max", 9, Mi, "int16"),
    ("min", 16, 50_000, "int32"),
    ("max", 16, 2_000_003, "uint16"),
    ("max", 32, 4 * Ki, "float64"),
    ("min", 32, Mi, "float32"),
]


def data(inputs: int, n: int, dtype: str, into: bool) -> dict[str, Any]:
    arrays = {f"x{k}": values(n, dtype, k) for k in range(inputs)}
    return arrays | ({"out": arrays["x0"].copy()} if into else {})


def cases() -> Iterator[Case]:
    for op, inputs, n, dtype in CASES:
        names = [f"x{k}" for k in range(inputs)]
        pair = f"{op}imum"
        nested = reduce(lambda left, x, pair=pair: f"{pair}({left}, {x})", names)
        native = dtype not in HALVES
        for into in (False, True):
            out = ", out=out" if into else ""
            chain = f"t := LIB.{pair}(x0, x1{out})"
            for x in names[2:]:
                chain = f"LIB.{pair}({chain}, {x}, out=t)"
            # Numba's min and max, unlike these, would drop NaNs.
            loop = nested.replace(pair, f"np.{pair}") if native else None
            label = f"{op}_n of {inputs}, {count(n)} {dtype}"
            make = partial(data, inputs, n, dtype, into)
            yield Case(family("min_n and max_n", into, dtype), label, make, {
                "lanewise": f"lw.{op}_n(({', '.join(names)}){out})",
                "numpy": chain.replace("LIB", "np"),
                "torch": chain.replace("LIB", "torch") if dtype != "uint16" else None,
                "jax": None if into else nested.replace(pair, f"jnp.{pair}"),
                "numexpr": f"ne.evaluate('{nested}'{out})" if native and "float" in dtype else None,
                "numba": loop,
                "copy": f"x0.nbytes * {inputs + 1}" if into and inputs * n >= 32 * Mi else None,
            }, huge=n >= HUGE)  # fmt: skip
