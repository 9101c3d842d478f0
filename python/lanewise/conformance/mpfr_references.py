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


def sigmoid(mp: Context, x: float | Mpfr) -> Mpfr:
    """The exponential is the one that cannot overflow."""
    if x < 0:
        return mp.div(mp.exp(x), mp.add(1.0, mp.exp(x)))
    return mp.div(1.0, mp.add(1.0, mp.exp(mp.minus(x))))


def _gated(mp: Context, x: float, gate: Mpfr) -> Mpfr:
    return _exactly(mp, -0.0) if x == -math.inf else mp.mul(x, gate)


def silu(mp: Context, x: float) -> Mpfr:
    return _gated(mp, x, sigmoid(mp, x))


def gelu_tanh(mp: Context, x: float) -> Mpfr:
    cubic = mp.fma(mp.div(44715.0, 1e6), mp.pow(x, 3.0), x)
    return _gated(mp, x, sigmoid(mp, mp.mul(mp.sqrt(mp.div(8.0, mp.const_pi())), cubic)))


def ndtr(mp: Context, x: float) -> Mpfr:
    return mp.div(mp.erfc(mp.div(-x, mp.sqrt(2.0))), 2.0)


def gelu(mp: Context, x: float) -> Mpfr:
    return _gated(mp, x, ndtr(mp, x))


def logit(mp: Context, p: float) -> Mpfr:
    if p > 0.25:
        return mp.mul(mp.atanh(mp.fms(2.0, p, 1.0)), 2.0)
    return mp.log(mp.div(p, mp.sub(1.0, p)))


def _log_sum(mp: Context, x: float, y: float, log_base: float | Mpfr) -> Mpfr:
    if math.isnan(x) or math.isnan(y):
        return _exactly(mp, math.nan)
    lesser, greater = sorted((x, y))
    if math.isinf(greater):
        return _exactly(mp, greater)
    ratio = mp.exp(mp.mul(mp.sub(lesser, greater), log_base))
    return mp.add(greater, mp.div(mp.log1p(ratio), log_base))


def logaddexp(mp: Context, x: float, y: float) -> Mpfr:
    return _log_sum(mp, x, y, 1.0)


def logaddexp2(mp: Context, x: float, y: float) -> Mpfr:
    return mp.add(x, 1.0) if x == y else _log_sum(mp, x, y, mp.const_log2())


def softplus(mp: Context, x: float) -> Mpfr:
    return logaddexp(mp, x, 0.0)


def log_sigmoid(mp: Context, x: float) -> Mpfr:
    return mp.minus(softplus(mp, -x))
