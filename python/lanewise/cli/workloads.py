"""What is timed: calls of each public function, and other libraries' ways to the same result.

`lanewise bench` and the project's benchmarks share these. A function of arrays alone needs no entry
here. Calls are expressions, so that they are timed with no call around them and can be shown as
they ran.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

import lanewise as lw
from lanewise._core import Function
from lanewise._operation import Kind
from lanewise.conformance import Row, rows
from lanewise.conformance.formats import Array, Arrays

DType = np.dtype[Any]
Shape = tuple[int, ...]
Operands = dict[str, Any]

# The operands that have the result's shape are named by these letters.
ARRAY_NAMES = "abcdefgh"
# The peers' own errors reach a few ULP.
PEER_ULPS = 8
_MODULES = {"numpy.": "np.", "scipy.special.": "special."}
# NumPy's way to the arithmetic that it has no function for.
_FORMULAS = {"squared_difference": "np.square(y := a - b, out=y)"}


@dataclass(frozen=True)
class Workload:
    """One call in one dtype.

    Attributes
    ----------
    peers
        The call in "numpy", "scipy" and "torch", for those that have one.
    operands
        Makes the variables for a result of a given shape. The arrays may be shared: only read them.
    ulps
        The difference from a peer's floats that still counts as agreement.
    row
        The function's row in the conformance table, if it has one.
    """

    label: str
    lanewise: str
    peers: dict[str, str]
    operands: Callable[[Shape], Operands]
    ulps: float = 0
    row: Row | None = None

    @property
    def rival(self) -> str | None:
        """NumPy, or SciPy where NumPy lacks the function."""
        return next((name for name in ("numpy", "scipy") if name in self.peers), None)

    def agrees(self, ours: Array, theirs: Array) -> bool:
        if not self.ulps or ours.dtype.kind in "biu":
            return ours.dtype == theirs.dtype and np.array_equal(ours, theirs, equal_nan=True)
        wide = ours.astype(np.float64), theirs.astype(np.float64)
        # A peer may answer in another float type.
        tolerance = self.ulps * max(float(np.spacing(x.dtype.type(1))) for x in (ours, theirs))
        return np.allclose(*wide, rtol=tolerance, atol=tolerance, equal_nan=True)


def namespace(expression: str, operands: Operands) -> dict[str, Any]:
    special = {"special": import_module("scipy.special")} if "special." in expression else {}
    return {"lw": lw, "np": np, **special, **operands}


def evaluate(expression: str, operands: Operands) -> Arrays:
    results = eval(expression, namespace(expression, operands))
    return tuple(map(np.asarray, results if isinstance(results, tuple) else (results,)))


@cache
def functions() -> dict[str, Function]:
    """The public functions on arrays, under each of their names."""
    return {
        prefix + name: item
        for prefix, module in [("", lw), ("approx.", lw.approx)]
        for name, item in vars(module).items()
        if isinstance(item, Function)
    }


def own_names(names: Iterable[str]) -> list[str]:
    """Each function once, under the name that it is declared with."""
    return list(dict.fromkeys(functions()[name].operation.name for name in names))


def every_workload(dtype: DType) -> Iterator[Workload]:
    for name in own_names(functions()):
        with suppress(TypeError, ValueError):
            yield from workloads(name, dtype)


def workloads(name: str, dtype: DType) -> list[Workload]:
    """A function's workloads. A dtype that it is not timed in is a TypeError or a ValueError."""
    found = []
    with np.errstate(all="ignore"):
        for workload in _MAKERS.get(name, _plain)(name, dtype):
            operands = workload.operands((2, 2))
            evaluate(workload.lanewise, operands)
            peers = {k: call for k, call in workload.peers.items() if _has(k, call, operands)}
            found.append(replace(workload, peers=peers))
    return found


def _has(library: str, call: str, operands: Operands) -> bool:
    """Whether the library takes these dtypes. PyTorch is too slow to import just to ask it."""
    if library == "torch":
        return True
    if not find_spec(library):
        return False
    try:
        evaluate(call, operands)
    except TypeError:
        return False
    return True


