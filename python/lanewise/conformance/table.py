"""The table: one row for each math function. Tests, benchmarks and docs are made from it."""

from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial
from math import e, inf, log10, pi, sqrt
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lanewise.conformance import float64_references as f64
from lanewise.conformance import mpfr_references as mp
from lanewise.conformance import samplers, thresholds
from lanewise.conformance.formats import Format
from lanewise.conformance.row import EXACT, ROUNDED, UNBOUNDED, Bound, OpenCL, Row, Span, Thresholds

ODD, EVEN = (-1,), (1,)
CL_EXACT = OpenCL(EXACT, EXACT, EXACT, EXACT)
CL_ROUNDED = OpenCL(ROUNDED, ROUNDED, ROUNDED, ROUNDED)
CL_HALF = OpenCL(8192, 8192, UNBOUNDED, UNBOUNDED)
OPENCL_NAMES = {"round": "round_away", "remainder": "remainder_ieee", "nan": "make_nan"}
NUMPY_ALIASES = {"abs": "fabs", "radians": "deg2rad", "degrees": "rad2deg"}


def _uniform(low: float, high: float) -> tuple[Span]:
    return (Span(low, high),)


def _binades(low: float, high: float, *, either_sign: bool = False) -> tuple[Span]:
    return (Span(low, high, logarithmic=True, either_sign=either_sign),)


def _integers(low: int, high: int) -> tuple[Span]:
    return (Span(low, high, kind="integer"),)


