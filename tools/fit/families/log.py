"""Tables and polynomials for the logarithms.

A table splits the mantissas [1, 2) into intervals, and holds for each a number close to their
reciprocal, so short that r = mantissa * inverse - 1 is exact, and minus its logarithm in two parts.
"""

from collections.abc import Iterator
from itertools import chain, pairwise

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Function, Polynomial, minimax, rounded, split
from ..widths import in_both_widths

Interval = tuple[mpf, mpf]

# High parts have so many bits after the point, which keeps their sum with an exponent exact.
FRACTION_BITS = {"float": 16, "double": 42}
BASES = {"log": mp.e, "log2": 2, "log10": 10}
# The fine table's index is mantissa * FINE_STEPS, rounded: its end intervals are half as long.
FINE_STEPS = 31
COARSE_EDGES = [1 + mpf(i) / 16 for i in range(17)]
FINE_EDGES = [(i + mpf(0.5)) / FINE_STEPS for i in range(FINE_STEPS, 2 * FINE_STEPS)]


def reach(interval: Interval, inverse: mpf) -> mpf:
    """The largest |r|."""
    return max(abs(end * inverse - 1) for end in interval)


def share(interval: Interval, inverse: mpf) -> mpf:
    """The most that |r| can be of the logarithm, which is least for x on either side of 1."""
    return max(abs(end * inverse - 1) / min(mp.log(end), mp.log(2 / end)) for end in interval)


def exact_inverses(interval: Interval) -> list[mpf]:
    """With so many bits after the point, r is a float while it is below 2^(1 - bits)."""
    return [
        inverse
        for bits in range(5, 9)
        for inverse in (mpf(n) / 2**bits for n in range(2 ** (bits - 1), 2**bits))
        if reach(interval, inverse) <= mpf(2) ** (1 - bits)
    ]


def coarse_inverses() -> list[mpf]:
    """Where r would be more than half of the result, the table's logarithm must cancel instead."""
    inner = pairwise(COARSE_EDGES[1:15])
    best = [min((share(span, c), c) for c in exact_inverses(span))[1] for span in inner]
    return [mpf(1), *best, mpf(0.5), mpf(0.5)]


def fine_inverses() -> tuple[list[mpf], mpf]:
    """In the order of the index's low bits, and the largest |r|."""
    inner = list(pairwise(FINE_EDGES))
    best = [min((reach(span, c), c) for c in exact_inverses(span)) for span in inner]
    return [*(c for _, c in best), mpf(0.5), mpf(1)], max(best)[0]


def high_and_low(ctype: str, values: list[mpf], to_whole: Function) -> list[list[mpf]]:
    unit = mpf(2) ** -FRACTION_BITS[ctype]
    high = [to_whole(value / unit) * unit for value in values]
    return [high, [value - part for value, part in zip(values, high, strict=True)]]


def coarse(ctype: str) -> Iterator[str]:
    digits, inverses, interval = DIGITS[ctype], coarse_inverses(), (mpf(-1) / 16, mpf(1) / 16)
    degree = {"float": 3, "double": 9}[ctype]
    yield declare(ctype, "log_inverse", inverses, "For 16 equal intervals.")
    for name, base in BASES.items():
        logarithms = [mp.log(1 / c) / mp.log(base) for c in inverses]
        # No low part is negative, so that an infinite exponent times both parts adds up.
        table = high_and_low(ctype, logarithms, mp.floor)
        yield declare(ctype, f"{name}_table", table, f"-{name}(inverse): high, low.")

    fit = minimax(
        lambda r: (mp.log1p(r) - r) / r**2, interval, degree, digits, lambda r: r * r / mp.log1p(r)
    )
    yield declare_polynomial(ctype, "log_tail", fit, "(log(1 + r) - r) / r^2.")
    for name in ("log2", "log10"):
        yield from scaled_series(ctype, name, interval, degree + 1)


