"""What Arrow and Polars have in common: chunked columns with nulls, and tables of them."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, Protocol

import numpy as np

from lanewise._interop import masked, missing
from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.errors import check_fits, wrong_type
from lanewise._interop.libraries import library_of
from lanewise._interop.missing import Part
from lanewise._interop.shifts import column_sources

# Below this mean length, joining the chunks costs less than a call for each.
SHORTEST_CHUNK = 8192


class Library(Protocol):
    """A column of the library also has `len` and `slice`, and a table `shape` and `[name]`."""

    def is_column(self, x: Any) -> bool: ...
    def is_table(self, x: Any) -> bool: ...
    def is_numeric(self, column: Any) -> bool: ...
    def names(self, table: Any) -> list[str]: ...
    def columns(self, table: Any) -> list[Any]: ...
    def dtype(self, column: Any) -> Any: ...
    def chunk_lengths(self, column: Any) -> list[int]: ...
    def split(self, name: str, column: Any) -> Part: ...
    def join(self, data: Any, mask: Any) -> Any: ...
    def concatenate(self, columns: list[Any]) -> Any: ...
    def take(self, column: Any, positions: Any) -> Any: ...
    def column_like(self, models: list[Any], column: Any) -> Any: ...
    def table_like(self, model: Any, columns: list[Any]) -> Any: ...


def apply(library: Library, call: BoundCall, operands: list[Any]) -> Results:
    """With `where`, the outs follow the inputs."""
    for index, x in enumerate(operands):
        if library_of(x) not in (None, "masked") and not _is_own(library, x):
            raise wrong_type(call.name_of(index), x, "a plain or a masked array beside a column")
    if any(map(library.is_table, operands)):
        return _on_tables(library, call, operands)
    models = [x for x in operands if library.is_column(x)]
    results = _on_columns(library, call, [_wrapped(library, x) for x in operands])
    return tuple(library.column_like(models, column) for column in results)


def shift(library: Library, call: BoundCall, x: Any) -> Any:
    if library.is_column(x):
        return library.column_like([x], _rolled(library, call, x))
    columns = library.columns(x)
    sources, across = column_sources(call, x.shape[0], [*map(library.dtype, columns)])
    if across:
        columns = [library.concatenate(columns)] * len(columns)
    return library.table_like(x, [*map(library.take, columns, sources)])


def into_numpy(library: Library, call: BoundCall, operands: list[Any], outs: Results) -> Results:
    """A plain `out` will do only if there are no nulls."""
    has_table = any(map(library.is_table, operands))
    arrays = []
    for index, x in enumerate(operands):
        array = to_numpy(library, call.name_of(index), x) if _is_own(library, x) else x
        arrays.append(array[:, None] if has_table and library.is_column(x) else array)
    return call.results(arrays, outs)


def to_numpy(library: Library, name: str, x: Any) -> Any:
    """A masked array if there are nulls."""
    if library.is_column(x):
        return masked.join(*library.split(name, x))
    columns = [to_numpy(library, name, column) for column in library.columns(x)]
    if len({column.dtype for column in columns}) != 1:
        raise wrong_type(name, x, "a table of one dtype, to be used as an array")
    has_nulls = any(library_of(column) for column in columns)
    return (np.ma if has_nulls else np).stack(columns).T


def _is_own(library: Library, x: Any) -> bool:
    return library.is_column(x) or library.is_table(x)


def _wrapped(library: Library, x: Any) -> Any:
    """A column as it is, and anything else as its data and its mask."""
    if _is_own(library, x):
        return x
    return missing.UNTYPED_MISSING if x is np.ma.masked else masked.split(x)


def _rolled(library: Library, call: BoundCall, column: Any) -> Any:
    if not library.is_numeric(column):
        return library.take(column, call(np.arange(len(column))))
    data, mask = library.split("x", column)
    return library.join(call(data), None if mask is None else call(mask))


def _on_tables(library: Library, call: BoundCall, operands: list[Any]) -> Results:
    """Columns pair up by position, and a single column goes with each of a table's."""
    first = next(filter(library.is_table, operands))
    names = library.names(first)
    by_operand = []
    for index, x in enumerate(operands):
        name = call.name_of(index)
        if library.is_table(x):
            if x.shape not in (first.shape, (1, len(names))):
                raise ValueError(f"{name} has shape {x.shape}, expected {first.shape}")
            check_order(name, library.names(x), names)
            by_operand.append(library.columns(x))
        elif library.is_column(x):
            check_fits(name, (len(x),), first.shape[:1])
            by_operand.append([x] * len(names))
        else:
            check_fits(name, np.shape(x), first.shape)
            part = _wrapped(library, x)
            by_operand.append([missing.columns_of(part, k) for k in range(len(names))])
    by_column = [_on_columns(library, call, own) for own in zip(*by_operand, strict=True)]
    return tuple(
        library.table_like(first, [each[k] for each in by_column]) for k in range(call.nout)
    )


def check_order(name: str, names: list[str], order: list[str]) -> None:
    if names != order and sorted(names) == sorted(order):
        raise ValueError(f"{name} has the columns {names}, expected them in the order {order}")


def _on_columns(library: Library, call: BoundCall, operands: Sequence[Any]) -> list[Any]:
    shapes = [np.shape(x[0]) if type(x) is tuple else (len(x),) for x in operands]
    length = next((shape[-1] for shape in shapes if shape and shape[-1] != 1), 1)
    ends = {0, length}
    for index, (x, shape) in enumerate(zip(operands, shapes, strict=True)):
        if shape and shape != (length,):
            check_fits(call.name_of(index), shape, (length,))
        elif type(x) is not tuple:
            ends.update(accumulate(library.chunk_lengths(x)))
    is_whole = len(ends) <= 2 or length < SHORTEST_CHUNK * (len(ends) - 1)

    pieces = []
    for start, stop in [(0, length)] if is_whole else pairwise(sorted(ends)):
        parts = []
        for index, (x, shape) in enumerate(zip(operands, shapes, strict=True)):
            is_cut = not is_whole and shape == (length,)
            if type(x) is tuple:
                parts.append(missing.select(x, slice(start, stop)) if is_cut else x)
            else:
                piece = x.slice(start, stop - start) if is_cut else x
                parts.append(library.split(call.name_of(index), piece))
        pieces.append([library.join(*part) for part in missing.compute_new(call, parts)])
    if is_whole:
        return pieces[0]
    return [library.concatenate(list(own)) for own in zip(*pieces, strict=True)]
