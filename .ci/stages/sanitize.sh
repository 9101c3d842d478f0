# The tests under AddressSanitizer and UndefinedBehaviorSanitizer, built by Clang.
# To save time: -O1, one vector variant beside scalar, and only the tests that exercise the C code.
source .ci/common.sh

export CC=clang LDSHARED="clang -shared -shared-libasan" LANEWISE_BUILD_VARIANTS=avx2,neon
export CFLAGS="$CFLAGS -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all"
build_into "$WORK/sanitized"

# Python frees little at exit. Its own allocator would hide small blocks from the sanitizer.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc
runtime=$(clang -print-file-name="libclang_rt.asan-$(uname -m).so")
# The leak test counts Python's memory, whose caches grow when freed addresses are not reused.
# The sanitizer's frames are too large for the tests of small stacks.
LD_PRELOAD=$runtime PYTHONPATH=$WORK/sanitized python -m pytest --quiet -n auto --capture=sys \
  --longer=0.3 -k "not (leak_nothing or _stack or scalar- or test_batch or test_qm or 32_bits)" \
  tests/kernels/test_{kernels,row_kernels}.py tests/api tests/test_roll.py tests/runtime \
  tests/math/test_same_bits.py tests/fusion/test_{random_programs,like_numpy}.py \
  tests/reductions tests/normalisation/test_{fused,same_bits}.py \
  tests/patching --ignore tests/patching/test_run_command.py
