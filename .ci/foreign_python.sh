# foreign_python.sh ARCHITECTURE DEBIAN_ARCHITECTURE [PACKAGE ...]
# Makes $WORK/ARCHITECTURE/python: Debian's Python for another architecture, run by qemu. The
# packages are only unpacked, so this machine's own stay as they are. SUITE names a Debian release.
architecture=$1 debian=$2 root=$WORK/$1
shift 2
[ ! -x "$root/python" ] || exit 0

apt=$root/apt
mkdir -p "$apt"/{lists,archives}/partial "$root"/usr/{bin,lib,lib64,sbin}
ln -sf usr/{bin,lib,lib64,sbin} "$root"
touch "$apt/status"
options=(
  -qq -o "APT::Architecture=$debian" -o "APT::Architectures=$debian"
  -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt"
  -o APT::Sandbox::User=root
)
if [ -n "${SUITE:-}" ]; then
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
  keys=/usr/share/keyrings/debian-archive-keyring.gpg
  echo "deb [signed-by=$keys] $mirror $SUITE main" >"$apt/sources.list"
  options+=(-o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null)
fi
apt-get "${options[@]}" update
apt-get "${options[@]}" install --download-only --no-install-recommends \
  python3 libpython3-dev libstdc++6 "$@" >/dev/null
for package in "$apt"/archives/*.deb; do
  dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$root"
done

# An absolute link, such as x86-64's to its loader, would lead out of the root.
find "$root/usr" -type l -lname '/*' | while read -r link; do
  ln -sfn "$root$(readlink "$link")" "$link"
done

# With this script as its name, Python starts its own children through qemu too.
# The loader is told where the libraries are, since an installation's cache and links are missing.
folder=$root/usr/lib/$architecture-linux-gnu
libraries=$folder:$folder/blas:$folder/lapack
cat >"$root/python" <<END
#!/bin/sh
unset OPENBLAS_CORETYPE
export PYTHONHOME="$root/usr" PYTHONPATH="$root/lanewise:$root/packages"
exec qemu-$architecture -L "$root" -E "LD_LIBRARY_PATH=$libraries" \\
  -0 "\$0" "$root/usr/bin/$(readlink "$root/usr/bin/python3")" "\$@"
END
chmod +x "$root/python"
