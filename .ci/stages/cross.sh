# The other architecture's kernels, executed under qemu. Emulation proves results, never speed.
source .ci/common.sh
bash -euo pipefail .ci/other_python.sh

headers=$(echo "$OTHER_ROOT"/usr/include/python3.*)
(
  # qemu has no AVX-512.
  export _PYTHON_HOST_PLATFORM=linux-$OTHER LANEWISE_BUILD_VARIANTS=neon,avx2,sse4
  export CC=$OTHER-linux-gnu-gcc LDSHARED="$OTHER-linux-gnu-gcc -shared" SETUPTOOLS_EXT_SUFFIX=.so
  export CFLAGS="$CFLAGS -I$headers -idirafter $OTHER_ROOT/usr/include"
  build_into "$OTHER_ROOT/lanewise"
)

"$OTHER_ROOT/python" -m lanewise info
python .ci/same_bits.py record "$WORK/results.pickle"
"$OTHER_ROOT/python" .ci/same_bits.py compare "$WORK/results.pickle"
"$OTHER_ROOT/python" -m pytest --quiet -n auto -k "not scalar" \
  tests/kernels/test_kernels.py tests/math/test_same_bits.py tests/api/test_known_faults.py
