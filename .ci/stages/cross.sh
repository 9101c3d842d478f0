# The other architecture's kernels, executed under qemu. Emulation proves results, never speed.
source .ci/common.sh
bash -euo pipefail .ci/foreign_python.sh "$OTHER" "$OTHER_DEBIAN"

if [ ! -d "$OTHER_ROOT/packages" ]; then
  interpreter=$(readlink "$OTHER_ROOT/usr/bin/python3")
  pip install --quiet --target "$OTHER_ROOT/packages" --only-binary :all: \
    --python-version "${interpreter#python}" \
    --platform "manylinux_2_28_$OTHER" --platform "manylinux_2_27_$OTHER" \
    --platform "manylinux2014_$OTHER" numpy gmpy2 llvmlite ml_dtypes scipy pytest pytest-xdist
fi

# qemu has no AVX-512.
LANEWISE_BUILD_VARIANTS=neon,avx2,sse4 build_foreign "$OTHER" "$OTHER-linux-gnu-gcc"

"$OTHER_ROOT/python" -m lanewise info
record_results
"$OTHER_ROOT/python" .ci/same_bits.py compare "$RESULTS"
# `lanewise run` would start the foreign interpreter without qemu.
digest=$(python -m lanewise run .ci/patched_digest.py)
"$OTHER_ROOT/python" -c "import lanewise, runpy; lanewise.patch_numpy()
runpy.run_path('.ci/patched_digest.py')" "$digest"
"$OTHER_ROOT/python" -m pytest --quiet -n auto -k "not (scalar or batch or qm or misaligned)" \
  tests/kernels/test_kernels.py tests/math/test_same_bits.py tests/api/test_known_faults.py \
  tests/jit/test_operations.py tests/jit/test_plans.py
