"""A row gives the same bits alone as in any batch, layout, variant and number of threads."""

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing.buffers import GuardedBuffer
from normalisation.rows import (
    FUNCTIONS,
    LENGTHS,
    LONG_LENGTHS,
    NORMS,
    SOFTMAXES,
    hard_rows,
    name_of,
    on_last_axis,
)
from support.arrays import FLOATS, assert_same, describe, pick, random_shape, relaid

each_function = pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)


def factors(rng, function, length, dtype):
    names = {lw.layer_norm: ["weight", "bias"], lw.rms_norm: ["weight"]}.get(function, [])
    return {name: rng.normal(size=length).astype(dtype) for name in names if rng.random() < 0.6}


def batch(rng, function, shape, dtype, **options):
    """Hard rows in a random order, and what each gives alone."""
    rows = hard_rows(rng, shape[-1], dtype)
    alone = np.array([on_last_axis(function, row, **options) for row in rows])
    chosen = rng.integers(len(rows), size=shape[:-1])
    return rows[chosen], alone[chosen]


@each_function
def test_variants_at_the_edges_of_memory(function, rng):
    """Each array touches an unreadable page, and has guard bytes on its other side."""
    buffers = [GuardedBuffer(300_000, rng) for _ in range(4)]

    def placed(buffer, array, at_end):
        start = buffer.end - array.nbytes if at_end else buffer.begin
        flat = buffer.place(array.tobytes("A"), array.dtype, start)
        return flat.reshape(array.shape, order="F" if np.isfortran(array) else "C")

    for dtype in FLOATS[2:]:
        for length in [*LENGTHS, 8200]:
            options = factors(rng, function, length, dtype)
            count = pick(rng, [1, 3, 8, 11, 16, 33] if length < 8000 else [2])
            with lw.use_variant("scalar"):
                x, expected = batch(rng, function, (count, length), dtype, **options)
            for variant in lw.variants():
                for order, at_end in [("C", True), ("F", True), (pick(rng, "CF"), False)]:
                    arrays = [x, np.zeros_like(expected), *options.values()]
                    own_x, out, *own = (
                        placed(buffer, np.asarray(array, order=order), at_end)
                        for buffer, array in zip(buffers, arrays, strict=False)
                    )
                    with lw.use_variant(variant):
                        on_last_axis(
                            function, own_x, **dict(zip(options, own, strict=True)), out=out
                        )
                    context = f"{variant}: {describe(own_x)}"
                    assert_same(out, expected, context)
                    assert_same(own_x, x, context)
                    assert not any(buffer.stray_write() for buffer in buffers[:2]), context


@each_function
def test_batches_and_layouts(function, rng, rounds):
    for _ in rounds(60):
        dtype, length = pick(rng, FLOATS), pick(rng, LENGTHS * 2 + LONG_LENGTHS)
        options = factors(rng, function, length, dtype)
        shape = (*random_shape(rng, 150_000 // length), length)
        x, expected = batch(rng, function, shape, dtype, **options)
        x = relaid(rng, np.asarray(x, order=pick(rng, "CF")))
        options = {name: relaid(rng, factor) for name, factor in options.items()}
        outs = [None, relaid(rng, np.zeros_like(expected))] + [x] * (function is not lw.logsumexp)
        out = pick(rng, outs)
        assert_same(on_last_axis(function, x, **options, out=out), expected, describe(x, out))


@pytest.mark.parametrize("function", SOFTMAXES, ids=name_of)
def test_any_axes(function, rng, rounds):
    for _ in rounds(60):
        shape, dtype = random_shape(rng, 100_000), pick(rng, FLOATS)
        if 0 in shape:
            continue
        kept = int(rng.integers(len(shape) + 1))
        flat = (*shape[:kept], int(np.prod(shape[kept:])))
        rows = (rng.normal(size=flat) * 5).astype(dtype)
        expected = np.asarray(function(rows, -1))
        expected = expected.reshape(
            shape[:kept] + (1,) * len(shape[kept:]) if function is lw.logsumexp else shape
        )
        # The axes of a row keep their order.
        axes = sorted(rng.permutation(len(shape))[kept:].tolist())
        x, expected = (
            np.moveaxis(array, range(kept, len(shape)), axes)
            for array in (rows.reshape(shape), expected)
        )
        x = relaid(rng, x.copy() if rng.random() < 0.7 else x)
        axis = tuple(int(k) - pick(rng, [0, len(shape)]) for k in rng.permutation(axes))
        context = f"{describe(x)} along {axis}"
        if function is lw.logsumexp:
            assert_same(function(x, axis, keepdims=True), expected, context)
            expected = expected.squeeze(axis)
        assert_same(function(x, axis), expected, context)


@each_function
@pytest.mark.parametrize(
    ("shape", "order", "dtype"),
    [
        ((1, 2_300_000), "C", "f4"),
        ((3, 200_001), "C", "f8"),
        ((3, 200_001), "F", "f2"),
        ((40, 9000), "F", "f4"),
        ((9, 20_000), "F", "f8"),
        ((5001, 70), "C", "f4"),
    ],
    ids=str,
)
def test_threads(function, shape, order, dtype, rng, restore_threads):
    x = (rng.random(shape, np.float32) * 9 + pick(rng, [0, 9000])).astype(dtype)
    options = {"weight": x[0, ::-1]} if function in NORMS else {}
    lw.set_num_threads(1)
    expected = on_last_axis(function, x, **options)
    x = np.asarray(x, order=order)
    for threads in (2, 7):
        lw.set_num_threads(threads)
        assert_same(on_last_axis(function, x, **options), expected, f"{threads} threads")
