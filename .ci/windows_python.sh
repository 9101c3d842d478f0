# Makes $WORK/windows/python: conda-forge's Python for Windows, run by Wine.
source .ci/common.sh
root=$WORK/windows
[ ! -x "$root/python" ] || exit 0

conda_python "$root/conda" win-64
# Wine could take this for Lib. It has only pip and its like.
rm -rf "$root/conda/lib"
pip install --quiet --no-compile --target "$root/conda/Lib/site-packages" --upgrade \
  --only-binary :all: --platform win_amd64 \
  colorama gmpy2 llvmlite ml_dtypes numpy pytest scipy threadpoolctl

# NumPy crashes with Wine's own C runtime, so this takes Microsoft's, which conda-forge provides.
cat >"$root/python" <<END
#!/bin/sh
unset OPENBLAS_CORETYPE PYTHONDONTWRITEBYTECODE
export WINEPREFIX="$root/wine" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n;winedbg.exe,mscoree,mshtml="
export WINEPATH="Z:$root/conda/Library/bin" PYTHONPATH="Z:$root/lanewise"
exec wine "$root/conda/python.exe" "\$@"
END
chmod +x "$root/python"
