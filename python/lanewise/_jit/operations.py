"""The IR of each cheap kernel: a function of its inputs and then its constants.

The 16-bit floats arrive as float32. Results are converted to the kernel's output types.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import TypeAlias

from lanewise._core import KERNEL_TABLES, MAX_KERNEL_INPUTS, Kernel
from lanewise._dtypes import Type
from lanewise._jit.conversions import DIGITS, HALVES, convert, widened
from lanewise._jit.targets import CannotGenerateError, Target
from lanewise._jit.vectors import Block, Vector, greater, lesser, select, to_whole

Formula: TypeAlias = Callable[..., Vector | tuple[Vector, ...]]
Binary: TypeAlias = Callable[[Vector, Vector], Vector]


# ---- Least and greatest. NaN propagates, and -0 is below +0, as in csrc/simd/portable.h. ----


def _sign_bit(x: Vector) -> int:
    return 1 << (x.type.bits - 1)


def _minimum(a: Vector, b: Vector) -> Vector:
    if not a.type.is_float:
        return lesser(a, b)
    return a.intrinsic("minimum", b) if a.block.target.is_arm else lesser(a, b) | lesser(b, a)


def _maximum(a: Vector, b: Vector) -> Vector:
    if not a.type.is_float:
        return greater(a, b)
    if a.block.target.is_arm:
        return a.intrinsic("maximum", b)
    one, other = greater(a, b), greater(b, a)
    return (one | other) ^ ((one ^ other) & _sign_bit(a))


def _all_ones_if_nan(x: Vector) -> Vector:
    return x.is_nan().to("sext", x.type.unsigned)


def _at_most(x: Vector, bound: Vector) -> Vector:
    """The minimum, with most of the work on the bound, where it is done once."""
    if not x.type.is_float or x.block.target.is_arm:
        return _minimum(x, bound)
    return lesser(bound, x) | ((bound & _sign_bit(x)) | _all_ones_if_nan(bound))


def _at_least(x: Vector, bound: Vector) -> Vector:
    if not x.type.is_float or x.block.target.is_arm:
        return _maximum(x, bound)
    return (greater(bound, x) & (bound | (_sign_bit(x) - 1))) | _all_ones_if_nan(bound)


def _clamp(x: Vector, lo: Vector, hi: Vector) -> Vector:
    return _at_most(_at_least(x, lo), hi)


def _number(better: Binary, settle_zeros: Binary, a: Vector, b: Vector) -> Vector:
    """The better of the two, unless it is NaN."""
    return select(a.equals(b), settle_zeros(a, b), select(b.is_nan(), a, better(a, b)))


# ---- Arithmetic ----


def _square(x: Vector) -> Vector:
    return x * x


def _saturating(name: str, a: Vector, b: Vector) -> Vector:
    return a.intrinsic(f"{'s' if a.type.is_signed else 'u'}{name}.sat", b)


def _saturating_product(a: Vector, b: Vector) -> Vector:
    if a.type.size == 8:
        raise CannotGenerateError("no lane holds the product of 64-bit integers")
    wide = Type.integer(2 * a.type.size, signed=a.type.is_signed)
    return convert(a.wrapped(wide) * b.wrapped(wide), a.type)


def _saturating_squared_difference(a: Vector, b: Vector) -> Vector:
    distance = _saturating("sub", greater(a, b), lesser(a, b))
    return _saturating_product(distance, distance)


def _fma(a: Vector, b: Vector, c: Vector) -> Vector:
    a.block.target.require("fma")
    return a.intrinsic("fma", b, c)


def _affine(x: Vector, scale: Vector, bias: Vector, lo: Vector, hi: Vector) -> Vector:
    return _clamp(convert(x, scale.type) * scale + bias, lo, hi)


# ---- Signs and whole numbers ----


def _copysign(x: Vector, sign: Vector) -> Vector:
    return x.intrinsic("copysign", sign)


def _sign(x: Vector) -> Vector:
    if not x.type.is_float:
        return lesser(greater(x, -1), 1)
    return select(x.is_nan(), x, select(x.equals(0), 0, _copysign(x.like(1), x)))


def _nan_to_num(x: Vector, nan: Vector, highest: Vector, lowest: Vector) -> Vector:
    return select(abs(x) < math.inf, x, select(x.is_nan(), nan, select(x > 0, highest, lowest)))


def _round_away(x: Vector) -> Vector:
    below_half = 0.5 - 2.0 ** -(DIGITS[x.type] + 1)
    return to_whole("trunc", x + _copysign(x.like(below_half), x))


def _modf(x: Vector) -> tuple[Vector, Vector]:
    whole = to_whole("trunc", x)
    return _copysign(select(x.equals(whole), 0, x - whole), x), whole


def _shift(move: Binary, x: Vector, count: Vector, *, is_constant: bool = False) -> Vector:
    """A count that is negative, or not below the width, shifts every bit out."""
    within = lesser(count.bits, x.type.bits - 1)
    # LLVM must see that the lanes are equal, since x86 shifts narrow ones by one count only.
    moved = move(x, within.first_lane_repeated() if is_constant else within)
    return moved if x.type.is_signed else moved & (count < x.type.bits).to("sext", x.type)


# ---- The table ----


def _forms(name: str, formula: Binary, *, ordered: bool = False) -> dict[str, Binary]:
    """NAME, NAMEc and, where the order matters, rNAMEc."""
    forms = {name: formula, f"{name}c": formula}
    return forms | ({f"r{name}c": lambda x, constant: formula(constant, x)} if ordered else {})


def _arithmetic(
    name: str, plain: Binary, saturating: Binary | None = None, *, ordered: bool = False
) -> dict[str, Formula]:
    """With the clamped forms, where an integer's result does not wrap."""

    def clamped(formula: Binary, a: Vector, b: Vector, lo: Vector, hi: Vector) -> Vector:
        return _clamp(formula(a, b), lo, hi)

    def unwrapped(a: Vector, b: Vector) -> Vector:
        return saturating(a, b) if saturating and a.type.is_integer else plain(a, b)

    inner = _forms(name, unwrapped, ordered=ordered)
    bounded = {f"{form}_minmax": partial(clamped, formula) for form, formula in inner.items()}
    return {**_forms(name, plain, ordered=ordered), **bounded}


