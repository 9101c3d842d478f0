"""`check`: feed a function its inputs and have the results judged."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from importlib import import_module
from itertools import chain
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from lanewise.conformance.formats import Arrays
from lanewise.conformance.inputs import sample_blocks, split, sweep_blocks
from lanewise.conformance.judge import Judge
from lanewise.conformance.report import Report
from lanewise.conformance.row import PEERS, Bound, Function, Row
from lanewise.conformance.table import find_row
from lanewise.conformance.targets import evaluate, find_target

SAMPLES = 100_000


def check(
    name: str,
    function: Function | str | None = None,
    *,
    dtype: DTypeLike = "float32",
    profile: str = "lanewise",
    slack: float = 1,
    delta: float | None = None,
    exhaustive: bool = False,
    samples: int | None = None,
    seed: int = 0,
    seams: ArrayLike = (),
    inputs: ArrayLike | Sequence[ArrayLike] | None = None,
    variant: str | None = None,
    trace: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Measure a math function's error, and judge it against a bound.

    Parameters
    ----------
    name : str
        The function's row in the table: "exp", "approx.exp".
    function : callable or str, optional
        What to audit: a function of NumPy arrays, "numpy", "scipy", "torch" or "module:function".
        By default, lanewise's own.
    dtype : dtype
        float16, bfloat16, float32 or float64.
    profile : {"lanewise", "full", "embedded"}
        Whose bounds: lanewise's, or those of an OpenCL profile.
    slack : float
        Multiplies the bound. Special values must still be exact.
    delta : float, optional
        A relative error to allow, in place of the profile's bound.
    exhaustive : bool
        Test all 2**32 inputs of a one-input float32 function. Where there are more than that,
        `samples` defaults to 10**8, or 10**6 in float64. One-input functions of the 16-bit types
        are always tested on every input.
    samples, seed : int
        Random inputs to test, 100,000 by default, besides special values and thresholds.
    seams : array_like
        More thresholds: values of the first operand whose neighbours are tested, with both signs.
    inputs : array_like, or a tuple with one for each operand
        More inputs to test. They broadcast, and floats are rounded to `dtype`.
    variant : str, optional
        The variant of lanewise's kernels to run.
    trace : bool
        Keep the error against the first operand in the report, for a plot.
    progress : callable, optional
        Called after each block with the number of inputs done, and the number expected.

    Returns
    -------
    Report
        With `passed`, `max_ulp` and `worst_input`.

    Examples
    --------
    >>> check("sqrt", np.sqrt, samples=1000).passed
    True
    """
    row = find_row(name, dtype)
    width = row.format.width
    sweeps = row.inputs == 1 and (width == 16 or (width == 32 and exhaustive))
    if samples is None:
        samples = SAMPLES if sweeps or not exhaustive else 10**6 if width == 64 else 10**8
    samples, seed = _whole_number("samples", samples), _whole_number("seed", seed)
    bound = row.bound_for(profile)
    if delta is not None:
        bound = Bound(_positive("delta", delta), relative=True)
    bound = bound.times(_positive("slack", slack))
    target, function = _resolve(function, row)
    if variant is not None and target in PEERS:
        raise ValueError(f"variant is {variant!r}, but only lanewise has variants, not {target}")

    with ExitStack() as stack:
        stack.enter_context(np.errstate(all="ignore"))
        if variant is not None:
            stack.enter_context(import_module("lanewise").use_variant(variant))
        if target == "lanewise":
            variant = import_module("lanewise").get_variant()
        report = Report(row.name, row.format.name, target, variant, profile, bound, seed, sweeps)
        judge = Judge(row, report, trace=trace)
        given = _given_blocks(row, inputs)
        drawn = sample_blocks(row, samples, seed, np.asarray(seams, np.float64).ravel())
        blocks = ((operands, row.references(operands)) for operands in chain(given, drawn))
        total = 2**width if sweeps else max(samples, 1)
        for operands, references in sweep_blocks(row) if sweeps else blocks:
            judge.add(operands, evaluate(function, row, operands), references)
            report.inputs += len(operands[0])
            if progress:
                progress(min(report.inputs, total), total)
        judge.finish()
    return report


def _whole_number(name: str, value: object) -> int:
    if not (isinstance(value, int | float | np.integer) and value >= 0 and value % 1 == 0):
        raise ValueError(f"{name} is {value!r}; expected a whole number, 0 or more")
    return int(value)


def _positive(name: str, value: object) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise ValueError(f"{name} is {value!r}; expected a finite number above 0")
    return float(value)


def _resolve(function: Function | str | None, row: Row) -> tuple[str, Function]:
    """The target's name, and the function to call."""
    if function is None or isinstance(function, str):
        target = "lanewise" if function is None else function.strip()
        target = target if ":" in target else target.lower()
        function = find_target(target, row)
    else:
        target = getattr(function, "__name__", type(function).__name__)
    if not callable(function):
        raise TypeError(f"function is {function!r}; expected a callable")
    return target, function


def _given_blocks(row: Row, inputs: ArrayLike | Sequence[ArrayLike] | None) -> Iterator[Arrays]:
    if inputs is None:
        return iter(())
    given = inputs if isinstance(inputs, tuple) else (inputs,)
    if len(given) != row.inputs:
        raise ValueError(f"inputs has {len(given)} operand(s); {row.name} takes {row.inputs}")
    operands = []
    for span, values in zip(row.typical, np.broadcast_arrays(*given), strict=True):
        if span.kind == "float":
            operands.append(row.format.narrow(values.ravel()))
        elif values.dtype.kind in "iu":
            dtype = np.dtype(np.int64) if span.kind == "integer" else row.format.unsigned
            operands.append(values.ravel().astype(dtype))
        else:
            raise TypeError(f"inputs has {values.dtype} where {row.name} takes integers")
    return split(tuple(operands))
