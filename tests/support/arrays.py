"""Random values, shapes and layouts, and a comparison that sees the signs of zeros."""

import math

import ml_dtypes
import numpy as np

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
FLOATS = [np.dtype("f2"), BFLOAT16, np.dtype("f4"), np.dtype("f8")]
INTEGERS = [np.dtype(f"{kind}{size}") for size in (1, 2, 4, 8) for kind in "ui"]
NUMERIC = INTEGERS + FLOATS


def pick(rng, options):
    return options[rng.integers(len(options))]


def edge_values(dtype):
    if dtype.kind in "ui":
        info = np.iinfo(dtype)
        edges = [0, 1, 2, info.min, info.min + 1, info.max - 1, info.max, info.max // 2 + 1]
        return np.array(edges + [-1] * (info.min < 0), dtype)
    info = ml_dtypes.finfo(dtype)
    sizes = np.array([0, 1, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal], dtype)
    return np.concatenate([sizes, -sizes])


def random_values(rng, shape, dtype):
    """A mix of small numbers, arbitrary bits and the dtype's edges."""
    size = int(np.prod(shape))
    if dtype.kind == "b":
        true = rng.integers(1, pick(rng, [2, 256]), size, np.uint8)  # any byte but 0 is True
        return (true * rng.integers(2, size=size, dtype=np.uint8)).view(bool).reshape(shape)
    bits = rng.integers(256, size=size * dtype.itemsize, dtype=np.uint8).view(dtype)
    small = rng.uniform(0 if dtype.kind == "u" else -20, 20, size).astype(dtype)
    edges = edge_values(dtype)
    kind = rng.integers(4, size=size)
    mixed = np.where(kind == 0, edges[rng.integers(len(edges), size=size)], bits)
    return np.where(kind < 2, mixed, small).reshape(shape)


def noise(rng, shape, dtype):
    """Arbitrary bytes."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    return np.ndarray(shape, dtype, rng.bit_generator.random_raw(size // 8 + 1))


def random_shape(rng, most=40_000):
    lengths = [1, 2, 3, 4, 5, 16, 17, 33, 70, 131, 700, 4099, 33_000]
    shape = [pick(rng, lengths) for _ in range(rng.integers(6))]
    while np.prod(shape, dtype=float) > most:
        shape.pop(rng.integers(len(shape)))
    return tuple(0 if rng.random() < 0.01 else length for length in shape)


def broadcastable(rng, shape):
    if rng.random() < 0.5:
        return shape
    kept = shape[rng.integers(len(shape) + 1) if rng.random() < 0.3 else 0 :]
    return tuple(1 if rng.random() < 0.35 else length for length in kept)


def relaid(rng, x):
    """The same values in a random layout: permuted, stepped, cropped, unaligned, byte-swapped,
    or a field of wider records.
    """
    order = rng.permutation(x.ndim) if rng.random() < 0.35 else np.arange(x.ndim)
    steps = [pick(rng, [-1, 2, 3, 4, -2, 5]) if rng.random() < 0.2 else 1 for _ in x.shape]
    outer = [x.shape[axis] * abs(steps[axis]) + (rng.random() < 0.15) for axis in order]
    dtype = x.dtype.newbyteorder() if x.dtype != BFLOAT16 and rng.random() < 0.1 else x.dtype
    offset = rng.integers(64) if rng.random() < 0.2 else 0
    before, after = rng.integers(6, size=2).tolist() if rng.random() < 0.1 else (0, 0)
    size = before + x.itemsize + after
    record = np.dtype({"names": ["x"], "formats": [dtype], "offsets": [before], "itemsize": size})
    memory = np.zeros(offset + int(np.prod(outer)) * size, np.uint8)
    view = np.ndarray(outer, record, memory, offset)["x"].transpose(np.argsort(order))
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    view = view[(*(slice(length) for length in x.shape), ...)]
    if dtype.kind == "b":  # NumPy would store each True as 1
        view.view(np.uint8)[...] = x.view(np.uint8)
    else:
        view[...] = x
    return view


def randomly_strided(rng, shape, dtype):
    """Zeros with any small strides, and whether two of the elements share a byte."""
    unit = pick(rng, [1, dtype.itemsize, dtype.itemsize])
    strides = rng.integers(-12, 13, len(shape)) * unit
    places = np.tensordot(strides, np.indices(shape), 1).ravel()
    memory = np.zeros(np.ptp(places) + dtype.itemsize, np.uint8)
    array = np.ndarray(shape, dtype, memory, -places.min(), strides.tolist())
    return array, bool((np.diff(np.sort(places)) < dtype.itemsize).any())


def random_array(rng, shape, dtype):
    return relaid(rng, random_values(rng, broadcastable(rng, shape), dtype))


def assert_same(actual, expected, context=""):
    """The same shape, dtype and bits, but for byte order and a NaN's sign and payload."""
    assert isinstance(actual, np.ndarray | np.generic), context
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.shape, actual.dtype.name) == (expected.shape, expected.dtype.name), context
    if expected.dtype == bool:  # Only the expected True may be stored as any byte.
        actual, expected = actual.view(np.uint8), (expected.view(np.uint8) != 0).astype(np.uint8)
    actual, expected = (x.astype(x.dtype.name, order="C").ravel() for x in (actual, expected))
    bits = f"u{actual.itemsize}"
    with np.errstate(invalid="ignore"):
        both_nan = (actual != actual) & (expected != expected)
    wrong = np.flatnonzero((actual.view(bits) != expected.view(bits)) & ~both_nan)
    assert not wrong.size, f"{context}: {actual[wrong[0]]} at {wrong[0]}, not {expected[wrong[0]]}"


def describe(*arrays):
    return "; ".join(
        f"{x.dtype.str} {x.shape} {x.strides}" if isinstance(x, np.ndarray) else repr(x)
        for x in arrays
    )