def _rows(f: Format) -> list[Row]:
    row = partial(Row, format=f)

    def cl(name: str, bounds: OpenCL, *fields: Any, **options: Any) -> Row:
        """The row of a function that OpenCL has bounds for."""
        return row(name, *fields, opencl=bounds, **options)

    is_float64 = f.name == "float64"
    four_in_float64 = Bound(4) if is_float64 else None
    lgamma_unit = (lambda x: x < 0) if is_float64 else None

    def kernel(name: str) -> tuple[float, ...]:
        return tuple(thresholds.of_kernel(name, f))

    unit, ten, hundred = _uniform(-1, 1), _uniform(-10, 10), _uniform(-100, 100)
    positive = _uniform(0.01, 100)
    any_positive = _binades(2.0**f.min_exp, f.largest / 2)
    anything = _binades(2.0**f.min_exp, f.largest / 2, either_sign=True)
    below_one = _binades(f.epsilon, 1, either_sign=True)
    moderate = _binades(f.epsilon, 1 / f.epsilon, either_sign=True)
    angles = _binades(2.0**-10, 2.0**30, either_sign=True)
    base_2 = _uniform(f.min_exp, f.max_exp - 1)
    base_e = _uniform(f.min_exp * thresholds.LN2, (f.max_exp - 1) * thresholds.LN2)
    base_10 = _uniform(f.min_exp * log10(2), (f.max_exp - 1) * log10(2))
    bases, exponents = _binades(2.0**-8, 2.0**8), _uniform(f.min_exp / 8, -f.min_exp / 8)
    gamma_range = _uniform(*{16: (-8, 9), 128: (-34, 35), 1024: (-170, 171)}[f.max_exp])
    erfc_range = _uniform(-6, sqrt(-f.min_exp * thresholds.LN2))
    normal_end = sqrt(-2 * f.min_exp * thresholds.LN2)
    normal_range = _uniform(-normal_end, normal_end)
    codes = (Span(0, f.quiet_bit - 1, kind="code"),)

    roots = (thresholds.squares_and_cubes,)
    arcs, logs = kernel("asin"), kernel("log")
    exps = (thresholds.natural_limits, *kernel("exp"))
    hyperbolics = (thresholds.natural_limits, *kernel("hyperbolic"))
    turns, half_turns = (
        (thresholds.turns, *kernel("angles")),
        (thresholds.half_turns, *kernel("tanpi")),
    )
    gammas = (thresholds.halves, thresholds.gamma_limits, thresholds.lgamma_zeros)
    pairs = (samplers.similar_magnitudes,)
    quotients = (samplers.similar_magnitudes, samplers.extreme_quotients)
    directions = (*quotients, samplers.threshold_quotients)
    divisions = (samplers.similar_magnitudes, samplers.near_multiples, samplers.huge_ratios)
    powers = (samplers.extreme_powers, samplers.exact_powers)
    sigmoids: Thresholds = (thresholds.natural_limits, *kernel("sigmoid"))
    softpluses: Thresholds = (thresholds.natural_limits, *kernel("softplus"))
    normals: Thresholds = (thresholds.normal_limits, *kernel("ndtr"))
    infinities = ((inf, -inf),) * 2
    power_specials = ((0, 1, inf, -inf), (0, inf, -inf))

    # name, OpenCL's bounds, float64 reference, MPFR reference, peers, typical range, wide range
    # fmt: off
    rows = [
        cl("acos", OpenCL(4, 4, 4, 2), np.arccos, "acos", "numpy.arccos torch.acos",
            unit, below_one, thresholds=arcs, special=(), monotonic=True),
        cl("acosh", OpenCL(4, 4, 4, 2), np.arccosh, "acosh", "numpy.arccosh torch.acosh",
            _uniform(1, 100), _binades(1, f.largest / 2), thresholds=kernel("acosh"),
            monotonic=True),
        cl("acospi", OpenCL(5, 5, 5, 2), lambda x: np.arccos(x) / pi, mp.acospi, "",
            unit, below_one, thresholds=arcs, special=(), monotonic=True),
        cl("asin", OpenCL(4, 4, 4, 2), np.arcsin, "asin", "numpy.arcsin torch.asin",
            unit, below_one, thresholds=arcs, symmetry=ODD, monotonic=True),
        cl("asinh", OpenCL(4, 4, 4, 2), np.arcsinh, "asinh", "numpy.arcsinh torch.asinh",
            ten, anything, thresholds=kernel("asinh"), symmetry=ODD, monotonic=True),
        cl("asinpi", OpenCL(5, 5, 5, 2), lambda x: np.arcsin(x) / pi, mp.asinpi, "",
            unit, below_one, thresholds=arcs, symmetry=ODD, monotonic=True),
        cl("atan", OpenCL(5, 5, 5, 2), np.arctan, "atan", "numpy.arctan torch.atan",
            ten, anything, thresholds=kernel("atan"), symmetry=ODD, monotonic=True),
        cl("atan2", OpenCL(6, 6, 6, 2), np.arctan2, "atan2", "numpy.arctan2 torch.atan2",
            ten * 2, moderate * 2, thresholds=kernel("atan2"), samplers=directions),
        cl("atan2pi", OpenCL(6, 6, 6, 2), lambda y, x: np.arctan2(y, x) / pi, mp.atan2pi, "",
            ten * 2, moderate * 2, thresholds=kernel("atan2"), samplers=directions),
        cl("atanh", OpenCL(5, 5, 5, 2), np.arctanh, "atanh", "numpy.arctanh torch.atanh",
            unit, below_one, thresholds=kernel("atanh"), symmetry=ODD, monotonic=True),
        cl("atanpi", OpenCL(5, 5, 5, 2), lambda x: np.arctan(x) / pi, mp.atanpi, "",
            ten, anything, thresholds=kernel("atan"), symmetry=ODD, monotonic=True),
        cl("cbrt", OpenCL(2, 4, 2, 2), np.cbrt, "cbrt", "numpy.cbrt scipy.special.cbrt", hundred,
            anything, thresholds=roots + kernel("cbrt"), symmetry=ODD, algebraic=True),
        cl("ceil", CL_ROUNDED, np.ceil, "rint_ceil", "numpy.ceil torch.ceil",
            hundred, moderate, thresholds=(thresholds.halves,)),
        cl("copysign", CL_EXACT, np.copysign, None, "numpy.copysign torch.copysign",
            ten * 2, anything * 2),
        cl("cos", OpenCL(4, 4, 4, 2), f64.cos, "cos", "numpy.cos torch.cos",
            ten, angles, thresholds=turns, symmetry=EVEN),
        cl("cosh", OpenCL(4, 4, 4, 2), np.cosh, "cosh", "numpy.cosh torch.cosh",
            ten, base_e, thresholds=hyperbolics, symmetry=EVEN, monotonic=True),
        cl("cospi", OpenCL(4, 4, 4, 2), f64.cospi, mp.cospi, "",
            ten, moderate, thresholds=half_turns, symmetry=EVEN),
        cl("erf", OpenCL(16, 16, 16, 4), f64.erf, "erf", "scipy.special.erf torch.erf",
            _uniform(-4, 4), moderate, thresholds=(thresholds.erfc_limits, *kernel("erf")),
            symmetry=ODD, monotonic=True),
        cl("erfc", OpenCL(16, 16, 16, 4), f64.erfc, "erfc", "scipy.special.erfc torch.erfc",
            _uniform(-4, 4), erfc_range,
            thresholds=(thresholds.erfc_limits, *kernel("erfc")), bound=four_in_float64,
            special=((inf, -inf),), monotonic=True),
        cl("exp", OpenCL(3, 4, 3, 2), np.exp, "exp", "numpy.exp torch.exp",
            ten, base_e, thresholds=exps, monotonic=True),
        cl("exp10", OpenCL(3, 4, 3, 2), f64.exp10, "exp10", "scipy.special.exp10",
            _uniform(-4, 4), base_10, monotonic=True,
            thresholds=(thresholds.decimal_limits, *kernel("exp10"), *range(23))),
        cl("exp2", OpenCL(3, 4, 3, 2), np.exp2, "exp2", "numpy.exp2 scipy.special.exp2 torch.exp2",
            ten, base_2, thresholds=(thresholds.binary_limits, *kernel("exp2")),
            monotonic=True),
        cl("expm1", OpenCL(3, 4, 3, 2), np.expm1, "expm1",
            "numpy.expm1 scipy.special.expm1 torch.expm1",
            ten, base_e, thresholds=hyperbolics, monotonic=True),
        cl("fabs", CL_EXACT, np.fabs, None, "numpy.absolute torch.abs", ten, anything),
        cl("fdim", CL_ROUNDED, f64.fdim, mp.fdim, "", ten * 2, anything * 2, samplers=pairs),
        cl("floor", CL_ROUNDED, np.floor, "rint_floor", "numpy.floor torch.floor",
            hundred, moderate, thresholds=(thresholds.halves,)),
        cl("fma", CL_ROUNDED, f64.fma, "fma", "", ten * 3, moderate * 3,
            samplers=(samplers.cancelling_sums, samplers.tied_products, samplers.tied_addends)),
        cl("fmax", CL_EXACT, f64.fmax, None, "numpy.fmax torch.fmax",
            ten * 2, anything * 2, samplers=pairs),
        cl("fmin", CL_EXACT, f64.fmin, None, "numpy.fmin torch.fmin",
            ten * 2, anything * 2, samplers=pairs),
        cl("fmod", CL_EXACT, np.fmod, "fmod", "numpy.fmod torch.fmod",
            hundred + _uniform(0.5, 10), moderate * 2, samplers=divisions),
        cl("fract", CL_ROUNDED, partial(f64.fract, f), None, "",
            hundred, moderate, results="ff", thresholds=(thresholds.halves,)),
        cl("frexp", CL_EXACT, f64.frexp, None, "numpy.frexp torch.frexp",
            hundred, anything, results="fi", symmetry=ODD + EVEN),
        cl("hypot", OpenCL(4, 4, 4, 2), np.hypot, "hypot", "numpy.hypot torch.hypot",
            ten * 2, anything * 2, thresholds=(thresholds.hypot_limits, *kernel("hypot")),
            samplers=(*pairs, samplers.right_triangles), algebraic=True),
        cl("ilogb", CL_EXACT, f64.ilogb, None, "",
            hundred, anything, results="i", symmetry=EVEN, monotonic=True),
        cl("ldexp", CL_ROUNDED, f64.ldexp, mp.ldexp, "numpy.ldexp torch.ldexp",
            ten + _integers(-10, 10), moderate + _integers(f.min_exp, f.max_exp),
            samplers=(samplers.extreme_scalings,)),
        row("lgamma", f64.lgamma, mp.lgamma, "scipy.special.gammaln torch.lgamma",
            _uniform(0.01, 20), hundred, bound=four_in_float64, thresholds=gammas,
            unit_of=lgamma_unit),
        row("lgamma_r", f64.lgamma_r, mp.lgamma, "",
            _uniform(0.01, 20), hundred, bound=four_in_float64, results="fi", thresholds=gammas,
            unit_of=lgamma_unit),
        cl("log", OpenCL(3, 4, 3, 2), np.log, "log", "numpy.log torch.log",
            positive, any_positive, thresholds=logs, monotonic=True),
        cl("log10", OpenCL(3, 4, 3, 2), np.log10, "log10", "numpy.log10 torch.log10",
            positive, any_positive, thresholds=(*logs, thresholds.powers_of_ten), monotonic=True),
        cl("log1p", OpenCL(2, 4, 2, 2), np.log1p, "log1p",
            "numpy.log1p scipy.special.log1p torch.log1p", _uniform(-0.9, 10), any_positive,
            thresholds=(thresholds.log1p_limits, *kernel("log1p")), monotonic=True),
        cl("log2", OpenCL(3, 4, 3, 2), np.log2, "log2", "numpy.log2 torch.log2",
            positive, any_positive, thresholds=logs, monotonic=True),
        cl("logb", CL_EXACT, f64.logb, None, "", hundred, anything, symmetry=EVEN, monotonic=True),
        cl("make_nan", CL_EXACT, partial(f64.make_nan, f), None, "", codes, codes, results="n"),
        cl("maxmag", CL_EXACT, f64.maxmag, None, "", ten * 2, anything * 2, samplers=pairs),
        cl("minmag", CL_EXACT, f64.minmag, None, "", ten * 2, anything * 2, samplers=pairs),
        cl("modf", CL_EXACT, f64.modf, None, "numpy.modf",
            hundred, moderate, results="ff", thresholds=(thresholds.halves,), symmetry=ODD + ODD),
        cl("nextafter", CL_EXACT, partial(f64.nextafter, f), None,
            "numpy.nextafter torch.nextafter", ten * 2, anything * 2, samplers=pairs),
        cl("pow", OpenCL(16, 16, 16, 4), np.power, "pow", "numpy.power torch.pow",
            _uniform(0.1, 10) + _uniform(-4, 4), bases + exponents,
            thresholds=kernel("pow"), samplers=(*powers, samplers.negative_bases),
            special=power_specials),
        cl("pown", OpenCL(16, 16, 16, 4), f64.pown, mp.pown, "numpy.power torch.pow",
            ten + _integers(-4, 4), _uniform(-2, 2) + _integers(f.min_exp, f.max_exp),
            samplers=(samplers.integer_powers, samplers.exact_integer_powers),
            thresholds=kernel("pow"), algebraic=True),
        cl("powr", OpenCL(16, 16, 16, 4), f64.powr, mp.powr, "",
            _uniform(0.1, 10) + _uniform(-4, 4), bases + exponents,
            thresholds=kernel("pow"), samplers=powers, special=power_specials),
        cl("remainder_ieee", CL_EXACT, f64.remainder_ieee, "remainder", "",
            hundred + _uniform(0.5, 10), moderate * 2, samplers=divisions),
        cl("remquo", CL_EXACT, f64.remquo, "remainder", "",
            hundred + _uniform(0.5, 10), moderate * 2, results="fi", samplers=divisions),
        cl("rint", CL_ROUNDED, np.rint, None, "numpy.rint torch.round",
            hundred, moderate, thresholds=(thresholds.halves,)),
        cl("rootn", OpenCL(16, 16, 16, 4), f64.rootn, mp.rootn, "",
            positive + _integers(2, 10), any_positive + _integers(-100, 100),
            thresholds=kernel("pow"), samplers=(samplers.exact_roots,), algebraic=True),
        cl("round_away", CL_ROUNDED, f64.round_away, "rint_round", "",
            hundred, moderate, thresholds=(thresholds.halves,), symmetry=ODD, monotonic=True),
        cl("rsqrt", OpenCL(2, 4, 2, 1), lambda x: 1 / np.sqrt(x), mp.rsqrt, "torch.rsqrt",
            positive, any_positive, thresholds=roots, monotonic=True, algebraic=True),
        cl("sin", OpenCL(4, 4, 4, 2), f64.sin, "sin", "numpy.sin torch.sin",
            ten, angles, thresholds=turns, symmetry=ODD),
        cl("sincos", OpenCL(4, 4, 4, 2), f64.sincos, ("sin", "cos"), "",
            ten, angles, results="ff", thresholds=turns, symmetry=ODD + EVEN),
        cl("sinh", OpenCL(4, 4, 4, 2), np.sinh, "sinh", "numpy.sinh torch.sinh",
            ten, base_e, thresholds=hyperbolics, symmetry=ODD, monotonic=True),
        cl("sinpi", OpenCL(4, 4, 4, 2), f64.sinpi, mp.sinpi, "",
            ten, moderate, thresholds=half_turns, symmetry=ODD),
        cl("sqrt", OpenCL(3, 4, ROUNDED, 1.5), np.sqrt, "sqrt", "numpy.sqrt torch.sqrt", positive,
            any_positive, bound=ROUNDED, thresholds=roots, monotonic=True, algebraic=True),
        cl("tan", OpenCL(5, 5, 5, 2.5), np.tan, "tan", "numpy.tan torch.tan",
            ten, angles, thresholds=turns, symmetry=ODD),
        cl("tanh", OpenCL(5, 5, 5, 2), np.tanh, "tanh", "numpy.tanh torch.tanh", _uniform(-5, 5),
            moderate, thresholds=kernel("tanh"), symmetry=ODD, monotonic=True),
        cl("tanpi", OpenCL(6, 6, 6, 2), f64.tanpi, mp.tanpi, "",
            ten, moderate, thresholds=half_turns, symmetry=ODD),
        cl("tgamma", OpenCL(16, 16, 16, 4), f64.tgamma, "gamma", "scipy.special.gamma",
            _uniform(0.01, 9), gamma_range, bound=four_in_float64, thresholds=gammas),
        cl("trunc", CL_ROUNDED, np.trunc, "rint_trunc", "numpy.trunc torch.trunc",
            hundred, moderate, thresholds=(thresholds.halves,)),

        # Those that OpenCL lacks.
        row("deg2rad", np.deg2rad, mp.deg2rad, "numpy.deg2rad torch.deg2rad", hundred, anything,
            symmetry=ODD, monotonic=True),
        row("gelu", f64.gelu, mp.gelu, "", ten, normal_range, torch_call=("nn.functional.gelu", {}),
            bound=four_in_float64, thresholds=normals),
        row("gelu_tanh", f64.gelu_tanh, mp.gelu_tanh, "", ten, normal_range,
            torch_call=("nn.functional.gelu", {"approximate": "tanh"}),
            thresholds=(thresholds.gelu_tanh_limits, *kernel("gelu_tanh"))),
        row("log_sigmoid", f64.log_sigmoid, mp.log_sigmoid, "scipy.special.log_expit", ten, base_e,
            torch_call=("nn.functional.logsigmoid", {}), thresholds=softpluses, monotonic=True),
        row("logaddexp", np.logaddexp, mp.logaddexp, "numpy.logaddexp torch.logaddexp",
            ten * 2, base_e * 2, special=infinities, unit_of=np.maximum, thresholds=softpluses,
            samplers=(*pairs, partial(samplers.log_sums, e, "softplus"))),
        row("logaddexp2", np.logaddexp2, mp.logaddexp2, "numpy.logaddexp2 torch.logaddexp2",
            ten * 2, base_2 * 2, special=infinities, unit_of=np.maximum,
            thresholds=(thresholds.binary_limits, *kernel("logaddexp2")),
            samplers=(*pairs, partial(samplers.log_sums, 2.0, "logaddexp2"))),
        row("logit", f64.logit, mp.logit, "scipy.special.logit torch.logit",
            _uniform(0.01, 0.99), _binades(2.0**f.min_exp, 1), thresholds=(0.5, *kernel("logit"))),
        row("ndtr", f64.ndtr, mp.ndtr, "scipy.special.ndtr", ten, normal_range,
            torch_call=("special.ndtr", {}), bound=four_in_float64, thresholds=normals,
            monotonic=True),
        row("rad2deg", np.rad2deg, mp.rad2deg, "numpy.rad2deg torch.rad2deg", ten, anything,
            thresholds=(f.largest / 180 * pi,), symmetry=ODD, monotonic=True),
        row("sigmoid", f64.sigmoid, mp.sigmoid, "scipy.special.expit torch.sigmoid", ten, base_e,
            thresholds=sigmoids, monotonic=True),
        row("silu", f64.silu, mp.silu, "", ten, base_e, torch_call=("nn.functional.silu", {}),
            thresholds=sigmoids),
        row("softplus", f64.softplus, mp.softplus, "", ten, base_e,
            torch_call=("nn.functional.softplus", {}), thresholds=softpluses, monotonic=True),
    ]
    if f.name != "float32":
        return rows

    def approx(twin: Row, reach: tuple[float, float] | None = None) -> Row:
        wide = _uniform(-reach[0], reach[0]) if reach else twin.wide
        return replace(twin, name=f"approx.{twin.name}", opencl=CL_HALF, bound=Bound(8192),
                       wide=wide, reach=reach)

    twins = {twin.name: twin for twin in rows}
    return [
        *rows,
        approx(twins["cos"], reach=(2**16, 1)),
        approx(cl("divide", CL_HALF, np.divide, "div", "numpy.divide torch.div",
                   ten * 2, moderate * 2, samplers=quotients, algebraic=True)),
        approx(twins["exp"]),
        approx(twins["exp10"]),
        approx(twins["exp2"]),
        approx(twins["log"]),
        approx(twins["log10"]),
        approx(twins["log2"]),
        approx(twins["powr"]),
        approx(cl("recip", CL_HALF, np.reciprocal, lambda context, x: context.div(1.0, x),
                   "numpy.reciprocal torch.reciprocal", ten, anything, symmetry=ODD,
                   algebraic=True)),
        approx(twins["rsqrt"]),
        approx(twins["sin"], reach=(2**16, 1)),
        approx(twins["sqrt"]),
        approx(twins["tan"], reach=(2**16, inf)),
    ]
    # fmt: on


