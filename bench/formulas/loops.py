"""A formula's steps as Numba's loops and as calls of numexpr. Both write to given results."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from bench.formulas.table import Arguments, Formula
from bench.nest import Nest, indented

FLOAT = re.compile(r"\b(?:\d+\.\d+(?:e-\d+)?|nan)\b")
NUMBA_NAMES = {"minimum": "min", "round": "np.rint"}
NUMBA_NAMES |= {name: f"np.{name}" for name in ("sqrt", "exp", "log", "sin", "cos", "arcsin")}
# With `if` for `where`, loads sink into the branches and the loop is not vectorised.
NUMBA_HELPERS = """
from numba.extending import intrinsic
@intrinsic
def where(context, condition, a, b):
    return a(condition, a, b), lambda context, builder, signature, args: builder.select(*args)
@inline
def ndtr(x):
    return 0.5 * math.erfc(x * -0.7071067811865476)"""


def substituted(text: str, names: dict[str, str]) -> str:
    return re.sub(r"(?<![\w.])[a-z]\w*", lambda word: names.get(word[0], word[0]), text)


def steps(formula: Formula, arguments: Arguments) -> list[list[str]]:
    """Each name and its expression, with the scalar arguments written in."""
    scalars = {name: repr(x) for name, x in arguments.items() if type(x) is float}
    text = substituted(formula.steps, scalars).strip()
    return [line.strip().split(" = ") for line in text.splitlines()]


def array_names(arguments: Arguments) -> list[str]:
    return [name for name, x in arguments.items() if isinstance(x, np.ndarray)]


def parameters(formula: Formula, arguments: Arguments) -> list[str]:
    return list(dict.fromkeys([*array_names(arguments), *formula.results]))


def result_shape(formula: Formula, arguments: Arguments) -> tuple[int, ...]:
    shape = np.broadcast_shapes(*(arguments[name].shape for name in array_names(arguments)))
    return tuple(n - 2 * formula.border for n in shape[-2:]) if formula.neighbours else shape


def elementwise_loop(
    formula: Formula, arguments: Arguments, dtype: str, body: list[str]
) -> list[str]:
    arrays = {name: arguments[name] for name in array_names(arguments)}
    nest = Nest({f"{name}_": x for name, x in arrays.items()}, [f"{y}_" for y in formula.results])
    loads = []
    # LLVM gives up on some loops that load a mask last.
    for name, x in sorted(arrays.items(), key=lambda item: item[1].dtype != bool):
        # Numba would widen an integer and a float32 to float64.
        conversion = f"np.{dtype}" if x.dtype.kind in "iu" else ""
        loads.append(f"{name} = {conversion}({nest.element(f'{name}_')})")
    stores = [f"{nest.element(f'{name}_')} = {name}" for name in formula.results]
    return nest.around(loads + body + stores)


def stencil_loop(formula: Formula, body: list[str], whole_out: bool) -> list[str]:
    """Row by row. The edges that wrap are peeled, and no index in the loop can be negative."""

    def cell(column: str, *columns: str) -> list[str]:
        loads = [f"{x} = {x}_row[{columns[dx + 1]}]" for x, (*_, dx) in formula.neighbours.items()]
        return loads + body + [f"{name}_row[{column}] = {name}" for name in formula.results]

    row = []
    for name, (plane, dy, _) in formula.neighbours.items():
        y = f"y + {dy + 1}" if formula.border else f"(y + height + {dy}) % height" if dy else "y"
        row.append(f"{name}_row = {re.sub('^[a-z]+', lambda word: word[0] + '_', plane)}[{y}]")
    # With a border, `out` comes whole: the rows of a view would not be known to be contiguous.
    inside = "y + 1][1:" if whole_out else "y"
    row += [f"{name}_row = {name}_[{inside}]" for name in formula.results]
    if formula.border:
        row += ["for x in range(width):", *indented(cell("x", "x", "x + 1", "x + 2"))]
    else:
        row += cell("0", "width - 1", "0", "1")
        row += ["for x in range(width - 2):", *indented(cell("x + 1", "x", "x + 1", "x + 2"))]
        row += cell("width - 1", "width - 2", "width - 1", "0")
    sides = [f"{formula.results[0]}_.shape[{axis}] - {2 * whole_out}" for axis in (0, 1)]
    return [
        f"height, width = {', '.join(sides)}",
        "for i in prange(height):",
        *indented(["y = np.int64(i)", *row]),
    ]


def numba_source(formula: Formula, arguments: Arguments, dtype: str, whole_out: bool) -> str:
    body = [" = ".join(step) for step in steps(formula, arguments)]
    body = [substituted(line, NUMBA_NAMES) for line in body]
    if formula.neighbours:
        lines = stencil_loop(formula, body, whole_out)
    else:
        lines = elementwise_loop(formula, arguments, dtype, body)
    heading = f"def f({', '.join(f'{name}_' for name in parameters(formula, arguments))}):"
    source = "\n".join([heading, *indented(lines)]) + NUMBA_HELPERS
    return FLOAT.sub(lambda x: f"np.{dtype}({x[0].replace('nan', 'np.nan')})", source)


def neighbour_arrays(formula: Formula) -> Iterator[str]:
    """A plane that wraps is rolled if it is read once, and otherwise padded once and sliced."""
    uses = Counter(plane for plane, _, _ in formula.neighbours.values())
    if not formula.border:
        yield from (f"{plane} = np.pad({plane}, 1, 'wrap')" for plane in uses if uses[plane] > 1)
    for name, (plane, *offsets) in formula.neighbours.items():
        if uses[plane] > 1:
            yield f"{name} = {plane}[{', '.join(f'{d + 1}:{d - 1 or None}' for d in offsets)}]"
        else:
            rolled = f"np.roll({plane}, {tuple(-d for d in offsets)}, (0, 1))"
            yield f"{name} = {rolled if any(offsets) else plane}"


def numexpr_source(formula: Formula, arguments: Arguments, dtype: str) -> str:
    """One result is one expression, in which numexpr finds the common terms itself."""
    constants: dict[str, str] = {}
    inlined: dict[str, str] = {}
    lines = list(neighbour_arrays(formula))
    for name, step in steps(formula, arguments):
        # numexpr would widen float32 to match a literal.
        typed = FLOAT.sub(lambda x: constants.setdefault(x[0], f"k{len(constants)}"), step)
        expression, out = substituted(typed, inlined), f", out={name}" * (name in formula.results)
        if expression.startswith("ndtr("):  # numexpr has no error function
            lines.append(f"{name} = special.{expression[:-1]}{out})")
        elif out or len(formula.results) > 1:
            lines.append(f"{name} = ne.evaluate('{expression}'{out}, casting='unsafe')")
        else:
            inlined[name] = f"({expression})"
    return "\n".join([
        "import numexpr as ne, numpy as np",
        "from scipy import special",
        *(f"{name} = np.{dtype}('{value}')" for value, name in constants.items()),
        f"def f({', '.join(parameters(formula, arguments))}):",
        *indented(lines),
    ])  # fmt: skip
