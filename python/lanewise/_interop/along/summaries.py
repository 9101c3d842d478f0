"""What a reduction needs to know of a chunk. Summaries merge in any grouping, and do not grow."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import lanewise as lw
from lanewise import _partial_sums
from lanewise._interop import masked
from lanewise._interop.along import holes
from lanewise._interop.along.calls import POSITIONS, SPREADS, AxisCall
from lanewise._interop.bound import Results

# What merges the chunks' results, where that is not the function itself.
_MERGED_BY = {"count_nonzero": ("sum",), "minmax": ("min", "max")}


@dataclass
class Summary:
    """Its arrays keep the reduced axes."""

    axes: tuple[int, ...]
    dtype: Any  # of the result
    kept: Any
    present: Any  # how many elements are not masked
    model: Any  # an empty array like a masked chunk, or None
    # The chunk's own results; but an exact sum for sums and means of floats; that and the exact
    # sum of the squared deviations for spreads; and the extreme and its index for positions.
    parts: list[Any]


def of(call: AxisCall, chunk: Any, place: Any) -> Summary:
    """`place` has, for each axis, the chunk's first index and the whole array's length."""
    data, mask = masked.split(chunk)
    axes, dtype = call.axes(data.ndim), call.dtype(data.ndim, data.dtype)
    found = holes.marked(call, data, mask)
    kept = holes.count_kept(found, axes)
    if _is_exact(call, dtype):
        parts = [_partial_sums.partial_sum(found.values, axes, keepdims=True, skip=found.skip)]
        if call.statistic in SPREADS:
            variance = replace(call.calling("var"), options={})
            (spread,) = holes.statistics(variance, found, kept, np.float64)
            parts.append(_exact_sum(_product(np.where(kept, spread, 0), kept)))
    elif call.statistic == "logsumexp":
        parts = [holes.compute(replace(call, keepdims=True), data.astype(np.float64), mask)[0][0]]
    else:
        parts = holes.statistics(call, found, kept, dtype)
    if call.statistic in POSITIONS:
        extreme = call.calling(call.statistic.removeprefix("arg"))
        indices = _in_whole(parts[0], [(data.shape[axis], *place[axis]) for axis in axes])
        parts = [*holes.statistics(extreme, found, kept, data.dtype), indices]
    present = holes.count_kept(holes.Marked(data, None), axes)
    present = present if mask is None else holes.count_false(mask, axes)
    model = masked.like([chunk], np.empty(0, data.dtype), None) if data is not chunk else None
    return Summary(axes, dtype, kept, present, model, parts)


def merged(call: AxisCall, summaries: list[Summary]) -> Summary:
    first, statistic = summaries[0], call.statistic
    counts = np.stack([x.kept for x in summaries])
    by_part = list(zip(*(x.parts for x in summaries), strict=True))
    if _is_exact(call, first.dtype):
        parts = [_partial_sums.merged(by_part[0])]
        if statistic in SPREADS:
            between = _deviations(by_part[0], parts[0])
            parts.append(_partial_sums.merged([*by_part[1], between]))
    elif statistic in POSITIONS:
        values, indices = map(np.stack, by_part)
        best = _of_those_kept(statistic.removeprefix("arg"), values, counts)
        is_best = (counts > 0) & ((values == best) | lw.isnan(values))
        parts = [best, _of_those_kept("min", indices, is_best)]
    else:
        names = _MERGED_BY.get(statistic, [statistic])
        parts = [
            _of_those_kept(name, np.stack(own), counts)
            for name, own in zip(names, by_part, strict=True)
        ]
    model = next((x.model for x in summaries if x.model is not None), None)
    present = sum(x.present for x in summaries)
    return replace(first, kept=counts.sum(0), present=present, model=model, parts=parts)


def results(call: AxisCall, summary: Summary) -> Results:
    statistic, kept, dtype = call.statistic, summary.kept, summary.dtype
    if statistic in SPREADS:
        freedom = np.maximum(kept - float(call.options.get("ddof", 0)), 0)
        variance = lw.divide(_partial_sums.rounded(summary.parts[1], np.float64), freedom)
        values = [lw.cast(variance if statistic == "var" else lw.sqrt(variance), dtype)]
    elif _is_exact(call, dtype):
        divisors = np.maximum(kept, 1) if statistic == "mean" else 1
        values = [_partial_sums.rounded(summary.parts[0], dtype, divisors)]
    else:
        values = [x.astype(dtype) for x in summary.parts[-call.function.nout :]]
    present = None if summary.model is None else summary.present
    if statistic == "logsumexp":  # that of no elements at all is a number
        values[0][summary.present == 0] = -np.inf
        kept = np.where(summary.present == 0, 1, kept)
    parts = holes.finished(call, summary.axes, values, kept, present)
    if summary.model is None:
        return tuple(data[()] for data, _ in parts)
    return tuple(holes.like(call, summary.model, *part) for part in parts)


def _is_exact(call: AxisCall, dtype: Any) -> bool:
    return call.statistic in ("sum", "mean", *SPREADS) and dtype.kind not in "iu"


def _of_those_kept(name: str, stack: Any, counts: Any) -> Any:
    options = {"dtype": stack.dtype} if name == "sum" else {}
    mask = None if counts.all() else counts == 0
    return holes.compute(AxisCall(getattr(lw, name), 0, False, options), stack, mask)[0][0]


def _in_whole(indices: Any, extents: list[tuple[Any, Any, Any]]) -> Any:
    """Flat indices in a chunk as those in the array. An extent is a length, a start and a total."""
    whole, step = np.zeros_like(indices), 1
    for length, start, total in reversed(extents):
        indices, own = np.divmod(indices, max(length, 1))
        whole += (own + int(start)) * step
        step *= int(total)
    return whole


def _product(a: Any, b: Any) -> list[Any]:
    """Two terms whose sum is the exact product."""
    b = np.asarray(b, np.float64)
    rounded = lw.multiply(a, b)
    return [rounded, lw.nan_to_num(lw.fma(a, b, -rounded), posinf=0, neginf=0)]


def _exact_sum(terms: list[Any]) -> Any:
    return _partial_sums.partial_sum(np.stack(terms), 0)


def _quotient(total: Any, count: Any) -> tuple[Any, Any]:
    """To twice the precision of a float64: the nearest one, and what is left."""
    count = np.maximum(count, 1)
    nearest = _partial_sums.rounded(total, np.float64, count)
    rest = _partial_sums.merged([total, _exact_sum(_product(-nearest, count))])
    left = _partial_sums.rounded(rest, np.float64, count)
    return nearest, lw.nan_to_num(left, posinf=0, neginf=0)


def _deviations(sums: Any, total: Any) -> Any:
    """What the parts' means add to the squared deviations, by differing from the whole's."""
    (mean, mean_left), terms = _quotient(total, total[_partial_sums.KEPT]), []
    for own in sums:
        count = own[_partial_sums.KEPT]
        nearest, left = _quotient(own, count)
        high = lw.subtract(nearest, mean)
        back = lw.subtract(high, nearest)
        error = lw.subtract(
            lw.subtract(nearest, lw.subtract(high, back)), lw.add(mean, back)
        )  # of high
        difference = lw.add(high, lw.add(error, lw.subtract(left, mean_left)))
        square = np.where(count, lw.square(difference), 0)
        terms += _product(square, count)
    return _exact_sum(terms)