_FOLDED = range(3, MAX_KERNEL_INPUTS + 1)
_AFFINE_RESULTS = ("u8", "i8", "u16", "i16", "f16", "bf16", "f32", "f64")

FORMULAS: dict[str, Formula] = {
    **_arithmetic("add", operator.add, partial(_saturating, "add")),
    **_arithmetic("sub", operator.sub, partial(_saturating, "sub"), ordered=True),
    **_arithmetic("mul", operator.mul, _saturating_product),
    **_arithmetic("div", operator.truediv, ordered=True),
    **_arithmetic("sqrdiff", lambda a, b: _square(a - b), _saturating_squared_difference),
    **_arithmetic("min", _minimum),
    **_arithmetic("max", _maximum),
    "minc": _at_most,
    "maxc": _at_least,
    "clamp": _clamp,
    **{f"min{count}": lambda *inputs: reduce(_minimum, inputs) for count in _FOLDED},
    **{f"max{count}": lambda *inputs: reduce(_maximum, inputs) for count in _FOLDED},
    "fmin": partial(_number, lesser, operator.or_),
    "fmax": partial(_number, greater, operator.and_),
    "fdim": lambda a, b: select(a <= b, 0, a - b),
    "fma": _fma,
    "sqrt": lambda x: x.intrinsic("sqrt"),
    "deg2rad": lambda x: x * (math.pi / 180),
    "rad2deg": lambda x: x * (180 / math.pi),
    **dict.fromkeys(["scale", "scalec"], lambda x, scale: convert(x, scale.type) * scale),
    **{f"affine{form}_{to}": _affine for form in ("", "c") for to in _AFFINE_RESULTS},
    # Signs and whole numbers
    "abs": abs,
    "fabs": abs,
    "copysign": _copysign,
    "sign": _sign,
    "heaviside": lambda x, at_zero: select(x.equals(0), at_zero, greater(x.like(0), _sign(x))),
    "nan_to_num": _nan_to_num,
    **{name: partial(to_whole, name) for name in ("floor", "ceil", "trunc", "rint")},
    "round_away": _round_away,
    "modf": _modf,
    # Tests
    **_forms("eq", Vector.equals),
    **_forms("ne", Vector.differs),
    **_forms("lt", operator.lt, ordered=True),
    **_forms("le", operator.le, ordered=True),
    "eq_u64": lambda i, u: (i >= 0) & u.equals(i),
    "ne_u64": lambda i, u: (i < 0) | u.differs(i),
    "lt_u64": lambda i, u: (i < 0) | (u > i),
    "le_u64": lambda i, u: (i < 0) | (u >= i),
    "gt_u64": lambda i, u: (i >= 0) & (u < i),
    "ge_u64": lambda i, u: (i >= 0) & (u <= i),
    "isnan": Vector.is_nan,
    "isinf": lambda x: abs(x).equals(math.inf),
    "isfinite": lambda x: abs(x) < math.inf,
    "signbit": lambda x: x.view(Type.integer(x.type.size, signed=True)) < 0,
    # Logic, bits and selection
    "logical_not": operator.invert,
    "logical_and": operator.and_,
    "logical_or": operator.or_,
    "logical_xor": operator.xor,
    **_forms("and", operator.and_),
    **_forms("or", operator.or_),
    **_forms("xor", operator.xor),
    "left_shift": partial(_shift, operator.lshift),
    "left_shiftc": partial(_shift, operator.lshift, is_constant=True),
    "right_shift": partial(_shift, operator.rshift),
    "right_shiftc": partial(_shift, operator.rshift, is_constant=True),
    "bitwise_count": lambda x: abs(x).intrinsic("ctpop").wrapped(Type.U8),
    "where": select,
    "wherec": select,
    "rwherec": lambda condition, no, yes: select(condition, yes, no),
    # Conversions
    **{f"cast_{type.short_name}": lambda x: x for type in Type},
    **{
        f"wrap_{type.short_name}": partial(Vector.wrapped, type=type)
        for type in (Type.U8, Type.U16, Type.U32)
    },
}

