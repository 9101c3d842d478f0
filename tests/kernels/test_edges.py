"""Operands that chance hardly ever gives: equal ones, and multiples of a divisor."""

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing.numbers import converted, exact, is_float
from lanewise.testing.references import find_reference
from lanewise.testing.values import special

COMPARISONS = ["eq", "ne", "lt", "le"]
DIVISIONS = ["floor_divide", "remainder", "divmod", "fmod"]
SHIFTS = ["left_shift", "right_shift"]


def check(op, dtype, *operands):
    with np.errstate(all="ignore"):
        expected = np.array(find_reference(op, dtype)(*operands))
        for kernel in lw.kernels(op, dtype):
            np.testing.assert_array_equal(kernel(*operands), expected, kernel.name, strict=True)


def dtypes_of(op):
    return [kernel.dtype for kernel in lw.kernels(op, variant="scalar")]


def around(rng, values, dtype):
    return converted(values + rng.integers(-1, 2, len(values)).astype(object), dtype)


@pytest.mark.parametrize("op", [*COMPARISONS, *DIVISIONS, *SHIFTS, "power"])
def test_every_pair_of_bytes(op):
    for dtype in {np.dtype(np.uint8), np.dtype(np.int8)} & set(dtypes_of(op)):
        values = np.arange(256).astype(dtype)
        check(op, dtype, np.repeat(values, 256), np.tile(values, 256))
        for constant in values.tolist():
            check(f"{op}c", dtype, values, constant)


@pytest.mark.parametrize("op", COMPARISONS)
def test_comparing_with_a_constant_that_occurs(op):
    for dtype in dtypes_of(op):
        x = special(np.random.default_rng(1), 12, dtype)
        for name in [f"{op}c"] if op in ("eq", "ne") else [f"{op}c", f"r{op}c"]:
            for constant in x.tolist():
                check(name, dtype, np.tile(x, 11), constant)


@pytest.mark.parametrize("op", [*COMPARISONS, "gt", "ge"])
def test_int64_with_a_uint64_of_nearly_the_same_bits(op):
    rng, signed, unsigned = np.random.default_rng(2), np.dtype(np.int64), np.dtype(np.uint64)
    x = special(rng, 2000, signed)
    check(f"{op}_u64", signed, x, around(rng, exact(x.view(unsigned)), unsigned))


@pytest.mark.parametrize("op", DIVISIONS)
def test_dividends_next_to_a_multiple(op):
    rng = np.random.default_rng(3)
    for dtype in dtypes_of(op):
        if is_float(dtype):
            b = rng.standard_normal(4000).astype(dtype)
            check(op, dtype, b * np.rint(rng.standard_cauchy(len(b)) ** 5).astype(dtype), b)
            continue
        # 64-bit lanes take another way when all in a vector are below 2^50 or 2^51.
        for dropped in (0, 12, 13, 14) if dtype.itemsize == 8 else (0,):
            a, b = (special(rng, 2000, dtype) >> dtype.type(dropped) for _ in range(2))
            multiples = exact(a) - exact(a) % exact(np.where(b == 0, 1, b))
            check(op, dtype, around(rng, multiples, dtype), b)
        a = exact(special(rng, 100, dtype))
        for divisor in filter(None, special(rng, 100, dtype).tolist()):
            check(f"{op}c", dtype, around(rng, a - a % divisor, dtype), divisor)


@pytest.mark.parametrize("op", SHIFTS)
def test_every_count_of_a_shift(op):
    for dtype in dtypes_of(op):
        counts = np.arange(-2, 67).astype(dtype)
        x = special(np.random.default_rng(4), 20 * len(counts), dtype)
        check(op, dtype, x, np.tile(counts, 20))
        for count in counts.tolist():
            check(f"{op}c", dtype, x[:70], count)
