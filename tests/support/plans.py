"""Plans made by hand, and their steps run one by one on whole arrays."""

import ctypes
import re
import sys

import numpy as np
from lanewise._core import KERNEL_TABLES, Plan
from lanewise._cpu import allowed_variants, features
from lanewise._dtypes import Type, parse_dtype
from lanewise._jit.loops import compile_runs
from lanewise._jit.machine_code import ARCHITECTURE
from lanewise._jit.operations import is_cheap
from lanewise._jit.schedule import Run, schedule
from lanewise._jit.targets import Target
from lanewise._raw import RawKernel

RUNNABLE = allowed_variants(features())
# The last is the logic of avx512, for LLVM to spell out in the instructions of avx2.
TARGETS = {variant: Target.of(variant, ARCHITECTURE) for variant in RUNNABLE}
if "avx2" in TARGETS and "avx512" not in TARGETS:
    TARGETS["avx512 on avx2"] = Target(False, TARGETS["avx2"].features, 64)

_Generated = ctypes.CFUNCTYPE(None, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p)


def dtype_of(type):
    return parse_dtype(type.dtype_name)


def cheap_kernels(target):
    found = (table.find(type) for table in KERNEL_TABLES.values() for type in Type)
    return [kernel for kernel in found if kernel and is_cheap(kernel.op, kernel.type, target)]


def parts_of(plan, target):
    return list(schedule(plan, lambda kernel: is_cheap(kernel.op, kernel.type, target)))


class Builder:
    """Inputs come first. A step's kernel is the scalar variant's, of its first input's type."""

    def __init__(self):
        self.types, self.inputs, self.steps, self.constant_types = [], [], [], []

    def input(self, type, is_constant=False):
        self.inputs.append((type, len(self.constant_types) if is_constant else -1))
        self.constant_types += [type] * is_constant
        self.types.append(type)
        return len(self.types) - 1

    def step(self, kernel, *inputs):
        """Return its first output."""
        if isinstance(kernel, str):
            kernel = KERNEL_TABLES[kernel].find(self.types[inputs[0]])
        outputs = tuple(range(len(self.types), len(self.types) + len(kernel.output_types)))
        self.steps.append((kernel, inputs, outputs, len(self.constant_types), ()))
        self.types += kernel.output_types
        self.constant_types += kernel.constant_types
        return outputs[0]

    def plan(self, *results):
        """By default, the results are the values that no step reads."""
        read = {value for step in self.steps for value in step[1]}
        results = results or [x for step in self.steps for x in step[2] if x not in read]
        typed = [(self.types[value], value) for value in results]
        return Plan(self.inputs, self.steps, typed, len(self.constant_types))


def packed(constants):
    """The bytes beyond a constant's own are not zero."""
    return b"".join(constant.tobytes().ljust(8, b"\xa5") for constant in constants)


def run_by_hand(step, values, constants):
    """Add the outputs of a hand-written step to `values`."""
    kernel, inputs, outputs, first, _ = step
    raw = RawKernel(kernel)
    arrays = (values[value].view(dtype) for value, dtype in zip(inputs, raw.inputs, strict=True))
    made = raw(*arrays, *constants[first : first + len(raw.constants)])
    values.update(zip(outputs, made if len(outputs) > 1 else [made], strict=True))


def callables(runs, target):
    """For each run, a function of its arrays and the packed constants."""
    code = compile_runs(runs, target)

    def kernel(index):
        def call(arrays, constants):
            addresses = np.array([x.ctypes.data for x in arrays], np.uintp)
            _Generated(code.address(f"kernel{index}"))(len(arrays[0]), addresses.ctypes, constants)

        return call

    return [kernel(index) for index in range(len(runs))]


def library_calls(runs, assembly):
    """Each kernel also calls itself, for the start of long arrays."""
    calls = len(re.findall(r"^\s(?:callq|blr?)\s", assembly, re.MULTILINE)) - len(runs)
    if sys.platform == "win32":  # It probes large frames, and calls the padding instead of jumping.
        calls -= assembly.count("$__chkstk") + assembly.count(".layout:")
    return calls


def run_parts(parts, target, values, constants):
    """Add the outputs of scheduled steps to `values`."""
    size = len(values[0])
    kernels = iter(callables([part for part in parts if isinstance(part, Run)], target))
    for part in parts:
        if isinstance(part, Run):
            values |= {x: np.empty(size, dtype_of(part.types[x])) for x in part.outputs}
            next(kernels)([values[x] for x in part.inputs + part.outputs], packed(constants))
        else:
            run_by_hand(part, values, constants)
