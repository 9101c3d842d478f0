import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import lanewise as lw
import numpy as np
import pytest
from lanewise import _cpu
from support.process import run

EVERYTHING = 2**32 - 1


@pytest.mark.parametrize(
    ("leaf1_ecx", "leaf7_ebx", "xcr0", "best"),
    [
        (EVERYTHING, EVERYTHING, 0xE7, "avx512"),
        (EVERYTHING, EVERYTHING, 0x07, "avx2"),
        (EVERYTHING, EVERYTHING, 0x03, "sse4"),
        (EVERYTHING, EVERYTHING, 0x00, "sse4"),
        (EVERYTHING, EVERYTHING ^ 1 << 30, 0xE7, "avx2"),  # no AVX-512BW
        (EVERYTHING ^ 1 << 12, EVERYTHING, 0xE7, "sse4"),  # no FMA
        (0b1000000001, 0, 0, "scalar"),  # up to SSSE3
    ],
)
def test_a_feature_counts_only_with_its_registers_enabled(leaf1_ecx, leaf7_ebx, xcr0, best):
    assert _cpu.allowed_variants(_cpu.x86_features(leaf1_ecx, leaf7_ebx, xcr0))[0] == best


def test_the_best_variant_is_the_default():
    assert run("print(lw.get_variant())") == lw.variants()[0]


def test_the_environment_sets_the_default():
    assert run("print(lw.get_variant())", LANEWISE_VARIANT=" Scalar ") == "scalar"


def test_a_bad_variant_in_the_environment():
    message = run("lw.add(1, 2)", succeeds=False, LANEWISE_VARIANT="avx1024")
    assert re.match("ValueError: LANEWISE_VARIANT is 'avx1024'.*scalar", message)


def test_a_variant_that_cannot_run_here():
    foreign = "avx2" if "neon" in lw.variants() else "neon"
    with pytest.raises(ValueError, match=f"'{foreign}', which cannot run here"):
        lw.use_variant(foreign)
    with pytest.raises(ValueError, match="cannot run here"):
        lw.kernels(variant=foreign)


def test_use_variant_reaches_the_kernels():
    """Only lw.approx may differ between variants, so that is what shows it."""
    x = np.linspace(1, 2, 100, dtype=np.float32)
    for kernel in lw.kernels("approx_recip"):
        with lw.use_variant(kernel.variant):
            assert np.array_equal(lw.approx.recip(x), kernel(x))


def test_use_variant_nests_and_stays_in_its_thread():
    default = lw.get_variant()
    with ThreadPoolExecutor(1) as pool, lw.use_variant("scalar"):
        assert pool.submit(lw.get_variant).result() == default
        with pytest.raises(KeyError), lw.use_variant(default):
            raise KeyError
        assert lw.get_variant() == "scalar"
    assert lw.get_variant() == default


def test_use_variant_stays_in_its_task():
    async def report(name):
        with lw.use_variant(name):
            await asyncio.sleep(0)
            return lw.get_variant()

    async def together():
        return await asyncio.gather(*map(report, lw.variants()))

    assert asyncio.run(together()) == lw.variants()


def test_every_variant_has_the_same_kernels():
    listed = [[(k.op, k.dtype) for k in lw.kernels(variant=name)] for name in lw.variants()]
    assert all(kernels == listed[0] for kernels in listed)
    assert len(set(listed[0])) == len(listed[0]) > 600


X = np.ones(4, np.float32)


@pytest.mark.parametrize(
    ("operands", "out", "error", "message"),
    [
        ((X,), None, TypeError, "1 operands, expected 2 arrays"),
        ((X, [1, 1, 1, 1]), None, TypeError, "input 1 is of type list"),
        ((X, np.ones(4)), None, TypeError, "input 1 has dtype float64"),
        ((X, X.astype(">f4")), None, TypeError, "expected native"),
        ((X, X[:3]), None, ValueError, "3 elements, expected 4"),
        ((X, X[::-1]), None, ValueError, "contiguous"),
        ((X, X), np.ones(3, np.float32), ValueError, "out has 3 elements"),
        ((X, X), np.frombuffer(bytes(16), np.float32), ValueError, "read-only"),
        ((X[:3], X[:3]), X[1:], ValueError, "overlaps"),
    ],
)
def test_raw_kernels_check_their_buffers(operands, out, error, message):
    with pytest.raises(error, match=message):
        lw.kernels("add", np.float32)[0](*operands, out=out)
