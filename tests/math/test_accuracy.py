"""Every row of the conformance table, on the best variant. test_same_bits covers the others."""

import lanewise as lw
import pytest
from lanewise.conformance import check, rows
from lanewise.conformance.formats import DTYPES

# One-input functions of the 16-bit types get all 65,536 inputs instead.
SAMPLES = {"float16": 500_000, "bfloat16": 500_000, "float32": 500_000, "float64": 20_000}
APPROXIMATE = [row.name for row in rows() if row.name.startswith("approx.")]


@pytest.mark.parametrize(
    ("name", "dtype"),
    [(row.name, dtype) for dtype in DTYPES for row in rows(dtype) if row.name not in APPROXIMATE],
)
def test_accuracy(name, dtype):
    report = check(name, dtype=dtype, samples=SAMPLES[dtype])
    assert report.passed, str(report)


@pytest.mark.parametrize("variant", lw.variants())
@pytest.mark.parametrize("name", APPROXIMATE)
def test_approximations_keep_their_bound_on_every_variant(name, variant):
    report = check(name, variant=variant, samples=50_000)
    assert report.passed, str(report)
