"""Polars: series and frames are computed now, and expressions when their query runs."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl

from lanewise._interop import columnar, masked
from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.deferred import Deferred, defer
from lanewise._interop.errors import check_out_shape, not_numeric, wrong_out_dtype, wrong_type
from lanewise._interop.libraries import library_of
from lanewise._interop.missing import Part

_NAMES = {f"{kind}{bits}" for kind in ("Int", "UInt", "Float") for bits in (8, 16, 32, 64)}


class Polars:
    def is_column(self, x: Any) -> bool:
        return isinstance(x, pl.Series)

    def is_table(self, x: Any) -> bool:
        return isinstance(x, pl.DataFrame)

    def is_numeric(self, column: Any) -> bool:
        return str(column.dtype) in _NAMES

    def names(self, table: Any) -> list[str]:
        return list(table.columns)

    def columns(self, table: Any) -> list[Any]:
        return list(table.get_columns())

    def dtype(self, column: Any) -> Any:
        return column.dtype

    def chunk_lengths(self, column: Any) -> list[int]:
        return list(column.chunk_lengths())

    def split(self, name: str, column: Any) -> Part:
        mask = column.is_null().to_numpy() if column.null_count() else None
        if column.dtype in (pl.Boolean, pl.Null):
            return column.cast(pl.Boolean).fill_null(False).to_numpy(), mask
        if not self.is_numeric(column):
            raise not_numeric(name, column.dtype)
        # to_numpy would copy a column with nulls, and turn its integers into floats.
        return column.rechunk()._s.to_numpy_view(), mask

    def join(self, data: Any, mask: Any) -> Any:
        if data.dtype.kind not in "biuf":
            raise TypeError(f"the result has dtype {data.dtype}, expected one that Polars has")
        # NumPy takes any byte but 0 for True, and Polars does not.
        values = data | data if data.dtype == bool else data
        column = pl.Series(values=np.ascontiguousarray(values, data.dtype.newbyteorder("=")))
        return (
            column if mask is None or not mask.any() else column.set(pl.Series(mask | mask), None)
        )

    def concatenate(self, columns: list[Any]) -> Any:
        return pl.concat(columns, rechunk=False)

    def take(self, column: Any, positions: Any) -> Any:
        return column.gather(positions)

    def column_like(self, models: list[Any], column: Any) -> Any:
        return column.alias(models[0].name)

    def table_like(self, model: Any, columns: list[Any]) -> Any:
        return pl.DataFrame(dict(zip(model.columns, columns, strict=True)))


POLARS = Polars()


def apply(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    if _is_lazy(call, operands, outs):
        return _expressions(call, operands, is_elementwise=True)
    given = [out for out in outs if out is not None]
    if not given:
        return columnar.apply(POLARS, call, operands)
    if not any(library_of(out) == "polars" for out in given):
        return columnar.into_numpy(POLARS, call, operands, outs)
    _check_out_types(given)
    if len({column.dtype for column in _columns(given[0])}) == 1:
        call = call.with_out_dtype(POLARS.split("out", _columns(given[0])[0].clear())[0].dtype)
    if call.has_where:
        operands = [*operands, *outs]
    elif not any(library_of(x) == "polars" for x in operands):
        return _stored(tuple(_from_numpy(x, given[0]) for x in call.results(operands)), outs)
    return _stored(columnar.apply(POLARS, call, operands), outs)


def shift(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    (x,), (out,) = operands, outs
    if _is_lazy(call, operands, outs):
        return _expressions(call, operands, is_elementwise=False)
    if library_of(x) != "polars" or (out is not None and library_of(out) != "polars"):
        return apply(call, operands, outs)
    return _stored((columnar.shift(POLARS, call, x),), outs)


def _is_lazy(call: BoundCall, operands: list[Any], outs: Results) -> bool:
    for index, x in enumerate(operands):
        if isinstance(x, pl.LazyFrame):
            raise wrong_type(call.name_of(index), x, "an expression, such as pl.all(), in select()")
    if not any(isinstance(x, pl.Expr) for x in operands):
        return False
    for out in outs:
        if out is not None:
            raise wrong_type("out", out, "None, since an input is an expression")
    return True


def _expressions(call: BoundCall, operands: list[Any], is_elementwise: bool) -> Results:
    operands = [_expression(call.name_of(index), x) for index, x in enumerate(operands)]
    deferred, inputs = defer(call, operands, lambda x: isinstance(x, pl.Expr))
    inputs.append(pl.lit(0))
    return tuple(
        pl.map_batches(inputs, partial(_on_batch, deferred, k), is_elementwise=is_elementwise)
        for k in range(call.nout)
    )


def _expression(name: str, x: Any) -> Any:
    """Polars may run a query in pieces, so it must cut every operand that has rows."""
    if isinstance(x, pl.Series):
        return pl.lit(x)
    if library_of(x) in (None, "masked") and np.ndim(x) <= 1:
        return pl.lit(POLARS.join(*masked.split(x.copy()))) if np.size(x) > 1 else x
    if not isinstance(x, pl.Expr):
        raise wrong_type(name, x, "a scalar or a column beside an expression")
    return x


def _on_batch(deferred: Deferred, index: int, columns: list[Any]) -> Any:
    try:
        call, operands = deferred.fill(columns, _only_value)
        return call.results(operands)[index]
    except (OverflowError, TypeError, ValueError):
        # Polars finds the result's dtype by a trial on ones, which shows in the last input, and
        # hides that trial's errors. The same error comes again, unhidden, when the query runs.
        if columns[-1].sum():
            return columns[0]
        raise


def _only_value(column: Any) -> Any:
    """A null, such as the maximum of an empty column, counts as no option."""
    if column.n_unique() > 1:
        raise TypeError("an option is a column of several values, expected a real scalar")
    return column[0] if len(column) else None


def _columns(x: Any) -> list[Any]:
    return POLARS.columns(x) if POLARS.is_table(x) else [x]


def _check_out_types(outs: list[Any]) -> None:
    for out in outs:
        if not isinstance(out, pl.Series | pl.DataFrame):
            raise wrong_type("out", out, "a Series or a DataFrame")


def _from_numpy(result: Any, out: Any) -> Any:
    check_out_shape(out.shape, np.shape(result))
    if POLARS.is_column(out):
        return POLARS.join(*masked.split(result))
    return POLARS.table_like(out, [POLARS.join(*masked.split(column)) for column in result.T])


def _stored(results: Results, outs: Results) -> Results:
    """Through Polars, which must not change the other objects that share the memory."""
    stores = [(out, result) for out, result in zip(outs, results, strict=True) if out is not None]
    _check_out_types([out for out, _ in stores])
    for out, result in stores:
        check_out_shape(out.shape, result.shape)
        if POLARS.is_table(out):
            columnar.check_order("out", out.columns, result.columns)
        for target, column in zip(_columns(out), _columns(result), strict=True):
            if target.dtype != column.dtype:
                raise wrong_out_dtype(target.dtype, column.dtype)
    for out, result in stores:
        if POLARS.is_column(out):
            out._s = result.alias(out.name)._s  # as its own assignments do
        else:
            for k, (name, column) in enumerate(zip(out.columns, _columns(result), strict=True)):
                out.replace_column(k, column.alias(name))
    return results
