"""Check that this CPU has exactly the variants named, and that the best one's kernels run."""

import sys

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing import KernelTester

expected = sys.argv[1:]
assert lw.variants() == expected, lw.variants()
assert lw.get_variant() == expected[0], lw.get_variant()
for lacking in {"avx512", "avx2"} - set(expected):
    with pytest.raises(ValueError, match="cannot run here"):
        lw.use_variant(lacking)

for kernel in lw.kernels(variant=expected[0]):
    KernelTester().seed(0).iterations(1).special_values().test(kernel)
# The executor and the pool.
x = np.arange(1 << 20, dtype=np.int32)[::-2]
np.testing.assert_array_equal(lw.add(x, 0.5, clamp=(9, None)), np.maximum(x + 0.5, 9))
print("variants:", *expected)
