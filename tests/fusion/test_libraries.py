"""A fused function of other libraries' arrays does what the plain one does."""

import copy
import operator
import pickle
import random
import tracemalloc
import warnings

import lanewise as lw
import numpy as np
import pytest
import scipy.special

pd, xr, da = map(pytest.importorskip, ["pandas", "xarray", "dask.array"])

A = np.array([[0.5, -1.5, 0.0, 2.0], [np.nan, 4.0, -0.0, np.inf], [1.0, 7.5, -3.0, 0.25]])
B = np.array([[2.0, 0.0, 0.0, -1.0], [1.0, 3.0, 5.0, 2.0], [1.0, 0.5, np.nan, 8.0]])
COORDS = {"t": [10, 20, 30], "x": list("abcd"), "height": ("x", [1.0, 2.0, 3.0, 4.0])}


def cube(data, name="a", **attrs):
    return xr.DataArray(data, COORDS, ("t", "x"), name, attrs)


def series(data, name="a", attrs=None, **options):
    made = pd.Series(data.ravel(), name=name, **{"index": list("abcdefghijkl")} | options)
    made.attrs = attrs or {}
    return made


def integers(x):
    return np.nan_to_num(x, posinf=9).astype(np.int16)


PAIRS = {
    "masked": lambda: (np.ma.array(A, mask=B == 1, fill_value=-9), np.ma.array(B, hard_mask=True)),
    "masked float32": lambda: (np.ma.array(A, "f4"), np.ma.masked_less(np.float32(B[0]), 0)),
    "masked integers": lambda: (np.ma.masked_equal(integers(A), 4), np.ma.array(integers(B))),
    "masked, plain": lambda: (np.ma.masked_greater(A, 5), B),
    "series": lambda: (series(A), series(B, "b")),
    "series float32": lambda: (series(np.float32(A)), series(np.float32(B))),
    "series integers": lambda: (series(integers(A)), series(integers(B))),
    "series with attrs": lambda: (series(A, attrs={"k": 1}), series(B, attrs={"k": 2})),
    "series, plain": lambda: (series(A), B.ravel()),
    "series unaligned": lambda: (series(A), series(B, index=list("cdefghijklmn"))),
    "series nullable": lambda: (series(A, dtype="Float64"), series(B)),
    "frames": lambda: (pd.DataFrame(A).astype({1: "f4"}), pd.DataFrame(B).astype({1: "f4"})),
    "cubes": lambda: (cube(A, units="K", k=1), cube(B, "b", units="m", k=1)),
    "cubes turned": lambda: (cube(np.float32(A)), cube(B).T),
    "cubes unaligned": lambda: (cube(A), cube(B).isel(t=[2, 0], x=0)),
    "cube, plain": lambda: (cube(integers(A), units="K"), B),
    "datasets": lambda: (xr.Dataset({"p": cube(A), "q": cube(B)[0].drop_vars("t")}), cube(B)),
    "dask": lambda: (da.from_array(A, 2), da.from_array(np.float32(B[0]), 3)),
    "dask, plain": lambda: (da.from_array(integers(A), 2), B),
    "dask masked": lambda: (da.from_array(np.ma.array(A, mask=B == 1), 2), da.from_array(B, 2)),
    "dask in xarray": lambda: (cube(A, units="K").chunk(t=2), cube(B)[0].drop_vars("t")),
}
CAPTURED = np.array(3.0)


def assert_same(got, wanted, rtol=0):
    assert type(got) is type(wanted)
    if isinstance(wanted, tuple | list):
        for pair in zip(got, wanted, strict=True):
            assert_same(*pair, rtol)
    elif isinstance(wanted, pd.Series | pd.DataFrame):
        check = (
            pd.testing.assert_series_equal if wanted.ndim == 1 else pd.testing.assert_frame_equal
        )
        check(got, wanted, **({"rtol": rtol} if rtol else {"check_exact": True}))
        assert got.attrs == wanted.attrs
    elif isinstance(wanted, xr.Dataset):
        assert (list(got), got.attrs) == (list(wanted), wanted.attrs)
        assert_same([*got.values()], [*wanted.values()], rtol)
    elif isinstance(wanted, xr.DataArray):
        assert_same(got.data, wanted.data, rtol)
        xr.testing.assert_identical(got.copy(data=wanted.data), wanted)
    elif isinstance(wanted, da.Array):
        assert (got.chunks, got.dtype) == (wanted.chunks, wanted.dtype)
        assert type(got._meta) is type(wanted._meta)
        assert_same(got.compute(scheduler="sync"), wanted.compute(scheduler="sync"), rtol)
    elif isinstance(wanted, np.ma.MaskedArray):
        assert_same(got.data, wanted.data, rtol)
        assert_same(got.mask, wanted.mask)
        assert (got.fill_value, got.hardmask) == (wanted.fill_value, wanted.hardmask)
    elif rtol and np.asarray(wanted).dtype.kind == "f":
        np.testing.assert_allclose(got, wanted, rtol, strict=True)
    else:
        np.testing.assert_array_equal(got, wanted, strict=True)


