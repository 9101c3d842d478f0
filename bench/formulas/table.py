"""Each formula's arguments, and its steps for the peers that cannot read NumPy code."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from math import isqrt, pi, prod
from typing import Any

import numpy as np

from bench.case import PERIOD, Mi, repeated
from bench.recipes import constant

Arguments = dict[str, Any]


@dataclass(frozen=True)
class Formula:
    """
    Attributes
    ----------
    function
        Its name in docs/recipes.md or simple.py.
    arguments
        Makes them, in order, for a number of elements and a float dtype.
    steps
        Assignments in numexpr's notation. Floats, and scalar arguments, take the float dtype.
    results
        The names of the steps that the function returns, or of the arguments that it updates.
    largest
        The greatest size. It is less than 32 Mi where NumPy would take many seconds.
    neighbours
        For a stencil, each name's plane and its offset in y and x.
    border
        The cells that a stencil leaves out on each side. With none, it wraps around.
    into
        The page's form that writes to `out`, if it has one.
    scale
        The magnitude of its terms, which decides how much roundings may differ.
    """

    function: str
    arguments: Callable[[int, str], Arguments]
    steps: str
    results: tuple[str, ...] = ("result",)
    largest: int = 32 * Mi
    has_math: bool = False
    updates: bool = False
    result_dtype: str | None = None
    neighbours: dict[str, tuple[str, int, int]] = field(default_factory=dict)
    border: int = 0
    into: str | None = None
    scale: float = 1


@lru_cache(maxsize=8)
def _fractions(size: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).random(size)


def uniform(shape: Any, dtype: str, low: float, high: float, seed: int = 0) -> np.ndarray:
    fractions = _fractions(min(prod(np.atleast_1d(shape)), PERIOD), seed)
    return repeated((low + (high - low) * fractions).astype(dtype), shape)


def arrays(shape: Any, dtype: str, **ranges: tuple[float, float]) -> Arguments:
    return {name: uniform(shape, dtype, *ranges[name], seed) for seed, name in enumerate(ranges)}


def square(n: int, planes: int = 1) -> tuple[int, int]:
    """The planes share the elements, but have 64 each at least."""
    return (max(isqrt(n // planes), 8),) * 2


def table(n: int) -> tuple[int, int]:
    columns = 8 if n <= 64 else 256
    return n // columns, columns


def mask(n: int, share: float) -> np.ndarray:
    return repeated(_fractions(min(n, PERIOD), 7) < share, n)


def options(n: int, dtype: str) -> Arguments:
    ranges = {"spot": (50, 150), "strike": (50, 150), "years": (0.1, 2), "volatility": (0.1, 0.5)}
    return arrays(n, dtype, **ranges) | {"rate": 0.03}


def bands(n: int, dtype: str) -> Arguments:
    found = arrays(n, "uint16", nir=(1500, 6000), red=(200, 2000), blue=(100, 1000))
    return found | {"cloud": mask(n, 0.2), "dtype": np.dtype(dtype)}


def moments(n: int, dtype: str) -> Arguments:
    found = arrays(n, dtype, weights=(-1, 1), gradient=(0.1, 1), m=(-1, 1), v=(0.1, 1))
    return found | {"step": 10}


def counts(n: int, dtype: str) -> Arguments:
    return {
        "counts": uniform(n, "int16", 0, 4000),
        "dark": uniform(n, "uint8", 0, 100, 1),
        "gain": uniform(n, dtype, 0.9, 1.1, 2),
        "valid": mask(n, 0.9),
    }


def rows(n: int, dtype: str) -> Arguments:
    height, width = table(n)
    columns = arrays((height, 1), dtype, mean=(-1, 1), deviation=(1, 2))
    return arrays(table(n), dtype, x=(-8, 8)) | columns | arrays(width, dtype, weight=(0, 2))


def pixels(n: int, dtype: str) -> Arguments:
    layers = arrays((n // 3, 3), dtype, front=(0, 1), back=(0, 1))
    return layers | arrays((n // 3, 1), dtype, alpha=(0, 1)) | arrays(3, dtype, tint=(0.5, 1))


def waves(n: int, dtype: str) -> Arguments:
    height, width = table(n)
    modes = arrays(width, dtype, frequency=(1, 9), decay=(0.1, 1))
    return arrays((height, 1), dtype, time=(0, 5)) | modes


def collision() -> str:
    velocities = list(enumerate(constant("VELOCITIES")))

    def signed_sum(terms: list[tuple[int, str]]) -> str:
        return " ".join(f"{'+' if sign > 0 else '-'} {x}" for sign, x in terms if sign).lstrip("+ ")

    lines = [f"density = {signed_sum([(1, f'f{k}') for k in range(9)])}"]
    for axis, name in enumerate(("uy", "ux")):
        momentum = signed_sum([(velocity[axis], f"f{k}") for k, velocity in velocities])
        lines.append(f"{name} = ({momentum}) / density")
    lines.append("rest = 1.0 - 1.5 * (ux * ux + uy * uy)")
    for (k, (cy, cx)), weight in zip(velocities, constant("WEIGHTS"), strict=True):
        along = f"({signed_sum([(cy, 'uy'), (cx, 'ux')])})"
        shape = f"(rest + {along} * (3.0 + 4.5 * {along}))" if cy or cx else "rest"
        lines.append(f"g{k} = f{k} + omega * ({weight} * density * {shape} - f{k})")
    return "\n".join(lines)


CROSS = {"": (0, 0), "_up": (-1, 0), "_down": (1, 0), "_left": (0, -1), "_right": (0, 1)}
# fmt: off
FORMULAS = [
    Formula("black_scholes", options, f"""
        root = sqrt(years)
        spread = volatility * root
        d1 = (log(spot / strike) + (rate + 0.5 * volatility**2) * years) / spread
        d2 = d1 - spread
        delta = ndtr(d1)
        exercised = ndtr(d2)
        owed = strike * exp(-rate * years) * exercised
        density = exp(-0.5 * d1**2) * {(2 * pi) ** -0.5}
        price = spot * delta - owed
        gamma = density / (spot * spread)
        vega = spot * density * root
        theta = -spot * density * volatility / (2.0 * root) - rate * owed
        rho = years * owed
    """, ("price", "delta", "gamma", "vega", "theta", "rho"), 4 * Mi, has_math=True, scale=200),
    Formula("haversine", lambda n, dtype: arrays(
        n, dtype, lat1=(-60, 60), lon1=(-80, 80), lat2=(-60, 60), lon2=(-80, 80)
    ), f"""
        north = sin((lat2 - lat1) * {pi / 360})
        east = sin((lon2 - lon1) * {pi / 360})
        h = north**2 + cos(lat1 * {pi / 180}) * cos(lat2 * {pi / 180}) * east**2
        result = {constant("EARTH_DIAMETER")} * arcsin(sqrt(minimum(h, 1.0)))
    """, largest=8 * Mi, has_math=True, scale=20_000),
    Formula("tone_map", lambda n, dtype: {
        "image": uniform(n, "uint8", 0, 256), "exposure": 4.0, "dtype": np.dtype(dtype)
    }, f"""
        c = image / 255.0
        light = exposure * where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)
        mapped = light / (1.0 + light)
        encoded = where(mapped <= 0.0031308, 12.92 * mapped, 1.055 * mapped ** {1 / 2.4} - 0.055)
        result = round(255.0 * encoded)
    """, largest=8 * Mi, has_math=True, result_dtype="uint8"),
    Formula("damped_waves", waves, "result = exp(-decay * time) * sin(frequency * time)",
            largest=8 * Mi, has_math=True),
    Formula("heat_index", lambda n, dtype: arrays(n, dtype, t=(60, 115), rh=(5, 100)), """
        mild = 0.5 * (t + 61.0 + (t - 68.0) * 1.2 + rh * 0.094)
        dry = -42.379 + t * (2.04901523 - 0.00683783 * t)
        linear = 10.14333127 + t * (0.00122874 * t - 0.22475541)
        squared = -0.05481717 + t * (0.00085282 - 0.00000199 * t)
        hot = dry + rh * (linear + rh * squared)
        less = (13.0 - rh) / 4.0 * sqrt(abs(17.0 - abs(t - 95.0)) / 17.0)
        more = (rh - 85.0) / 10.0 * (87.0 - t) / 5.0
        lowered = where((rh < 13.0) & (t > 80.0) & (t < 112.0), hot - less, hot)
        raised = where((rh > 85.0) & (t > 80.0) & (t < 87.0), hot + more, lowered)
        result = where(mild + t < 160.0, mild, raised)
    """, largest=8 * Mi, scale=1000),
    Formula("evi", bands, """
        n = nir * 0.0001
        r = red * 0.0001
        b = blue * 0.0001
        result = where(cloud, nan, 2.5 * (n - r) / (n + 6.0 * r - 7.5 * b + 1.0))
    """, largest=16 * Mi),
    Formula("adam_step", moments, f"""
        m = 0.9 * m + {1 - 0.9} * gradient
        v = 0.999 * v + {1 - 0.999} * gradient**2
        weights = weights - {0.001 / (1 - 0.9**10)} * m / (sqrt(v / {1 - 0.999**10}) + 1.0e-08)
    """, ("weights", "m", "v"), 16 * Mi, updates=True),
    Formula("gray_scott", lambda n, dtype: arrays(square(n, 2), dtype, u=(0, 1), v=(0, 0.5)), """
        next_u = u0 + 0.16 * (u0_up + u0_down + u0_left + u0_right - 4.0 * u0) \
            - u0 * v0 * v0 + 0.035 * (1.0 - u0)
        next_v = v0 + 0.08 * (v0_up + v0_down + v0_left + v0_right - 4.0 * v0) \
            + u0 * v0 * v0 - 0.095 * v0
    """, ("next_u", "next_v"), neighbours={
        f"{plane}0{side}": (plane, *offset) for plane in "uv" for side, offset in CROSS.items()
    }),
    Formula("streamed_and_collided", lambda n, dtype: {
        "lattice": uniform((9, *square(n, 9)), dtype, 0.05, 0.15), "omega": 1.7
    }, collision(), tuple(f"g{k}" for k in range(9)), into="lattice_step", neighbours={
        f"f{k}": (f"lattice[{k}]", -cy, -cx) for k, (cy, cx) in enumerate(constant("VELOCITIES"))
    }),
    Formula("darkest_neighbour", lambda n, dtype: arrays(square(n), dtype, image=(0, 1)), """
        upper = minimum(minimum(p0, p1), minimum(p2, p3))
        result = minimum(minimum(upper, p4), minimum(minimum(p5, p6), minimum(p7, p8)))
    """, into="erode_inside", border=1, neighbours={
        f"p{k}": ("image", k // 3 - 1, k % 3 - 1) for k in range(9)
    }),
    Formula("weighted_sum", lambda n, dtype: arrays(n, dtype, a=(-8, 8), b=(-8, 8)),
            "result = 2.0 * a + 3.0 * b", scale=40),
    Formula("polynomial", lambda n, dtype: arrays(n, dtype, x=(-1, 1)),
            "result = (((((0.5 * x - 1.5) * x + 2.5) * x - 3.5) * x + 4.5) * x - 5.5) * x + 6.5",
            scale=10),
    Formula("calibrate", counts, "result = where(valid, (1.0 * counts - dark) * gain, 0.0)",
            largest=16 * Mi),
    Formula("standardise", rows, "result = (x - mean) / deviation * weight", largest=16 * Mi),
    Formula("blend", pixels, "result = alpha * front * tint + (1.0 - alpha) * back",
            largest=16 * Mi),
]
# fmt: on
