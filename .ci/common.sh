# What several stages need.

# The architecture that this machine is not, as GCC and as Debian name it.
case $(uname -m) in
  x86_64) OTHER=aarch64 OTHER_DEBIAN=arm64 ;;
  aarch64) OTHER=x86_64 OTHER_DEBIAN=amd64 ;;
  *) echo "CI needs an x86-64 or a 64-bit Arm machine" >&2 && exit 1 ;;
esac
OTHER_ROOT=$WORK/$OTHER

# Builds the package into a folder, apart from the checkout's own build.
build_into() {
  rm -rf "$1"
  python setup.py --quiet build --build-lib "$1"
}

# build_foreign ARCHITECTURE COMPILER: builds for the Python that foreign_python.sh has unpacked.
build_foreign() (
  root=$WORK/$1
  export CC=$2 LDSHARED="$2 -shared" SETUPTOOLS_EXT_SUFFIX=.so
  export CFLAGS="$CFLAGS -I$(echo "$root"/usr/include/python3.*) -idirafter $root/usr/include"
  build_into "$root/lanewise"
)

# Has the checkout's own build write down the kernels' results, for other builds to repeat.
KERNEL_CALLS=$WORK/kernel_calls.pickle
record_kernel_calls() {
  [ "$KERNEL_CALLS" -nt .venv/core.stamp ] || python .ci/kernel_calls.py record "$KERNEL_CALLS"
}

# The same for the public math functions, reductions and norms.
RESULTS=$WORK/results.pickle
record_results() {
  [ "$RESULTS" -nt .venv/core.stamp ] || python .ci/same_bits.py record "$RESULTS"
}

# conda_python FOLDER PLATFORM [OPTION ...]: conda-forge's build of this Python, for another system.
conda_python() {
  micromamba create --quiet --yes --channel conda-forge --prefix "$1" --platform "${@:2}" \
    "python=$(python -c "import sysconfig; print(sysconfig.get_python_version())")"
}

# zig_into FOLDER TARGET: cross-builds with Zig's Clang. Only -Xclang gets -O0 or -O1 past Zig.
zig_into() (
  pip install --quiet --group cross
  zig=$(python -c "import ziglang; print(*ziglang.__path__)")/zig
  export ZIG_GLOBAL_CACHE_DIR=$WORK/zig ZIG_LOCAL_CACHE_DIR=$WORK/zig
  export CC="$zig cc -target $2" LDSHARED="$zig cc -target $2 -shared -s"
  build_into "$1"
)
