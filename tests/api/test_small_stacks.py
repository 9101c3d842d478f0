"""Every function works on a thread with the least stack that Python allows, as NumPy's do."""

import pytest
from support.process import run

# Each runs in a new process, so that the planner, the pool and the allocator start on that thread.
ON_SMALL_STACK = """
import threading

def on_small_stack(function, *arguments, **options):
    results = []
    thread = threading.Thread(target=lambda: results.append(function(*arguments, **options)))
    thread.start()
    thread.join()
    return results[0]

try:
    threading.stack_size(32768)
except ValueError:
    print("refused")
    raise SystemExit from None
rng = np.random.default_rng(0)
"""

ROLLS = """
def check(x, shift, axis=None):
    expected = np.roll(x, shift, axis)
    assert np.array_equal(on_small_stack(lw.roll, x, shift, axis), expected)
    assert np.array_equal(on_small_stack(lw.roll, x, shift, axis, out=x), expected)

def noise(*shape):
    return rng.integers(256, size=shape, dtype=np.uint8)

# Neighbouring Fibonacci numbers make the longest chain in Euclid's algorithm.
check(noise(14_930_352), 9_227_465)
check(noise(2, 2, 2 * 1_346_269)[..., ::2], (1, 1, 514_229), (0, 1, 2))
check(noise(3, 1_346_269).T, 2_178_309)
check(noise(1_000_003, 3)[:, :2], (1, 1), (0, 1))
check(noise(5), 2)
check(noise(701, 1003).T, (350, 501), (0, 1))
many = noise(*[2] * 20, *[1] * 44)
check(many[..., ::-1].T, 0b1010_1010_1010_1010_1011)
check(many[(slice(None, None, -1), slice(None)) * 10], (1,) * 8, range(12, 20))
check(noise(*[3] * 13)[(slice(2),) * 13], (1,) * 13, range(13))
"""

ROLLS_BY_LINE = """
for shape in [(3, 5), (700, 900), (2, 1_346_269), (2,) * 18]:
    for axis in (0, -1):
        x = rng.integers(256, size=shape, dtype=np.uint8)
        shifts = np.full(np.delete(shape, axis), 832_041)
        expected = np.roll(x, 832_041, axis)
        assert np.array_equal(on_small_stack(lw.roll_each, x, shifts, axis), expected)
        assert np.array_equal(on_small_stack(lw.roll_each, x, shifts, axis, out=x), expected)
"""

MIXED_OPERANDS = """
for shape in [(1500, 1100), (3, 5), (2,) * 18 + (1,) * 14]:
    a = rng.integers(100, size=shape[::-1], dtype=np.uint8).T
    b, c = rng.random(shape[-1]).astype(">f4"), rng.random(shape)
    assert np.array_equal(on_small_stack(lw.add, a, b), a + b)
    least = np.minimum(np.minimum(a, b), c)
    assert np.array_equal(on_small_stack(lw.min_n, [a, b, c] * 7), least)
    assert np.array_equal(on_small_stack(lw.min_n, iter([a, b, c])), least)
    expected = c + c[::-1]
    assert np.array_equal(on_small_stack(lw.add, c, c[::-1], out=c), expected)
"""

EVERY_FUNCTION = """
import warnings
warnings.simplefilter("ignore")

def outcome(function, arguments):
    try:
        return np.asarray(function(*arguments)).tobytes()
    except (TypeError, ValueError) as error:
        return type(error)

functions = [*vars(lw).values(), *vars(lw.approx).values()]
functions = [f for f in functions if type(f) is type(lw.add)]
assert len(functions) > 80
x = rng.uniform(1, 3, (70, 90))
for function in functions:
    for first, other in [("f8", "i4"), (">f4", "u1"), ("f2", "f2"), ("i2", "u1")]:
        arguments = [x.astype(first).T] + [x[:, 0].astype(other)] * (function.nin - 1)
        assert on_small_stack(outcome, function, arguments) == outcome(function, arguments)
"""


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize(
    "code",
    [ROLLS, ROLLS_BY_LINE, MIXED_OPERANDS, EVERY_FUNCTION],
    ids=["roll", "roll_each", "mixed operands", "every function"],
)
def test_a_stack_of_32_kib(code, threads):
    if run(ON_SMALL_STACK + code, LANEWISE_NUM_THREADS=threads) == "refused":
        pytest.skip("this system's threads need a larger stack")
