# macOS on Arm and on Intel, compiled and linked by Zig, without optimisation. Nothing is run.
source .ci/common.sh

# build_for ARCHITECTURE PLATFORM WHEEL, as Zig, conda and pip name them.
build_for() {
  local root=$WORK/$2
  if [ ! -d "$root/packages" ]; then
    conda_python "$root" "$2" --no-deps
    pip install --quiet --no-compile --target "$root/packages" --only-binary :all: \
      --platform "$3" numpy
  fi
  local headers=("$root"/include/python3.* "$root/packages/numpy/_core/include")
  # Linking with Python's library makes a missing symbol an error.
  CFLAGS="$CFLAGS -Xclang -O0 ${headers[*]/#/-I}" LDFLAGS=$(echo "$root"/lib/libpython3.*.dylib) \
    zig_into "$root/lanewise" "$1-macos.11.0"
}

# Intel's vector variants have nothing of their own for macOS.
export LANEWISE_BUILD_VARIANTS=neon
build_for aarch64 osx-arm64 macosx_14_0_arm64
build_for x86_64 osx-64 macosx_14_0_x86_64
