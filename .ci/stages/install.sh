# Debian's packages, and the environment with everything that the tests can use.
source .ci/common.sh

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
  ccache clang gcc gcc-11 libc6-dev libclang-rt-dev lld make python3-dev python3-venv qemu-user \
  gcc-i686-linux-gnu libc6-dev-i386-cross \
  "gcc-${OTHER/_/-}-linux-gnu" "libc6-dev-$OTHER_DEBIAN-cross" >/dev/null

make .venv/build.stamp
if [ "$(uname -m)" = x86_64 ]; then
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends wine wine64 >/dev/null
  .venv/bin/pip install --quiet torch==2.13.0
fi