@lru_cache(maxsize=len(ARRAY_NAMES))
def _draw(shape: Shape, dtype: DType, low: float, high: float, seed: int = 0) -> Array:
    uniform: Array = np.random.default_rng(seed).random(shape)
    return uniform < 0.5 if dtype.kind == "b" else (low + (high - low) * uniform).astype(dtype)


def _arrays(
    dtype: DType, *ranges: tuple[float, float], **constants: Any
) -> Callable[[Shape], Operands]:
    return lambda shape: (
        constants | {ARRAY_NAMES[k]: _draw(shape, dtype, *span, k) for k, span in enumerate(ranges)}
    )


def sample(row: Row, shape: Shape, *, wide: bool = False) -> Operands:
    arrays = (x.reshape(shape) for x in row.sample(math.prod(shape), wide=wide))
    return dict(zip(ARRAY_NAMES, arrays, strict=False))


def _peer_calls(paths: list[str], arguments: str) -> dict[str, str]:
    """The first of the dotted names that each library has, as a call."""
    calls: dict[str, str] = {}
    for path in paths:
        library = path.partition(".")[0]
        for module, short in _MODULES.items():
            path = path.replace(module, short)
        calls.setdefault(library, f"{path}({arguments})")
    return calls


def _plain(name: str, dtype: DType) -> Iterator[Workload]:
    function = functions()[name]
    arguments = ", ".join(ARRAY_NAMES[: function.nin])
    label, call = f"{name}({arguments})", f"lw.{name}({arguments})"
    paths = list(function.operation.peers)
    # The second operand suits a divisor, an exponent and a shift.
    ranges = [(1, 10), (1, 7), (1, 10)][: function.nin]
    workload = Workload(label, call, _peer_calls(paths, arguments), _arrays(dtype, *ranges))

    is_float = dtype.kind not in "biuc"
    row = next((row for row in rows(dtype if is_float else "float32") if row.name == name), None)
    if name.startswith("approx.") and not row:
        raise ValueError("it exists for float32 only")
    if "clamp" in function.parameters:
        yield from _arithmetic(name, dtype, workload)
    elif row and is_float:
        peers = _peer_calls([*row.peers.split(), *paths], arguments)
        if row.torch_call:
            path, options = row.torch_call
            keywords = "".join(f", {key}={value!r}" for key, value in options.items())
            peers["torch"] = f"torch.{path}({arguments}{keywords})"
        call = call.replace(")", f", dtype={dtype.name!r})") if name == "make_nan" else call
        ulps = row.bound_for("lanewise").limit + PEER_ULPS
        yield Workload(label, call, peers, partial(sample, row), ulps, row)
    elif row and evaluate(call, workload.operands((1,)))[0].dtype.kind == "f":
        raise ValueError("the math functions are timed in floats only")
    else:
        yield replace(workload, ulps=PEER_ULPS)


def _arithmetic(name: str, dtype: DType, plain: Workload) -> Iterator[Workload]:
    # No integer result wraps, so NumPy need not widen to clamp it.
    arrays = _arrays(dtype, (6, 11), (1, 6))
    peers = {"numpy": _FORMULAS[name]} if name in _FORMULAS else plain.peers
    yield replace(plain, peers=peers, operands=arrays)
    if dtype.kind == "b":
        return

    def with_bounds(constants: Operands, shape: Shape) -> Operands:
        """The bounds cut off about half of the results."""
        results = np.sort(evaluate(plain.lanewise, arrays((100,)) | constants)[0])
        lo, hi = results[25], results[75]
        return arrays(shape) | constants | {"lo": lo, "hi": hi, "bounds": (lo.item(), hi.item())}

    clamped = {"numpy": f"(y := {peers['numpy']}).clip(lo, hi, out=y)"} if "numpy" in peers else {}
    for shown, constants in [("b", {}), ("3", {"b": dtype.type(3)})]:
        label, call = f"{name}(a, {shown}, clamp)", f"lw.{name}(a, {shown}, clamp=bounds)"
        yield Workload(label, call, clamped, partial(with_bounds, constants))


