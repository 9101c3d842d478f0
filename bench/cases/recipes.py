"""The recipes that are single calls, beside the ways they are done today. The rest are formulas."""

from collections.abc import Iterator
from functools import partial, reduce
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from scipy import ndimage

from bench.case import Case, family
from bench.recipes import PLAIN_SOURCE, constant, names

VELOCITIES, NO_DATA = tuple(constant("VELOCITIES")), constant("NO_DATA")
FULL_HD = (1080, 1920)

AS_PLANES = """planes = image.transpose(2, 0, 1)
scales, biases = scale[:, None, None], bias[:, None, None]"""
JAX_ERODE = (
    "(m := jnp.minimum)(m((r := m(m(image[:-2], image[1:-1]), image[2:]))[:, :-2], r[:, 1:-1]),"
    " r[:, 2:])"
)
JAX_COMPOSITE = (
    f"jnp.where((t := reduce(jnp.minimum, [jnp.where(x == {NO_DATA}, 32767, x) for x in rasters]))"
    f" == 32767, {NO_DATA}, t)"
)
ERODE = """def f(image):
    height, width = image.shape[0] - 2, image.shape[1] - 2
    out = np.empty((height, width), image.dtype)
    for y in prange(height):
        a, b, c, row = image[y], image[y + 1], image[y + 2], out[y]
        for x in range(width):
            upper = min(a[x], a[x + 1], a[x + 2], b[x], b[x + 1], b[x + 2])
            row[x] = min(upper, c[x], c[x + 1], c[x + 2])
    return out"""
COMPOSITE = f"""def f(scenes):
    out = np.empty(scenes[0].shape, np.int16)
    for y in prange(out.shape[0]):
        row = out[y]
        row[:] = 32767
        for k in range(len(scenes)):
            values = scenes[k][y]
            for x in range(len(row)):
                row[x] = min(row[x], np.int16(32767) if values[x] == {NO_DATA} else values[x])
        for x in range(len(row)):
            row[x] = np.int16({NO_DATA}) if row[x] == 32767 else row[x]
    return out"""
STREAM = """def f(lattice, spare, velocities):
    _, height, width = lattice.shape
    for y in prange(height):
        for k in range(9):
            dy, dx = velocities[k, 0], velocities[k, 1]
            source, target = lattice[k, (y - dy) % height], spare[k, y]
            kept, moved = source[max(-dx, 0) :], target[max(dx, 0) :]
            for x in range(width - abs(dx)):
                moved[x] = kept[x]
            target[0], target[-1] = source[-dx % width], source[(-1 - dx) % width]
    return spare"""


def integers(shape: tuple[int, ...], dtype: str, low: int, high: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).integers(low, high, shape, dtype)


def recipe(name: str, data: Any, call: str, peers: dict[str, Any], **options: Any) -> Case:
    """`call` is the recipe's; its NumPy form takes the same arguments."""
    numpy = [call.replace("(", "_numpy(", 1), *peers.pop("numpy", [])]
    code = {"lanewise": call, "numpy": numpy, **peers}
    in_place = call.startswith(("amplify", "stream", "fftshift"))

    def variables() -> dict[str, Any]:
        return {
            key: value for key, value in names(PLAIN_SOURCE).items() if callable(value)
        } | data()

    return Case(family("recipes", in_place, *name.split()), name, variables, code, **options)


def photograph(shape: tuple[int, int], dtype: str) -> dict[str, Any]:
    scale, bias = constant("SCALE"), constant("BIAS")
    table = (np.arange(256)[:, None, None] * scale + bias).astype(dtype)
    image = integers((*shape, 3), "uint8", 0, 256)
    return {"image": image, "scale": scale, "bias": bias, "dtype": np.dtype(dtype), "table": table}


def normalising() -> Iterator[Case]:
    for shape, dtype in [((224, 224), "float32"), (FULL_HD, "float32"), (FULL_HD, "float16")]:
        label, data = f"{shape[0]} x {shape[1]} x 3 to {dtype}", partial(photograph, shape, dtype)
        wide, formula = dtype == "float32", "image * scale + bias"
        yield recipe(f"normalise {label}", data, "normalise(image, dtype)", {
            "numexpr": f"ne.evaluate('{formula}')" if wide else None,
            "numba": f"float32: {formula}" if wide else None,
            "jax": f"({formula}).astype(dtype)",
            "opencv": "cv2.LUT(image, table)",
        }, tolerance=1e-5)  # fmt: skip
        yield recipe(f"normalise {label} planes", data, "normalise_to_planes(image, dtype)", {
            "numba": "float32: planes * scales + biases" if wide else None,
            "jax": f"({formula}).astype(dtype).transpose(2, 0, 1)",
        }, tolerance=1e-5, views=AS_PLANES)  # fmt: skip


