"""The source of Numba's loop nest over arrays that broadcast."""

import numpy as np

SHORT = 4


def indented(lines: list[str], levels: int = 1) -> list[str]:
    return [" " * levels + line for line in lines]


class Nest:
    """A short last axis, such as the channels, is a literal, so that the compiler unrolls it."""

    def __init__(self, arrays: dict[str, np.ndarray], results: list[str]) -> None:
        self.shape = np.broadcast_shapes(*(x.shape for x in arrays.values()))
        self.shapes = {name: x.shape for name, x in arrays.items()}
        self.shapes |= dict.fromkeys(results, self.shape)
        self.result = results[0]
        *pixels, self.channels = self.shape
        simple = self.shape, (*pixels, 1), (self.channels,)
        # Pixels are vectorised only on flat arrays, where the step between them is known.
        self.is_flat = (
            bool(pixels)
            and self.channels <= SHORT
            and all(x.flags.c_contiguous and x.shape in simple for x in arrays.values())
        )

    def element(self, name: str) -> str:
        shape = self.shapes[name]
        if not self.is_flat:
            axes = enumerate(shape, len(self.shape) - len(shape))
            return f"{name}[{', '.join('0' if n == 1 else f'i{axis}' for axis, n in axes)}]"
        if shape == self.shape:
            return f"{name}_flat[np.uint64({self.channels} * np.int64(i) + k)]"
        return f"{name}_flat[{'k' if len(shape) == 1 else 'i'}]"

    def around(self, body: list[str]) -> list[str]:
        if self.is_flat:
            # A tuple of constants stays in registers.
            views = [
                f"{name}_flat = ({', '.join(f'{name}[{k}]' for k in range(shape[0]))},)"
                if len(shape) == 1
                else f"{name}_flat = {name}.reshape(-1)"
                for name, shape in self.shapes.items()
            ]
            pixels = f"for i in prange({self.result}.size // {self.channels}):"
            return [*views, pixels, f" for k in range({self.channels}):", *indented(body, 2)]
        lines = []
        for axis, length in enumerate(self.shape):
            stop = length if length <= SHORT else f"{self.result}.shape[{axis}]"
            lines += indented([f"for i{axis} in {'range' if axis else 'prange'}({stop}):"], axis)
        return lines + indented(body, len(self.shape))
