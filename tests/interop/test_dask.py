"""Dask arrays stay lazy and run chunk by chunk, on threads and on a cluster."""

import os
from unittest import mock

import dask
import dask.array as da
import lanewise as lw
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from interop.calls import CALLS
from support.arrays import assert_same, pick
from support.process import run


def refuse(graph, keys, **options):
    raise AssertionError("computed too early")


@pytest.fixture(autouse=True)
def lazy():
    with dask.config.set(scheduler=refuse):
        yield


def computed(x):
    return x.compute(scheduler="sync")


def lazy_results(rng, calls):
    """Each function's lazy results beside NumPy arrays' results. Chunks differ between inputs."""
    for call in calls:
        operands = call.operands(rng)
        chunked = [da.from_array(x, (4, 3 + k % 2)) for k, x in enumerate(operands)]
        yield from zip(call(chunked), call(operands), strict=True)


def test_every_function_runs_on_worker_processes(rng, monkeypatch):
    results, expected = zip(*lazy_results(rng, CALLS), strict=True)
    assert [(x.shape, x.dtype) for x in results] == [(x.shape, x.dtype) for x in expected]
    # The scheduler serves HTTP even without a dashboard, by default on a fixed port.
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    monkeypatch.delenv("LANEWISE_NUM_THREADS", raising=False)
    with (
        mock.patch.dict(os.environ),  # the cluster sets its workers' variables in this process
        dask.config.set({"scheduler": None, "distributed.scheduler.http.routes": []}),
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        values = dask.compute(*results, scheduler=client)
        assert os.getpid() not in client.run(os.getpid).values()
        assert set(client.run(lw.get_num_threads).values()) == {1}
    for value, wanted in zip(values, expected, strict=True):
        assert_same(value, wanted)


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="counts threads through /proc")
def test_tasks_of_the_threaded_scheduler_leave_the_pool_alone():
    code = """
        import os, threading, dask.array as da
        def pool_threads():
            return len(os.listdir("/proc/self/task")) - threading.active_count()
        x, before = np.ones(1 << 22, np.float32), pool_threads()
        lazy = da.from_array(x, 1 << 21, name=False)
        lw.exp(lazy).compute(scheduler="threads")
        lw.roll(lazy.rechunk(-1), 1).compute(scheduler="sync")
        print(pool_threads() - before)
        lw.exp(x)
        print(pool_threads() - before)
    """
    # The cache of results has a thread of its own.
    assert run(code, LANEWISE_NUM_THREADS="2", LANEWISE_CACHE_LIMIT="0").split() == ["0", "1"]


def test_other_operands_broadcast_and_scalars_stay_weak(rng):
    x = rng.integers(256, size=(5, 4, 3), dtype=np.uint8)
    lazy = da.from_array(x, 2)
    assert_same(computed(lw.add(lazy, -30, clamp=(0, 255))), lw.add(x, -30, clamp=(0, 255)))
    assert_same(computed(lw.clip(lazy, None, x[:, :1])), np.minimum(x, x[:, :1]))
    assert_same(
        computed(lw.affine(lazy, [1, 2, 3], lazy[0, 0, 0])), lw.affine(x, [1, 2, 3], x[0, 0, 0])
    )
    assert_same(computed(lw.min_n([lazy[:0], lazy[:1], 7])), x[:0])
    assert_same(computed(lw.sqrt(lazy[lazy > 9])), lw.sqrt(computed(lazy[lazy > 9])))
    assert computed(lw.sqrt(lazy.sum())) == np.sqrt(x.sum())


def test_equal_calls_share_their_tasks_and_others_do_not():
    x = da.ones(4, chunks=2)
    assert lw.add(x, 1).name == lw.add(x, 1).name
    others = [lw.add(x, 1), lw.add(x, 2), lw.add(x, 1, clamp=(0, 1)), lw.subtract(x, 1)]
    others += [lw.multiply(x, 0.0), lw.multiply(x, -0.0), lw.exp(x), lw.approx.exp(x.astype("f4"))]
    assert len({result.name for result in others}) == len(others)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: lw.add(x, 300), OverflowError, "b is 300"),
        (lambda x: lw.add(x, 1, clamp=(0.5, 1)), TypeError, "clamp"),
        (lambda x: lw.add(x, np.ones(5)), ValueError, r"b has shape \(5,\)"),
        (lambda x: lw.add(x, None), TypeError, "b is None"),
        (lambda x: lw.exp(x.astype(complex)), TypeError, "x has dtype complex128"),
        (lambda x: lw.min_n([x, x], skip=-1), OverflowError, "skip"),
        (lambda x: lw.roll(x, 1.5), TypeError, "shift"),
        (lambda x: lw.roll(x, 1, 2), np.exceptions.AxisError, "axis 2"),
        (lambda x: lw.roll(x[x > 0], 1), ValueError, "unknown size"),
        (lambda x: lw.add(x, 1, out=np.ones(x.shape, "u1")), TypeError, "expected a Dask array"),
        (lambda x: lw.add(x, 1.5, out=x), TypeError, "out has dtype uint8"),
        (lambda x: lw.add(x, 1, out=x[1:]), ValueError, "out has shape"),
    ],
)
def test_errors_come_at_once(call, error, message):
    with pytest.raises(error, match=message):
        call(da.ones((4, 6), dtype=np.uint8, chunks=3))


