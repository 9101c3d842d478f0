"""dispatch.py CALLS VARIANT ...: this CPU has exactly these variants, and the best one runs."""

import sys

import lanewise as lw
import numpy as np
from kernel_calls import repeat

calls, *expected = sys.argv[1:]
assert lw.variants() == expected, lw.variants()
assert lw.get_variant() == expected[0], lw.get_variant()
for lacking in {"avx512", "avx2"} - set(expected):
    with np.testing.assert_raises_regex(ValueError, "cannot run here"):
        lw.use_variant(lacking)

repeat(calls, expected[0])
# The executor and the pool.
x = np.arange(1 << 20, dtype=np.int32)[::-2]
np.testing.assert_array_equal(lw.add(x, 0.5, clamp=(9, None)), np.maximum(x + 0.5, 9))
np.testing.assert_array_equal(lw.roll(x, 12345), np.roll(x, 12345))
print("variants:", *expected)
