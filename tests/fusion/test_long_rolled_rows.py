"""A generated kernel reads long rolled rows in place, in pieces that end where they wrap."""

import lanewise as lw
import numpy as np
import pytest
from support.arrays import assert_same


@pytest.mark.parametrize("shape", [(9001,), (1, 1030), (7, 1100), (3, 5, 1500), (4, 20_000)])
def test_long_rolled_rows(shape, generate_after, rng, rounds):
    generate_after(0)
    axes = tuple(range(len(shape)))
    for _ in rounds(6):
        shifts = [tuple(rng.choice([-1, 0, 1, 2, 700], len(shape))) for _ in range(4)]

        def stencil(u, shifts=shifts):
            a, b, c, d = (np.roll(u, shift, axes) for shift in shifts)
            return (u - a) * b + np.maximum(c, 0.5) / d

        u = rng.random((*shape[:-1], shape[-1] + 3), np.float32)[..., 3:]
        for x in (u, u.copy(), u[::-1]):
            assert_same(lw.fuse(stencil)(x), stencil(x), shifts)
