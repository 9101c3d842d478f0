"""References for the functions that gmpy2 lacks. Each takes a context and Python numbers.

Arguments are reduced exactly first, and results that a float can hold come out exact.
"""

import math
from typing import Any

Context = Any
Mpfr = Any


def _exactly(mp: Context, value: float) -> Mpfr:
    return mp.mul(value, 1.0)


def _half_turns(x: float) -> tuple[float, float]:
    """(r, (-1)**n) for x = n + r with |r| <= 1/2."""
    whole = round(x)
    return x - whole, -1.0 if whole & 1 else 1.0


def deg2rad(mp: Context, x: float) -> Mpfr:
    return mp.div(mp.mul(mp.const_pi(), x), 180)


def rad2deg(mp: Context, x: float) -> Mpfr:
    return mp.div(mp.mul(x, 180), mp.const_pi())


def sinpi(mp: Context, x: float) -> Mpfr:
    if not math.isfinite(x):
        return _exactly(mp, math.nan)
    rest, sign = _half_turns(x)
    if abs(rest) in (0, 0.5):
        return _exactly(mp, 2 * rest * sign if rest else 0 * x)
    return mp.sin(mp.mul(mp.const_pi(), rest * sign))


def cospi(mp: Context, x: float) -> Mpfr:
    if not math.isfinite(x):
        return _exactly(mp, math.nan)
    rest, sign = _half_turns(x)
    if abs(rest) < 0.25:
        return mp.mul(mp.cos(mp.mul(mp.const_pi(), rest)), sign)
    return sinpi(mp, (0.5 - abs(rest)) * sign + 0.0)


def tanpi(mp: Context, x: float) -> Mpfr:
    if math.isfinite(x) and abs(rest := _half_turns(x)[0]) == 0.25:
        return _exactly(mp, 4 * rest)
    return mp.div(sinpi(mp, x), cospi(mp, x))


def asinpi(mp: Context, x: float) -> Mpfr:
    return mp.div(mp.asin(x), mp.const_pi())


def acospi(mp: Context, x: float) -> Mpfr:
    return mp.div(mp.acos(x), mp.const_pi()) if x > 0.5 else mp.sub(0.5, asinpi(mp, x))


def atan2pi(mp: Context, y: float, x: float) -> Mpfr:
    """The angle is measured from the nearest axis, which keeps a tiny distance from it."""
    if math.isnan(x) or math.isnan(y):
        return _exactly(mp, math.nan)
    small, large = sorted((abs(x), abs(y)))
    angle = mp.div(mp.atan2(small, large), mp.const_pi())
    side, up = math.copysign(1, x), math.copysign(1, y)
    if abs(y) > abs(x):
        return mp.fma(angle, -side * up, 0.5 * up)
    return mp.mul(angle, up) if side > 0 else mp.fma(angle, -up, up)


def atanpi(mp: Context, x: float) -> Mpfr:
    return atan2pi(mp, x, 1.0)


def powr(mp: Context, x: float, y: float) -> Mpfr:
    indeterminate = (y == 0 and x in (0, math.inf)) or (x == 1 and math.isinf(y))
    if indeterminate or not x >= 0 or math.isnan(y):
        return _exactly(mp, math.nan)
    return mp.pow(abs(x), y)


def pown(mp: Context, x: float, n: int) -> Mpfr:
    return mp.pow(x, mp.add(n, 0.0))


def rootn(mp: Context, x: float, n: int) -> Mpfr:
    if n == 0 or (x < 0 and n % 2 == 0):
        return _exactly(mp, math.nan)
    if n > 0:
        return mp.rootn(x, n)
    if n > -1100 or x < 0:
        return mp.div(1.0, mp.rootn(x, -n))
    # Such a root can be closer to 1 than a division would notice.
    root = mp.pow(abs(x), mp.div(1.0, n))
    return mp.mul(root, math.copysign(1, x)) if x == 0 and n % 2 else root


def rsqrt(mp: Context, x: float) -> Mpfr:
    return mp.rec_sqrt(x) if x else mp.div(1.0, x)


def lgamma(mp: Context, x: float) -> Mpfr:
    return mp.lgamma(x)[0]


def fdim(mp: Context, x: float, y: float) -> Mpfr:
    return _exactly(mp, 0.0) if x <= y else mp.sub(x, y)


def ldexp(mp: Context, x: float, n: int) -> Mpfr:
    return mp.mul(x, mp.exp2(max(-4000, min(n, 4000))))