def scaled_series(ctype: str, name: str, interval: Interval, degree: int) -> Iterator[str]:
    scale = 1 / mp.log(BASES[name])
    slope = rounded(scale, DIGITS[ctype])
    fit = minimax(
        lambda r: scale * mp.log1p(r) / r - slope,
        interval,
        degree,
        DIGITS[ctype],
        lambda r: r / (scale * mp.log1p(r)),
    )
    yield declare(ctype, f"{name}_slope", slope, f"{name}(e).")
    yield declare_polynomial(ctype, f"{name}_tail", fit, f"{name}(1 + r) / r - slope.")


def fine(ctype: str) -> Iterator[str]:
    digits, (inverses, largest) = DIGITS[ctype], fine_inverses()
    yield declare(ctype, "log2_fine_inverse", inverses, f"|r| <= {float(largest):.4f}.")
    table = high_and_low(ctype, [mp.log(1 / c) / mp.ln2 for c in inverses], mp.nint)
    yield declare(ctype, "log2_fine_table", table, "-log2(inverse): high, low.")

    head = [rounded(1 / mp.ln2, digits), rounded(-0.5 / mp.ln2, digits)]
    fit = minimax(
        lambda r: mp.log1p(r) / (r * mp.ln2) - head[0] - head[1] * r,
        (-largest, largest),
        {"float": 4, "double": 9}[ctype],
        digits,
        lambda r: mp.ln2,
    )
    constant, *rest = fit.coefficients
    yield declare(ctype, "log2_fine_head", head, "The start of log2(1 + r) / r.")
    yield declare(ctype, "log2_fine_offset", constant, "What that lacks at r = 0.")
    yield declare_polynomial(
        ctype, "log2_fine_tail", Polynomial(rest, fit.error), "The rest, over r."
    )
    yield declare(ctype, "log_of_2", split(mp.ln2, digits, digits), "High, low.")


def quick() -> Iterator[str]:
    """For float64 lanes in a source of any dtype."""
    inverses = coarse_inverses()
    table = [inverses, [-mp.log(c) for c in inverses]]
    yield declare("double", "log_quick_table", table, "Inverses, and minus their logarithms.")
    fit = minimax(lambda r: mp.log1p(r) / r, (mpf(-1) / 16, mpf(1) / 16), 7, DIGITS["double"])
    yield declare_polynomial("double", "log_quick_series", fit, "log(1 + r) / r.")


def rough() -> Iterator[str]:
    """The chord of log2(1 + f) is f, so the rest has the roots 0 and 1."""

    def bulge(f: mpf) -> mpf:
        return (mp.log1p(f) / mp.ln2 - f) / (f * f - f)

    def weight(f: mpf) -> mpf:
        return (f * f - f) * mp.ln2 / min(mp.log1p(f), mp.ln2 - mp.log1p(f))

    for name, degree in (("log2_rough_bulge", 3), ("log2_power_bulge", 6)):
        fit = minimax(bulge, (mpf(0), mpf(1)), degree, DIGITS["float"], weight)
        yield declare_polynomial("float", name, fit, "(log2(1 + f) - f) / (f^2 - f).")
    yield declare("float", "log10_of_2", mp.log10(2), "log10(2).")


def declarations() -> Iterator[str]:
    yield f"enum {{ LOG_FINE_STEPS = {FINE_STEPS} }};"
    yield from in_both_widths(lambda ctype: chain(coarse(ctype), fine(ctype)))
    yield from quick()
    yield from rough()
    ln2 = split(mp.ln2, DIGITS["double"], DIGITS["double"])
    yield declare("double", "log_of_2_f64", ln2, "High, low.")


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    """In the binades around 1, where the table's logarithm cancels."""
    edges = [mp.ldexp(edge, power) for power in (-1, 0, 1) for edge in COARSE_EDGES]
    return {
        "log": edges,
        "log1p": [edge - 1 for edge in edges],
        "pow": [mp.ldexp(edge, power) for power in (-1, 0) for edge in FINE_EDGES],
    }
