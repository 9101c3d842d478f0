"""Random programs have the same results and side effects plain, in steps and as generated code."""

import math
from importlib.util import find_spec

import lanewise as lw
import numpy as np
import pytest
from lanewise import _fuse
from support.arrays import assert_same, pick, relaid

SHAPES = [(1,), (5,), (67,), (3000,), (4, 6), (7, 130), (90, 3), (40, 700), (3, 5, 21), (150_000,)]
DTYPES = ["f4", "f4", "f4", "f8", "f8", "f2", "i2", "u1", "i4", "i8", "?"]
# {0}, {1} and {2} are variables. Only NumPy's exactly specified functions are used.
EXPRESSIONS = [
    *("{0} + {1}", "{0} - {1}", "{0} * {1}", "{0} * {0}", "{0} / {1}", "{0} * 3", "2.5 - {0}"),
    *("{0} // {1}", "{0} % 7", "-{0}", "abs({0})", "{0} ** 2", "{0} < {1}", "{0} >= 2"),
    *("({0} > 0) & ({1} != {2})", "np.where({0} > {1}, {1}, {2})", "np.where({0}, 1, {1})"),
    *("np.sqrt({0})", "np.floor({0})", "np.isnan({0})", "np.modf({0})[1]", "divmod({0}, 3)[0]"),
    *("np.clip({0}, 1, 5)", "np.maximum({0} * {0}, 1)", "{0}.astype('f4')", "{0}.copy()"),
    *("np.float32(0.5) * {0}", "{0} + captured", "np.select([{0} > 3, {1} < 0], [{1}, 2], {2})"),
    *("np.roll({0}, 1, 0)", "np.roll({0}, -2, -1)", "np.roll({0}, (3, 1), (0, -1))"),
    *(
        "np.roll(np.roll({0}, 1, -1), -1, 0) + {0}",
        "np.roll({0}, 2)",
        "{0}[::-1]",
        "{0}[..., ::-1]",
    ),
    *("{0} + {1}[:1]", "{0} * {1}[..., -1:]", "{0} - {1}.ravel()[0]", "np.sort({0} > {1}, axis=0)"),
    *("np.asarray({0})", "np.zeros_like({0})", "{0}.T.T", "np.stack([{0} * 2, {0} + 2])[1]"),
    *("lw.add({0}, {1}, clamp=(0, 9))", "lw.exp({0})", "lw.max_n([{0}, {1}, {2}])", "{0}"),
]
STATEMENTS = [
    *("{0} += {1}", "{0} *= 2", "{0} -= {1} * {2}", "{0}[...] = {1} > {2}", "{0}[:] = {1} < 1"),
    *("{0}[1:] += {0}[:-1]", "{0}[:-1] = {0}[1:] * 2", "{0}[::2] += {1}[::2]", "{0}[0] = 1"),
    *("np.add({1}, {2}, out={0})", "np.multiply({0}, 2, out={0}, where={1} > 0)"),
    *("{0}[{1} > 2] = 0", "{0} += np.roll({0}, 1, -1)", "{0}[..., :1] = {1}[..., -1:] > 0"),
    *("captured += 1", "captured += {0} > 0", "{0}.fill(2)", "np.copyto({0}, {1} > 0)"),
    *("lw.subtract({1}, {2}, out={0})", "flags.append(bool(({0} > 3).any()))"),
]


def random_arguments(rng):
    """A function that makes equal sets of arguments, some of which share memory."""
    shape, count = pick(rng, SHAPES), int(rng.integers(1, 5))
    dtypes = [pick(rng, DTYPES if rng.random() < 0.5 else DTYPES[:1])] * count
    dtypes = [pick(rng, DTYPES) if rng.random() < 0.3 else dtype for dtype in dtypes]
    seed, relays, aliases = rng.integers(2**32), rng.random() < 0.4, rng.integers(6, size=count)

    def make():
        own = np.random.default_rng(seed)
        arrays = [(own.integers(-40, 40, shape) / 4).astype("f4").astype(each) for each in dtypes]
        arrays = [relaid(own, x) if relays else x for x in arrays]
        for k in range(1, count):
            arrays[k] = {0: arrays[0], 1: arrays[0][::-1]}.get(aliases[k], arrays[k])
        return arrays

    return make, shape


def random_program(rng, make, shape):
    """Lines are tried as they are drawn, and those that NumPy refuses are left out."""
    arguments = make()
    names = [f"a{k}" for k in range(len(arguments))]
    heading, lines = f"def program({', '.join(names)}):", ["global captured"]
    scope = new_scope(shape) | dict(zip(names, arguments, strict=True))
    updates = pick(rng, [0, 0.2, 0.5])
    for _ in range(rng.integers(1, 25)):
        operands = [pick(rng, names[-4:] if rng.random() < 0.5 else names) for _ in range(3)]
        target = None if rng.random() < updates else pick(rng, [f"v{len(names)}", *names[-2:]])
        line = pick(rng, EXPRESSIONS if target else STATEMENTS).format(*operands)
        line = f"{target} = {line}" if target else line
        try:
            exec(line, scope)
        except (TypeError, ValueError, OverflowError):
            continue
        lines.append(line)
        names += [target] if target not in (None, *names) else []
    results = [pick(rng, names[-5:]) for _ in range(pick(rng, [1, 1, 2, 6]))]
    return "\n    ".join([heading, *lines, f"return {', '.join(results)},"])


def new_scope(shape):
    return {"np": np, "lw": lw, "captured": np.ones(shape, "f4"), "flags": []}


def outcome(source, shape, arguments, decorate):
    scope = new_scope(shape)
    exec(source, scope)
    results = decorate(scope["program"])(*arguments)
    assert all(type(result) is np.ndarray for result in results), source
    return [*results, *arguments, scope["captured"], np.array(scope["flags"])]


@pytest.mark.usefixtures("each_variant")
@np.errstate(all="ignore")
def test_random_programs(rng, rounds, generate_after):
    for turn in rounds(120):
        make, shape = random_arguments(rng)
        source = random_program(rng, make, shape)
        expected = outcome(source, shape, make(), lambda function: function)
        _fuse.forget_formulas()
        for seconds in [math.inf, 0] if find_spec("llvmlite") and turn % 2 else [math.inf]:
            generate_after(seconds)
            actual = outcome(source, shape, make(), lw.fuse)
            for k, pair in enumerate(zip(actual, expected, strict=True)):
                assert_same(*pair, f"value {k} of shape {shape}, after {seconds} s:\n{source}\n")
