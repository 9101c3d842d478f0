"""Every other ufunc gives what it gave, though its work is shared among threads."""

import lanewise as lw
import numpy as np
import pytest
from support.patching import both_ways
from support.process import run

NUMBERS = set("?bBhHiIlLefd")
EXACT = {
    peer.__name__: peer
    for name, ours in vars(lw).items()
    if isinstance(peer := vars(np).get(name), np.ufunc) and not ours.operation.is_approximate
}
SHARED_BYTES = 400_000


def assert_unchanged(function, *arguments):
    (plain, plain_errors), (patched, errors) = both_ways(function, *arguments)
    assert errors == plain_errors
    pairs = zip(plain, patched, strict=True) if isinstance(plain, tuple) else [(plain, patched)]
    for expected, actual in pairs:
        assert (actual.dtype, actual.strides) == (expected.dtype, expected.strides)
        assert actual.tobytes() == expected.tobytes()


@pytest.mark.parametrize("name", EXACT)
def test_bytes_and_flags_on_any_bits(name, rng):
    ufunc = EXACT[name]
    noise = rng.integers(256, size=(2, SHARED_BYTES + 24), dtype=np.uint8)
    loops = [codes[: ufunc.nin] for codes in ufunc.types if set(codes[: ufunc.nin]) <= NUMBERS]
    for codes in rng.permutation(loops)[:3]:
        operands = [(x > 99 if code == "?" else x.view(code)) for x, code in zip(noise, codes)]  # noqa: B905
        assert_unchanged(ufunc, *(x[: min(map(len, operands))] for x in operands))


@pytest.mark.parametrize(
    ("name", "code"),
    [(name, "e") for name, ufunc in EXACT.items() if f"{'e' * ufunc.nin}->e" in ufunc.types]
    + [(name, code) for name in ("floor_divide", "remainder", "fmod") for code in "bBhIlLfd"],
)
def test_the_loops_that_our_plans_speed_up(name, code, rng, rounds):
    ufunc, dtype = EXACT[name], np.dtype(code)
    if dtype.kind == "f":
        info = np.finfo(dtype)
        rare = np.array(
            [0, info.smallest_subnormal, info.max**0.9, info.max, np.inf, np.nan], dtype
        )
        rare = np.concatenate([rare, -rare, 1 / rare[2:3]])
    else:
        rare = np.array([0, -1, np.iinfo(dtype).min, np.iinfo(dtype).max], object)
        rare = rare[rare >= np.iinfo(dtype).min].astype(dtype)

    def in_place(x, *others):
        x = x.copy()
        return ufunc(x, *others, out=x)

    for size in [256, 40_000, *[1500 for _ in rounds(6)]]:
        operands = rng.uniform(1, 120, (ufunc.nin, size))
        if dtype.kind != "u":
            operands *= rng.choice([-1, 1], operands.shape)
        operands = operands.astype(dtype)
        places = rng.integers(size, size=rng.choice([0, 1, 3, 100]))
        operands[:, places] = rng.choice(rare, (ufunc.nin, len(places)))
        assert_unchanged(ufunc, *operands)
        assert_unchanged(in_place, *operands)
        assert_unchanged(ufunc, *operands[:, ::-3])
        if ufunc.nin == 2:
            single = rng.choice([*rare, *operands[1, :9]])
            assert_unchanged(ufunc, operands[0], single)
            assert_unchanged(ufunc, single, operands[0])


@pytest.mark.parametrize("place", [0, 499_999, 999_999])
def test_a_flag_is_raised_by_whichever_thread_meets_it(place):
    x = np.ones(1_000_000, np.float32)
    for value, error in [(0, "divide by zero"), (1e-45, "overflow"), (3e38, "underflow")]:
        x[place] = value
        for _ in range(5):
            (_, plain_errors), (_, errors) = both_ways(np.divide, 1, x)
            assert errors == plain_errors == {error}
    with lw.patch_numpy(), np.errstate(all="raise"):
        x + 1  # no worker has kept a flag


def test_reductions_and_overlaps_keep_their_order(rng):
    x = rng.standard_normal((3, 200_000), np.float32)

    def shifted(step):
        y = x.ravel().copy()
        y[::step][:-1] += y[::step][1:]
        return y

    for axis in (None, 0, 1):
        assert_unchanged(np.sum, x, axis)
        assert_unchanged(np.cumsum, x, axis)
    assert_unchanged(np.subtract.reduce, x, 1)
    assert_unchanged(np.add.reduceat, x.ravel(), [0, 250_000])
    assert_unchanged(shifted, 1)
    assert_unchanged(shifted, -1)


def test_an_integer_power_still_raises():
    exponents = np.ones(500_000, int)
    exponents[-1] = -1
    with lw.patch_numpy(), pytest.raises(ValueError, match="negative integer powers"):
        np.power(2, exponents)


@pytest.mark.parametrize("call", ["x + x", "np.exp(x)"])
def test_large_calls_start_the_pool(call):
    pytest.importorskip("psutil")
    code = f"""
        from psutil import Process
        x = np.ones(1_000_000)
        with lw.patch_numpy():
            before = Process().num_threads()
            {call}
            print(Process().num_threads() - before)
    """
    assert run(code, LANEWISE_NUM_THREADS="3", LANEWISE_CACHE_LIMIT="0") == "2"
