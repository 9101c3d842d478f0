"""Print one digest of ordinary NumPy and SciPy math. Under `lanewise run`, it is the same anywhere.

With a digest as its argument, it fails if its own is another.
"""

import hashlib
import sys

import numpy as np
from scipy import special


def results(x, y):
    """For operands in (0, 1)."""
    yield np.exp(-9 * x) * np.sin(50 * y) + np.cos(1e4 * x) / np.cosh(y)
    yield np.log(x) + np.log2(y) * np.log10(x) - np.log1p(y) * np.expm1(x) + np.exp2(y)
    yield np.arctan2(x - 0.5, y - 0.5) + np.hypot(x, y) + np.arcsin(np.sqrt(x)) * np.arccos(y)
    yield np.where(x > 0.04, ((x + 0.055) / 1.055) ** 2.4, np.cbrt(y)) + x**y
    yield np.tanh(4 * x) + np.tan(y) + np.arctan(9 * x) + np.sinh(y) + np.degrees(x)
    yield np.arctanh(x) + np.arcsinh(y) + np.arccosh(1 + x) + np.logaddexp(x, -9 * y)
    if x.dtype != np.float16:
        yield special.ndtr(9 * x - 5) + special.erf(y) * special.erfc(x) + special.expit(9 * y)
        yield special.gammaln(30 * x) + special.gamma(5 * y) + special.logit(x)


digest = hashlib.sha256()
random = np.random.default_rng(0)
for dtype in (np.float16, np.float32, np.float64):
    x, y = (random.integers(2**20, 2**30 - 2**20, (2, 100_000)) / 2**30).astype(dtype)
    for part in (7, slice(13), slice(None, None, -3), slice(None)):
        for result in results(x[part], y[part]):
            digest.update(result.tobytes())

found = digest.hexdigest()[:16]
print(found)
if sys.argv[1:] not in ([], [found]):
    sys.exit(f"expected {sys.argv[1]}")
