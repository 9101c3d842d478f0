# Windows on x86-64, cross-built by Zig and run by Wine. To save time: -O1, avx2 beside scalar, and
# the tests that meet the operating system, the calling convention or a `long` of 32 bits.
source .ci/common.sh
bash -euo pipefail .ci/windows_python.sh

root=$WORK/windows
numpy=$root/conda/Lib/site-packages/numpy/_core/include
CFLAGS="$CFLAGS -Xclang -O1 -I$root/conda/include -I$numpy" \
  LDFLAGS=$(echo "$root"/conda/libs/python3?*.lib) SETUPTOOLS_EXT_SUFFIX=.pyd \
  LANEWISE_BUILD_VARIANTS=avx2 zig_into "$root/lanewise" x86_64-windows-gnu

if [ "$OTHER" = x86_64 ]; then
  echo "Compiled and linked only: Wine cannot run x86-64 on this machine."
  exit
fi

export WINEPREFIX=$root/wine
trap 'wineserver --kill || true' EXIT
mkdir -p "$WINEPREFIX"
wineserver --persistent
# The first run starts Wine's services, which would hold a pipe open for ever.
"$root/python" -V </dev/null >"$root/boot.log" 2>&1
# Python under Wine needs pipes for its standard streams.
on_windows() { true | "$root/python" "$@" 2>&1 | cat; }
on_windows -m lanewise info

(
  record_kernel_calls
  on_windows .ci/kernel_calls.py repeat "$KERNEL_CALLS" avx2 scalar
  record_results
  on_windows .ci/same_bits.py compare "$RESULTS"
) &
bits=$!
on_windows -m pytest --quiet -p no:cacheprovider --longer=0.2 \
  -k "not scalar and not million and not 2_to_the_31 and not every_pair and not python_numbers" \
  tests/api tests/runtime/test_{threads,memory_cache}.py --deselect tests/api/test_small_stacks.py \
  tests/kernels/test_tester.py::test_read_outside_an_input tests/jit/test_plans.py \
  tests/patching/test_{exact_loops,run_command}.py tests/conformance/test_ulp_error.py \
  tests/test_cli.py::test_a_closed_pipe_is_quiet
wait $bits