def scan() -> dict[str, Any]:
    scale = np.float32(255 / 4000)
    table = np.rint((np.arange(65536) - 1000) * scale).clip(0, 255).astype(np.uint8)
    raw = integers((2048, 2048), "uint16", 0, 6000)
    return {"raw": raw, "scale": scale, "bias": -1000 * scale, "table": table}


def sound() -> dict[str, Any]:
    block = integers((256,), "int16", -32768, 32768)
    return {"block": block, "gain": 1.75, "gain_": np.float32(1.75), "out": block.copy()}


def grey_image(dtype: str) -> dict[str, Any]:
    image = integers(FULL_HD, "uint8", 0, 256).astype(dtype)
    return {"image": image, "square": np.ones((3, 3), np.uint8), "ndimage": ndimage}


def scenes() -> dict[str, Any]:
    """A third of each scene has no data, in patches as clouds leave them."""
    rasters = []
    for day in range(30):
        with TemporaryFile() as file:
            raster = np.memmap(file, np.int16, "w+", shape=(1024, 1024))
        raster[...] = integers(raster.shape, "int16", -500, 9000, day)
        raster[np.kron(integers((16, 16), "int8", 0, 3, day) == 0, np.ones((64, 64), bool))] = (
            NO_DATA
        )
        rasters.append(raster)
    return {"rasters": rasters, "scenes": tuple(map(np.asarray, rasters)), "reduce": reduce}


def lattice(shape: tuple[int, int]) -> dict[str, Any]:
    start = np.random.default_rng(0).random((9, *shape))
    return {
        "start": start,
        "spare": start.copy(),
        "velocities": np.array(VELOCITIES),
        "shifts": VELOCITIES,
    }


def spectrum(side: int) -> dict[str, Any]:
    return {"start": np.random.default_rng(0).random((side, side))}


def cases() -> Iterator[Case]:
    yield from normalising()
    yield recipe("2048 x 2048 uint16 for display", scan, "to_display(raw, 1000, 5000)", {
        "numpy": ["table.take(raw)"],
        "numba": "uint8: np.rint(min(max(raw * scale + bias, np.float32(0)), np.float32(255)))",
        "jax": "jnp.clip(jnp.rint(raw * scale + bias), 0, 255).astype('uint8')",
        "opencv": "cv2.addWeighted(raw, float(scale), raw, 0, float(bias), dtype=cv2.CV_8U)",
    }, tolerance=1)  # fmt: skip
    yield recipe("gain on 256 int16 samples", sound, "amplify(block, gain, out)", {
        "numba": "np.rint(min(max(block * gain_, np.float32(-32768)), np.float32(32767)))",
        "jax": "jnp.clip(jnp.rint(block * gain_), -32768, 32767).astype('int16')",
        "opencv": "cv2.addWeighted(block, gain, block, 0, 0, out)",
    })  # fmt: skip
    for dtype in ("uint8", "float32"):
        yield recipe(f"erode 1080 x 1920 {dtype}", partial(grey_image, dtype), "erode(image)", {
            "numba": ERODE,
            "jax": JAX_ERODE,
            "opencv": "cv2.erode(image, square)[1:-1, 1:-1]",
            "scipy": "ndimage.grey_erosion(image, 3)[1:-1, 1:-1]",
        })  # fmt: skip
    yield recipe("composite of 30 mapped 1024 x 1024 int16", scenes, "composite(rasters)", {
        "numba": COMPOSITE,
        "jax": JAX_COMPOSITE,
    })  # fmt: skip
    # The recipes that work in place get a fresh copy, which is not timed.
    for shape in [(100, 400), (1024, 1024)]:
        label = f"stream 9 x {shape[0]} x {shape[1]} float64"
        yield recipe(label, partial(lattice, shape), "stream(lattice)", {
            "numba": STREAM,
            "jax": "jnp.stack([jnp.roll(lattice[k], v, (0, 1)) for k, v in enumerate(shifts)])",
        }, views="lattice = start.copy()")  # fmt: skip
    for side in (256, 2048):
        label = f"fftshift {side} x {side} float64"
        yield recipe(label, partial(spectrum, side), "fftshift(x)", {
            "jax": "jnp.fft.fftshift(x)",
        }, views="x = start.copy()")  # fmt: skip
