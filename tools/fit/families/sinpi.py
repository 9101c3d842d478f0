"""sin(pi f) for |f| <= 1/2 in float64, which the gamma functions reflect with."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import minimax, split

SQUARES = (mpf(0), mpf(1) / 4)


def sinpi_over_f(z: mpf) -> mpf:
    return mp.pi * mp.sincpi(mp.sqrt(z))


def declarations() -> Iterator[str]:
    head = [split(mp.pi, 53, 53), split(-(mp.pi**3) / 6, 53, 53)]
    linear, cubic = map(mp.fsum, head)
    tail = minimax(
        lambda z: (sinpi_over_f(z) - linear - cubic * z) / z**2,
        SQUARES,
        6,
        53,
        weight=lambda z: z**2 / sinpi_over_f(z),
    )
    yield declare("double", "sinpi_head", head, "The coefficients of f and f^3, each as hi, lo.")
    yield declare_polynomial("double", "sinpi_tail", tail, "The other terms over f^5, in f^2.")
    rough = minimax(sinpi_over_f, SQUARES, 6, 53)
    yield declare_polynomial("double", "sinpi_rough", rough, "sin(pi f) / f, in f^2.")
