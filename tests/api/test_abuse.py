"""Nonsense must raise an ordinary exception, and no call may leak."""

import gc
import inspect
import sys
import tracemalloc
from contextlib import suppress
from fractions import Fraction

import lanewise as lw
import numpy as np
from lanewise import _core
from numpy.lib.stride_tricks import as_strided
from support.arrays import NUMERIC, pick, random_array

REFUSALS = (TypeError, ValueError, OverflowError, MemoryError)
FUNCTIONS = [
    function
    for module in (lw, lw.approx)
    for function in vars(module).values()
    if isinstance(function, _core.Function)
]


def oddities():
    nested = []
    nested.append(nested)
    return [
        *(None, True, 0, -1, 3, 2**63, -(2**64), 10**400, 0.5, np.nan, -np.inf, 1j, Fraction(1, 3)),
        *(
            "",
            "1",
            "float32",
            b"ab",
            object(),
            int,
            np.float32,
            len,
            ...,
            slice(3),
            {},
            {1},
            range(3),
        ),
        *([], [[]], [None], [1, [2]], nested, (), (0, 1), (None, None), (1, "a"), [10**30]),
        *(
            np.int8(-3),
            np.uint64(2**64 - 1),
            np.float16(2),
            np.datetime64("2020"),
            np.longdouble(1),
        ),
        *(np.zeros(3, dtype) for dtype in ("O", "U2", "c8", "m8[s]", "i1,f4", "V0", "T")),
        *(np.ones(0), np.ones((0, 3)), np.ones(()), np.ones((1,) * 64), np.frombuffer(bytes(24))),
        *(np.empty((0, 2**58), "u1"), as_strided(np.ones(5), (3, 3), (8, 8)), (np.ones(3),) * 2),
    ]


def random_argument(rng, odd):
    if rng.random() < 0.4:
        return pick(rng, odd)
    return random_array(rng, (3,), pick(rng, NUMERIC[-3:] if rng.random() < 0.6 else NUMERIC))


def test_public_functions(rng, rounds):
    odd, answered = oddities(), 0
    for _ in rounds(6000):
        function = pick(
            rng,
            FUNCTIONS if rng.random() < 0.4 else [lw.add, lw.min_n, lw.roll, lw.affine, lw.clip],
        )
        args, keywords = [], {}
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.default is parameter.empty:
                several = (
                    [random_argument(rng, odd) for _ in range(3)] if name == "arrays" else None
                )
                args.append(
                    pick(rng, [several or random_argument(rng, odd), random_argument(rng, odd)])
                )
            elif rng.random() < 0.3:
                keywords[name] = random_argument(rng, odd)
        with suppress(*REFUSALS):
            result = function(*args, **keywords)
            assert isinstance(result, np.ndarray | np.generic | tuple) or result is keywords["out"]
            answered += 1
    assert answered


def test_raw_kernels(rng, rounds):
    odd, kernels, answered = oddities(), lw.kernels(), 0
    for _ in rounds(4000):
        kernel = pick(rng, kernels)
        operands = [np.ones(6, dtype) for dtype in kernel.inputs] + [1] * len(kernel.constants)
        out = tuple(np.ones(6, dtype) for dtype in kernel.outputs)
        if rng.random() < 0.6:
            operands[rng.integers(len(operands))] = random_argument(rng, odd)
        elif rng.random() < 0.8:
            out = random_argument(rng, odd)
        with suppress(*REFUSALS):
            kernel(*operands, out=out)
            answered += 1
    assert answered


def test_a_million_calls_leak_nothing():
    x, out, big = np.ones((2, 3), np.float32), np.ones((2, 3), np.float32), 10**30
    many, (kernel,) = [x] * 40, lw.kernels("addc", "float32", "scalar")
    calls = [
        lambda: lw.add(x, 1.5, clamp=(0, big)),
        lambda: lw.add(x, [1, 2, 3]),
        lambda: lw.add(x[:, ::-1], x, out=x[::-1]),
        lambda: lw.add(x.view("u4"), -5, clamp=(None, None)),
        lambda: lw.min_n(many, skip=2, out=out),
        lambda: lw.sincos(x),
        lambda: lw.roll(x, big, 1),
        lambda: lw.affine(x, np.float32(2), 1, dtype="uint8"),
        lambda: kernel(x, 1, out=out),
        lambda: lw.add(x, [1, 2]),
        lambda: lw.add(x, big**2),
        lambda: lw.add(x, x, x),
        lambda: lw.min_n([*many, None]),
        lambda: lw.frexp(x, out=(None, out)),
        lambda: lw.roll(x, 1, 5),
        lambda: lw.exp(x, out=x.T),
    ]

    def repeat(times):
        for call in calls:
            for _ in range(times):
                with suppress(*REFUSALS):
                    call()
        gc.collect()
        return [sys.getrefcount(item) for item in (x, out, big, many, x.dtype, lw.add, kernel)]

    with lw.use_variant(lw.variants()[0]):
        references = repeat(10)
        blocks = sys.getallocatedblocks()
        assert repeat(1_000_000 // len(calls)) == references
        assert sys.getallocatedblocks() - blocks < 1000
        tracemalloc.start()
        repeat(2000)
        still_held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert still_held < 20_000
