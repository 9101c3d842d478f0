"""min_n and max_n consume an iterable as it goes, and give what a list of its items does."""

import enum
import mmap
import tracemalloc

import lanewise as lw
import numpy as np
import pytest
from support.arrays import BFLOAT16, NUMERIC, assert_same, broadcastable, describe, pick, relaid
from support.process import needs_resource, run


class Level(enum.IntEnum):
    LOW = 2


NUMBERS = [0, 1, 2, -1, 300, 2**53 + 1, 2**63, 2**70, True, False, Level.LOW]
NUMBERS += [0.0, -0.0, 0.1, 0.5, 1e6, np.nan, np.inf]
SKIPS = [None] * 4 + [0, 1, -1, 300, True, -0.0, 0.1, 0.5, 1e6, np.nan, np.inf, 2**53]
SKIPS += [np.float32(0.1), np.float64(0.1), np.int8(1), np.array(2)]


def refilled(items):
    """Spoils each array once the next is asked for."""
    for item in items:
        if isinstance(item, np.ndarray):
            lent = item.copy()
            yield lent
            lent[...] = 77
        else:
            yield item


def outcome(function, items, **options):
    try:
        return function(items, **options)
    except (TypeError, ValueError, OverflowError) as error:
        return error


@np.errstate(all="ignore")
def random_item(rng, shape, dtypes):
    if rng.random() < 0.2:
        return pick(rng, NUMBERS)
    values = rng.choice(
        [0, -0.0, 1, 2, -1, 0.1, 0.5, 300, np.nan, 2**53], broadcastable(rng, shape)
    )
    x = relaid(rng, np.asarray(values).astype(pick(rng, dtypes)))
    return pick(rng, [x, x, x, x[()], x.tolist()])


@pytest.mark.parametrize("function", [lw.min_n, lw.max_n])
def test_any_items_give_the_lists_result(function, rng, rounds):
    for _ in rounds(400):
        shape = pick(rng, [(), (9,), (3, 4)])
        dtypes = [pick(rng, [*NUMERIC, np.dtype(bool)]) for _ in range(rng.integers(1, 4))]
        items = [random_item(rng, shape, dtypes) for _ in range(rng.integers(1, 8))]
        options = {"skip": pick(rng, SKIPS), "clamp": pick(rng, [None, None, (1, 2), (None, 1)])}
        expected = outcome(function, items, **options)
        result = outcome(function, refilled(items), **options)
        context = describe(*items, options, expected, result)
        assert isinstance(result, Exception) == isinstance(expected, Exception), context
        if not isinstance(expected, Exception):
            assert type(result) is type(expected), context
            assert_same(result, expected, context)


def test_one_buffer_refilled():
    def frames():
        buffer = np.empty(3)
        for value in (5, 1, 9):
            buffer[:] = value
            yield buffer

    assert lw.min_n(frames()).tolist() == [1, 1, 1]


@pytest.mark.parametrize("dtype", ["f2", BFLOAT16, "f4", "f8"], ids=str)
@pytest.mark.parametrize("skip", [None, 0.1])
def test_thousands_of_numbers(dtype, skip, rng):
    # A narrow dtype rounds more of them to `skip`.
    numbers = (0.1 + 2 ** rng.uniform(-60, 0, 1100)).tolist()
    with np.errstate(all="ignore"):
        rounded = np.array(numbers).astype(dtype)
    expected = rounded[rounded != np.array(skip or -1, dtype)].min()
    assert_same(lw.min_n(iter([*numbers, np.ones((), dtype)]), skip=skip), expected)


def test_zeros_and_nan_among_thousands_of_numbers():
    assert_same(lw.min_n(iter([0.0, -0.0] + [0.0] * 3000)), np.float64(-0.0))
    assert_same(lw.max_n(iter([-0.0, 0] + [-0.0] * 3000)), np.float64(0.0))
    assert np.isnan(lw.max_n(iter([1.0, np.nan] + [2] * 3000)))


@pytest.mark.parametrize(
    "make",
    [
        lambda k: np.full(50_000, k, np.float64),
        lambda k: np.full(50_000, k, ["f8", ">f8", "u2"][k % 3]),
        lambda k: np.ma.masked_array(np.full(50_000, k, np.float64), np.arange(50_000) == k + 1),
    ],
    ids=["plain", "mixed", "masked"],
)
def test_memory_is_bounded(make):
    lw.max_n(map(make, range(7)))  # imports and plans
    tracemalloc.start()
    try:
        assert lw.max_n(map(make, range(200)))[0] == 199
        assert tracemalloc.get_traced_memory()[1] < 8 * make(0).nbytes
    finally:
        tracemalloc.stop()


