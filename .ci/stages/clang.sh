# Clang's warnings, for every variant of x86-64. Nothing is linked. `macos` does the same for Arm.
source .ci/common.sh

export CC=clang LDSHARED=true CFLAGS="$CFLAGS -fsyntax-only"
if [ "$OTHER" = x86_64 ]; then
  CC+=" --target=x86_64-linux-gnu -I$(echo "$OTHER_ROOT"/usr/include/python3.*)"
  CFLAGS+=" -idirafter $OTHER_ROOT/usr/include"
fi
build_into "$WORK/syntax"
