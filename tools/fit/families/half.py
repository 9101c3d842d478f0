"""The short polynomials of float16."""

from collections.abc import Iterator
from fractions import Fraction

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Function, minimax

ERF_LIMIT, ERFC_LIMIT = mpf(11) / 4, mpf(17) / 4


def _fit(
    name: str,
    comment: str,
    function: Function,
    interval: tuple[mpf, mpf],
    degree: int,
    weight: Function | None = None,
) -> str:
    fit = minimax(function, interval, degree, DIGITS["float"], weight)
    return declare_polynomial("float", name, fit, comment)


def _of_root(function: Function) -> Function:
    return lambda square: function(mp.sqrt(square))


def _root(name: str, n: int, degree: int) -> Iterator[str]:
    comment = f"m^({Fraction(1, n)}) for m in [1, 2]."
    yield _fit(f"{name}_mantissa", comment, lambda m: m ** (mpf(1) / n), (mpf(1), mpf(2)), degree)
    powers = {round(8 * j / abs(n)): mp.root(2**j, abs(n)) for j in range(abs(n))}
    table = [powers.get(eighths - 1, mpf(1)) for eighths in range(8)]
    yield declare("float", f"{name}_powers", table, f"2^(j/{abs(n)}), at 1 + 8j/{abs(n)} rounded.")


def declarations() -> Iterator[str]:
    half, zero, one = mpf(0.5), mpf(0), mpf(1)
    yield _fit("exp2_slope", "(2^r - 1) / r.", lambda r: mp.powm1(2, r) / r, (-half, half), 3)
    yield _fit(
        "log2_bulge",
        "(log2(1 + f) - f) / (f^2 - f).",
        lambda f: (mp.log(1 + f, 2) - f) / (f * f - f),
        (zero, one),
        4,
        lambda f: (f * f - f) / min(mp.log(1 + f, 2), 1 - mp.log(1 + f, 2)),
    )

    head = mp.floor(mp.ldexp(mp.pi, 22)) / 2**22
    comment = "Both are positive, which keeps the sign of a zero."
    yield declare("float", "pi_parts", [head, mp.pi - head], comment)
    sine, cotangent = _of_root(mp.sinc), _of_root(lambda r: r * mp.cot(r))
    yield _fit("sin_ratio", "sin(r) / r, in r^2.", sine, (zero, (mp.pi / 2 + 0.01) ** 2), 3)
    yield _fit("cot_ratio", "r cot r, in r^2.", cotangent, (zero, (mp.pi / 4 + 0.01) ** 2), 2)
    arctangent = _of_root(lambda t: mp.atan(t) / t)
    yield _fit("atan_ratio", "atan(t) / t, in t^2.", arctangent, (zero, one), 4)
    yield _fit(
        "acos_slope",
        "(acos(a) / sqrt(1 - a) - pi/2) / a.",
        lambda a: (mp.acos(a) / mp.sqrt(1 - a) - mp.pi / 2) / a,
        (zero, one),
        4,
        lambda a: a * mp.sqrt(1 - a) / min(mp.asin(a), mp.acos(a)),
    )

    yield declare("float", "erf_limit", ERF_LIMIT, "Past here erf rounds to 1.")
    error_function = _of_root(lambda x: mp.erf(x) / x)
    yield _fit("erf_ratio", "erf(x) / x, in x^2.", error_function, (zero, ERF_LIMIT**2), 8)
    yield declare("float", "erfc_limit", ERFC_LIMIT, "Past here erfc and gelu's tail round to 0.")
    yield _fit(
        "erfc_slope",
        "log2(erfc(a)) / a.",
        lambda a: mp.log(mp.erfc(a), 2) / a,
        (zero, ERFC_LIMIT),
        5,
        lambda a: a * mp.ln2 * min(1, mp.ldexp(mp.erfc(a), 15)),  # Subnormals have fewer digits.
    )
    yield from _root("cbrt", 3, 4)
    yield from _root("rsqrt", -2, 5)
