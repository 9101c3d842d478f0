"""Masked arrays keep their masks."""

from collections import deque

import lanewise as lw
import numpy as np
import pytest
from interop.calls import ELEMENTWISE, SHAPE
from support.arrays import BFLOAT16, assert_same

ma = np.ma


def holed(values=(1, 5, 3), **options):
    return ma.array(values, mask=[False, True, False], **options)


def test_every_function_joins_the_masks(rng):
    for call in ELEMENTWISE:
        operands = call.operands(rng)
        masks = [rng.random(SHAPE) < 0.2 for _ in operands]
        masked = [ma.array(x, mask=mask) for x, mask in zip(operands, masks, strict=True)]
        expected = call(operands)
        outs = tuple(ma.masked_all_like(x) for x in expected)
        assert all(a is b for a, b in zip(call(masked, outs), outs, strict=True))
        for result, wanted in zip(call(masked) + outs, expected * 2, strict=True):
            assert type(result) is ma.MaskedArray
            assert_same(result.data, wanted, str(call))
            assert_same(result.mask, np.any(masks, axis=0), str(call))


def test_masks_broadcast_and_scalars_stay_weak():
    assert lw.min_n([holed(), 2]).tolist() == [1, None, 2]
    result = lw.clip(holed(dtype="u1"), np.uint8([[0], [2]]), 300)
    assert (result.dtype, result.tolist()) == ("u1", [[1, None, 3], [2, None, 3]])
    assert lw.multiply(holed(dtype=BFLOAT16), 2.5).dtype == BFLOAT16
    assert lw.exp(ma.array([1.0])).mask is ma.nomask


def test_no_result_shares_a_mask():
    x = holed(dtype=float)
    sine, cosine = lw.sincos(x)
    sine[0] = ma.masked
    assert x.mask.tolist() == cosine.mask.tolist() == [False, True, False]


def test_the_masked_constant_masks_everything():
    assert lw.add([1, 2], ma.masked).tolist() == [None, None]
    assert lw.exp(ma.masked).mask
    assert lw.max_n(holed()).mask
    with pytest.raises(ValueError, match="out"):
        lw.add(1.0, 2.0, out=ma.masked)


def test_masks_inside_lists_survive():
    assert lw.add([holed(), [7, 8, 9]], 1).tolist() == [[2, None, 4], [8, 9, 10]]
    assert lw.add(deque([holed()]), 1).tolist() == [[2, None, 4]]
    assert lw.add([[1, ma.masked]], 1).tolist() == [[2, None]]
    assert lw.min_n([(4, ma.masked), 3]).tolist() == [3, None]
    assert lw.roll([1, ma.masked, 3], 1).tolist() == [3, 1, None]


def test_the_first_input_gives_the_fill_value_the_hardness_and_the_class():
    class Tagged(ma.MaskedArray):
        pass

    x = holed(fill_value=-7, hard_mask=True).view(Tagged)
    result = lw.add(x, holed(fill_value=-8))
    assert (type(result), result.hardmask, result.filled().tolist()) == (Tagged, True, [2, -7, 6])
    result.fill_value = 0
    assert x.fill_value == -7
    assert lw.cast(x, "float32").filled()[1] == np.float32(1e20)


def test_out_takes_the_new_mask_unless_its_own_is_hard():
    for hard, expected in [(False, [2, None, 4]), (True, [None, None, 4])]:
        out = ma.array([0, 0, 0], mask=[True, False, False], hard_mask=hard)
        assert lw.add(holed(), 1, out=out).tolist() == expected
    assert lw.add([1, 2, 3], 1, out=holed()).tolist() == [2, 3, 4]


def test_out_may_overlap_the_inputs_and_their_masks():
    x = ma.array([1, 2, 3, 4], mask=[False, True, False, False])
    lw.add(x[:-1], 10, out=x[1:])
    assert x.tolist() == [1, 11, None, 13]


def test_a_masked_input_needs_a_masked_out():
    for out in (np.zeros(3, int), memoryview(np.zeros(3, int))):
        with pytest.raises(TypeError, match=r"out is of type \w+, expected a masked array"):
            lw.add(holed(), 1, out=out)
        assert not np.any(out)
    first = ma.zeros(3)
    with pytest.raises(TypeError, match="expected a masked array"):
        lw.sincos(holed(), out=(first, np.zeros(3)))
    assert first.tolist() == [0, 0, 0]


def test_an_error_leaves_the_data_and_the_mask_of_out():
    out = ma.array([9, 9, 9], mask=[True, False, False], dtype="u1")
    with pytest.raises(OverflowError):
        lw.add(holed(dtype="u1"), 300, out=out)
    with pytest.raises(TypeError, match="out has dtype"):
        lw.add(holed(), 1, out=out)
    frozen = np.broadcast_to(out.mask, 3)
    with pytest.raises(ValueError, match="read-only mask"):
        lw.add(holed(dtype="u1"), 1, out=ma.array(out.data, mask=frozen))
    assert (out.data.tolist(), out.mask.tolist()) == ([9, 9, 9], [True, False, False])


@pytest.mark.parametrize(("shift", "axis"), [(5, None), (1, 0), ((1, -2), (0, 1))])
def test_roll_moves_the_mask(rng, shift, axis):
    x = ma.array(rng.random(SHAPE), mask=rng.random(SHAPE) < 0.4)
    data, mask = np.roll(x.data, shift, axis), np.roll(x.mask, shift, axis)
    for result in (lw.roll(x, shift, axis), lw.roll(x, shift, axis, out=x)):
        assert_same(result.data, data)
        assert_same(result.mask, mask)


def test_roll_moves_the_masks_of_a_record_s_fields():
    x = ma.array([(1, 2.0), (3, 4.0)], mask=[(0, 1), (0, 0)], dtype="i4,f8")
    assert lw.roll(x, 1).tolist() == lw.roll(x, 1, out=x).tolist() == [(3, 4.0), (1, None)]
