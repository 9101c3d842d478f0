# From the sdist to a wheel, and into a bare environment outside the checkout, on the oldest NumPy.
pip install --quiet --group release
rm -rf "$WORK/dist"
python -m build --quiet --outdir "$WORK/dist"
auditwheel repair --wheel-dir "$WORK/dist/repaired" "$WORK"/dist/*.whl

checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"
python -m venv bare
bare/bin/pip install --quiet 'numpy==2.0.*' "$WORK"/dist/repaired/*.whl
bare/bin/lanewise info
bare/bin/lanewise bench all --size 100 --json >/dev/null
bare/bin/python "$checkout/examples/tour.py"

names_extra() {
  local extra=$1 message
  shift
  if message=$(bare/bin/lanewise "$@" 2>&1) || [[ $message != *"lanewise[$extra]"* ]]; then
    echo "lanewise $* should fail and name the extra $extra; it said: $message" >&2
    return 1
  fi
}
names_extra plot bench --plot speed.png
names_extra bfloat16 bench --dtype bfloat16
names_extra conform conform erf

bare/bin/pip install --quiet 'numpy==2.0.*' gmpy2 ml_dtypes scipy pytest pytest-xdist
tar -xf "$WORK"/dist/*.tar.gz --strip-components 1 --wildcards '*/tests' '*/pyproject.toml'
bare/bin/python -m pytest --quiet -n auto --longer=0.3 -k "not scalar- and not sse4-" \
  tests/api tests/kernels/test_tester.py tests/fusion/test_like_numpy.py tests/reductions

# The tour has run its fused formula in steps. With the extra, its code is generated.
formula='import lanewise, numpy; print(lanewise.fuse(lambda x: x * x + 1).explain(numpy.ones(9)))'
[[ $(bare/bin/python -c "$formula") == *"lanewise[jit]"* ]]
bare/bin/pip install --quiet "$(echo "$WORK"/dist/repaired/*.whl)[jit]"
[[ $(bare/bin/python -c "$formula") == *"with generated code"* ]]
bare/bin/python "$checkout/examples/tour.py"
