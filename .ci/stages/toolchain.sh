# The oldest GCC that we support, with lld, and with flags that would change results if they got
# through. Every variant is built, and those that run here must give the usual build's bits.
source .ci/common.sh
record_kernel_calls

inexact="-ffast-math -funsafe-math-optimizations -ffinite-math-only -mdaz-ftz -mpc32"
CC=gcc-11 CFLAGS="$CFLAGS $inexact -ffp-contract=fast -fsingle-precision-constant -mfpmath=387" \
  LDFLAGS="$inexact -Ofast -fuse-ld=lld -Wl,--gc-sections" build_into "$WORK/toolchain"

variants=$(python -c "import lanewise; print(*lanewise.variants())")
export PYTHONPATH=$WORK/toolchain
python - <<'END'
import os
import numpy as np

def arithmetic():
    return (np.float64([2.0**-1022]) / 2).tobytes(), np.longdouble(1) / 3

before = arithmetic()
import lanewise
assert lanewise.__file__.startswith(os.environ["PYTHONPATH"]), lanewise.__file__
assert arithmetic() == before, "importing lanewise changed the arithmetic of the process"
END
python .ci/kernel_calls.py repeat "$KERNEL_CALLS" $variants
