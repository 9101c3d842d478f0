"""The inputs of a check, in blocks that fit the cache."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from lanewise.conformance.formats import Array, Arrays, Format, widen
from lanewise.conformance.hardest import HARDEST
from lanewise.conformance.row import Row, Sampler, Span, random_signs

BLOCK = 1 << 15


def split(operands: Arrays) -> Iterator[Arrays]:
    for start in range(0, len(operands[0]), BLOCK):
        yield tuple(operand[start : start + BLOCK] for operand in operands)


def _special_values(span: Span, row: Row, integer: type[np.signedinteger]) -> Array:
    fmt = row.format
    if span.kind == "code":
        codes = [0, 1, 2, fmt.quiet_bit - 1, fmt.quiet_bit, 2 * fmt.quiet_bit, 2**fmt.width - 1]
        return np.array(codes, fmt.unsigned)
    if span.kind == "integer":
        limits = np.iinfo(integer)
        ends = [fmt.max_exp, fmt.min_exp, fmt.least_exp, fmt.max_exp - fmt.least_exp]
        centres = [0, 3, *ends, *(2**k for k in (24, 31, 32, 53)), limits.max]
        near = {sign * n + step for n in centres for sign in (1, -1) for step in (-1, 0, 1)}
        return np.array(sorted(n for n in near if limits.min <= n <= limits.max), integer)
    least, normal, whole = 2.0**fmt.least_exp, 2.0**fmt.min_exp, 2.0**fmt.precision
    values = [0, least, normal - least, normal, 0.5, 1, 2, 3, fmt.largest, np.inf, np.nan]
    if row.inputs < 3:
        values += [2 * least, 3 * least, 1 - fmt.epsilon / 2, 1 + fmt.epsilon, 0.25, 1.5, 2.5, 4]
        values += [whole / 2 - 0.5, whole / 2 + 1, whole - 1, whole, whole + 2, fmt.largest / 2]
    return fmt.narrow(values + [-value for value in values])


def _special_blocks(row: Row) -> Iterator[Arrays]:
    has_integer = any(span.kind == "integer" for span in row.typical)
    for integer in (np.int32, np.int64) if has_integer else (np.int32,):
        values = [_special_values(span, row, integer) for span in row.typical]
        yield tuple(grid.ravel() for grid in np.meshgrid(*values))


def _hardest_blocks(row: Row) -> Iterator[Arrays]:
    if operands := HARDEST.get(row.format.name, {}).get(row.name):
        yield tuple(
            row.format.narrow([float.fromhex(text)]) if "x" in text else np.array([int(text)])
            for text in operands.split()
        )


def _thresholds(row: Row, extra: Iterable[float]) -> Array:
    values = [1.0, 2.0**row.format.min_exp, *extra]
    for threshold in row.thresholds:
        values += threshold(row.format) if callable(threshold) else [threshold]
    return np.unique(np.abs(values))


def _with_first(row: Row, rng: Generator, first: Array) -> Arrays:
    return first, *row.sample(len(first), seed=rng)[1:]


def _threshold_blocks(row: Row, rng: Generator, thresholds: Array) -> Iterator[Arrays]:
    fmt = row.format
    powers_of_two = np.ldexp(1.0, np.arange(fmt.least_exp, fmt.max_exp))
    for centres, radius in ((thresholds, 3), (powers_of_two, 1)):
        near = fmt.nudge(centres[:, np.newaxis], np.arange(-radius, radius + 1)).ravel()
        yield from split(_with_first(row, rng, np.concatenate([near, -near])))


def _near_thresholds(
    row: Row, thresholds: Array, rng: Generator, count: int, fmt: Format
) -> Arrays:
    distances = np.exp2(rng.uniform(0, fmt.precision - 2, count)).astype(np.int64)
    centres = rng.choice(thresholds, count) * random_signs(rng, count)
    return _with_first(row, rng, fmt.nudge(centres, distances * random_signs(rng, count)))


def _any_bits(span: Span, rng: Generator, count: int, fmt: Format) -> Array:
    if span.kind == "integer":
        dtype = np.dtype(np.int32 if rng.random() < 0.5 else np.int64)
        values = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype)
        return np.asarray(values >> rng.integers(0, 8 * dtype.itemsize, count, dtype))
    bits = rng.integers(0, 2**fmt.width, count, fmt.unsigned)
    if span.kind == "code":
        return bits
    # C99 leaves signalling NaNs undefined, and libraries differ on pow(1, NaN) with one.
    bits[np.isnan(bits.view(fmt.dtype))] |= fmt.quiet_bit
    return bits.view(fmt.dtype)


def _subnormals(row: Row, rng: Generator, count: int, fmt: Format) -> Arrays:
    multiples = np.exp2(rng.uniform(0, fmt.precision + 2, count)) * random_signs(rng, count)
    return _with_first(row, rng, fmt.narrow(np.ldexp(multiples, fmt.least_exp)))


def _small_to_large(row: Row, rng: Generator, count: int, fmt: Format) -> Arrays:
    """The binades where results are neither x nor constant. Few of float64's bit patterns are."""
    span = Span(fmt.epsilon / 16, 16 / fmt.epsilon, logarithmic=True, either_sign=True)
    return _with_first(row, rng, span.draw(rng, count, fmt))


