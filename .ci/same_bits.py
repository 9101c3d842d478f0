"""Record the math functions' results on one machine, and compare them on another.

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


def results(row, operands):
    return evaluate(find_target("lanewise", row), row, operands)


def record(path):
    cases = []
    for row in (row for dtype in DTYPES for row in rows(dtype)):
        if not row.name.startswith("approx."):
            blocks = sample_blocks(row, SAMPLES, seed=0)
            operands = tuple(map(np.concatenate, zip(*blocks, strict=True)))
            cases.append((row.name, row.format.name, operands, results(row, operands)))
    path.write_bytes(pickle.dumps((f"{platform.machine()} {lw.get_variant()}", cases)))


def compare(path):
    origin, cases = pickle.loads(path.read_bytes())
    if lw.variants() == ["scalar"]:
        sys.exit("no vector variant runs here")
    faults = []
    for name, dtype, operands, recorded in cases:
        for variant in lw.variants():
            with lw.use_variant(variant):
                found = results(find_row(name, dtype), operands)
            for y, expected in zip(found, recorded, strict=True):
                bits = f"u{y.itemsize}"
                differs = (y.view(bits) != expected.view(bits)) & ~(
                    np.isnan(y) & np.isnan(expected)
                )
                if differs.any():
                    first = [x[differs.argmax()].item() for x in operands]
                    faults.append(f"{variant} {name} {dtype}: {differs.sum()} differ, as {first}")
    if faults:
        sys.exit("\n".join([f"Unlike {origin}:", *faults]))
    count = sum(len(operands[0]) for _, _, operands, _ in cases)
    print(f"{' and '.join(lw.variants())} have the bits of {origin} on {count:,} inputs")


if __name__ == "__main__":
    with np.errstate(invalid="ignore"):
        {"record": record, "compare": compare}[sys.argv[1]](Path(sys.argv[2]))
