"""One call of every public function on arrays, to be repeated with other array types."""

import lanewise as lw
import numpy as np
from lanewise._core import Function
from lanewise._operation import Kind

SHAPE = (4, 6)
# Options that change the result, so that losing one on the way fails a test.
OPTIONS = {
    "approximate": "tanh",
    "axis": (0, 1),
    "clamp": (0.3, 0.7),
    "decimals": 1,
    "dtype": "float64",
    "nan": 9,
    "shift": (1, -2),
    "skip": 0.5,
}
LAST_IS_INTEGER = ("ldexp", "pown", "rootn", "make_nan")


class Call:
    def __init__(self, function):
        self.function, self.name, self.kind = function, function.__name__, function.operation.kind
        self.options = {name: OPTIONS[name] for name in function.parameters if name in OPTIONS}
        if self.name == "roll_each":
            self.options = {"shifts": np.arange(SHAPE[1]), "axis": 0}
        try:
            self(self.operands(np.random.default_rng(0)))
        except TypeError:  # its result cannot be float64
            del self.options["dtype"]

    def __str__(self):
        return f"{self.function.__module__}.{self.name}"

    def operands(self, rng):
        """Floats from 0.25 to 0.875 in eighths, or small integers where those are required."""
        count = {Kind.FOLD: 5, Kind.SHIFT: 1}.get(self.kind, self.function.nin)
        if self.name.startswith(("bitwise_", "invert")) or self.name.endswith("_shift"):
            return list(rng.integers(1, 5, (count, *SHAPE), np.uint8))
        operands = [rng.integers(2, 8, SHAPE).astype(np.float32) / 8 for _ in range(count)]
        if self.name in LAST_IS_INTEGER:
            operands[-1] = rng.integers(1, 5, SHAPE, np.uint8)
        if self.name == "where":
            operands[0] = operands[0] < 0.6
        return operands

    def mask(self, operands, masks):
        """Where the results have holes, if the operands have these."""
        if self.name == "where":
            return masks[0] | np.where(operands[0], *masks[1:])
        return np.any(masks, axis=0)

    def __call__(self, operands, outs=None):
        """The results, always as a tuple."""
        out = outs[0] if outs and self.function.nout == 1 else outs
        arrays = [list(operands)] if self.kind is Kind.FOLD else operands
        returned = self.function(*arrays, **self.options, out=out)
        assert isinstance(returned, tuple) == (self.function.nout == 2), str(self)
        return returned if isinstance(returned, tuple) else (returned,)


# An alias is the same function.
FUNCTIONS = {
    x: None for module in (lw, lw.approx) for x in vars(module).values() if isinstance(x, Function)
}
CALLS = [Call(x) for x in FUNCTIONS if x.operation.kind not in (Kind.NORMALISATION, Kind.REDUCTION)]
ELEMENTWISE = [call for call in CALLS if call.kind is not Kind.SHIFT]