if _unknown := FORMULAS.keys() - KERNEL_TABLES.keys():
    raise ValueError(f"there is IR for {sorted(_unknown)}, expected names of kernels")

# For 16-bit floats, these kernels take more care than rounding a float32 result.
_NOT_FOR_HALVES = ("fma", "sqrdiff")


def apply(kernel: Kernel, operands: Sequence[Vector]) -> list[Vector]:
    """The kernel's outputs. An operand may have any type of the right size."""
    types = kernel.input_types + kernel.constant_types
    read = [widened(x.view(type)) for x, type in zip(operands, types, strict=True)]
    made = FORMULAS[kernel.op](*read)
    results = made if isinstance(made, tuple) else (made,)
    return [convert(x, type) for x, type in zip(results, kernel.output_types, strict=True)]


@cache
def is_cheap(op: str, type: Type, target: Target) -> bool:
    """Whether there is IR for the kernel, in instructions that the target has."""
    if op not in FORMULAS or (type in HALVES and op.startswith(_NOT_FOR_HALVES)):
        return False
    kernel = KERNEL_TABLES[op].find(type)
    assert kernel is not None
    block, types = Block("trial", target, 1, set()), kernel.input_types + kernel.constant_types
    try:
        apply(kernel, [Vector(block, own, "poison") for own in types])
    except CannotGenerateError:
        return False
    return True
