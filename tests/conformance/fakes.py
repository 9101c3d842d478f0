"""Correctly rounded stand-ins for kernels, and ways to break them."""

import numpy as np
from lanewise.conformance import find_row
from lanewise.conformance.ulp import Exact, measure


def correct(name, dtype="float32"):
    row = find_row(name, dtype)
    fmt = row.format

    def result(operands, index, kind, reference):
        if kind == "i":
            return np.nan_to_num(reference).astype(np.int32)
        if kind == "n":
            return (fmt.narrow(np.nan).view(fmt.unsigned) | operands[0]).view(fmt.dtype)
        exact = row.exact(operands, index) if row.mpfr else Exact.from_floats(reference)
        return fmt.narrow(measure(reference, exact, fmt).rounded)

    @np.errstate(all="ignore")
    def function(*operands):
        kinds = enumerate(zip(row.results, row.references(operands), strict=True))
        results = tuple(result(operands, index, *pair) for index, pair in kinds)
        return results if len(results) > 1 else results[0]

    return function


def broken(name, damage, dtype="float32"):
    """The correct function, followed by damage(result, *operands)."""
    function = correct(name, dtype)
    return lambda *operands: damage(function(*operands), *operands)


def step(values, steps):
    """Move the finite, non-zero values away from zero by so many representable numbers."""
    is_plain = np.isfinite(values) & (values != 0)
    return np.where(is_plain, find_row("fabs", values.dtype).format.nudge(values, steps), values)


def wrong_at(name, operands, value, dtype="float32"):
    """The correct function, except that it returns `value` for these operands."""

    def damage(result, *given):
        hit = np.all([x == point for x, point in zip(given, operands, strict=True)], axis=0)
        result[hit] = value
        return result

    return broken(name, damage, dtype)