def outcome(function, arguments):
    try:
        return function(*arguments), arguments
    except (TypeError, ValueError, AttributeError, KeyError, IndexError, NotImplementedError) as e:
        return str(type(e)), arguments


def check(function, make, rtol=0):
    with warnings.catch_warnings(action="ignore"):
        got, wanted = (outcome(f, copy.deepcopy(make())) for f in (lw.fuse(function), function))
        assert_same(got, wanted, rtol)


EXACT = [
    lambda a, b: 2.5 * (a - b) / (a + 6 * b + 1),
    lambda a, b: (b / a, b // a, b % a, a // 2, 1 / a, a / 0, a, -a, abs(a) ** 0.5, a**2),
    lambda a, b: ((a > b) & ~(a == 0) | (b != a), a * np.float64(0.1), np.float32(2) - a),
    lambda a, b: (np.sqrt(a), np.maximum(a, b), np.divide(b, a), np.isnan(a + b), np.fmod(a, 2)),
    lambda a, b: np.where(a + 1 > 1, a * 2, a - 1) + 1,
    lambda a, b: (a.astype(np.float32) * 2, (a * 3).clip(0, 2), np.clip(a, 0, 1), (a / 3).round(1)),
    lambda a, b: (a.where(a > 0).fillna(7) + a.where(a < 1, 0.1), (a * 2).isnull()),
    lambda a, b: (lw.add(a, b, clamp=(0, 3)) * 2, lw.where(a > 0, b, a), lw.max_n([b, a * 2, 1])),
    lambda a, b: (lw.roll(a * 2, 1) + a, lw.divmod(a, 2), divmod(a + 1, 2)),
    lambda a, b: ((a * 2 - (a + 1).max()) * CAPTURED, (a + b).shape, len(a * 2), (a > b).ndim),
]


@pytest.mark.parametrize("kind", PAIRS)
def test_formulas(kind):
    for function in EXACT:
        check(function, PAIRS[kind])
    check(
        lambda a, b: (np.log(a) * np.arcsin(b / 4), a**1.5, 2.0**b, scipy.special.erf(a)),
        PAIRS[kind],
        rtol=2e-6,
    )


@pytest.mark.parametrize("kind", [kind for kind in PAIRS if kind.startswith(("masked", "series"))])
def test_random_formulas(kind):
    binary = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv]
    binary += [operator.mod, operator.lt, operator.eq, operator.and_, np.minimum, np.add, np.divide]
    unary = [operator.neg, operator.invert, abs, np.square, np.sign, np.floor]

    def formula(seed, a, b):
        rng, values = random.Random(seed), [a, b]
        for _ in range(3):
            operands = [rng.choice(values[::2]), rng.choice([*values, 0, 3, 0.5, np.int8(2), True])]
            rng.shuffle(operands)
            is_unary = rng.random() < 0.2
            values.append(rng.choice(unary)(a) if is_unary else rng.choice(binary)(*operands))
        return values[2:]

    for seed in range(25):
        check(lambda a, b, seed=seed: formula(seed, a, b), PAIRS[kind])


def test_a_plain_array_on_the_left_of_a_masked_one():
    plain = A.copy()
    check(
        lambda a, b: (plain / b, np.divide(plain, b), plain**b, plain > b), PAIRS["masked"], 1e-15
    )


HOLDERS = {
    "masked": np.ma.array,
    "series": pd.Series,
    "nullable": lambda x: pd.Series(x, dtype="Float64"),
    "frame": pd.DataFrame,
    "cube": xr.DataArray,
    "dataset": lambda x: xr.Dataset({"v": ("x", x)}),
    "dask": lambda x: da.from_array(x, 100),
    "dask in xarray": lambda x: xr.DataArray(x).chunk(100),
}


