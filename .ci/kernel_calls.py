"""Record tested calls of every kernel in one build, and repeat them in another.

That is far quicker under emulation than computing the references again, and it does not depend on
the arithmetic of the other machine's NumPy.
"""

import pickle
import sys
from importlib.util import find_spec
from pathlib import Path

import lanewise as lw
import numpy as np
from lanewise.testing import KernelTester

# Over four of the longest batch tiles, with a tail.
SIZE = 1100


class Recorder:
    """A kernel that keeps its operands and results, in types that need no NumPy to be read."""

    def __init__(self, kernel):
        self.kernel, self.calls = kernel, []

    def __getattr__(self, name):
        return getattr(self.kernel, name)

    def __call__(self, *operands, out):
        self.kernel(*operands, out=out)
        count = len(self.kernel.inputs)
        inputs, results = ([x.tobytes() for x in group] for group in (operands[:count], each(out)))
        self.calls.append((inputs, operands[count:], results))


def each(results):
    return results if isinstance(results, tuple) else (results,)


def key(kernel):
    return kernel.op, *(dtype.name for dtype in (kernel.dtype, *kernel.inputs, *kernel.outputs))


def record(path):
    calls = {}
    for kernel in lw.kernels(variant=lw.get_variant()):
        recorder, tester = Recorder(kernel), KernelTester().seed(0).iterations(1)
        tester.batch_size(SIZE // 8).test(recorder)
        tester.batch_size(SIZE).special_values().test(recorder)
        calls[key(kernel)] = recorder.calls
    Path(path).write_bytes(pickle.dumps(calls))


def differences(kernel, calls):
    for inputs, constants, results in calls:
        inputs = list(map(np.frombuffer, inputs, kernel.inputs))
        for y, recorded in zip(each(kernel(*inputs, *constants)), results, strict=True):
            expected, bits = np.frombuffer(recorded, y.dtype), f"u{y.itemsize}"
            differs = (y.view(bits) != expected.view(bits)) & ~(np.isnan(y) & np.isnan(expected))
            if differs.any():
                first = [x[differs.argmax()].item() for x in inputs]
                yield f"{kernel.name}: {differs.sum()} differ, as {[*first, *constants]}"


@np.errstate(invalid="ignore")
def repeat(path, *variants):
    calls = pickle.loads(Path(path).read_bytes())
    wanted = {name for name in calls if "bfloat16" not in name or find_spec("ml_dtypes")}
    faults = []
    for variant in variants:
        kernels = lw.kernels(variant=variant)
        faults += [f"{variant} lacks {name}" for name in wanted - set(map(key, kernels))]
        for kernel in kernels:
            if kernel.op.startswith("approx_"):  # its bits are its own
                KernelTester().seed(0).iterations(1).special_values().test(kernel)
            else:
                faults += differences(kernel, calls[key(kernel)])
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(wanted):,} kernels of {', '.join(variants)} repeat the recorded calls")


if __name__ == "__main__":
    {"record": record, "repeat": repeat}[sys.argv[1]](*sys.argv[2:])
