"""Partial sums of chunks give the bits of the whole array's sum and mean."""

import lanewise as lw
import numpy as np
from lanewise._partial_sums import KEPT, merged, partial_sum, rounded
from support.arrays import FLOATS, NUMERIC, assert_same, describe, pick
from support.reductions import hard_values


def test_chunks_make_no_difference(rng, rounds):
    for _ in rounds(300):
        shape = (pick(rng, [2, 9, 300]), *pick(rng, [(), (3,), (5, 14)]))
        x, kind = hard_values(rng, shape, pick(rng, [*NUMERIC, *FLOATS[2:] * 5]))
        chunks = np.split(x, np.sort(rng.integers(len(x) + 1, size=4)))
        parts = [partial_sum(chunk, 0) for chunk in chunks]
        total = merged([merged(parts[3:]), merged(parts[:3])])
        dtype, context = pick(rng, FLOATS), f"{kind} {describe(x)}"
        assert_same(rounded(total, dtype), lw.sum(x, 0, dtype=dtype), context)
        assert_same(rounded(total, dtype, total[KEPT]), lw.mean(x, 0, dtype=dtype), context)


def test_what_is_skipped_is_not_counted():
    partial = partial_sum(np.array([[1, np.nan, 2], [np.nan] * 3]), 1, keepdims=True, skip=np.nan)
    assert partial.shape == (4, 2, 1)
    assert_same(rounded(partial, "f4", partial[KEPT]), np.float32([[1.5], [np.nan]]))