def _beside_numpy(
    label: str, ours: str, numpy: str, operands: Callable[[Shape], Operands]
) -> Workload:
    return Workload(label, ours, {"numpy": numpy}, operands)


def _clip(name: str, dtype: DType) -> Iterator[Workload]:
    if dtype.kind != "b":
        operands = _arrays(dtype, (1, 6), lo=dtype.type(2), hi=dtype.type(4))
        numpy = "a.clip(lo, hi, out=np.empty_like(a))"
        yield _beside_numpy("clip(a, 2, 4)", "lw.clip(a, 2, 4)", numpy, operands)
    numpy = "a.clip(b, c, out=np.empty(a.shape, a.dtype))"
    operands = _arrays(dtype, (1, 10), (2, 5), (5, 8))
    yield _beside_numpy("clip(a, b, c)", "lw.clip(a, b, c)", numpy, operands)


def _extremum(fold: str, name: str, dtype: DType) -> Iterator[Workload]:
    for count in (3, 8):
        numpy = f"np.{fold}(a, b)"
        for array in ARRAY_NAMES[2:count]:
            numpy = f"np.{fold}(y := {numpy}, {array}, out=y)"
        ours = f"lw.{name}(({', '.join(ARRAY_NAMES[:count])}))"
        operands = _arrays(dtype, *[(1, 100)] * count)
        yield _beside_numpy(f"{name}({count} arrays)", ours, numpy, operands)


def _roll(name: str, dtype: DType) -> Iterator[Workload]:
    for label, arguments in (("flat", "a, 5"), ("both axes", "a, (1, 2), (0, 1)")):
        calls = f"lw.roll({arguments})", f"np.roll({arguments})"
        yield _beside_numpy(f"roll(a, {label})", *calls, _arrays(dtype, (0, 100)))


def _roll_each(name: str, dtype: DType) -> Iterator[Workload]:
    def operands(shape: Shape) -> Operands:
        shifts = np.random.default_rng(1).integers(shape[-1], size=shape[:-1])
        indices = (np.arange(shape[-1]) - shifts[..., None]) % shape[-1]
        return {"a": _draw(shape, dtype, 0, 100), "shifts": shifts, "indices": indices}

    calls = "lw.roll_each(a, shifts)", "np.take_along_axis(a, indices, -1)"
    yield _beside_numpy("roll_each(a, shifts)", *calls, operands)


def _where(name: str, dtype: DType) -> Iterator[Workload]:
    def operands(shape: Shape) -> Operands:
        return _arrays(dtype, (0, 50), (50, 100))(shape) | {"c": _draw(shape, np.dtype("?"), 0, 1)}

    yield _beside_numpy("where(c, a, b)", "lw.where(c, a, b)", "np.where(c, a, b)", operands)


def _affine(name: str, dtype: DType) -> Iterator[Workload]:
    result = lw.affine(np.ones(1, dtype), 0.5, 3).dtype.type
    numpy = "np.add(y := np.multiply(a, scale, dtype=result), bias, out=y)"
    operands = _arrays(dtype, (1, 6), scale=result(0.5), bias=result(3), result=result)
    yield _beside_numpy("affine(a, 0.5, 3)", "lw.affine(a, 0.5, 3)", numpy, operands)
    ours = "lw.affine(a, b, 2, dtype=np.float64)"
    numpy = "np.add(y := np.multiply(a, b, dtype=np.float64), 2, out=y)"
    operands = _arrays(dtype, (1, 6), (1, 6))
    yield replace(_beside_numpy("affine(a, b, 2, float64)", ours, numpy, operands), ulps=1)


