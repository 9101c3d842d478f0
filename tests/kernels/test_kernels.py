"""Every kernel of every variant that runs here. A test covers one op in all of its dtypes."""

import itertools
import math
import zlib

import lanewise as lw
import pytest
from lanewise.conformance import rows
from lanewise.testing import KernelTester
from lanewise.testing.numbers import is_float
from lanewise.testing.references import find_reference
from lanewise.testing.subject import has_clamp


def group_by_op():
    groups = {}
    for kernel in lw.kernels():
        groups.setdefault(f"{kernel.variant}-{kernel.op}", []).append(kernel)
    return groups


GROUPS = group_by_op()


def each_op(condition=lambda kernel: True):
    """Parametrize by the groups of kernels that meet the condition."""
    chosen = {name: list(filter(condition, group)) for name, group in GROUPS.items()}
    return pytest.mark.parametrize(
        "kernels", [pytest.param(group, id=name) for name, group in chosen.items() if group]
    )


every_op = each_op()
tiled_op = each_op(lambda kernel: kernel.batch_tile > 1)
clamped_op = each_op(lambda kernel: has_clamp(kernel.op))


@pytest.fixture
def tester(request):
    return KernelTester().iterations(2).seed(zlib.crc32(request.node.name.encode()))


def check(tester, kernels, sizes):
    for kernel in kernels:
        tester.batch_size(sizes(kernel.batch_tile)).test(kernel)


def up_to_five_tiles(tile):
    return range(1, 5 * tile + 1, max(1, tile - 1))


def every_tail(tile):
    return range(1, tile + 2)


@every_op
def test_batch_eq(tester, kernels):
    check(tester, kernels, lambda tile: tile)


@every_op
def test_batch_div(tester, kernels):
    check(tester, kernels, lambda tile: range(2 * tile, 10 * tile, tile))


@tiled_op
def test_batch_lt(tester, kernels):
    check(tester, kernels, lambda tile: range(1, tile))


@tiled_op
def test_batch_gt(tester, kernels):
    check(tester, kernels, lambda tile: range(tile + 1, 2 * tile))


@each_op(
    lambda kernel: (
        kernel.op != "roll" and kernel.outputs[0].itemsize in [x.itemsize for x in kernel.inputs]
    )
)
def test_inplace(tester, kernels):
    check(tester.inplace(), kernels, up_to_five_tiles)


@clamped_op
def test_qmin(tester, kernels):
    check(tester.qmin(128), kernels, up_to_five_tiles)


@clamped_op
def test_qmax(tester, kernels):
    check(tester.qmax(128), kernels, up_to_five_tiles)


@each_op(lambda kernel: kernel.op != "roll")
def test_special_values(tester, kernels):
    # An iteration has one value of each constant, so kernels with constants need more of them.
    iterations, size = (8, 300) if kernels[0].constants else (1, 4000)
    tester.special_values().iterations(iterations)
    check(tester, kernels, lambda tile: [max(1, tile - 1), size + tile - 1])


@each_op(lambda kernel: kernel.op in ("clamp", "mul_minmax") and is_float(kernel.dtype))
def test_special_bounds(tester, kernels):
    bounds = [-math.inf, -1, -0.0, 0.0, 1, math.inf, math.nan]
    for lo, hi in itertools.product(bounds, bounds):
        check(tester.special_values().constants(lo, hi), kernels, lambda tile: 2 * tile + 101)


@every_op
def test_misaligned(tester, kernels):
    check(tester.misaligned(), kernels, up_to_five_tiles)


@every_op
def test_page_end(tester, kernels):
    check(tester.page_end(), kernels, every_tail)


@every_op
def test_page_start(tester, kernels):
    check(tester.page_start(), kernels, up_to_five_tiles)


def test_every_op_has_a_reference_or_a_conformance_row():
    math_ops = {row.name.replace(".", "_") for row in rows()}
    others = [kernel for kernel in lw.kernels(variant="scalar") if kernel.op not in math_ops]
    assert [kernel.op for kernel in others if not find_reference(kernel.op, kernel.dtype)] == []
