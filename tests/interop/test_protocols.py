"""Subclasses of ndarray, and objects with __array_ufunc__."""

import astropy.units
import lanewise as lw
import numpy as np
import pandas as pd
import pint
import pytest
from interop.calls import CALLS, ELEMENTWISE
from support.arrays import assert_same


class Tagged(np.ndarray):
    def __array_finalize__(self, parent):
        self.tag = getattr(parent, "tag", None)


class Deferring(np.ndarray):
    """The pattern of NumPy's guide to subclassing."""

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        inputs = [np.asarray(x) if isinstance(x, Deferring) else x for x in inputs]
        if "out" in keywords:
            keywords["out"] = tuple(np.asarray(out) for out in keywords["out"])
        results = super().__array_ufunc__(ufunc, method, *inputs, **keywords)
        if ufunc.nout == 1:
            return results.view(Deferring)
        return tuple(result.view(Deferring) for result in results)


class Box:
    def __init__(self, values):
        self.values = values

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        results = getattr(ufunc, method)(*(getattr(x, "values", x) for x in inputs), **keywords)
        return type(self)(results) if ufunc.nout == 1 else tuple(map(type(self), results))


class Quantity:
    """Like the libraries of units, it knows NumPy's functions by name."""

    def __init__(self, values):
        self.values, self.shape, self.ndim, self.size = (
            values,
            values.shape,
            values.ndim,
            values.size,
        )

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        return "NumPy's add" if ufunc.__name__ == "add" else NotImplemented

    def __array_function__(self, function, types, args, keywords):
        return Quantity(function(self.values, *args[1:], **keywords))


def tagged(values, kind=Tagged):
    x = np.asarray(values).view(kind)
    x.tag = "kept"
    return x


@pytest.mark.parametrize("kind", [Tagged, Deferring])
def test_every_function_returns_the_subclass(rng, kind):
    for call in CALLS if kind is Tagged else ELEMENTWISE:
        operands = call.operands(rng)
        expected = call(operands)
        operands[-1] = tagged(operands[-1], kind)
        outs = tuple(np.zeros_like(x).view(kind) for x in expected)
        assert all(a is b for a, b in zip(call(operands, outs), outs, strict=True))
        for result, wanted in zip(call(operands) + outs, expected * 2, strict=True):
            assert type(result) is kind
            assert_same(np.asarray(result), wanted, str(call))


def test_every_function_asks_array_ufunc(rng):
    for call in ELEMENTWISE:
        operands = call.operands(rng)
        for result, wanted in zip(call([*map(Box, operands)]), call(operands), strict=True):
            assert_same(result.values, wanted, str(call))


def test_attributes_come_from_the_input_of_highest_priority():
    class Urgent(Tagged):
        __array_priority__ = 5

    assert lw.exp(tagged([1.0])).tag == lw.roll(tagged([1.0]), 1).tag == "kept"
    assert type(lw.add(tagged([1]), tagged([2], Urgent))) is Urgent
    assert type(lw.roll(tagged([1, 2], Deferring), 1)) is Deferring


def test_a_subclass_is_asked_before_its_base_and_a_refusal_passes_the_turn():
    class Crate(Box):
        pass

    assert type(lw.add(Box(1), Crate(2))) is Crate
    assert lw.add(Quantity(np.ones(1)), Box(2)).values == 3


def test_a_subclass_beside_a_mask_keeps_both():
    result = lw.add(tagged([1, 2]), np.ma.array([1, 1], mask=[True, False]))
    assert (result.tolist(), type(result.data)) == ([None, 3], Tagged)
    with pytest.raises(TypeError, match="of type Box, expected one that can take a mask"):
        lw.add(Box(1), np.ma.array([1]))


def test_a_unit_is_never_dropped_and_numpy_s_function_never_runs_instead():
    metres = Quantity(np.ones(2))
    with pytest.raises(TypeError, match=r"b is of type Quantity, .* accepts lanewise\.add"):
        lw.add(1, metres, clamp=(0, 1))
    with pytest.raises(TypeError, match="a holds an item of type Quantity"):
        lw.add([metres], 1)


def test_a_type_may_opt_out():
    class Aloof(Quantity):
        __array_ufunc__ = None

    with pytest.raises(TypeError, match="x is of type Aloof, expected one that supports ufuncs"):
        lw.exp(Aloof(np.ones(1)))


def test_roll_goes_through_array_function():
    x = np.arange(12).reshape(3, 4)
    assert_same(lw.roll(Quantity(x), np.uint64(2**64 - 2)).values, np.roll(x, (2**64 - 2) % 12))
    assert_same(lw.roll(Quantity(x), 1, (0, -1, 1)).values, np.roll(x, (1, 2), (0, 1)))
    with pytest.raises(TypeError, match="shift"):
        lw.roll(Quantity(x), 1.5)
    with pytest.raises(TypeError, match="out is of type ndarray"):
        lw.roll(Quantity(x), 1, out=x)
    with pytest.raises(TypeError, match="x is of type Box"):
        lw.roll(Box(x), 1)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda self, result: ("wrapped", result),
        lambda self, result, context=None: ("wrapped", result),
    ],
)
def test_the_older_signatures_of_array_wrap_work(wrap):
    members = {
        "__array__": lambda self, dtype=None, copy=None: np.arange(2),
        "__array_wrap__": wrap,
    }
    x = type("Old", (), members)()
    for (mark, values), expected in [(lw.add(x, 1), [1, 2]), (lw.roll(x, 1), [1, 0])]:
        assert (mark, values.tolist()) == ("wrapped", expected)


@pytest.mark.parametrize("metres", [lambda x: pint.Quantity(x, "m"), lambda x: x * astropy.units.m])
def test_a_quantity_says_to_pass_its_magnitudes(metres):
    x = metres(np.array([1.0, 4.0]))
    for call in [
        lambda: lw.sqrt(x),
        lambda: lw.sincos(x),
        lambda: lw.add(1, x),
        lambda: lw.min_n([x, x]),
        lambda: lw.add([x], 1),
        lambda: lw.add(pd.Series([1, 2]), x),
        lambda: lw.add([1.0, 2.0], 1, out=x),
    ]:
        with pytest.raises(TypeError, match="magnitudes"):
            call()
    assert (lw.roll(x, 1) == x[::-1]).all()