@pytest.mark.parametrize("kind", HOLDERS)
def test_math_has_our_bits_in_one_pass(kind):
    x = np.random.default_rng(1).uniform(0.1, 9, 400)
    seen = []

    @lw.fuse
    def formula(a):
        result = np.tan(a) * 2 + np.log10(a)
        seen.append(isinstance(a, type(held)) and isinstance(result, type(held)))
        return result

    held = HOLDERS[kind](x)
    got = formula(held)
    assert_same(
        np.array(got["v"] if kind == "dataset" else got).ravel(), lw.tan(x) * 2 + lw.log10(x)
    )
    assert seen == [True]
    heading = formula.explain(held).splitlines()[0]
    assert heading.endswith(
        "4 calls not fused" if kind == "nullable" else "1 pass, 0 calls not fused"
    )


def test_what_the_library_does_fuses_again():
    def returns(frame):
        change = frame["a"] / frame.a.shift(1) - 1
        return (change - change.rolling(2).mean()) * frame.loc[:, "b"]

    def anomaly(data):
        return (data.p - data["p"].mean("t")) * data.q.sel(t=20) + data.height

    frame = pd.DataFrame({"a": A.ravel(), "b": B.ravel(), "c": "text"})
    data = xr.Dataset({"p": cube(A, units="K"), "q": cube(B)})
    check(returns, lambda: (frame,))
    check(anomaly, lambda: (data,))
    assert lw.fuse(returns).explain(frame).startswith("returns: 2 passes, 2 calls not fused")
    assert "mean: xarray does it" in lw.fuse(anomaly).explain(data)
    assert lw.fuse(anomaly).explain(data).startswith("anomaly: 1 pass,")


def updates(a, b):
    before = a * 2
    a += 1
    after = a * 2
    after *= after
    a[a > 2] = 0
    return before, after, a - b, a


def through_an_array(a, b):
    data = np.asarray(a)
    before = a * 2
    if data.flags.writeable:
        data[1] = 5
    return before, a + 1


def through_a_view(a, b):
    view = a[1:]
    before = a * 2
    view[:1] = 9
    return before, a + 1


def through_the_data(a, b):
    data = a.data
    before = a * 2
    data *= 3
    return before, a + 1, a.sum()


def through_an_indexer(a, b):
    indexer = a.loc
    before = a * 2
    indexer[:] = 1
    return before, a + 1


def of_labels(a, b):
    before = a * 2
    a.name, a.attrs["note"] = "new", 1
    after = a * 2
    after.attrs["more"] = 2
    return before, after, -after


def into_out(a, b):
    before = a * 2
    return lw.add(before, 1, out=a), before, a * 2


def into_a_plain_array(a, b):
    plain = np.ones(a.shape)
    result = a * plain
    plain += 1
    return result, np.add(plain, a * 2, out=plain), plain


@pytest.mark.parametrize("kind", ["masked", "series", "frames", "cubes", "dask"])
@pytest.mark.parametrize(
    "function",
    [
        *(updates, through_an_array, through_a_view, through_the_data, through_an_indexer),
        *(of_labels, into_out, into_a_plain_array),
    ],
)
def test_side_effects(function, kind):
    check(function, PAIRS[kind])


def test_the_libraries_own_functions():
    def with_pandas(a, b):
        frame = pd.DataFrame({"s": a + b})
        frame["t"] = a * 2
        chosen = pd.Series(np.where(a > 0, a, b), a.index)
        table = pd.DataFrame(np.stack([np.where(a > 0, a, b)] * 2), copy=False)
        return (
            table,
            frame,
            pd.concat([a * 2, b]),
            chosen,
            pd.isna(a * 2),
            frame["s"] * a,
            list(a + 1),
        )

    def with_xarray(a, b):
        made = xr.DataArray((a * 2).values, a.coords, a.dims)
        both = xr.Dataset({"s": a + b})
        return xr.where(a > 0, a * 2, b), xr.concat([a * 2, a], "t"), made, both, made - a

    check(lambda a, b: xr.Dataset({"v": (("t", "x"), a * 2)}), PAIRS["dask"])
    check(lambda a: xr.DataArray(a * 2) + 1, lambda: (A,))
    check(lambda a, b: (np.ma.array(a * 2), np.ma.power(a, 2), np.ma.add(a, b)), PAIRS["masked"])
    check(lambda a: np.ma.sqrt(a * 2), lambda: (A,))
    check(with_pandas, PAIRS["series"])
    check(with_xarray, PAIRS["cubes"])
    check(with_xarray, lambda: (cube(A).chunk(2), cube(B)))
    check(lambda a, b: (np.ma.where(a > 0, a * 2, b), np.ma.sqrt(a * 2)), PAIRS["masked"])
    check(lambda a, b: (da.where(a > 0, a * 2, b), da.stack([a, -a]), a.compute()), PAIRS["dask"])
    check(lambda a, b: np.select([a > 1, b > 1], [a * 2, b], -1.0), PAIRS["series"])


