"""C declarations of constants, as exact hexadecimal literals."""

from collections.abc import Sequence
from typing import TypeAlias

from mpmath import mp, mpf

from .minimax import DIGITS, Polynomial, rounded

Values: TypeAlias = mpf | Sequence["Values"]


def declare(ctype: str, name: str, values: Values, comment: str) -> str:
    """A `float` or `double`, or an array of them with any number of dimensions."""
    shape, inner = "", values
    while isinstance(inner, Sequence):
        shape, inner = f"{shape}[{len(inner)}]", inner[0]
    aligned = "_Alignas(64) " if shape and len(values) >= 16 else ""
    return f"// {comment}\n{aligned}static const {ctype} {name}{shape} = {_literal(ctype, values)};"


def declare_polynomial(ctype: str, name: str, fit: Polynomial, comment: str) -> str:
    """The coefficients, lowest first, as v_polynomial takes them."""
    error = f"Error 2^{float(mp.log(fit.error, 2)):.1f}."
    return declare(ctype, name, fit.coefficients, f"{comment} {error}")


def _literal(ctype: str, values: Values) -> str:
    if isinstance(values, Sequence):
        return "{" + ", ".join(_literal(ctype, value) for value in values) + "}"
    digits, _, exponent = float(rounded(values, DIGITS[ctype])).hex().partition("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' if ctype == 'float' else ''}"
