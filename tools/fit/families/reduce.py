"""pi/2 and 2/pi, in the parts that reduce an angle of any size."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare
from ..minimax import DIGITS, split
from ..widths import in_both_widths

NEAR_LIMIT = {"float": mpf(2) ** 17, "double": mpf(2) ** 38}
# The exponent at which each entry of far_turns starts.
GROUPS = {"float": range(1, 128, 16), "double": range(1, 1024, 32)}


def quarter_turns(exponent: int) -> mpf:
    """2^exponent radians in quarter turns, less the nearest number of whole turns."""
    with mp.extraprec(abs(exponent)):
        turns = mp.ldexp(1 / (2 * mp.pi), exponent)
        return 4 * (turns - mp.nint(turns))


def fixed_point_parts(value: mpf, *fraction_bits: int) -> list[mpf]:
    """Parts that sum to about the value, each with so many bits after the point."""
    parts: list[mpf] = []
    for bits in fraction_bits:
        parts.append(mp.ldexp(mp.nint(mp.ldexp(value - mp.fsum(parts), bits)), -bits))
    return parts


def positive_parts(value: mpf, digits: int) -> list[mpf]:
    """Three parts, of which the first two are rounded down."""
    first = mp.fadd(value, 0, prec=digits, rounding="d")
    second = mp.fsub(value, first, prec=digits, rounding="d")
    return [first, second, value - first - second]


def far_turns_of_float() -> str:
    spacings = [exponent - 23 for exponent in GROUPS["float"]]
    rows = [split(mp.ldexp(quarter_turns(spacing), -spacing), 53, 53) for spacing in spacings]
    return declare(
        "double",
        "far_turns",
        list(zip(*rows, strict=True)),
        "2/pi as hi and lo, less what makes whole turns of any float32 with a biased exponent of "
        "128 + 16 i or more.",
    )


def far_turns_of_double() -> str:
    spacings = [exponent - 52 for exponent in GROUPS["double"]]
    rows = [fixed_point_parts(quarter_turns(spacing), 51, 102, 154, 207) for spacing in spacings]
    return declare(
        "double",
        "far_turns",
        [[row[:2] for row in rows], [row[2:] for row in rows]],
        "2/pi times the spacing of float64 at a biased exponent of 1024 + 32 i, modulo 4, in two "
        "pairs of parts. The parts end 51, 102, 154 and 207 bits after the point.",
    )


def for_width(ctype: str) -> Iterator[str]:
    yield declare(ctype, "two_over_pi", 2 / mp.pi, "2/pi.")
    yield declare(
        ctype,
        "half_pi_parts",
        positive_parts(mp.pi / 2, DIGITS[ctype]),
        "pi/2 as a sum. Subtracting 0 times a positive part keeps the sign of -0.",
    )
    comment = "Up to here, three parts of pi/2 leave enough digits of even the smallest remainder."
    yield declare(ctype, "near_angle_limit", NEAR_LIMIT[ctype], comment)
    yield far_turns_of_float() if ctype == "float" else far_turns_of_double()


def declarations() -> Iterator[str]:
    yield declare("double", "half_pi_twofold", split(mp.pi / 2, 53, 53), "pi/2 as hi, lo.")
    yield from in_both_widths(for_width)


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    """Where the exact reduction takes over, and where it moves to the next digits of 2/pi."""
    starts = [mp.ldexp(1, exponent) for exponent in GROUPS[ctype]]
    return {"angles": [NEAR_LIMIT[ctype], *(x for x in starts if x > NEAR_LIMIT[ctype])]}