@needs_resource
def test_open_files_are_bounded(tmp_path):
    np.arange(1100, 0, -1).tofile(tmp_path / "values")
    code = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
        path = {str(tmp_path / "values")!r}
        print(lw.min_n(np.memmap(path, int, "r")[k : k + 1] for k in range(1100)))
        """
    assert run(code) == "[1]"


def test_an_item_may_be_closed_once_it_is_read():
    def frames():
        for value in (5, 1, 9):
            with mmap.mmap(-1, 4) as memory:
                memory[:] = bytes([value] * 4)
                yield np.frombuffer(memory, np.uint8)

    assert lw.min_n(frames()).tolist() == [1] * 4


U8, F32 = np.uint8([1, 2]), np.float32([1, 2])


@pytest.mark.parametrize(
    ("items", "error", "message"),
    [
        ([], ValueError, "arrays is empty"),
        ([U8, U8, U8, None], TypeError, r"arrays\[3\] is None"),
        ([U8, U8, F32.astype("c8")], TypeError, r"arrays\[2\] has dtype complex64"),
        ([U8, 1, U8, np.uint8([1, 2, 3])], ValueError, r"arrays\[3\] has shape \(3,\)"),
        ([U8, U8, U8, [1, 2, 3]], ValueError, r"arrays\[3\] has shape \(3,\)"),
        ([U8[:1], F32, F32, np.uint8([1, 2, 3])], ValueError, r"arrays\[3\] has shape \(3,\)"),
        ([U8, U8, U8, -5, U8], OverflowError, r"arrays\[3\] is -5"),
        ([U8, *[1] * 1500, -5, *[1] * 1500], OverflowError, r"arrays\[1501\] is -5"),
    ],
    ids=lambda value: "",
)
def test_errors_name_the_item_and_leave_out_untouched(items, error, message):
    out = np.uint8([9, 9])
    with pytest.raises(error, match=message):
        lw.min_n(iter(items), out=out)
    assert out.tolist() == [9, 9]


def test_the_iterables_own_error_passes_through():
    def frames():
        yield from (U8, U8)
        raise ValueError("arrays[0] of mine")

    out = np.uint8([9, 9])
    with pytest.raises(ValueError, match=r"^arrays\[0\] of mine$"):
        lw.min_n(frames(), out=out)
    assert out.tolist() == [9, 9]


def masked(rng, x):
    return np.ma.masked_array(x, rng.random(x.shape) < 0.3) if rng.random() < 0.7 else x


def series(rng, x):
    return pytest.importorskip("pandas").Series(x, np.arange(len(x)) + pick(rng, [0, 0, 1]))


def frame(rng, x):
    return pytest.importorskip("pandas").DataFrame({"dtype": x, "type": x[::-1]})


def data_array(rng, x):
    labels = {"t": np.arange(len(x)) + pick(rng, [0, 0, 1])}
    return pytest.importorskip("xarray").DataArray(x, labels, name="level")


def arrow_array(rng, x):
    return pytest.importorskip("pyarrow").array(x, mask=rng.random(x.shape) < 0.3)


def polars_series(rng, x):
    return pytest.importorskip("polars").Series("level", x).scatter(int(rng.integers(6)), None)


@pytest.mark.parametrize("wrap", [masked, series, frame, data_array, arrow_array, polars_series])
def test_other_libraries_items_give_the_lists_result(wrap, rng, rounds):
    for _ in rounds(25):
        dtypes = [pick(rng, ["u1", "i1", "i2", "i8", "f4"]) for _ in range(2)]
        items = [wrap(rng, rng.integers(4, size=6).astype(pick(rng, dtypes))) for _ in range(5)]
        skip = pick(rng, [None, 0, -1, np.nan, np.ma.masked])
        expected = outcome(lw.min_n, items, skip=skip)
        result = outcome(lw.min_n, refilled(items), skip=skip)
        assert type(result) is type(expected), (items, skip, result)
        if not isinstance(expected, Exception):
            assert str(result) == str(expected), (items, skip)
            for name in ("dtype", "dtypes", "type"):
                assert str(getattr(result, name, None)) == str(getattr(expected, name, None))
