# Older CPUs get the best variant that they can run, and no instruction that they lack.
source .ci/common.sh

# OpenBLAS would obey this rather than the emulated CPU, and crash.
unset OPENBLAS_CORETYPE

on_x86() {
  if [ "$OTHER" = x86_64 ]; then
    "$OTHER_ROOT/python" "$@"
  else
    qemu-x86_64 "$(command -v python)" "$@"
  fi
}

record_kernel_calls
QEMU_CPU=Nehalem,check=off on_x86 .ci/dispatch.py "$KERNEL_CALLS" sse4 scalar &
nehalem=$!
QEMU_CPU=SandyBridge,check=off on_x86 .ci/dispatch.py "$KERNEL_CALLS" sse4 scalar
wait $nehalem
QEMU_CPU=Haswell,check=off on_x86 .ci/dispatch.py "$KERNEL_CALLS" avx2 sse4 scalar

# Generated kernels, in the best variant of each CPU.
generated() {
  QEMU_CPU=$1,check=off on_x86 -m pytest --quiet -p no:cacheprovider \
    "tests/jit/test_plans.py::test_random_plans[$2]" --longer=0.5
}
generated Nehalem sse4 &
nehalem=$!
generated Haswell avx2
wait $nehalem
