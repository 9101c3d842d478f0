"""Masked arrays keep their masks."""

from collections import deque
from collections.abc import Sequence

import lanewise as lw
import netCDF4
import numpy as np
import pytest
from interop.calls import ELEMENTWISE, SHAPE
from support.arrays import BFLOAT16, assert_same, pick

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
            assert_same(result.mask, call.mask(operands, masks), str(call))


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


SHARING_A_MASK = {
    "negated": lambda x: -x,
    "a ufunc's result": lambda x: np.absolute(x),
    "built on its mask": lambda x: ma.array(np.zeros(x.shape), mask=x.mask),
}


def any_bytes(rng, mask):
    return (mask * rng.integers(1, 256, mask.shape)).astype(np.uint8).view(bool)


def test_writing_one_array_leaves_another_that_shares_its_mask(rng, rounds):
    for _ in rounds(200):
        first = ma.array(rng.random(SHAPE), mask=any_bytes(rng, rng.random(SHAPE) < 0.4))
        first = pick(rng, [first, first[1:], first.T])
        second = pick(rng, list(SHARING_A_MASK.values()))(first)
        out, other = (second, first)
        if first.shape == SHAPE and rng.random() < 0.5:
            out, other = (first, second)
        if rng.random() < 0.3:
            out.harden_mask()
        before, kept = other.tolist(), out.mask & out.hardmask
        mask = (rng.random(out.shape) < 0.4) & (rng.random() < 0.7)
        x = ma.array(rng.random(out.shape), mask=any_bytes(rng, mask) if mask.any() else ma.nomask)
        if rng.random() < 0.5:
            lw.add(x, 1, out=out)
            expected = ma.array(x.data + 1, mask=mask | kept)
        else:
            lw.roll(x, 1, out=out)
            expected = ma.array(np.roll(x.data, 1), mask=np.roll(mask, 1) | kept)
        assert (other.tolist(), out.tolist()) == (before, expected.tolist())


@pytest.mark.parametrize(
    "view", [lambda x: x[:], lambda x: x[1], lambda x: x[::2, 1:], np.transpose, np.ravel]
)
def test_a_view_as_out_changes_its_parent_s_mask(rng, view):
    x = ma.array(rng.random(SHAPE), mask=rng.random(SHAPE) < 0.5)
    shape = view(x).shape
    source = ma.array(rng.random(shape), mask=rng.random(shape) < 0.5)
    lw.add(source, 1, out=view(x))
    assert view(x).tolist() == (source + 1).tolist()


def test_a_view_that_would_change_an_input_s_mask_is_refused():
    x = holed()
    with pytest.raises(ValueError, match="shares its mask with x"):
        lw.roll(x[1:], 1, out=(-x)[1:])
    assert x.tolist() == [1, None, 3]


def test_the_fill_value_and_the_mask_survive_any_byte_order_and_any_true_byte(rng, rounds):
    for _ in rounds(100):
        dtype = np.dtype(pick(rng, "<>") + pick(rng, ["i2", "i4", "i8", "f2", "f4", "f8"]))
        values, mask = rng.integers(9, size=70), rng.random(70) < 0.3
        x = ma.array(values.astype(dtype), mask=any_bytes(rng, mask), fill_value=-999)
        expected = np.where(mask, -999, values)
        for result in (
            lw.clip(x, 0, 9),
            lw.max_n([x, x]),
            lw.add([x], 0)[0],
            lw.cast(x, dtype.name),
        ):
            assert result.filled().tolist() == expected.tolist()
            assert_same(result.mask, mask)
        assert lw.roll(x, 1).filled().tolist() == np.roll(expected, 1).tolist()


def test_a_mask_behind_a_conversion_is_kept(tmp_path):
    class Rows(Sequence):
        __len__ = lambda self: 1  # noqa: E731
        __getitem__ = lambda self, index: [holed()][index]  # noqa: E731

    assert lw.add(Rows(), 1).tolist() == [[2, None, 4]]
    with netCDF4.Dataset(tmp_path / "data.nc", "w") as file:
        file.createDimension("x", 3)
        x = file.createVariable("v", "i2", "x", fill_value=-9999)
        x[:] = holed()
        assert lw.clip(x, 0, 2).filled().tolist() == [1, -9999, 2]
        assert lw.clip(x, 0, 2).tolist() == lw.min_n([x, 2]).tolist() == [1, None, 2]
        assert lw.add([x, x], 1).tolist() == [[2, None, 4]] * 2
        assert lw.roll(x, 1).tolist() == [3, 1, None]
        with pytest.raises(TypeError, match="out is of type Variable"):
            lw.add(np.int16([1, 2, 3]), 1, out=x)


def test_a_view_as_out_changes_the_masks_that_an_assignment_changes():
    def masks(store):
        x = np.ma.array([1.0, 2.0, 3.0], mask=[True, True, False])
        negated = -x
        sibling = negated[:2]
        store(negated[1:])
        return [array.mask.tolist() for array in (x, negated, sibling)]

    assigned = masks(lambda view: view.__setitem__(..., 2.0))
    assert masks(lambda view: lw.add(np.ones(2), 1, out=view)) == assigned
    assert assigned[1] == [True, False, False]