def test_out_becomes_the_lazy_result():
    x, out = da.arange(4.0, chunks=3), da.zeros(4, dtype=np.uint8, chunks=2)
    assert lw.affine(x, 100, 0, out=out) is out
    assert lw.roll(x, 1, out=x) is x
    assert (computed(out).tolist(), computed(x).tolist()) == ([0, 100, 200, 255], [3, 0, 1, 2])


def test_roll_crosses_chunks_and_keeps_them(rng, rounds):
    for _ in rounds(60):
        shape = tuple(pick(rng, [1, 2, 5, 6]) for _ in range(rng.integers(4)))
        x = rng.integers(1000, size=shape)
        lazy = da.from_array(x, [pick(rng, [2, 3, -1]) for _ in shape])
        axis = tuple(rng.integers(-x.ndim, x.ndim, 3)) if shape and rng.random() < 0.5 else None
        shift = rng.integers(-300, 300, 3 if axis and rng.random() < 0.7 else None)
        result = lw.roll(lazy, shift, axis)
        assert result.chunks == lazy.chunks
        assert_same(np.asarray(computed(result)), np.roll(x, shift, axis), (shape, shift, axis))
    assert computed(lw.roll(da.arange(5, chunks=2), 10**30 + 1)).tolist() == [4, 0, 1, 2, 3]
    assert computed(lw.roll(da.ones((4, 0), chunks=2), 1, 1)).shape == (4, 0)


def test_a_rolled_chunk_reads_only_its_neighbours():
    read = []

    def source(block_id=None):
        read.append(block_id)
        return np.zeros((10, 10))

    x = da.map_blocks(source, chunks=((10,) * 8,) * 2, meta=np.zeros((0, 0)))
    computed(lw.roll(x, 3 * 80 + 4).blocks[4, 4])
    assert sorted(read) == [(3, 3), (3, 4), (4, 3), (4, 4)]


def test_masked_chunks_keep_their_masks(rng):
    x = np.ma.array(rng.integers(9, size=(4, 6)), mask=rng.random((4, 6)) < 0.4)
    lazy = da.from_array(x, 3)
    assert computed(lw.add(lazy, 1)).tolist() == (x + 1).tolist()
    assert computed(lw.add(da.ones(6, chunks=4), x)).tolist() == (x + 1).tolist()
    assert computed(lw.add(lazy, np.ma.masked)).mask.all()
    assert computed(lw.add(lazy.sum(), np.ma.masked)) is np.ma.masked
    assert computed(lw.roll(lazy, 8)).tolist() == np.roll(x, 8).tolist()
    assert (
        computed(lw.add(lazy, 1, out=da.zeros_like(x.data, chunks=2))).tolist() == (x + 1).tolist()
    )


def test_options_and_operands_are_read_at_the_call():
    x = da.arange(4, chunks=2)
    clamp, shift, skip, row, one = [0, np.array(2)], [1], np.array(0), np.ones(4, int), np.array(1)
    results = [
        lw.add(x, 1, clamp=clamp),
        lw.roll(x.rechunk(-1), shift, [0]),
        lw.min_n([x, 2], skip=skip),
        lw.fma(x, one, row),
    ]
    clamp[1][...], clamp[0], shift[0], skip[...], row[:], one[...] = 9, 9, 2, 1, 0, 0
    expected = [[1, 2, 2, 2], [3, 0, 1, 2], [2, 1, 2, 2], [1, 2, 3, 4]]
    assert [computed(result).tolist() for result in results] == expected


def test_a_lazy_bound_stays_lazy():
    x = da.arange(4.0, chunks=2)
    assert computed(lw.add(x, 1, clamp=(x.mean(), x.max()))).tolist() == [1.5, 2, 3, 3]


@pytest.mark.skipif(not hasattr(da, "array_expr_enabled"), reason="a newer option")
def test_query_planning():
    code = """
        import dask.array as da
        assert da.array_expr_enabled()
        x = np.arange(12.0).reshape(3, 4)
        lazy, out = da.from_array(x, 2), da.zeros((3, 4), chunks=3)
        lw.add(lazy, x[0], clamp=(0, 9), out=out)
        results = [out, *lw.sincos(lazy), lw.min_n([lazy, 5]), lw.roll(lazy, 5), lw.roll(lazy, 0)]
        results += [lw.roll(lazy.rechunk((2, 4)), (1, 1), (0, 1)), lw.roll(lazy.rechunk(-1), 1)]
        expected = [np.minimum(x + x[0], 9), *lw.sincos(x), np.minimum(x, 5), np.roll(x, 5), x]
        expected += [np.roll(x, (1, 1), (0, 1)), np.roll(x, 1)]
        print(*(np.array_equal(a.compute(), b) for a, b in zip(results, expected)))
    """
    assert run(code, **{"DASK_ARRAY__QUERY_PLANNING": "True"}).split() == ["True"] * 8


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_dask_series_stays_lazy_and_says_how_to_roll_it():
    import dask.dataframe as dd

    x, clamp = dd.from_pandas(pd.Series([1.0, 2.0, 3.0]), 2), [0, 3]
    result = lw.add(x, 1, clamp=clamp)
    clamp[1] = 0
    assert computed(result).tolist() == [2, 3, 3]
    with pytest.raises(TypeError, match=r"x is of type Series.*to_dask_array"):
        lw.roll(x, 1)
