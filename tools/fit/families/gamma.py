"""log gamma around 2, and what Stirling's formula leaves out from 5/2 on."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Polynomial, minimax, split

DOUBLE = DIGITS["double"]
OFFSETS = (mpf(-1) / 2, mpf(1) / 2)
INVERSE_SQUARES = (mpf(0), mpf(4) / 25)
HALF_LOG_TWO_PI = mp.log(2 * mp.pi) / 2


def secant_slope(t: mpf) -> mpf:
    return mp.loggamma(2 + t) / t


def stirling_remainder(inverse_square: mpf) -> mpf:
    x = 1 / mp.sqrt(inverse_square)
    return x * (mp.loggamma(x) - (x - mpf(1) / 2) * mp.log(x) + x - HALF_LOG_TWO_PI)


def last_finite() -> mpf:
    """The largest double whose log gamma does not round to infinity."""
    overflow = mpf(2) ** 1024 - mpf(2) ** 970
    x = overflow
    for _ in range(40):
        x *= overflow / mp.loggamma(x)
    return mp.fadd(x, 0, prec=DOUBLE, rounding="d")


def declarations() -> Iterator[str]:
    secant = minimax(secant_slope, OFFSETS, 17, [2 * DOUBLE] + [DOUBLE] * 17, weight=lambda _: 1)
    slope, *curvature = secant.coefficients
    constants = {
        "lgamma_slope": (slope, "The slope of log gamma at 2"),
        "stirling_constant": (HALF_LOG_TWO_PI - mpf(1) / 2, "(log(2 pi) - 1) / 2"),
        "log_pi": (mp.log(mp.pi), "log(pi)"),
    }
    for name, (value, meaning) in constants.items():
        yield declare("double", name, split(value, DOUBLE, DOUBLE), f"{meaning}, in two parts.")
    yield declare("double", "octaves_per_unit", 1 / mp.ln2, "log2(e).")
    yield declare("double", "lgamma_last_finite", last_finite(), "lgamma overflows beyond this.")

    yield declare_polynomial(
        "double",
        "lgamma_curvature",
        Polynomial(curvature, secant.error),
        "(lgamma(2 + t) - slope t) / t^2 for |t| <= 1/2.",
    )
    yield declare_polynomial(
        "double",
        "lgamma_secant_rough",
        minimax(secant_slope, OFFSETS, 10, DOUBLE),
        "lgamma(2 + t) / t for |t| <= 1/2.",
    )
    yield declare_polynomial(
        "double",
        "inverse_factorial",
        minimax(lambda t: mp.rgamma(1 + t), OFFSETS, 15, DOUBLE),
        "1 / gamma(1 + t) for |t| <= 1/2.",
    )
    for name, degree in (("stirling_series", 12), ("stirling_series_rough", 4)):
        yield declare_polynomial(
            "double",
            name,
            minimax(stirling_remainder, INVERSE_SQUARES, degree, DOUBLE, weight=mp.sqrt),
            "x (lgamma(x) - Stirling's formula) in powers of 1 / x^2, for x >= 5/2.",
        )
