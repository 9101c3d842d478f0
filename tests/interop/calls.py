"""One call of every public function on arrays, to be repeated with other array types."""

from dataclasses import dataclass, field

import lanewise as lw
import numpy as np
from lanewise._core import Function

SHAPE = (4, 6)
# Options that change the result, so that losing one on the way fails a test.
OPTIONS = {"clamp": (0.3, 0.7), "skip": 0.5, "dtype": "float64", "shift": (1, -2), "axis": (0, 1)}


@dataclass(eq=False)
class Call:
    function: Function
    options: dict = field(init=False)

    def __post_init__(self):
        self.options = {name: OPTIONS[name] for name in self.function.parameters if name in OPTIONS}

    def __str__(self):
        return f"{self.function.__module__}.{self.function.__name__}"

    def operands(self, rng):
        """Floats from 0.25 to 0.875 in eighths, or small integers where those are required."""
        count = 5 if self.function.parameters[0] == "arrays" else self.function.nin
        operands = [rng.integers(2, 8, SHAPE).astype(np.float32) / 8 for _ in range(count)]
        if self.function in (lw.ldexp, lw.pown, lw.rootn, lw.make_nan):
            operands[-1] = rng.integers(1, 5, SHAPE, np.uint8)
        return operands

    def mask(self, operands, masks):
        """Where the results have holes, if the operands have these."""
        return np.any(masks, axis=0)

    def __call__(self, operands, outs=None):
        """The results, always as a tuple."""
        out = outs[0] if outs and self.function.nout == 1 else outs
        if self.function is lw.cast:
            returned = lw.cast(*operands, self.options["dtype"], out=out)
        else:
            arrays = [iter(operands)] if self.function.parameters[0] == "arrays" else operands
            returned = self.function(*arrays, **self.options, out=out)
        assert isinstance(returned, tuple) == (self.function.nout == 2), str(self)
        return returned if isinstance(returned, tuple) else (returned,)


CALLS = [
    Call(function)
    for module in (lw, lw.approx)
    for function in vars(module).values()
    if isinstance(function, Function)
]
ELEMENTWISE = [call for call in CALLS if call.function is not lw.roll]