def test_a_new_column_and_containers():
    def add_column(tables, kept):
        tables["t"]["c"] = tables["t"]["a"] * 2
        kept.append(tables["t"].c + 1)
        return {"result": [kept[0] * 2], "same": tables["t"]}

    frame, kept = pd.DataFrame({"a": [1.0, 2.0]}), []
    returned = lw.fuse(add_column)({"t": frame}, kept)
    assert returned["same"] is frame
    assert_same([frame.c, *kept, *returned["result"]], [frame.c, frame.c + 1, frame.c * 2 + 2])
    assert frame.c.tolist() == [2, 4]


@pytest.mark.parametrize("kind", ["masked", "series", "cubes", "dask"])
def test_a_stand_in_outlives_the_call_and_enters_another(kind):
    a, b = PAIRS[kind]()
    later = lw.fuse(lambda x: (lambda doubled: lambda: doubled)(x * 2))(a)
    assert_same(later() + 1, a * 2 + 1)
    assert_same(pickle.loads(pickle.dumps(later())), a * 2)
    inner = lw.fuse(lambda x, y: x * 2 + y)
    check(lambda x: inner(x + 1, b) * x, lambda: (a,))


def test_a_long_loop_is_bounded():
    def smooth(x):
        total = x * 0
        for lag in range(200):
            total = total + x.shift(lag, fill_value=0)
        return total

    x = pd.Series(np.ones(50_000))
    tracemalloc.start()
    try:
        got = lw.fuse(smooth)(x)
        assert tracemalloc.get_traced_memory()[1] < 30 * x.nbytes
    finally:
        tracemalloc.stop()
    assert_same(got, smooth(x))


def test_polars_and_arrow_work_as_they_are():
    pl, pa = map(pytest.importorskip, ["polars", "pyarrow"])
    column, plain = [1.0, None, 3.0], np.arange(3.0)
    for function in (
        lambda a, b: a * 2 + b,
        lambda a, b: (b + 1) * a,
        lambda a, b: lw.add(b * 2, a),
    ):
        assert lw.fuse(function)(pl.Series(column), plain).equals(
            function(pl.Series(column), plain)
        )
    assert lw.fuse(lambda a, b: lw.add(a, b * 2))(pa.array(column), plain).to_pylist() == [
        1,
        None,
        7,
    ]


def test_a_list_of_lazy_arrays():
    check(lambda a, b: lw.add([a, b * 2], 1), lambda: (A, B))
    check(lambda a, b: lw.add([a * 2, b], 1), PAIRS["masked"])


@lw.fuse
def index(nir, red):
    return np.where(nir > 0, 2.5 * (nir - red) / (nir + 6 * red + 1), np.exp(red))


def test_one_task_for_each_chunk_on_a_cluster():
    dask, distributed = map(pytest.importorskip, ["dask", "distributed"])
    nir, red = np.random.default_rng(2).normal(size=(2, 8, 6))
    options = {"processes": False, "dashboard_address": None, "protocol": "inproc://"}
    with (
        dask.config.set({"distributed.scheduler.http.routes": []}),
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        chunked = client.persist([da.from_array(x, (4, 2)) for x in (nir, red)])
        distributed.wait(chunked)
        result = index(*chunked)
        assert len(result.dask) == 3 * 6  # the chunks of the inputs, and a task for each
        assert result.name == pickle.loads(pickle.dumps(index))(*chunked).name
        with distributed.get_task_stream() as stream:
            distributed.wait(held := result.persist(optimize_graph=False))
        assert len(stream.data) == 6
        assert_same(held.compute(), index(nir, red))
    assert_same(
        pickle.loads(pickle.dumps(index(da.from_array(nir), red))).compute(), index(nir, red)
    )
