# Clang's warnings, for every variant of this architecture and of the other. Nothing is linked.
source .ci/common.sh

export LDSHARED=true CFLAGS="$CFLAGS -fsyntax-only"
CC=clang build_into "$WORK/syntax"
CC="clang --target=$OTHER-linux-gnu -I$(echo "$OTHER_ROOT"/usr/include/python3.*)" \
  CFLAGS="$CFLAGS -idirafter $OTHER_ROOT/usr/include" \
  build_into "$WORK/syntax"