@cache
def _table(fmt: Format) -> dict[str, Row]:
    return {row.name: row for row in _rows(fmt)}


def rows(dtype: DTypeLike = "float32") -> list[Row]:
    """Return the row of every function that exists for `dtype`.

    Examples
    --------
    >>> "exp" in [row.name for row in rows("float64")]
    True
    """
    return list(_table(Format.of(dtype)).values())


@cache
def _other_names() -> dict[str, str]:
    """Where OpenCL and NumPy mean different functions by one name, it is OpenCL's."""
    peers = {
        path.rpartition(".")[2]: row.name
        for row in reversed(rows("float64"))
        for path in row.peers.split()
        if not path.startswith("torch.")
    }
    return peers | NUMPY_ALIASES | OPENCL_NAMES


def canonical_name(name: str) -> str:
    """Return lanewise's name for a function, given that or OpenCL's, NumPy's or SciPy's."""
    if not isinstance(name, str):
        raise TypeError(f"name is {name!r}; expected a string such as 'exp'")
    known = _table(Format.of("float32"))
    key = name.strip().lower().replace("half_", "approx.")
    key = key if key in known else _other_names().get(key, key)
    if key not in known:
        close = get_close_matches(key, known, n=2)
        hint = f"did you mean {' or '.join(close)}?" if close else "expected a name such as 'exp'"
        raise ValueError(f"there is no math function {name!r} to check; {hint}")
    return key


def find_row(name: str, dtype: DTypeLike = "float32") -> Row:
    """Return one function's row. A function with no row is a ValueError.

    Examples
    --------
    >>> find_row("half_exp").name
    'approx.exp'
    """
    fmt, key = Format.of(dtype), canonical_name(name)
    if key not in _table(fmt):
        raise ValueError(f"{key} exists for float32 only, not for {fmt.name}")
    return _table(fmt)[key]
