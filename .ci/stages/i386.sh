# 32-bit x86 under qemu, whose compiler uses the x87 unit unless it is told not to.
source .ci/common.sh

# There is no wheel of NumPy 2 for it, and trixie is the first Debian to have a package.
SUITE=trixie bash -euo pipefail .ci/foreign_python.sh i386 i386 python3-numpy
record_kernel_calls

# As with -m32, only the compiler knows of the architecture. NumPy's headers depend on it.
numpy=$WORK/i386/usr/lib/i386-linux-gnu/python3-numpy/numpy/_core/include
# These warnings come from that NumPy's headers and from Cython's own helpers.
CFLAGS="$CFLAGS -I$numpy -Wno-cpp -Wno-sign-compare" build_foreign i386 i686-linux-gnu-gcc
"$WORK/i386/python" .ci/dispatch.py "$KERNEL_CALLS" scalar
