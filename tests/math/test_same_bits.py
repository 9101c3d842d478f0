"""A result depends on its operands alone: not on the variant, the length or the neighbours."""

import lanewise as lw
import numpy as np
import pytest
from lanewise.conformance import find_row, rows
from lanewise.conformance.formats import DTYPES
from lanewise.conformance.inputs import sample_blocks
from lanewise.conformance.targets import evaluate, find_target

LENGTHS = [*range(1, 18), 31, 32, 33, 63, 64, 65, 127, 129, 255, 257]

each_row = pytest.mark.parametrize(
    "row",
    [row for dtype in DTYPES for row in rows(dtype) if not row.name.startswith("approx.")],
    ids=lambda row: f"{row.name}-{row.format.name}",
)


def inputs(row):
    """Blocks of one kind of input each, so that whole vectors take the fast and the slow paths."""
    operands = tuple(map(np.concatenate, zip(*sample_blocks(row, 6000, seed=1), strict=True)))
    fmt = row.format
    for operand in operands:
        if operand.dtype == fmt.dtype:
            bits = operand.view(fmt.unsigned)
            signalling = np.flatnonzero(np.isnan(operand))[::2]
            bits[signalling] = (bits[signalling] ^ fmt.quiet_bit) | 1
    return operands


def results(row, operands):
    return evaluate(find_target("lanewise", row), row, operands)


def assert_same_bits(actual, expected, operands, context):
    for got, want in zip(actual, expected, strict=True):
        unsigned = f"u{got.itemsize}"
        differs = (got.view(unsigned) != want.view(unsigned)) & ~(np.isnan(got) & np.isnan(want))
        index = differs.argmax()
        assert not differs[index], (
            f"{context}: {differs.sum()} differ; "
            f"{[x[index].item() for x in operands]} gave {got[index]!r}, not {want[index]!r}"
        )


@pytest.fixture(autouse=True)
def _signalling_nans_are_expected():
    with np.errstate(invalid="ignore"):
        yield


@each_row
def test_same_bits(row):
    operands = inputs(row)
    expected = results(row, operands)
    order = np.random.default_rng(2).permutation(len(operands[0]))

    def compare(chosen, context):
        some = tuple(x[chosen] for x in operands)
        assert_same_bits(results(row, some), [y[chosen] for y in expected], some, context)

    for variant in lw.variants():
        with lw.use_variant(variant):
            compare(slice(None), variant)
            compare(order[:4000], f"{variant}, among other neighbours")
            # The 16-bit types share the float32 kernels or one loop, so fewer tails will do.
            for length in LENGTHS if row.format.width > 16 else LENGTHS[::9]:
                compare(order[length : 2 * length], f"{variant}, length {length}")


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("name", "parts"), [("sincos", ["sin", "cos"]), ("lgamma_r", ["lgamma"])])
def test_two_results_have_the_bits_of_the_single_ones(name, parts, dtype):
    row = find_row(name, dtype)
    operands = inputs(row)
    singly = [getattr(lw, part)(*operands) for part in parts]
    assert_same_bits(results(row, operands)[: len(parts)], singly, operands, name)


@pytest.mark.parametrize(
    "row",
    [row for row in rows("float16") if row.inputs == 1 and row.name != "make_nan"],
    ids=lambda row: row.name,
)
def test_every_float16_has_one_result(row):
    operands = (np.arange(2**16, dtype=np.uint16).view(np.float16),)
    expected = results(row, operands)
    for variant in lw.variants():
        with lw.use_variant(variant):
            assert_same_bits(results(row, operands), expected, operands, variant)
    fused = lw.fuse(lambda x: getattr(lw, row.name)(x))(*operands)
    assert_same_bits(fused if isinstance(fused, tuple) else (fused,), expected, operands, "fused")
