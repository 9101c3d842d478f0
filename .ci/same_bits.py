"""Record results of math functions, reductions and norms on one machine; compare them on another.

The operands are recorded too, because NumPy's own functions, which draw them, differ by CPU.
"""

import pickle
import platform
import sys
from pathlib import Path

import lanewise as lw
import numpy as np
from lanewise.conformance import find_row, rows
from lanewise.conformance.formats import DTYPES
from lanewise.conformance.inputs import sample_blocks
from lanewise.conformance.targets import evaluate, find_target

SAMPLES = 10_000
ALONG_AXIS = [
    *("sum", "mean", "var", "std", "min", "max", "argmin", "argmax", "count_nonzero"),
    *("nansum", "nanmean", "nanstd", "nanmax", "softmax", "log_softmax", "logsumexp"),
]
# One long row, and rows that are transposed, read in batches, and read singly.
SHAPES = [(1, 9001), (150, 7), (21, 29), (5, 301)]


def results(row, operands):
    return evaluate(find_target("lanewise", row), row, operands)


def tables(dtype):
    """Ordinary values, ones with a large offset, and ones of a wide range that cancel."""
    random = np.random.default_rng(0)
    for shape in SHAPES:
        x = random.standard_normal(shape)
        yield from (values.astype(dtype) for values in (x * 9, x + 100))
        if np.dtype(dtype).kind == "f":
            wide = np.ldexp(x, random.integers(-14, 13, shape) * (np.finfo(dtype).maxexp // 16))
            wide[:, 1::2] = -wide[:, :-1:2]
            wide[1::4, 0] = np.nan
            yield wide.astype(dtype)


def row_results(x):
    for name in ALONG_AXIS:
        yield f"{name} of rows", getattr(lw, name)(x, 1)
        yield f"{name} of columns", getattr(lw, name)(x.T.copy(), 0)
    yield "layer_norm", lw.layer_norm(x, x[0], x[0, ::-1])
    yield "rms_norm", lw.rms_norm(x, x[0])


def differences(y, expected):
    bits = f"u{y.itemsize}"
    return (y.view(bits) != expected.view(bits)) & ~(np.isnan(y) & np.isnan(expected))


def row_faults(row_cases):
    for x, recorded in row_cases:
        for variant in lw.variants():
            with lw.use_variant(variant):
                found = dict(row_results(x))
            for name, expected in recorded.items():
                if count := differences(found[name], expected).sum():
                    yield f"{variant} {name}, {x.shape} {x.dtype}: {count} differ"


def record(path):
    cases = []
    for row in (row for dtype in DTYPES for row in rows(dtype)):
        if not row.name.startswith("approx."):
            blocks = sample_blocks(row, SAMPLES, seed=0)
            operands = tuple(map(np.concatenate, zip(*blocks, strict=True)))
            cases.append((row.name, row.format.name, operands, results(row, operands)))
    dtypes = ("float16", "float32", "float64", "int16")
    row_cases = [(x, dict(row_results(x))) for dtype in dtypes for x in tables(dtype)]
    path.write_bytes(pickle.dumps((f"{platform.machine()} {lw.get_variant()}", cases, row_cases)))


def compare(path):
    origin, cases, row_cases = pickle.loads(path.read_bytes())
    if lw.variants() == ["scalar"]:
        sys.exit("no vector variant runs here")
    faults = list(row_faults(row_cases))
    for name, dtype, operands, recorded in cases:
        for variant in lw.variants():
            with lw.use_variant(variant):
                found = results(find_row(name, dtype), operands)
            for y, expected in zip(found, recorded, strict=True):
                differs = differences(y, expected)
                if differs.any():
                    first = [x[differs.argmax()].item() for x in operands]
                    faults.append(f"{variant} {name} {dtype}: {differs.sum()} differ, as {first}")
    if faults:
        sys.exit("\n".join([f"Unlike {origin}:", *faults]))
    count = sum(len(operands[0]) for _, _, operands, _ in cases)
    count += sum(x.size for x, _ in row_cases)
    print(f"{' and '.join(lw.variants())} have the bits of {origin} on {count:,} inputs")


if __name__ == "__main__":
    with np.errstate(invalid="ignore"):
        {"record": record, "compare": compare}[sys.argv[1]](Path(sys.argv[2]))
