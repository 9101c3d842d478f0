"""Sines, cosines and tangents of reduced angles, in radians and in half turns."""

from collections.abc import Iterator
from dataclasses import replace

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Function, Polynomial, minimax, rounded
from ..widths import in_both_widths

SINE_DEGREE = {"float": 2, "double": 5}
UNREFINED_BELOW = mpf(2) ** -60
TANGENT_DEGREE = {"float": 3, "double": 8}
# How far the rounding of 2/pi lets a reduced angle pass the end of its interval.
OVERSHOOT = {"float": mpf("0.006"), "double": mpf("0.0001")}


def tail(
    function: Function, head: Function, power: int, end: mpf, degree: int, ctype: str
) -> Polynomial:
    """The P with function(r) = head(r) + r^power P(r^2) up to `end`, by relative error."""

    def scale(z: mpf) -> mpf:
        return mp.sqrt(z) ** power

    return minimax(
        lambda z: (function(mp.sqrt(z)) - head(mp.sqrt(z))) / scale(z),
        (0, end**2),
        degree,
        DIGITS[ctype],
        weight=lambda z: scale(z) / function(mp.sqrt(z)),
    )


def in_radians(ctype: str) -> Iterator[str]:
    end, degree = mp.pi / 4 + OVERSHOOT[ctype], SINE_DEGREE[ctype]
    sin = tail(lambda r: -mp.sin(r), lambda r: -r, 3, end, degree, ctype)
    cos = tail(mp.cos, lambda r: 1 - r**2 / 2, 4, end, degree, ctype)
    tan = tail(mp.tan, lambda r: r, 3, end - mp.pi / 8, TANGENT_DEGREE[ctype], ctype)
    yield declare_polynomial(ctype, "sin_tail", sin, "(r - sin r) / r^3, in r^2.")
    yield declare_polynomial(ctype, "cos_tail", cos, "(cos r - 1 + r^2/2) / r^4, in r^2.")
    yield declare_polynomial(ctype, "tan_tail", tan, "(tan r - r) / r^3, in r^2.")


def in_half_turns(ctype: str) -> Iterator[str]:
    pi, bend = (rounded(value, DIGITS[ctype]) for value in (mp.pi, mp.pi**2 / 2))
    end, degree = mpf(1) / 4, SINE_DEGREE[ctype]

    def beyond_pi(function: Function, end: mpf, degree: int) -> Polynomial:
        """Its constant is not fitted, because subnormal results have no error to spare."""
        fit = tail(function, lambda f: mp.pi * f, 3, end, degree, ctype)
        return replace(fit, coefficients=[mp.pi - pi, *fit.coefficients])

    sin = beyond_pi(mp.sinpi, end, degree)
    cos = tail(lambda f: -mp.cospi(f), lambda f: bend * f**2 - 1, 2, end, degree + 1, ctype)
    tan = beyond_pi(lambda f: mp.tan(mp.pi * f), end / 2, TANGENT_DEGREE[ctype])
    yield declare(ctype, "pi_rounded", pi, "pi.")
    yield declare(ctype, "half_pi_squared", bend, "pi^2 / 2.")
    yield declare_polynomial(ctype, "sinpi_rest", sin, "sin(pi f) / f - pi_rounded, in f^2.")
    yield declare_polynomial(
        ctype, "cospi_rest", cos, "(1 - cos(pi f)) / f^2 - half_pi_squared, in f^2."
    )
    yield declare_polynomial(ctype, "tanpi_rest", tan, "tan(pi f) / f - pi_rounded, in f^2.")
    yield declare(ctype, "tanpi_unrefined_below", UNREFINED_BELOW, "Of pi f.")


def rough() -> Iterator[str]:
    overshoot = OVERSHOOT["float"]
    sin = tail(mp.sin, lambda r: r, 3, mp.pi / 2 + overshoot, 1, "float")
    cot = tail(lambda r: r * mp.cot(r), lambda _: 1, 2, mp.pi / 4 + overshoot, 1, "float")
    yield declare_polynomial("float", "rough_sin_tail", sin, "(sin r - r) / r^3, in r^2.")
    yield declare_polynomial("float", "rough_cot_tail", cot, "(r cot r - 1) / r^2, in r^2.")


def declarations() -> Iterator[str]:
    yield from in_both_widths(in_radians)
    yield from in_both_widths(in_half_turns)
    yield from rough()


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    return {"tanpi": [UNREFINED_BELOW / mp.pi]}
