"""Arrow's arrays, chunked arrays, tables and scalars. Their buffers are read where they lie."""

from typing import Any

import numpy as np
import pyarrow as pa

from lanewise._interop import columnar, masked
from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.errors import not_numeric, wrong_type
from lanewise._interop.libraries import library_of
from lanewise._interop.missing import Part

_NUMBERS = [np.dtype(code) for code in "? u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8".split()]  # noqa: SIM905
_TYPES = {dtype: pa.from_numpy_dtype(dtype) for dtype in _NUMBERS}
_DTYPES = {arrow_type.id: dtype for dtype, arrow_type in _TYPES.items()}


class Arrow:
    def is_column(self, x: Any) -> bool:
        return isinstance(x, pa.Array | pa.ChunkedArray)

    def is_table(self, x: Any) -> bool:
        return isinstance(x, pa.Table | pa.RecordBatch)

    def is_numeric(self, column: Any) -> bool:
        return column.type.id in _DTYPES

    def names(self, table: Any) -> list[str]:
        return list(table.column_names)

    def columns(self, table: Any) -> list[Any]:
        return list(table.columns)

    def dtype(self, column: Any) -> Any:
        return column.type

    def chunk_lengths(self, column: Any) -> list[int]:
        return [*map(len, _chunks(column))]

    def split(self, name: str, column: Any) -> Part:
        if pa.types.is_null(column.type):
            return np.zeros(len(column), bool), np.ones(len(column), bool)
        dtype = _DTYPES.get(column.type.id)
        if dtype is None:
            raise not_numeric(name, column.type)
        if not len(column):
            return np.empty(0, dtype), None
        array = _single(column)
        validity, values = array.buffers()
        if dtype.kind == "b":
            data = _bits(values, array)
        else:
            data = np.frombuffer(values, dtype, len(array), array.offset * dtype.itemsize)
        return data, ~_bits(validity, array) if array.null_count else None

    def join(self, data: Any, mask: Any) -> Any:
        arrow_type = _TYPES.get(data.dtype if data.dtype.isnative else data.dtype.newbyteorder())
        if arrow_type is None:
            raise TypeError(f"the result has dtype {data.dtype}, expected one that Arrow has")
        values = np.ascontiguousarray(data, _DTYPES[arrow_type.id])
        buffers = [
            None if mask is None else pa.py_buffer(~np.packbits(mask, bitorder="little")),
            pa.py_buffer(np.packbits(data, bitorder="little") if data.dtype == bool else values),
        ]
        return pa.Array.from_buffers(arrow_type, len(values), buffers)

    def concatenate(self, columns: list[Any]) -> Any:
        return pa.chunked_array([x for column in columns for x in _chunks(column)], columns[0].type)

    def take(self, column: Any, positions: Any) -> Any:
        return column.take(positions)

    def column_like(self, models: list[Any], column: Any) -> Any:
        if any(isinstance(model, pa.ChunkedArray) for model in models):
            return self.concatenate([column])
        return _single(column)

    def table_like(self, model: Any, columns: list[Any]) -> Any:
        if not columns:
            return model.slice(0)
        fields = [
            field.with_type(column.type).with_nullable(field.nullable or column.null_count > 0)
            for field, column in zip(model.schema, columns, strict=True)
        ]
        if isinstance(model, pa.RecordBatch):
            columns = [*map(_single, columns)]
        metadata = model.schema.metadata
        if metadata and [field.type for field in fields] != model.schema.types:
            metadata.pop(b"pandas", None)  # to_pandas would go back to the old dtypes
        return type(model).from_arrays(columns, schema=pa.schema(fields, metadata))


ARROW = Arrow()


def apply(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    _check_outs(outs)
    operands = [
        to_numpy(call.name_of(index), x) if isinstance(x, pa.Scalar) else x
        for index, x in enumerate(operands)
    ]
    if any(out is not None for out in outs):
        return columnar.into_numpy(ARROW, call, operands, outs)
    if any(library_of(x) == "arrow" for x in operands):
        return columnar.apply(ARROW, call, operands)
    return tuple(map(_as_scalar, call.results(operands)))


def shift(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    if outs[0] is not None or isinstance(operands[0], pa.Scalar):
        return apply(call, operands, outs)
    return (columnar.shift(ARROW, call, operands[0]),)


def to_numpy(name: str, x: Any) -> Any:
    """A masked array if there are nulls."""
    if not isinstance(x, pa.Scalar):
        return columnar.to_numpy(ARROW, name, x)
    return masked.join(*ARROW.split(name, pa.repeat(x, 1))).reshape(())


def _as_scalar(result: Any) -> Any:
    if result is np.ma.masked:
        return pa.scalar(None)
    return result if result.ndim else ARROW.join(np.atleast_1d(result), None)[0]


def _check_outs(outs: Results) -> None:
    for out in outs:
        if library_of(out) == "arrow":
            raise wrong_type("out", out, "a NumPy array, plain or masked: Arrow's are immutable")


def _chunks(column: Any) -> list[Any]:
    return list(column.chunks) if isinstance(column, pa.ChunkedArray) else [column]


def _single(column: Any) -> Any:
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _bits(buffer: Any, array: Any) -> Any:
    skipped, first = divmod(array.offset, 8)
    packed = np.frombuffer(buffer, np.uint8, offset=skipped)
    return np.unpackbits(packed, count=first + len(array), bitorder="little")[first:].view(bool)