def sample_blocks(
    row: Row, count: int, seed: int, thresholds: Iterable[float] = ()
) -> Iterator[Arrays]:
    """Special values, known hard cases and thresholds' neighbours, then `count` random inputs."""
    rng, fmt = np.random.default_rng(seed), row.format
    sources: list[Sampler] = [
        lambda rng, size, fmt: row.sample(size, seed=rng),
        lambda rng, size, fmt: row.sample(size, seed=rng, wide=True),
        lambda rng, size, fmt: tuple(_any_bits(span, rng, size, fmt) for span in row.typical),
        *row.samplers,
    ]
    yield from _special_blocks(row)
    yield from _hardest_blocks(row)
    if row.typical[0].kind == "float":
        centres = _thresholds(row, thresholds)
        yield from _threshold_blocks(row, rng, centres)
        sources += [partial(_near_thresholds, row, centres), partial(_small_to_large, row)]
        subnormal = count // 50
        count -= subnormal
        yield from _draw(partial(_subnormals, row), subnormal, rng, fmt)
    for index, source in enumerate(sources):
        yield from _draw(source, (count + index) // len(sources), rng, fmt)


def _draw(source: Sampler, count: int, rng: Generator, fmt: Format) -> Iterator[Arrays]:
    for start in range(0, count, BLOCK):
        with np.errstate(all="ignore"):
            operands = source(rng, min(BLOCK, count - start), fmt)
        yield operands


def sweep_blocks(row: Row, block: int = BLOCK) -> Iterator[tuple[Arrays, Arrays]]:
    """Every input of a one-input function, with references that are computed only where needed."""
    fmt = row.format
    dtype = fmt.unsigned if row.typical[0].kind == "code" else fmt.dtype
    sign_bit = 1 << (fmt.width - 1)
    offsets = np.arange(block, dtype=fmt.unsigned)
    starts = np.arange(0, sign_bit if row.symmetry else 2 * sign_bit, block, dtype=fmt.unsigned)

    firsts, lasts = (row.references(((starts + k).view(dtype),)) for k in (0, block - 1))
    is_flat = np.full(len(starts), row.monotonic)
    for first, last in zip(firsts, lasts, strict=True):
        is_flat &= (first == last) | (np.isnan(first) & np.isnan(last))
    # Among the NaNs, one block starts with an infinity.
    is_flat &= np.isfinite(widen((starts + (block - 1)).view(dtype)))

    for index, start in enumerate(starts):
        bits = offsets + start
        if is_flat[index]:
            references = tuple(np.full(block, first[index]) for first in firsts)
        else:
            references = row.references((bits.view(dtype),))
        yield (bits.view(dtype),), references
        if row.symmetry:
            signs = zip(row.symmetry, references, strict=True)
            negative_side = tuple(values if sign > 0 else -values for sign, values in signs)
            yield ((bits | sign_bit).view(dtype),), negative_side