def _cast(name: str, dtype: DType) -> Iterator[Workload]:
    forms = {to: f"a.astype(np.{to})" for to in ("float16", "float32", "float64")}
    if dtype.kind in "biu":
        forms["int16"] = "a.astype(np.int16)"
    else:
        forms["uint8"] = "np.rint(y := a.clip(0, 255), out=y).astype(np.uint8)"
    for to, numpy in forms.items():
        ours = f"lw.cast(a, np.{to})"
        yield _beside_numpy(f"cast(a, {to})", ours, numpy, _arrays(dtype, (0, 100)))


def _softmax(name: str, dtype: DType) -> Iterator[Workload]:
    if dtype.kind in "biu":
        raise ValueError("it is timed in floats only")
    # SciPy would add 16-bit floats in their own type.
    wide = "a" if dtype.itemsize > 2 else "a.astype(np.float32)"
    peers = {"scipy": f"special.{name}({wide}, -1)", "torch": f"torch.{name}(a, -1)"}
    operands = _arrays(dtype, (-8, 8))
    yield Workload(f"{name}(a, -1)", f"lw.{name}(a, -1)", peers, operands, 4 * PEER_ULPS)


def _norm(name: str, dtype: DType) -> Iterator[Workload]:
    if dtype.kind in "biu":
        raise ValueError("it is timed in floats only")

    def operands(shape: Shape) -> Operands:
        factors = {key: _draw(shape[-1:], dtype, 1, 2, k) for k, key in enumerate(("w", "bias"))}
        return {"a": _draw(shape, dtype, -8, 8), **factors}

    y = "a" if dtype.itemsize > 2 else "a.astype(np.float32)"
    centred, factors, bias, eps = {
        "layer_norm": (f"(y := {y}) - y.mean(-1, keepdims=True)", "w, bias", " + bias", 1e-5),
        "rms_norm": (y, "w", "", 1e-6),
    }[name]
    peers = {
        "numpy": f"(y := {centred}) / np.sqrt((y * y).mean(-1, keepdims=True) + {eps}) * w{bias}",
        "torch": f"torch.nn.functional.{name}(a, w.shape, {factors}, {eps})",
    }
    call = f"{name}(a, {factors})"
    yield Workload(call, f"lw.{call}", peers, operands, 4 * PEER_ULPS)


def _reduction(name: str, dtype: DType) -> Iterator[Workload]:
    def operands(shape: Shape) -> Operands:
        a = _draw(shape, dtype, 0, 100)
        if name.startswith("nan") and dtype.kind == "f":
            # Never the whole of a row or a column.
            a = a.copy()
            a[1::3, 1::3] = np.nan
        return {"a": a}

    if dtype.kind == "V" and name.startswith("nan"):
        raise ValueError("NumPy does not know its NaNs")
    is_sum = name.removeprefix("nan") in ("sum", "mean", "var", "std")
    # NumPy would add 16-bit floats in their own type.
    widens = is_sum and dtype.kind in "fV" and dtype.itemsize == 2
    for axis in (None, -1, 0):
        numpy = f"np.{name}(a, {axis})"
        if widens:
            numpy = f"np.{name}(a.astype(np.float32), {axis}).astype(a.dtype)"
        elif name == "minmax":
            numpy = f"a.min({axis}), a.max({axis})"
        label = f"{name}(a, {axis})"
        # NumPy's sums drift, most of all down columns.
        yield Workload(
            label, f"lw.{label}", {"numpy": numpy}, operands, is_sum * (4 if widens else 1000)
        )


# The functions that take more than arrays of one dtype.
_MAKERS: dict[str, Callable[[str, DType], Iterator[Workload]]] = {
    "affine": _affine,
    "cast": _cast,
    "clip": _clip,
    "layer_norm": _norm,
    "log_softmax": _softmax,
    "logsumexp": _softmax,
    "max_n": partial(_extremum, "maximum"),
    "min_n": partial(_extremum, "minimum"),
    "rms_norm": _norm,
    "roll": _roll,
    "roll_each": _roll_each,
    "softmax": _softmax,
    "where": _where,
    **{name: _reduction for name, x in functions().items() if x.operation.kind is Kind.REDUCTION},
}
