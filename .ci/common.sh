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
