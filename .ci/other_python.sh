# Makes $OTHER_ROOT/python: Debian's Python for the other architecture, with NumPy and pytest,
# run by qemu. The packages are only unpacked, so this machine's own stay as they are.
source .ci/common.sh
[ ! -x "$OTHER_ROOT/python" ] || exit 0

apt=$OTHER_ROOT/apt
mkdir -p "$apt"/{lists,archives}/partial "$OTHER_ROOT"/usr/{bin,lib,lib64,sbin}
ln -sf usr/{bin,lib,lib64,sbin} "$OTHER_ROOT"
touch "$apt/status"
options=(
  -qq -o "APT::Architecture=$OTHER_DEBIAN" -o "APT::Architectures=$OTHER_DEBIAN"
  -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt"
  -o APT::Sandbox::User=root
)
apt-get "${options[@]}" update
apt-get "${options[@]}" install --download-only --no-install-recommends \
  python3 libpython3-dev libstdc++6 >/dev/null
for package in "$apt"/archives/*.deb; do
  dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$OTHER_ROOT"
done

# An absolute link, such as x86-64's to its loader, would lead out of the root.
find "$OTHER_ROOT/usr" -type l -lname '/*' | while read -r link; do
  ln -sfn "$OTHER_ROOT$(readlink "$link")" "$link"
done

interpreter=$(readlink "$OTHER_ROOT/usr/bin/python3")
pip install --quiet --target "$OTHER_ROOT/packages" --only-binary :all: \
  --python-version "${interpreter#python}" \
  --platform "manylinux_2_28_$OTHER" --platform "manylinux_2_27_$OTHER" \
  --platform "manylinux2014_$OTHER" numpy gmpy2 ml_dtypes scipy pytest pytest-xdist

# With this script as its name, Python starts its own children through qemu too.
cat >"$OTHER_ROOT/python" <<END
#!/bin/sh
unset OPENBLAS_CORETYPE
export PYTHONHOME="$OTHER_ROOT/usr" PYTHONPATH="$OTHER_ROOT/lanewise:$OTHER_ROOT/packages"
exec qemu-$OTHER -L "$OTHER_ROOT" -0 "\$0" "$OTHER_ROOT/usr/bin/$interpreter" "\$@"
END
chmod +x "$OTHER_ROOT/python"
