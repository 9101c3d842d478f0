"""Single calls and a formula on realistic arrays, checked against NumPy and timed beside it."""

import sys
from collections.abc import Callable
from timeit import Timer

import lanewise as lw
import numpy as np
from lanewise.cli.bench import best_times
from lanewise.cli.output import print_table

rng = np.random.default_rng(0)
activations = rng.normal(0, 4, (64, 32, 32)).astype(np.float32)
photo = rng.integers(0, 256, (1080, 1920, 3), np.uint8)
audio = rng.integers(-20000, 20000, 256, np.int16)
image = rng.integers(0, 256, (1024, 1024), np.uint8)
neighbours = [image[y : y + 1022, x : x + 1022] for y in range(3) for x in range(3)]
rasters = [rng.normal(15, 8, (512, 512)).astype(np.float32) for _ in range(12)]
for raster in rasters:
    raster[rng.random(raster.shape) < 0.3] = np.nan
bands = rng.uniform(-0.01, 0.1, (3, 1024, 1024)).astype(np.float32)
spectrum = rng.normal(size=(256, 256)).astype(np.float32)


def fold(ufunc: np.ufunc, arrays: list[np.ndarray]) -> np.ndarray:
    """NumPy's quickest way: no stack and no temporaries."""
    result: np.ndarray = ufunc(arrays[0], arrays[1])
    for array in arrays[2:]:
        ufunc(result, array, out=result)
    return result


def vegetation_index(nir: np.ndarray, red: np.ndarray, blue: np.ndarray) -> np.ndarray:
    return np.where(nir > 0, 2.5 * (nir - red) / (nir + 6 * red - 7.5 * blue + 1), np.nan)


fused_vegetation_index = lw.fuse(vegetation_index)

# What the job is, lanewise's way, and NumPy's.
JOBS: list[tuple[str, Callable[[], np.ndarray], Callable[[], np.ndarray]]] = [
    (
        "a formula under @lw.fuse: EVI of float32 (1024, 1024)",
        lambda: fused_vegetation_index(*bands),
        lambda: vegetation_index(*bands),
    ),
    (
        "add a bias, then ReLU6: float32 (64, 32, 32)",
        lambda: lw.add(activations, 0.5, clamp=(0, 6)),
        lambda: np.clip(activations + 0.5, 0, 6),
    ),
    (
        "brighten without wrapping: uint8 (1080, 1920, 3)",
        lambda: lw.add(photo, 40, clamp=(0, 255)),
        lambda: np.minimum(photo, 215) + 40,
    ),
    (
        "double an audio block: int16 (256,)",
        lambda: lw.multiply(audio, 2, clamp=(-32767, 32767)),
        lambda: np.clip(audio.astype(np.int32) * 2, -32767, 32767).astype(np.int16),
    ),
    (
        "erode by 3 x 3: min of 9 views, uint8 (1022, 1022)",
        lambda: lw.min_n(neighbours),
        lambda: fold(np.minimum, neighbours),
    ),
    (
        "max of 12 rasters with gaps: float32 (512, 512)",
        lambda: lw.max_n(rasters, skip=np.nan),
        lambda: fold(np.fmax, rasters),
    ),
    (
        "fftshift: roll float32 (256, 256) on both axes",
        lambda: lw.roll(spectrum, 128, (0, 1)),
        lambda: np.roll(spectrum, 128, (0, 1)),
    ),
    (
        "rotate the channels: roll uint8 (1080, 1920, 3)",
        lambda: lw.roll(photo, 1, -1),
        lambda: np.roll(photo, 1, -1),
    ),
]


def main() -> None:
    print(f"lanewise {lw.__version__}: {lw.get_variant()}, {lw.get_num_threads()} thread(s)\n")
    table = []
    for job, ours, numpys in JOBS:
        if not np.array_equal(ours(), numpys(), equal_nan=True):
            sys.exit(f"{job}: the result differs from NumPy's")
        fast, slow = best_times([Timer(ours), Timer(numpys)])
        table.append([job, f"{fast * 1e6:,.2f}", f"{slow * 1e6:,.2f}", f"{slow / fast:.1f}x"])
    print_table(["job", "lanewise µs", "NumPy µs", "speed-up"], table)
    print("\nEvery result equals NumPy's.")


if __name__ == "__main__":
    main()
