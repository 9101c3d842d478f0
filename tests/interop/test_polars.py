"""Polars' expressions stay lazy. Its series and frames are in test_columnar.py."""

import lanewise as lw
import numpy as np
import polars as pl
import pytest
from interop.calls import ELEMENTWISE
from polars.testing import assert_series_equal

FRAME = pl.DataFrame({"a": [1, None, 9, 4], "b": [0.5, 1.5, 2.5, 3.5], "group": [1, 1, 2, 2]})
A, B = pl.col("a"), pl.col("b")


def selected(expression):
    return FRAME.lazy().select(expression).collect().to_series().to_list()


def test_every_function_gives_an_expression(rng):
    for call in ELEMENTWISE:
        operands = call.operands(rng)
        columns = [pl.Series(str(k), x.ravel()).scatter(k, None) for k, x in enumerate(operands)]
        expressions = call([pl.col(column.name) for column in columns])
        for expression, wanted in zip(expressions, call(columns), strict=True):
            query = pl.LazyFrame(columns).select(expression)
            assert query.collect_schema().dtypes() == [wanted.dtype]
            assert_series_equal(query.collect().to_series(), wanted, check_exact=True)


def test_expressions_mix_with_aggregates_scalars_and_columns():
    assert selected(lw.subtract(A, B.max())) == [-2.5, None, 5.5, 0.5]
    assert selected(lw.min_n([A, 5, pl.Series([0, 0, 9, 9])])) == [0, None, 5, 4]
    assert selected(lw.add(A, [1, 2, 3, 4])) == [2, None, 12, 8]
    assert selected(lw.add(B, 1, clamp=(2, B.max()))) == [2, 2.5, 3.5, 3.5]
    assert FRAME.clear().select(lw.add(B, 1, clamp=(2, B.max()))).is_empty()
    assert FRAME.select(lw.add(pl.col("a", "b"), 1)).equals(FRAME.select(A + 1, B + 1))


def test_roll_sees_the_whole_column_or_group():
    assert selected(lw.roll(A, 1)) == [4, 1, None, 9]
    assert selected(lw.roll(A, 1).over("group")) == [None, 1, 4, 9]
    query = FRAME.lazy().with_columns(lw.roll(A, 1)).filter(pl.col("group") == 2)
    assert query.collect(engine="streaming")["a"].to_list() == [None, 9]


def test_options_and_operands_are_read_at_the_call():
    clamp, shift, row, one = [0, np.array(5)], [1], np.ones(4), np.array(1.0)
    results = [lw.add(A, 1, clamp=clamp), lw.roll(A, shift, [0]), lw.fma(B, one, row)]
    clamp[1][...], clamp[0], shift[0], row[:], one[...] = 0, 7, 2, 0, 0
    assert [*map(selected, results)] == [[2, None, 5, 5], [4, 1, None, 9], [1.5, 2.5, 3.5, 4.5]]


def test_bad_input_is_explained():
    with pytest.raises(TypeError, match="expected None, since an input is an expression"):
        lw.sqrt(A, out=np.zeros(4))
    with pytest.raises(TypeError, match="x is of type LazyFrame, expected an expression"):
        lw.sqrt(FRAME.lazy())
    with pytest.raises(TypeError, match="b is of type DataFrame"):
        lw.add(A, FRAME)
    with pytest.raises((TypeError, pl.exceptions.PolarsError), match="x has dtype String"):
        selected(lw.sqrt(A.cast(pl.String)))
