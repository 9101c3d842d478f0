# NumPy's own tests of its ufuncs, as installed, under `lanewise run`. None is excepted.
pip install --quiet hypothesis

# Every variant gives one digest, which is not plain NumPy's.
digest=$(python -m lanewise run .ci/patched_digest.py)
for variant in $(python -c "import lanewise; print(*lanewise.variants())"); do
  LANEWISE_VARIANT=$variant python -m lanewise run .ci/patched_digest.py "$digest"
done
[ "$(python .ci/patched_digest.py)" != "$digest" ]

# Away from our own settings for pytest.
mkdir -p "$WORK/patched"
cd "$WORK/patched"
python -m lanewise run -m pytest --quiet -c /dev/null -p no:cacheprovider --disable-warnings \
  --pyargs numpy._core.tests.test_{umath,umath_accuracy,half}
