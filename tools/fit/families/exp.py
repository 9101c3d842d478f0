"""exp, exp2 and exp10: the table of eighth roots of two, and a polynomial for each base."""

from collections.abc import Iterator, Sequence

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Polynomial, minimax, rounded, split
from ..widths import in_both_widths

BASES = {"e": mp.e, "2": mpf(2), "10": mpf(10)}
ROOTS = [mp.root(2**j, 8) for j in range(8)]
NEAR_OCTAVES = {"float": 124, "double": 1020}
CLAMP_RATIO = mpf(5) / 4


def near(ctype: str, base: str) -> mpf:
    """Where the fast path ends."""
    return mp.floor(NEAR_OCTAVES[ctype] * mp.log(2, BASES[base]) + 0.1)


def without_index(powers: Sequence[mpf], sign: int = 1) -> list[mpf]:
    """Take sign * j / 8 from entry j's exponent, read with its mantissa as one fixed-point number.

    The kernel adds the whole count of eighths there, and so need not mask off the index.
    """
    entries = []
    for j, power in enumerate(powers):
        mantissa, exponent = mp.frexp(power)
        fixed_point = exponent + 2 * mantissa - 2 - mpf(sign * j) / 8
        entries.append(mp.ldexp(1 + mp.frac(fixed_point), int(mp.floor(fixed_point))))
    return entries


def _slope(base: mpf, octaves: mpf, degree: int, digits: int) -> Polynomial:
    """(base^r - 1) / r, where base^r is within so many octaves of 1."""
    reach = octaves / mp.log(base, 2)
    return minimax(
        lambda r: mp.powm1(base, r) / r, (-reach, reach), degree, digits, lambda r: r / base**r
    )


def _accurate(ctype: str) -> Iterator[str]:
    digits = DIGITS[ctype]
    powers = [rounded(root, digits) for root in ROOTS]
    errors = [root / power - 1 for root, power in zip(ROOTS, powers, strict=True)]
    yield declare(ctype, "exp_powers", without_index(powers), "2^(j/8), less j/8 in its bits.")
    yield declare(ctype, "exp_power_errors", errors, "2^(j/8) over its rounded value, less 1.")
    yield declare(ctype, "exp_clamp_ratio", CLAMP_RATIO, "Past so many times `near`, b^-x is 0.")
    for name, base in BASES.items():
        octave = mp.log(2, base)
        yield declare(ctype, f"base_{name}_log2", 1 / octave, f"log2({name}).")
        yield declare(
            ctype, f"base_{name}_octave", split(octave, digits, digits), "Its inverse, in parts."
        )
        comment = f"Up to here, {name}^-x / 2 is normal."
        yield declare(ctype, f"base_{name}_near", near(ctype, name), comment)
        fit = _slope(base, mpf(1.004) / 16, 3 if ctype == "float" else 6, digits)
        yield declare_polynomial(ctype, f"base_{name}_slope", fit, f"({name}^r - 1) / r.")
        if ctype == "float":
            fit = _slope(base, mpf(0.5), 2, digits)
            yield declare_polynomial(ctype, f"base_{name}_rough_slope", fit, "Over an octave.")


def declarations() -> Iterator[str]:
    yield from in_both_widths(_accurate)
    powers = without_index([rounded(root, 53) for root in ROOTS])
    yield declare("double", "exp2_coarse_powers", powers, "2^(j/8), less j/8 in its bits.")
    fit = _slope(mpf(2), mpf(1) / 16, 3, 53)
    yield declare_polynomial("double", "exp2_coarse_slope", fit, "(2^r - 1) / r.")


def cells(ctype: str, base: str) -> list[mpf]:
    """The table's first entries and the edges between them, the fast path's end, and the clamp."""
    half_step, end = mp.log(2, BASES[base]) / (2 * len(ROOTS)), near(ctype, base)
    return [*(k * half_step for k in range(1, 4 * len(ROOTS) + 1)), end, CLAMP_RATIO * end]


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    return {"exp": cells(ctype, "e"), "exp2": cells(ctype, "2"), "exp10": cells(ctype, "10")}
